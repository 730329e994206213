// Where the compiler gives a value another type than the code that was followed suggests. A key is made
// from the compiler's.
extension Evaluator {
  /// The value of one arm. The other was not followed, but it too has a say in the type, as a nil does.
  func typing(_ taken: Value, without skipped: Node?, expected: TypeRef) -> Value {
    guard expected.isUnknown, taken.type.form == .named, !scope.unit.isModel, let skipped else {
      return taken
    }
    var value = taken
    value.type = taken.type.joined(with: evidentType(of: skipped, beside: taken.type) ?? .unknown)
    if value.type.isUnknown { value.type.decl = taken.type.decl }
    return value
  }

  /// The first arm of a closure decides its result's type, also where that arm is never taken.
  func resultType(of closure: Closure, giving taken: TypeRef) -> TypeRef {
    guard closure.node.kind == .closure, !taken.isUnknown,
      let statement = closure.node.first?.children.first(where: {
        [.if, .guard, .switch].contains($0.kind)
      }),
      let last = (statement[.case] ?? statement)[.block]?.last,
      let first = last.kind == .return
        ? last.first : statement == closure.node.first?.last ? last : nil
    else { return taken }
    let outer = exchange(&scope, with: closure.scope)
    defer { scope = outer }
    return first.isName ? taken : evidentType(of: first, beside: taken).map(taken.joined) ?? taken
  }

  /// Swift passes an `any P` to a generic parameter as the value inside it, if nothing else in the signature
  /// names that parameter. Swift 5 does so only for one with a bound. A generic helper passes on what it has.
  func type(of argument: Value, passedAs parameter: Member.Parameter, of member: Member) -> TypeRef
  {
    guard argument.type.isProtocol, !scope.unit.isModel, !parameter.traits.contains(.isAutoclosure),
      !scope.names.bindings.types.contains(argument.type),
      let generic = member.generics.first(where: {
        $0.text == parameter.annotation?.withoutOptional?.text
      })
    else { return argument.type }
    let signature = (member.parameters.map(\.annotation) + [member.annotation]).compactMap { $0 }
    let isBounded = generic.first != nil || !member.node.bounds(of: generic.text).isEmpty
    let mode = isBounded ? .v6 : scope.unit.module?.target.languageMode
    guard mode != .v5,
      signature.flatMap(\.descendants).count(where: { $0.text == generic.text }) == 1
    else {
      return argument.type
    }
    return mode == nil
      ? argument.type.asGuess : argument.constant?.exactType ?? argument.type.conformer
  }

  /// That of code which shows it without being followed. A literal takes its neighbour's.
  private func evidentType(of code: Node, beside neighbour: TypeRef) -> TypeRef? {
    switch code.kind {
    case .string, .interpolation, .number, .bool, .array, .dictionary, .implied: neighbour
    case .nil: neighbour.unwrapped.optional
    case .cast where code.text == "as": type(code.last)
    case .call: namedType(code.first).flatMap { $0.decl === neighbour.decl ? neighbour : $0 }
    case .member where neighbour.decl?.kind == .enum:
      namedType(code.first)?.decl === neighbour.decl ? neighbour : nil
    case .name:
      local(code.text).flatMap { scope.locals[$0].isWrapped ? nil : scope.locals[$0].value.type }
    default: nil
    }
  }
}

extension Value {
  /// `Base`, for a `Base.Type` that holds a subclass. The libraries file a dependency under that.
  var declaredClass: TypeRef? {
    guard constant != nil, let declared = type.instance, declared.form == .named,
      declared.decl?.kind == .class || declared.decl?.isSystemClass == true
    else { return nil }
    return declared
  }
}
