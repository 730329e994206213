/// Turns a factory's property name and file into its tag without hashing them on every resolve.
///
/// Invariant: the literals' addresses are only the key of this cache. The tag comes from their
/// text, so two copies of one literal agree. Tables here are never freed, so reading them needs no
/// read section; they grow with the program's factories only.
final class FactoryTags: @unchecked Sendable {
  private var table: UnsafeMutableRawPointer? = Table.empty.memory

  private static let shared: FactoryTags = FactoryTags()

  @inline(__always)
  static func tag(property: StaticString, fileID: StaticString) -> UInt64 {
    let addresses = DependencyID(
      subject: UInt(bitPattern: property.utf8Start), tag: UInt64(UInt(bitPattern: fileID.utf8Start))
    )
    let table = Table(
      memory: Constant.factoryTags.reference(to: shared).peek {
        AtomicField(of: $0).load().unsafelyUnwrapped
      })
    return table[addresses]?.load(as: UInt64.self) ?? insert(addresses, property, fileID)
  }

  @inline(never)
  private static func insert(
    _ addresses: DependencyID, _ property: StaticString, _ fileID: StaticString
  ) -> UInt64 {
    let tag = DependencyID.tag(.factory, name: "\(fileID)\n\(property)")
    EngineLock.hold {
      let published = AtomicField(of: shared)
      var table = Table(memory: published.load()!)
      if table.field(for: addresses) == nil { table = table.grown() }
      guard let field = table.field(for: addresses), field.load() == nil else { return }
      let box = UnsafeMutablePointer<UInt64>.allocate(capacity: 1)
      box.initialize(to: tag)
      field.store(box)
      published.store(table.memory)
    }
    return tag
  }
}
