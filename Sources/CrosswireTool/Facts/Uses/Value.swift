/// What one file shows of an expression. `Frame` works out the rest across files.
indirect enum Value: Codable, Hashable, Sendable {
  struct Argument: Codable, Hashable, Sendable {
    /// The label of a trailing closure that has none.
    static let trailing: String = "{}"

    let label: String
    let value: Value
  }

  case unknown
  /// `nil`.
  case nothing
  case text(String)
  case truth(Bool)
  /// A literal, with the type that it has if nothing asks for another.
  case number(String)
  /// A value whose type is written out, by a cast, an annotation or `T.self`.
  case instance(String)
  /// The name of a type, before a `.` or a call.
  case type(String)
  /// Only its first property, and whether it has more.
  case keyPath(root: String?, name: String, isLonger: Bool)
  /// An array or a tuple.
  case list([Argument])
  /// `self`.
  case own
  /// A name that nothing local binds: a member of `self`, or a global.
  case free(String)
  /// `.name`.
  case implied(String)
  case member(Value, String)
  /// `function(label:)`, named but not called.
  case reference(Value, labels: [String])
  /// A subscript is a call of the member `[]`.
  case call(Value, [Argument])
  /// The result of a `UseFact` of the same file, by its id.
  case use(Int)
  case variable(String, type: String?, Value)
  /// A parameter of the enclosing member. `bound` is the constraint on its type, if that is generic.
  case parameter(Int, type: String, bound: String?)
  /// A closure's parameter that has no written type, with the use that takes the closure.
  case given(Int, use: Int?)
  case closure(parameters: Int, result: Value)
  /// The branches of a conditional.
  case either([Value])

  static let subscriptName: String = "[]"

  /// The last name in it, as in `register` for `container.register`.
  var name: String? {
    switch self {
    case .free(let name), .implied(let name), .member(_, let name): name
    case .type(let type): type.withoutGenericArguments.lastComponent
    case .reference(let function, _): function.name
    default: nil
    }
  }

  /// What it is a member of. A free name may be one of `self`.
  var base: Value? {
    switch self {
    case .member(let base, _): base
    case .free: .own
    case .reference(let function, _): function.base
    default: nil
    }
  }
}

extension [Value.Argument] {
  subscript(label label: String) -> Value? { first { $0.label == label }?.value }

  var labels: [String] { map(\.label) }

  var unlabeledFirst: Value? { first.flatMap { $0.label == "_" ? $0.value : nil } }

  var trailingClosure: Value? { self[label: Value.Argument.trailing] }
}
