/// Turns a factory's property name and file into its tag without hashing them on every resolve.
///
/// Invariant: the literals' addresses are only the key of this cache. The tag comes from their
/// text, so two copies of one literal agree. Tables here are never freed, so reading them needs no
/// read section; they grow with the program's factories only.
enum FactoryTags {
  @inline(__always)
  static func tag(property: StaticString, fileID: StaticString) -> UInt64 {
    let addresses = DependencyID(
      subject: UInt(bitPattern: property.utf8Start), tag: UInt64(UInt(bitPattern: fileID.utf8Start))
    )
    let known = Constant.factoryTags.field.load().flatMap { Table(memory: $0)[addresses] }
    return known?.load(as: UInt64.self) ?? insert(addresses, property, fileID)
  }

  @inline(never)
  private static func insert(
    _ addresses: DependencyID, _ property: StaticString, _ fileID: StaticString
  ) -> UInt64 {
    let tag = DependencyID.tag(.factory, name: "\(fileID)\n\(property)")
    EngineLock.hold {
      let published = Constant.factoryTags.field
      var table = published.load().map(Table.init(memory:)) ?? Table(capacity: 64)
      if table.field(for: addresses) == nil { table = table.grown() }
      guard let field = table.field(for: addresses), field.load() == nil else { return }
      let box = UnsafeMutableRawPointer.allocateCacheLines(holding: MemoryLayout<UInt64>.size)
      box.initializeMemory(as: UInt64.self, to: tag)
      field.store(box)
      published.store(table.memory)
    }
    return tag
  }
}
