// Running closures, and functions that are named and not called.
extension Evaluator {
  func invoke(_ closure: Closure, with arguments: [Value], expected: TypeRef = .unknown) -> Value {
    closure.isConsumed = true
    if course.holdsLock { closure.runsUnderLock = true }
    if closure.expectedResult.isUnknown { closure.expectedResult = expected }
    if let result = inline(closure, with: arguments) { return result }
    let callee = procedure(of: closure, with: arguments)
    noteCall(of: callee, given: closure)
    emit(.call(callee))
    let result = read(callee.result)
    for (index, cell) in closure.assigned
    where closure.creator === procedure && closure.scope.member === scope.member
      && index < scope.locals.count
    {
      scope.locals[index].value.add(read(cell))
    }
    if course.builds.isDisjoint(with: callee.returns) { leave(by: .stop) }
    return result
  }

  func procedure(of closure: Closure, with arguments: [Value]) -> Procedure {
    interpreter.procedure(
      of: closure,
      with: arguments.map { $0.things.count > 1 ? grouping($0, at: closure.node) { _ in } : $0 },
      isPassing: course.isPassing, under: ambient)
  }

  func enter(_ closure: Closure, _ arguments: [Value]) -> Value {
    course.holdsLock = closure.runsUnderLock
    guard closure.functions.isEmpty, closure.made == nil else {
      return callNamed(closure, arguments)
    }
    let node = closure.node
    guard node.kind == .closure || node.kind == .function, let body = node[.block] else {
      return value(node, expected: closure.expectedResult)
    }
    let parameters = node.all(.parameter)
    for parameter in node.all(.genericParameter) { scope.names.bindings[parameter.text] = .unknown }
    // A closure may take a tuple apart in its parameters.
    let given =
      arguments.count == 1 && parameters.count > 1 && arguments[0].type.form == .tuple
      ? arguments[0].list ?? arguments[0].type.arguments.map { Value($0) } : arguments
    for (index, parameter) in parameters.enumerated() {
      var local = Scope.Local(
        name: parameter.text, value: index < given.count ? given[index] : .unknown)
      local.value = local.value.typed(type(parameter.annotation))
      // What a protocol's extension passes as `self` has the members of its own type.
      if parameter.annotation == nil, case .object(let object) = local.value.constant,
        object.isContainer
      {
        local.value.type = object.type
      }
      scope.locals.append(local)
    }
    let expected = node.annotation == nil ? closure.expectedResult : type(node.annotation)
    let result = withCaptures(of: body) { enter(body: body, expected: expected) }
    return node.annotation == nil ? result : result.typed(expected)
  }

  /// What is captured weakly is most likely still there, but a proof must hold without it too.
  private func withCaptures(of body: Node, _ run: () -> Value) -> Value {
    guard body.children.contains(where: \.isWeakCapture) else { return run() }
    let reach = course.reach
    return fork([.all, .all], at: body) { index in
      (course.reach, course.hasLostCaptures) = index == 0 ? (reach, false) : (.doubtful, true)
      return run()
    }
  }

  /// The ways to call a function that is named: the labels and the types of its parameters.
  func signatures(of closure: Closure, making expected: TypeRef = .unknown) -> [(
    labels: [String], types: [TypeRef]
  )] {
    let all =
      closure.made.map {
        initializers(of: $0.isUnknown || $0.decl === expected.decl ? expected : $0)
      }
      ?? closure.functions.map { ($0.labels, signature(of: $0).parameters) }
    guard closure.made != nil || !closure.functions.isEmpty else {
      let parameters = closure.node.all(.parameter)
      return [
        (
          parameters.map(\.label),
          parameters.map { symbols.type($0.annotation, in: closure.scope.names) }
        )
      ]
    }
    return all.filter { closure.labels ?? $0.labels == $0.labels }
  }

  private func callNamed(_ closure: Closure, _ arguments: [Value]) -> Value {
    let all = signatures(of: closure, making: closure.expectedResult.unwrapped)
    let exact = all.filter { $0.labels.count == arguments.count }
    let fitting = !exact.isEmpty ? exact : all.isEmpty ? [([], [])] : all
    return fork(fitting.map { _ in .all }, at: closure.node) { index in
      let values = fitting[index].types.enumerated().map {
        $0 < arguments.count ? arguments[$0].typed($1) : Value($1)
      }
      var call = Call(
        closure.node, name: closure.functions.first?.name ?? "init", labels: fitting[index].labels,
        values: values)
      if let made = closure.made {
        return construct(made.isUnknown ? closure.expectedResult.unwrapped : made, &call)
      }
      let chosen = dispatch(
        closure.functions.filter { $0.fits(call.labels) }, on: closure.receiver,
        labels: call.labels, values: values)
      return chosen.isEmpty
        ? .unknown : run(chosen, at: closure.node) { invoke($0, on: $1, with: values, call) }
    }
  }
}

extension Closure {
  /// Whether it has that function type's parameters. Nil where a single one may be a tuple or a pack.
  func takes(_ function: TypeRef) -> Bool? {
    let (own, wanted) = (node.all(.parameter).count, function.arguments.count - 1)
    // A result builder makes a list of several statements, rather than one more of their kind.
    let isListing =
      node.first?.rest.head != nil && !node.descendants.contains { $0.kind == .return }
    if isListing, function.result?.decl?.isConcrete == true, own == wanted { return nil }
    return node.kind != .closure || own == wanted ? true : own < 2 || wanted < 2 ? nil : false
  }
}
