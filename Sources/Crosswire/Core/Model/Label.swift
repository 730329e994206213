/// A dependency, with what messages need to name it. It becomes text only when one is written.
struct Label: CustomStringConvertible, Sendable {
  let id: DependencyID
  let valueType: Any.Type
  /// The key, the type of the argument, or the container that declares a factory.
  var otherType: Any.Type?
  var name: String?
  /// A factory's property.
  var property: StaticString?

  var description: String {
    if let property { return "\(otherType.map(typeName) ?? "Container").\(property)" }
    let named = name.map { " named \($0.debugDescription)" } ?? ""
    return switch id.style {
    case .key: otherName
    case .argument: "\(typeName(valueType))(\(otherName))\(named)"
    case .collection: "[\(typeName(valueType))]"
    default: typeName(valueType) + named
    }
  }

  /// The line that would register it.
  var registrationSample: String {
    func spelled(_ name: String) -> String {
      name.contains(" ") && !name.hasSuffix(">") || name.hasPrefix("any ") ? "(\(name))" : name
    }
    if let property { return "container.\(property).register { ... }" }
    let type = spelled(typeName(valueType)) + ".self"
    let named = name.map { ", name: \($0.debugDescription)" } ?? ""
    return switch id.style {
    case .key: "container.register(key: \(otherName).self) { ... }"
    case .argument:
      "container.register(\(type)\(named), argument: \(spelled(otherName)).self) { container, argument in ... }"
    case .collection: "container.contribute(\(type)) { ... }"
    default: "container.register(\(type)\(named)) { ... }"
    }
  }

  private var otherName: String { otherType.map(typeName) ?? "" }
}

extension Label {
  init(_ type: Any.Type, name: String?) {
    self.init(id: DependencyID(type, name: name), valueType: type, name: name)
  }

  init(key: Any.Type, of type: Any.Type) {
    self.init(id: DependencyID(key, .key), valueType: type, otherType: key)
  }

  init(_ scope: ContainerScope) {
    self.init(id: scope.id, valueType: ContainerScope.self, name: scope.description)
  }

  init(collectionOf type: Any.Type) {
    self.init(id: DependencyID(type, .collection), valueType: type)
  }
}

func typeName(_ type: Any.Type) -> String { typeName(type, qualified: false) }

/// Swift recurses into a type's generic arguments to name it, and an endless generic chain is
/// refused just when they are nested deepest and the stack is fullest.
func typeName(_ type: Any.Type, qualified: Bool) -> String {
  ThreadRecord.current.withRoomyStack { _typeName(type, qualified: qualified) }
}
