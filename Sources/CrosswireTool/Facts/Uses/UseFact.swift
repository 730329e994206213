/// A place that may be wiring: a call, an attribute or a property, whose name is in the `Vocabulary`.
/// It is the same for every library, and a `Dialect` says what it means.
struct UseFact: Codable, Sendable {
  enum Form: Int, Codable {
    case call
    /// On a variable.
    case attribute
    /// A function that is passed on, not called.
    case reference
    /// A property or a subscript of a library's bag of values, or one of its questions.
    case read
    /// As `read`, with the new value as its last argument.
    case write
    /// As `read`, where a part of the value is then set.
    case change
  }

  /// What the code does about a nil result.
  enum Handling: Int, Codable {
    case plain
    /// It stops the program.
    case forced
    /// It is the result of the enclosing member.
    case returned
    /// It is put aside, in a member that gives no fallback and stops the program somewhere.
    case checkedLater
  }

  /// Where an error that it throws goes.
  enum Failure: Int, Codable {
    /// It stops the program, a factory or a task that nothing waits for.
    case escapes
    /// To the caller of the enclosing member.
    case thrown
    /// To whoever calls the closure or awaits the task around it.
    case passedOn
    case caught
  }

  /// Unique in its file.
  let id: Int
  let form: Form
  let callee: Value
  let arguments: [Value.Argument]
  let site: Site
  var expected: Expectation?
  var handling: Handling = .plain
  var failure: Failure = .escapes
  /// It runs whenever the enclosing factory or member does.
  var isEager: Bool = true
  /// It lies in an actor, a detached task or the like.
  var isOffMainActor: Bool = false
  /// The use that takes the factory around it.
  var builder: Int?
  /// The uses that take the closures around it, innermost first.
  var around: [Int]?
  /// The functions and types that it is an argument of.
  var callees: [String]?

  var name: String { callee.name ?? "" }
}

/// The type that the code around a use asks of it.
indirect enum Expectation: Codable, Sendable {
  case type(String)
  /// That of the property or variable that it is assigned to.
  case assigned(to: Value)
  /// `outer` is what is asked of the call, which gives `.init(…)` its type.
  case argument(Int, of: Value, labels: [String], outer: Expectation?)
}

/// Where in a file something is registered or needed.
struct Site: Codable, Sendable {
  let position: Position
  /// The path of the enclosing type.
  let owner: String
  /// An index into the file's members.
  var member: Int?
  /// The `#if`, `if`, `guard` and `switch` branches around it, by their offsets.
  var branches: [Int] = []
  /// The branch of the `if` whose condition it is in, unless a `!` negates it.
  var guardedBranch: Int?
  var isDebugOnly: Bool = false
  /// Those that it may be compiled for.
  var platforms: Platforms = .all
}
