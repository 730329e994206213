/// A dependency, with what messages need to name it. It becomes text only when one is written.
package struct Label: CustomStringConvertible, Sendable {
  package let id: DependencyID
  package let type: Any.Type
  /// The key, the type of the argument, or the container that declares a factory.
  let otherType: Any.Type?
  /// A factory's property.
  let property: StaticString?

  package init(
    _ id: DependencyID, _ type: Any.Type, of other: Any.Type?, property: StaticString? = nil
  ) {
    (self.id, self.type, otherType, self.property) = (id, type, other, property)
  }

  init(_ type: Any.Type, name: String?) { self.init(DependencyID(type, name: name), type, of: nil) }

  init(all type: Any.Type, name: String?) {
    self.init(DependencyID(type, .collection, name: name), type, of: nil)
  }

  init<T, Argument>(_: T.Type, taking other: Argument.Type, name: String?) {
    self.init(DependencyID(((Argument) -> T).self, .argument, name: name), T.self, of: other)
  }

  package var description: String {
    if let property { return "\(otherName).\(property)" }
    let named = id.name.map { " named \($0.debugDescription)" } ?? ""
    return switch id.style {
    case .key: otherName
    case .argument: "\(typeName(type))(\(otherName))\(named)"
    case .collection: "[\(typeName(type))]\(named)"
    default: typeName(type) + named
    }
  }

  /// The line that would register it.
  var registrationSample: String {
    func spelled(_ name: String) -> String {
      name.contains(" ") && !name.hasSuffix(">") || name.hasPrefix("any ") ? "(\(name))" : name
    }
    if let property { return "container.\(property).register { ... }" }
    if id.style == .key { return "container.register(key: \(otherName).self) { ... }" }
    let named = id.name.map { ", name: \($0.debugDescription)" } ?? ""
    let argument = id.style == .argument ? ", argument: \(spelled(otherName)).self" : ""
    return "container.register(\(spelled(typeName(type))).self\(named)\(argument)) { ... }"
  }

  private var otherName: String { otherType.map { typeName($0) } ?? "" }
}

/// Swift recurses into a type's generic arguments to name it, and an endless generic chain is refused
/// just when they are nested deepest and the stack is fullest.
func typeName(_ type: Any.Type, qualified: Bool = false) -> String {
  ThreadRecord.current.withRoomyStack { _typeName(type, qualified: qualified) }
}
