// The folder `Adapter` is all that `CrosswireFactory` sees of the engine. There a registration and a
// cached value have lives of their own, so a factory has two kinds of id. Its registration is a
// transient one. Its value is that of a default, whose closure looks that registration up.

/// A factory of `CrosswireFactory`, known by its types and its name.
package struct AdaptedID: Hashable, Sendable {
  /// How the engine keeps a value.
  package enum Keeping: UInt64, CaseIterable, Sendable {
    case never, strongly, weakly, forGraph
  }

  let id: DependencyID
  let valueType: Any.Type
  package let property: StaticString
  let declarer: Any.Type

  package init(
    _ type: Any.Type, taking argument: Any.Type, property: StaticString, in declarer: Any.Type
  ) {
    let hash = System.hash(property, seed: UInt64(UInt(bitPattern: ObjectIdentifier(argument))))
    id = DependencyID(type, argument == Void.self ? .factory : .argument, hash: hash << 3)
    (valueType, self.property, self.declarer) = (type, property, declarer)
  }

  package static func == (one: AdaptedID, other: AdaptedID) -> Bool { one.id == other.id }
  package func hash(into hasher: inout Hasher) { hasher.combine(id) }
  package func _rawHashValue(seed: Int) -> Int { id._rawHashValue(seed: seed) }

  package var description: String { label(id).description }
  var takesArgument: Bool { id.style == .argument }

  func label(_ id: DependencyID) -> Label {
    Label(id: id, valueType: valueType, otherType: declarer, property: property)
  }

  func valueID(_ keeping: Keeping, isKeyed: Bool) -> DependencyID {
    let kind = keeping.rawValue << 1 | (isKeyed ? 1 : 0)
    return DependencyID(valueType, .kept, hash: id.tag >> 4 | kind)
  }

  /// Whether `other` is one of its value ids.
  func owns(_ other: DependencyID) -> Bool {
    other.subject == id.subject && other.tag >> 7 == id.tag >> 7
  }
}
