// Where an error goes that is thrown.
extension Evaluator {
  func run(try node: Node, expected: TypeRef) -> Value {
    guard let inner = node.first else { return .unknown }
    switch node.text {
    case "?":
      let start = steps.count
      return attempt(.caught, at: node) {
        value(inner, expected: expected.unwrapped)
      } handler: { _ in
        // The nil may be forced in its turn.
        let thrown = steps[start...].compactMap(\.action.need).filter {
          $0.handling ?? $0.absence == .throws
        }
        return Value.nothing.adding(Value(.unknown, thrown.map(Thing.lookup)))
      }
    case "!": return wrapped(in: { .catching(.uncaught, $0) }, { value(inner, expected: expected) })
    default: return link(inner, expected: expected)
    }
  }

  func run(do node: Node, expected: TypeRef) -> Value {
    let blocks = Array(node.children)
    guard blocks.count > 1, mayThrow(blocks[0]) else {
      return blocks.first.map { value($0, expected: expected) } ?? .unknown
    }
    let stops = blocks.dropFirst().allSatisfy { $0.last?.isTrap == true }
    // The last clause may take only some errors, or throw again.
    let last = Array(blocks[blocks.count - 1].children)
    let passesOn =
      last.last?.kind == .throw || last.contains { $0.kind == .match && $0.first?.kind != .binding }
    return attempt(
      stops ? .uncaught : passesOn ? .unknown : .caught, at: node, handlers: blocks.count - 1
    ) {
      value(blocks[0], expected: expected)
    } handler: { index in
      let count = scope.locals.count
      defer { scope.locals.removeLast(scope.locals.count - count) }
      scope.locals.append(Scope.Local(name: "error", value: .unknown))
      return value(blocks[index + 1], expected: expected)
    }
  }

  /// It cannot if all that it tries are known closures that try nothing themselves.
  private func mayThrow(_ code: Node) -> Bool {
    func tries(_ node: Node) -> Bool {
      node.kind == .throw || node.kind == .try && node.text.isEmpty
    }
    let attempts = code.descendants.filter(tries)
    return attempts.isEmpty
      || attempts.contains { attempt in
        guard let call = attempt.first, attempt.kind == .try, call.kind == .call,
          call.rest.allSatisfy({ $0.kind == .name }), let callee = call.first, callee.kind == .name,
          case .closure(let closure) = local(callee.text).flatMap({
            scope.locals[$0].value.constant
          })
        else { return true }
        return closure.node.kind != .closure || closure.node.descendants.contains(where: tries)
      }
  }

  /// The body runs to its end, or a handler runs after some part of it.
  func attempt(
    _ failure: Effect.Failure, at node: Node, handlers: Int = 1, _ body: () -> Value,
    handler: (Int) -> Value
  ) -> Value {
    let (outer, thrown) = (course, exits.thrown)
    var tried: [Effect] = []
    return fork(Array(repeating: .all, count: handlers + 1), at: node) { index in
      guard index == 0 else {
        effects.append(.branch([(.all, tried), (.all, [])]))
        return handler(index - 1)
      }
      course.reach = outer.reach
      let (inner, result) = collecting(body)
      tried = inner.isEmpty ? [] : [.catching(failure, inner)]
      effects += tried
      exits.thrown = thrown
      return result
    }
  }
}
