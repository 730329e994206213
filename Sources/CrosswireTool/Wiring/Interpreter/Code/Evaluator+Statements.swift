extension Evaluator {
  private static let unrollLimit = 200

  /// What the outcome of a condition says.
  struct Test {
    var truth: Bool?
    var isGiven: Bool = false
    /// If it holds, these lookups all found something. If one of them did not, it fails.
    var found: [Need] = []
    /// The same for its failing.
    var foundOtherwise: [Need] = []
    /// It has other terms besides.
    var isCompound: Bool = false
    /// Each of its terms is one of those lookups.
    var isOnlyLookups: Bool = false
    /// It asks whether a team's container has a parent, which a lookup that has missed goes on to.
    var isOfParent: Bool = false
    /// How it comes out on the newest systems, and with the flags and cases that the code is seen to
    /// choose. The app may never take the other way.
    var likelyTruth: Bool?

    var negated: Test {
      var test = self
      (test.truth, test.found, test.foundOtherwise) = (truth.map { !$0 }, foundOtherwise, found)
      test.likelyTruth = likelyTruth.map { !$0 }
      return test
    }

    func likelyTruth(and next: Test) -> Bool? {
      if likelyTruth == false || next.likelyTruth == false { return false }
      guard (truth ?? likelyTruth) == true else { return nil }
      return next.truth ?? next.likelyTruth
    }
  }

  /// A body's code. Its `return`s end here.
  func enter(body: Node, expected: TypeRef, isUnwrapped: Bool = false) -> Value {
    let (outer, before) = (exits, course)
    exits = Exits(expected: expected, isUnwrapped: isUnwrapped)
    let (inner, last) = collecting { value(body, expected: expected) }
    if !hasEnded { add(result: last, at: body) }
    effects += exits.returned.isEmpty ? inner : [.block(.return, inner)]
    let (result, builds, causes) = (exits.result, course.builds.union(exits.returned), exits.causes)
    (course, course.builds) = (before, builds)
    (exits, exits.thrown) = (outer, outer.thrown.union(exits.thrown))
    exits.add(causes: causes)
    return result
  }

  private func add(result value: Value, at node: Node) {
    let value = leaving(value, at: node)
    if exits.isUnwrapped { value.lookups.forEach(force) }
    exits.result.join(value)
  }

  /// Gives the last statement's value, with the views of all, as a result builder would.
  func run(
    block: Node, expected: TypeRef, isTopLevel: Bool = false, willRun: (Node) -> Void = { _ in }
  ) -> Value {
    let (count, bindings) = (scope.locals.count, scope.names.bindings)
    // What a `#if` declares is seen after it.
    defer {
      if block.kind == .block {
        scope.locals.removeLast(scope.locals.count - count)
        scope.names.bindings = bindings
      }
    }
    let functions = isTopLevel ? [] : declare(in: block)
    var (last, views, deferred) = (Value(.void), [Thing](), [() -> Void]())
    // Code that gives a list without a `return` is a result builder's, if it is no list itself.
    let isBuilder =
      expected.decl?.name == "Array" && !block.descendants.contains { $0.kind == .return }
    var (statements, parts) = (block.children, [Value]())
    while !hasEnded, let statement = statements.next() {
      willRun(statement)
      if inlined.isEmpty { emptyHolder = nil }
      views += last.views.map(Thing.view)
      last = Value(.void)
      // One under a `#if` waits for the end of the block around that.
      if block.kind == .block { deferred += deferring(statement, before: statements) }
      switch statement.kind {
      case .conditions: break
      case .defer: break
      case .variable where isTopLevel: initialize(global: statement)
      case .ifConfig: last = run(directive: statement, expected: expected, isTopLevel: isTopLevel)
      case .function:
        loosenVariables(in: statement)
        functions.first { $0.node == statement }.map(capture)
      case _ where (statements.head != nil || expected == .void) && !isBuilder && isIdle(statement):
        loosenVariables(in: statement)
        if statement.descendants.contains(where: \.mayPassOnError) { exits.causes = nil }
      default: last = run(statement, expected: statements.head == nil ? expected : .void)
      }
      noteFilled(after: statement)
      if isBuilder { parts += part(last, ofListBuiltBy: statement) }
      if case .closure(let closure) = procedure.context.body, closure.isList,
        block == closure.node.first
      {
        procedure.listed.append(last.type)
      }
    }
    for finish in deferred.reversed() { finish() }
    if isBuilder, !hasEnded, parts.contains(where: { !$0.things.isEmpty }) {
      last = concatenate(parts)
    }
    last.things += views
    return last
  }

  /// A statement under a condition or in a loop may add any number of elements.
  private func part(_ value: Value, ofListBuiltBy statement: Node) -> [Value] {
    let isSure = ![.if, .switch, .ifConfig, .for, .do].contains(statement.kind)
    guard value.type != .void || !isSure else { return [] }
    var part = value.exactTypes.isEmpty ? value : listed(value)
    part.isOpen = part.isOpen || !isSure
    return [part]
  }

  /// It declares nothing, leaves nothing, and does nothing that matters.
  private func isIdle(_ statement: Node) -> Bool {
    guard [.call, .assignment, .if, .switch, .for, .do, .operator, .try].contains(statement.kind),
      !matters(statement)
    else { return false }
    // An initializer may replace a default that would otherwise be taken for the value.
    if case .object(let object) = scope.this.constant, object.isDistinct,
      scope.member?.name == "init" || !object.decl.isView
    {
      return false
    }
    if case .closure(let closure) = procedure.context.body, closure.isList { return false }
    if [.locking, .unlocking].contains(statement.first.flatMap { SDKRole.byName[$0.text] }) {
      return false
    }
    // What it keeps behind a protocol decides whose methods run.
    if scope.member?.name == "init", statement.kind == .assignment,
      let source = statement.rest.head, source.kind == .name,
      local(source.text).map({ scope.locals[$0].value.type.isProtocol }) == true
    {
      return false
    }
    return course.absent.isEmpty
      && !statement.descendants.contains { node in
        [.return, .throw, .break].contains(node.kind) || node.isTrap || node.isInitializer
          || node.kind == .name
            && local(node.text).map { !scope.locals[$0].value.lookups.isEmpty } == true
      }
  }

  /// A block's types and functions can be used before they are declared.
  private func declare(in block: Node) -> [Closure] {
    var functions: [Closure] = []
    for node in block.children where node.kind.rawValue <= Node.Kind.function.rawValue {
      if node.kind == .alias {
        scope.names.bindings[node.text] =
          node[.genericParameter] == nil ? type(node.annotation) : .unknown
      } else if node.kind == .function {
        let function = made(at: node) { Closure(node, creator: procedure, scope: scope) }
        function.isConsumed = true
        functions.append(function)
        scope.locals.append(
          Scope.Local(name: node.text, value: Value(.unknown, [.closure(function)])))
      } else {
        scope.names.bindings[node.text] = symbols.localType(node, in: scope.names).type
      }
    }
    for function in functions where function.procedures.isEmpty { function.scope = scope }
    return functions
  }

  func run(directive: Node, expected: TypeRef, isTopLevel: Bool = false) -> Value {
    let clauses = CompileCondition.clauses(of: directive, in: scope.unit.module)
    let count = scope.locals.count
    let result = fork(clauses.map(\.builds), at: directive) { index in
      clauses[index].node.map { run(block: $0, expected: expected, isTopLevel: isTopLevel) }
        ?? .empty
    }
    // Where each clause declares a name, it has the value of any of them.
    for index in scope.locals.indices.dropFirst(count) {
      for earlier in scope.locals[count..<index] where earlier.name == scope.locals[index].name {
        scope.locals[index].value.join(earlier.value)
        scope.locals[index].integer = nil
      }
    }
    return result
  }

  private func run(_ statement: Node, expected: TypeRef) -> Value {
    switch statement.kind {
    case .variable: declare(statement)
    case .match:
      statement.first.map { _ = match($0, statement.rest.head.map { value($0) } ?? .unknown) }
    case .return:
      let result = statement.first.map { value($0, expected: exits.expected) }
      if !hasEnded { add(result: result ?? Value(.void), at: statement) }
      leave(by: .return)
    case .throw:
      statement.first.map { _ = value($0) }
      leave(by: .throw)
    case .break: leave(by: .break)
    case .guard:
      guard let conditions = statement.first, let body = statement[.block] else { break }
      let test = test(conditions)
      _ = branch(test, at: statement) { $0 ? .empty : value(body, expected: .void) }
    case .while: _ = loop(at: statement) { run(if: statement, expected: .void) }
    case .for: return run(for: statement)
    case .do: return run(do: statement, expected: expected)
    case .call:
      return call(statement, expected: expected == .void ? .unknown : expected, isStatement: true)
        .unchained()
    case let kind where kind.rawValue <= Node.Kind.function.rawValue: break
    case .if, .switch: return value(statement, expected: expected)
    default: return value(statement, expected: expected == .void ? .unknown : expected)
    }
    return Value(.void)
  }

  // MARK: Loops

  func breakable(_ body: () -> Value) -> Value {
    let (outer, mayHaveLeft, returned) = (exits.broken, course.mayHaveLeft, exits.returned)
    exits.broken = []
    let (inner, result) = collecting(body)
    effects += exits.broken.isEmpty ? inner : [.block(.break, inner)]
    if exits.returned == returned, exits.thrown.isEmpty { course.mayHaveLeft = mayHaveLeft }
    course.builds.formUnion(exits.broken)
    exits.broken = outer
    return result
  }

  func loop(at node: Node, _ body: () -> Value) -> Value {
    loosenVariables(in: node)
    return wrapped(in: Effect.loop) {
      maybe(at: node) {
        course.isInLoop = true
        return breakable(body)
      }
    }
  }

  /// Runs `body` for each element: in order if the list is known, and otherwise for any of them.
  func forEach(in sequence: Value, code: Node, _ body: (Value) -> Value) -> Value {
    let mayBreak = code.descendants.contains { $0.kind == .break }
    let limit = code.size < 100 ? Self.unrollLimit : 20
    guard let list = sequence.listParts,
      list.count <= limit || scope.unit.isModel || listsWiring(list), !mayBreak,
      scope.unit.isModel
        || list.allSatisfy({ !$0.things.isEmpty || $0.isRepeated })
          && (list.count < 4 || list.contains { $0.things.first?.isLiteral == false }
            || interpreter.relevance.wires(code, in: scope.unit))
    else { return loop(at: code) { body(sequence.element) } }
    var all = Value.empty
    for var element in list where !hasEnded {
      if !scope.unit.isModel { element = element.typed(sequence.type.unwrapped.element) }
      let isRepeated = exchange(&element.isRepeated, with: false)
      all.join(isRepeated ? loop(at: code) { body(element) } : body(element))
    }
    return all
  }

  /// A list of what registers is followed in order, however long it is.
  func listsWiring(_ elements: [Value]) -> Bool {
    elements.contains { element in
      element.exactTypes.compactMap(\.decl).contains(where: interpreter.registers)
        || element.closures.contains(where: interpreter.relevance.wires)
        || element.listParts.map(listsWiring) == true
    }
  }

  private func run(for node: Node) -> Value {
    let parts = Array(node.children)
    guard parts.count == 3 else { return .unknown }
    let result = forEach(in: value(parts[1]), code: parts[2]) { element in
      let count = scope.locals.count
      defer { scope.locals.removeLast(scope.locals.count - count) }
      let test = match(parts[0], element)
      return parts[0].kind == .binding || parts[0].kind == .tuple
        ? value(parts[2], expected: .void)
        : branch(test, at: node) { $0 ? value(parts[2], expected: .void) : .empty }
    }
    return Value(.void, result.views.map(Thing.view))
  }

}

extension Node {
  var mayLeave: Bool {
    kind != .return && descendants.contains { [.return, .throw, .break, .try].contains($0.kind) }
  }

  var isWeakCapture: Bool { kind == .variable && traits.contains([.isWeak, .isConstant]) }

  /// As in `Ledger.init`.
  var isInitializer: Bool { kind == .member && text == "init" }
  /// It is `self.init` or `super.init`.
  var isDelegation: Bool { isInitializer && (first?.kind == .super || first?.text == "self") }

  /// It is a call that stops the program.
  var isTrap: Bool {
    guard kind == .call, let callee = first else { return false }
    if callee.text == "raise" { return callee.descendants.contains { $0.text == "NSException" } }
    return (callee.kind == .name || callee.first?.text == "Swift")
      && ["fatalError", "preconditionFailure", "abort", "exit"].contains(callee.text)
  }
}
