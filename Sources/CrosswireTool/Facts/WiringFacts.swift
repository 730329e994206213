/// What a method was called on, as far as one file shows.
enum Receiver: Codable, Hashable, Sendable {
  /// The current container.
  case current
  /// An override or a child, by the name of its variable.
  case child(String)
  case root(String)
  /// A value of this type, which may or may not be a container.
  case typed(String)
  /// A property or a function that is declared elsewhere.
  case member(String, owner: String?)
  case unknown
}

/// A dependency as the source names it.
enum Reference: Codable, Hashable, Sendable {
  /// `name` is source text, so a literal has its quotes.
  case type(String, name: String?)
  /// Registered or resolved with a run-time argument.
  case parameterized(String, name: String?)
  case key(String)
  /// A property of `InjectedValues`.
  case value(String)
  /// `TypeSpelling.unknown` if it is some factory.
  case factory(String)
  /// `\.name`: a key if there is one, else a factory.
  case keyPath(String)
  case collection(String)
  /// The type of one parameter of a call, or with no label of each.
  case parameter(callee: String, labels: [String]?, index: Int?, name: String?)
  /// The type of a property of the enclosing type.
  case property(String, name: String?)
}

/// Where in a file something is registered or needed.
struct Site: Codable, Sendable {
  let position: Position
  /// The path of the enclosing type.
  let owner: String
  /// An index into the file's members.
  let member: Int?
  let receiver: Receiver
  /// The `#if`, `if`, `guard` and `switch` branches around it, by their offsets.
  let branches: [Int]
  let isDebugOnly: Bool
}

struct RegistrationFact: Codable, Sendable {
  let target: Reference
  let site: Site
  /// The offset of the call, by which the needs of its factory refer to it.
  let offset: Int
  var implementation: String?
  /// It passes on a value that its function or type was given.
  var isForwarded: Bool = false
  /// Its value is made before it is registered.
  var isInstance: Bool = false
}

struct NeedFact: Codable, Sendable {
  let target: Reference
  let site: Site
  /// The code copes with its absence.
  var isOptional: Bool = false
  /// It is read whenever the enclosing factory or initializer runs.
  var isEager: Bool = true
  var isPropertyWrapper: Bool = false
  /// Written as `Crosswire.Injected`.
  var isQualified: Bool = false
  /// The offset of the registration whose factory has it.
  var registration: Int?
  /// The functions and types that it is an argument of.
  var callees: [String] = []
}
