/// How messages and listings name a dependency. It is turned into text only when one is written.
@usableFromInline
enum Label: CustomStringConvertible, Sendable {
  case type(Any.Type, name: String?)
  case argument(Any.Type, taking: Any.Type, name: String?)
  case key(Any.Type)
  case factory(StaticString)
  case contribution(Any.Type)

  @usableFromInline
  var description: String {
    func named(_ name: String?) -> String { name.map { " named \($0.debugDescription)" } ?? "" }
    return switch self {
    case .type(let type, let name): "\(type)\(named(name))"
    case .argument(let type, let argument, let name): "\(type)(\(argument))\(named(name))"
    case .key(let key): "\(key)"
    case .factory(let property): "Container.\(property)"
    case .contribution(let type): "[\(type)]"
    }
  }
}
