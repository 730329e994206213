// Where an error goes that is thrown.
extension Evaluator {
  func run(try node: Node, expected: TypeRef) -> Value {
    guard let inner = node.first else { return .unknown }
    switch node.text {
    case "?":
      let start = steps.count
      return attempt(.caught, at: node) {
        trying(inner) { value(inner, expected: expected.unwrapped) }
      } handler: { _ in
        // The nil may be forced in its turn.
        let thrown = steps[start...].compactMap(\.action.need).filter {
          $0.handling ?? $0.absence == .throws
        }
        return Value.nothing.adding(Value(.unknown, thrown.map(Thing.lookup)))
      }
    case "!": return wrapped(in: { .catching(.uncaught, $0) }, { value(inner, expected: expected) })
    default: return trying(inner) { link(inner, expected: expected) }
    }
  }

  /// Why it may throw is known only for one call that is followed.
  private func trying(_ code: Node, _ run: () -> Value) -> Value {
    let result = run()
    let isAlone =
      code.rest.allSatisfy { $0.size == 1 || $0.kind.isType }
      && code.descendants.count { $0.kind == .call } == 1
    if followedCall != code || !isAlone { exits.causes = nil }
    return result
  }

  func run(do node: Node, expected: TypeRef) -> Value {
    let blocks = Array(node.children)
    guard blocks.count > 1, mayThrow(blocks[0]) else {
      return blocks.first.map { value($0, expected: expected) } ?? .unknown
    }
    let stops = blocks.dropFirst().allSatisfy { $0.children.contains(where: \.isTrap) }
    // The last clause may take only some errors, or throw again.
    let last = Array(blocks[blocks.count - 1].children)
    let passesOn =
      last.last?.kind == .throw || last.contains { $0.kind == .match && $0.first?.kind != .binding }
    var safe: [Effect]?
    return attempt(
      stops ? .uncaught : passesOn ? .unknown : .caught, at: node, handlers: blocks.count - 1,
      after: safe ?? []
    ) {
      run(block: blocks[0], expected: expected) { statement in
        if safe == nil, statement.descendants.contains(where: \.mayPassOnError) { safe = effects }
      }
    } handler: { index in
      let count = scope.locals.count
      defer { scope.locals.removeLast(scope.locals.count - count) }
      scope.locals.append(Scope.Local(name: "error", value: .unknown))
      return value(blocks[index + 1], expected: expected)
    }
  }

  /// It cannot if all that it tries are known closures that try nothing themselves.
  private func mayThrow(_ code: Node) -> Bool {
    let attempts = code.descendants.filter(\.mayPassOnError)
    return attempts.isEmpty
      || attempts.contains { attempt in
        guard let call = attempt.first, attempt.kind == .try, call.kind == .call,
          call.rest.allSatisfy({ $0.kind == .name }), let callee = call.first, callee.kind == .name,
          case .closure(let closure) = local(callee.text).flatMap({
            scope.locals[$0].value.constant
          })
        else { return true }
        return closure.node.kind != .closure
          || closure.node.descendants.contains(where: \.mayPassOnError)
      }
  }

  /// The body runs to its end, or a handler runs after some part of it, which is at least `safe`.
  func attempt(
    _ failure: Effect.Failure, at node: Node, handlers: Int = 1,
    after safe: @autoclosure () -> [Effect] = [], _ body: () -> Value,
    handler: (Int) -> Value
  ) -> Value {
    let (outer, before) = (course, exits)
    var (tried, causes, interrupted) = ([Effect](), [Need](), [Step]())
    return fork(Array(repeating: .all, count: handlers + 1), at: node) { index in
      guard index == 0 else {
        if !causes.isEmpty { emit(.miss(causes)) }
        effects.append(.branch([(.all, tried), (.all, safe())]))
        if !interrupted.isEmpty { emit(.interrupt(interrupted)) }
        return handler(index - 1)
      }
      (course.reach, exits.causes) = (outer.reach, [])
      let start = steps.count
      let (inner, result) = collecting(body)
      interrupted = Array(steps[start...])
      tried = inner.isEmpty ? [] : [.catching(failure, inner)]
      effects += tried
      causes = exits.causes ?? []
      exits.thrown = before.thrown
      exits.causes = failure == .unknown ? nil : before.causes
      return result
    }
  }
}

extension Node {
  var mayPassOnError: Bool { kind == .throw || kind == .try && text.isEmpty }
}
