// Operators and casts.
extension Evaluator {
  func apply(operator node: Node, expected: TypeRef) -> Value {
    let operands = Array(node.children)
    switch node.text {
    case "&&", "||": return value(of: test(node))
    case "??": return coalesce(operands[...], expected: expected, at: node)
    case "&" where operands.count == 1:
      return lend(operands[0], expected: expected, at: node)
    case "!":
      let operand = operands.first.map { value($0) } ?? .unknown
      if case .answer(let need, let isPresent) = operand.constant {
        return Value(operand.type, [.answer(need, isPresent: !isPresent)])
      }
      if case .truth(let truth) = operand.constant { return value(of: Test(truth: !truth)) }
      return value(of: Test(isGiven: operand.isGiven))
    case "==" where operands.count == 2, "!=" where operands.count == 2,
      "===" where operands.count == 2, "!==" where operands.count == 2:
      let left = value(operands[0])
      let right = value(operands[1], expected: left.type)
      return compare(left, right, isEqual: node.text.hasPrefix("="))
    default: break
    }
    let custom =
      symbols.globals(named: node.text, in: scope.unit) + (symbols.membersByName[node.text] ?? [])
    var call = Call(node, name: node.text, arguments: operands, expected: expected)
    let isAssigning = ["+=", "-=", "*=", "/="].contains(node.text)
    let isLazy = custom.contains {
      !$0.unit.isModel && $0.parameters.last?.traits.contains(.isAutoclosure) == true
    }
    maybe(isSure: !(isAssigning && operands[0].isOptionalChain) && !isLazy, at: node) {
      _ = arguments(of: &call, for: [])
    }
    let values = call.values ?? []
    if node.text == "+=", operands.count == 2 { append(values[1], to: operands[0], at: node) }
    if isAssigning { writeBack(to: operands[0], at: node) }
    if node.text == "+",
      values.contains(where: { $0.type.decl?.name == "Array" || $0.listParts != nil }),
      values.allSatisfy({
        $0.type.isUnknown || $0.type.decl?.name == "Array" || $0.listParts != nil
      })
    {
      return concatenate(values)
    }
    if node.text == "+",
      values.contains(where: \.mayBeTypeKey) || values.allSatisfy({ $0.text != nil })
    {
      return text(joining: values)
    }
    let fitting = overloads(
      custom.filter { $0.parameters.count == values.count && $0.body != nil }, for: values)
    if let model = fitting.first(where: \.unit.isModel) {
      return invoke(model, on: nil, with: values, call)
    }
    if fitting.count <= 4 {
      for member in fitting { maybe(at: node) { invoke(member, on: nil, with: values, call) } }
    }
    let isComparison = ["<", ">", "<=", ">=", "~="].contains(node.text)
    let isArithmetic =
      ["+", "-", "*", "/"].contains(node.text) && values.allSatisfy { $0.type == values[0].type }
      && fitting.allSatisfy { signature(of: $0).result == signature(of: $0).parameters.first }
    var result = Value(
      isComparison ? type(named: "Bool") : isArithmetic ? values[0].type.unwrapped : .unknown)
    result.isGiven = values.contains(where: \.isGiven)
    result.things = values.flatMap(\.views).map(Thing.view)
    return result
  }

  private func coalesce(_ operands: ArraySlice<Node>, expected: TypeRef, at node: Node) -> Value {
    guard let first = operands.first else { return .unknown }
    guard operands.count > 1 else { return value(first, expected: expected) }
    let left = value(first, expected: expected.isUnknown ? expected : expected.unwrapped.optional)
    let wanted = left.type.unwrapped.isUnknown ? expected : left.type.unwrapped
    let test = test(isSome: left, readBy: first)
    let result = branch(test, at: node) { isSome in
      isSome ? left.unwrapped : coalesce(operands.dropFirst(), expected: wanted, at: node)
    }
    guard let isSome = test.truth else { return result }
    return isSome
      ? typing(result, without: operands.last, expected: expected)
      : result.typed(wanted.joined(with: result.type))
  }

  private func compare(_ left: Value, _ right: Value, isEqual: Bool) -> Value {
    var test = Test(isGiven: left.isGiven || right.isGiven)
    if left.isNil || right.isNil {
      let other = left.isNil ? right : left
      if other.lookups.count == 1, !other.things.contains(.nothing) {
        return Value(type(named: "Bool"), [.answer(other.lookups[0], isPresent: !isEqual)])
      }
      test = self.test(isSome: other).negated
    } else if let one = left.constant, let other = right.constant {
      switch (one, other) {
      case (.text, .text), (.truth, .truth):
        test.truth = left.isOwnLiteral || right.isOwnLiteral ? nil : one == other
      case (.object, .object): test.truth = one == other
      case (.enumCase(let known), .enumCase)
      where known.parameters.isEmpty && known.owner?.membersByName["=="] == nil:
        test.truth = one == other
      default: break
      }
      // One object may stand for many.
      if case .object(let object) = one, !object.isContainer { test.truth = nil }
    }
    return value(of: isEqual ? test : test.negated)
  }

  func run(cast node: Node) -> Value {
    guard let inner = node.first else { return .unknown }
    let target = type(node.rest.head)
    let isUnarchived = inner.descendants.contains {
      $0.kind == .member && $0.text.namesUnarchiving
    }
    let subject = value(inner, expected: node.text == "as" || isUnarchived ? target : .unknown)
    if isUnarchived { target.decl.map { mayMake($0, isAtOnce: true) } }
    if scope.names.bindings.types.contains(target) { noteBuilding() }
    switch node.text {
    case "as": return subject.typed(target)
    case "as?": return cast(subject, to: target)
    case "as!":
      if target.form != .optional { subject.lookups.forEach(force) }
      var result = target.form == .optional ? subject : cast(subject, to: target).unwrapped
      result.type = target
      return result
    default: return value(of: test(isSome: cast(subject, to: target)))
    }
  }

  /// The result of `as?`. It is surely nil, or surely not, where the value is a known object or type.
  func cast(_ subject: Value, to target: TypeRef) -> Value {
    let goal = target.subject
    for need in subject.lookups where need.storedType == subject.type { need.casts.append(target) }
    func fits(_ thing: Thing) -> Bool? {
      let decl: TypeDecl
      switch thing {
      case .object where target.unwrapped.form == .meta: return false
      case .object(let object): decl = object.decl
      case .type(let type):
        if goal.decl?.name == "Any" { return true }
        guard let known = type.decl else { return nil }
        decl = known
      case .nothing: return false
      // A team's container casts what it has kept back to the type that it was kept for.
      case .lookup(let need): return need.key.space.store != nil && scope.site != nil ? true : nil
      default: return nil
      }
      guard !goal.isUnknown, let wanted = goal.decl else { return nil }
      // A conformance may hold only for some generic arguments.
      if decl.supertypes.contains(where: {
        $0.type.decl === wanted
          && !symbols.surelyApplies($0.clause, to: thing.exactType ?? .unknown)
      }) {
        return nil
      }
      return decl.inherits(from: wanted) ? true : wanted.isForeign ? nil : false
    }
    let answers = subject.things.map(fits)
    var result = subject
    (result.type, result.isSome) = (target.unwrapped.optional, false)
    result.things = zip(subject.things, answers).filter { $1 != false }.map(\.0)
    // A nil is a value of any optional type, so that cast does not fail for it.
    if target.form == .optional { result = result.unwrapped.typed(result.type) }
    if !subject.things.isEmpty, answers.contains(where: { $0 != true }) {
      result.things.append(.nothing)
    }
    return result
  }
}
