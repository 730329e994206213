// The types of a member's parameters and result, and the arguments that a call gives it.
extension Evaluator {
  func signature(of member: Member, bindings: Bindings = Bindings()) -> Member.Signature {
    guard bindings.isEmpty else { return written(for: member, bindings) }
    if let known = member.signature { return known }
    let found = written(for: member, unbound(member))
    member.signature = found
    return found
  }

  private func written(for member: Member, _ bindings: Bindings) -> Member.Signature {
    let context = Symbols.Context(unit: member.unit, owner: member.owner, bindings: bindings)
    return (
      member.parameters.map { parameter in
        let type = symbols.type(parameter.annotation, in: context)
        return parameter.traits.contains(.isAutoclosure) ? type.result ?? type : type
      },
      member.annotation == nil && member.isFunction
        ? .void : symbols.type(member.annotation, in: context)
    )
  }

  /// Where its signature is written.
  func context(of member: Member, adding outer: Bindings = Bindings()) -> Symbols.Context {
    Symbols.Context(
      unit: member.unit, owner: member.owner, bindings: unbound(member, adding: outer))
  }

  /// Each of its generic parameters is unknown, within its bound.
  func unbound(_ member: Member, adding outer: Bindings = Bindings()) -> Bindings {
    var bindings = outer
    for parameter in member.generics where bindings[parameter.text] == nil {
      let bound = parameter.first ?? member.node.bounds(of: parameter.text).first
      bindings[parameter.text] = TypeRef(
        form: .unknown, decl: symbols.type(bound, in: member.context).decl)
    }
    return bindings
  }

  /// What the receiver says about the generic parameters of the member's type, and about `Self`.
  func bindings(of member: Member, on receiver: Value?) -> Bindings {
    guard let owner = member.owner, let receiver,
      !owner.generics.isEmpty || owner.kind == .protocol || member.isStatic
        || member.annotation?.text == "Self"
    else { return Bindings() }
    let declared = receiver.type.subject
    let type =
      receiver.constant?.exactType.flatMap {
        ($0.arguments.count < declared.arguments.count || !$0.isExact && declared.isExact)
          && $0.decl === declared.decl ? nil : $0
      } ?? declared
    var bindings = symbols.bindings(of: type, for: owner)
    if type.form == .named, type.decl?.isConcrete == true, type.decl !== owner {
      bindings["Self"] = type
    }
    return bindings
  }

  /// Evaluates the arguments once, each for the type that the candidates agree on.
  func arguments(
    of call: inout Call, for members: [Member], on receiver: Value? = nil,
    expecting types: [TypeRef] = []
  ) -> [Value] {
    if let values = call.values { return values }
    var values: [Value] = []
    values.reserveCapacity(call.arguments.count)
    let fitting = members.compactMap { member in
      member.isProperty ? nil : member.parameters.ranges(for: call.labels).map { (member, $0) }
    }
    for (index, argument) in call.arguments.enumerated() {
      var (wanted, isPutOff) = (index < types.count ? [types[index]] : [], false)
      for (member, ranges) in fitting {
        guard let place = ranges.firstIndex(where: { $0.contains(index) }) else { continue }
        isPutOff = isPutOff || member.parameters[place].traits.contains(.isAutoclosure)
        var bindings = bindings(of: member, on: receiver)
        if !member.generics.isEmpty {
          bind(
            member, ranges: ranges.map { $0.clamped(to: values.indices) }, values, typesOnly: true,
            into: &bindings)
        }
        if !bindings.isEmpty { bindings = unbound(member, adding: bindings) }
        var type = signature(of: member, bindings: bindings).parameters[place]
        // A factory that may give nil is asked for the value itself.
        if member.unit.isModel, type.form == .function, let result = type.result {
          type.arguments[type.arguments.count - 1] = result.unwrapped
        }
        wanted.append(type)
      }
      let expected = wanted.allSatisfy { $0 == wanted[0] } ? wanted.first ?? .unknown : .unknown
      values.append(
        isPutOff
          ? closure(argument, expected: TypeRef(form: .function, arguments: [expected]))
          : value(argument, expected: expected))
      noteCopy(of: values[index], from: argument)
      if argument.kind != .cast, let (member, ranges) = fitting.first,
        let place = ranges.firstIndex(where: { $0.contains(index) })
      {
        values[index].type = type(of: values[index], passedAs: member.parameters[place], of: member)
      }
    }
    call.values = values
    return values
  }
}
