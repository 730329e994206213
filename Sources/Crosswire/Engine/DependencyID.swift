/// What a dependency is filed under: the address of a type's metadata, and a tag.
///
/// The tag's low four bits say how the type is used. The rest is a hash of the name, keyed per
/// process, so an id is two plain words and names made at run time cost no lasting memory. Two
/// names of one type collide with a chance of 2^-60.
@usableFromInline
struct DependencyID: Hashable, Sendable {
  @usableFromInline
  enum Style: UInt64 {
    case type, key, factory, collection, argument
    /// A cached or held value, rather than a registration.
    case built
  }

  @usableFromInline let subject: UInt
  @usableFromInline let tag: UInt64

  @inlinable @inline(__always)
  init(subject: UInt, tag: UInt64) {
    self.subject = subject
    self.tag = tag
  }

  @inlinable @inline(__always)
  init(_ type: Any.Type, _ style: Style = .type, name: String? = nil) {
    let tag = if let name { Self.tag(style, name: name) } else { style.rawValue }
    self.init(subject: UInt(bitPattern: ObjectIdentifier(type)), tag: tag)
  }

  @usableFromInline
  init(_ type: Any.Type, property: StaticString, fileID: StaticString) {
    subject = UInt(bitPattern: ObjectIdentifier(type))
    tag = FactoryTags.tag(property: property, fileID: fileID)
  }

  /// Where a child files its own value for an ancestor's registration.
  @inline(__always)
  init(builtFrom registration: Unmanaged<Registration>) {
    self.init(subject: UInt(bitPattern: registration.toOpaque()), tag: Style.built.rawValue)
  }

  /// Where a container files what a property holds while that container's overrides last.
  init(heldBy property: PropertyState, for id: DependencyID) {
    self.init(
      subject: UInt(bitPattern: ObjectIdentifier(property)),
      tag: UInt64(id.subject) << 4 | Style.built.rawValue)
  }

  @usableFromInline
  static func tag(_ style: Style, name: String) -> UInt64 {
    var hasher = Hasher()
    hasher.combine(name)
    let hash = UInt64(UInt(bitPattern: hasher.finalize()))
    #if _pointerBitWidth(_32)
      return (hash << 32 | UInt64(UInt(bitPattern: (name + "+").hashValue))) << 4 | style.rawValue
    #else
      return hash << 4 | style.rawValue
    #endif
  }

  /// Where a root files the stand-in registration that caches a key's or factory's default.
  @inline(__always)
  var `default`: DependencyID { DependencyID(subject: subject, tag: tag | 8) }

  var style: Style { Style(rawValue: tag & 7)! }

  @inline(__always)
  var isBuilt: Bool { tag & 7 == Style.built.rawValue }

  @inline(__always)
  var tableHash: Int {
    // Metadata lies at regular strides, which one multiplication alone leaves in clusters.
    let product = (UInt64(subject) ^ tag).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
    return Int(truncatingIfNeeded: ((product.high ^ product.low) &* 0x9E37_79B9_7F4A_7C15) >> 32)
  }
}

/// One lookup that a factory made, whether or not it found anything.
@usableFromInline
struct Read: Hashable, Sendable {
  @usableFromInline let id: DependencyID
  @usableFromInline let followedSubject: UInt

  /// A key or a promise passes its value's type, whose registration it follows if it is a protocol.
  @inlinable @inline(__always)
  init(_ id: DependencyID, following type: Any.Type? = nil) {
    self.id = id
    followedSubject = if let type, isProtocol(type) { DependencyID(type).subject } else { 0 }
  }

  @inline(__always)
  var followed: DependencyID? {
    followedSubject == 0 ? nil : DependencyID(subject: followedSubject, tag: 0)
  }
}
