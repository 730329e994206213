/// What a dependency is filed under: a type, and a tag.
///
/// The tag's low four bits say how the type is used. The rest is a hash of the name, so an id is two
/// plain words and names made at run time cost no lasting memory.
struct DependencyID: Hashable, Sendable {
  enum Style: UInt64 {
    case type, key, factory, collection, argument, scope
    /// A value of `CrosswireFactory`'s, which outlasts what it was built from.
    case kept
    /// Not a dependency but an object of the engine, which cached values can depend on too.
    case object
  }

  let subject: ObjectIdentifier
  let tag: UInt64

  init(_ type: Any.Type, _ style: Style = .type, hash: UInt64 = 0) {
    subject = ObjectIdentifier(type)
    tag = hash << 4 | style.rawValue
  }

  init(_ type: Any.Type, _ style: Style = .type, name: String?) {
    self.init(type, style, hash: name == nil ? 0 : Self.hash(name))
  }

  init(subject: ObjectIdentifier, tag: UInt64) { (self.subject, self.tag) = (subject, tag) }

  init(object: AnyObject) {
    subject = ObjectIdentifier(object)
    tag = Style.object.rawValue
  }

  var style: Style { Style(rawValue: tag & 15) ?? .object }

  /// Dictionaries call this in place of their keyed hash, which takes longer than a whole lookup.
  func _rawHashValue(seed: Int) -> Int { scramble(subject, tag ^ UInt64(truncatingIfNeeded: seed)) }

  /// Keyed for each process, so two names of one type collide with a chance of 2^-60.
  @inline(never)
  private static func hash(_ name: String?) -> UInt64 {
    let hash = UInt64(UInt(bitPattern: name.hashValue))
    #if _pointerBitWidth(_32)
      return hash << 32 | UInt64(UInt(bitPattern: [name].hashValue))
    #else
      return hash
    #endif
  }
}

/// One lookup, whether or not it found anything.
struct Read: Hashable, Sendable {
  let id: DependencyID
  /// The protocol whose registration a key or a promise follows.
  let followed: DependencyID?

  init(_ id: DependencyID, following type: Any.Type? = nil) {
    self.id = id
    followed = if let type, System.isProtocol(type) { DependencyID(type) } else { nil }
  }

  var ids: [DependencyID] { followed.map { [id, $0] } ?? [id] }
}
