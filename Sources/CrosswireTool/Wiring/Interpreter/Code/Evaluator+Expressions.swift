extension Evaluator {
  /// `expected` is the type that the code around it asks for.
  func value(_ node: Node, expected: TypeRef = .unknown) -> Value {
    let outer = chainStops.count
    var value = link(node, expected: expected)
    if value.isChained { value = value.unchained(stoppedBy: Array(chainStops[outer...])) }
    chainStops.removeLast(chainStops.count - outer)
    if node.isOptionalChain, value.type != .void { value.type = value.type.unwrapped.optional }
    // Without `.self`, a foreign name with a capital is a constant and no type.
    if value.type.form == .meta, !node.kind.isType, value.metatype?.decl?.isForeign == true,
      node.text.isCapitalized
    {
      value = Value(.foreign)
    }
    guard !scope.unit.isModel else { return value }
    if value.type.isProtocol, node.kind == .name, node.text == "self", expected.isUnknown {
      value.type = value.type.conformer
    }
    return value.fitted(to: expected)
  }

  /// As `value`, for what an optional chain may continue.
  func link(_ node: Node, expected: TypeRef = .unknown) -> Value {
    switch node.kind {
    case .name: return read(name: node, expected: expected)
    case .member: return read(member: node, expected: expected)
    case .implied: return read(implied: node, expected: expected)
    case .call: return call(node, expected: expected)
    case .block: return run(block: node, expected: expected)
    case .if: return run(if: node, expected: expected)
    case .switch: return run(switch: node, expected: expected)
    case .closure: return closure(node, expected: expected)
    case .operator: return apply(operator: node, expected: expected)
    case .assignment: return assign(node)
    case .string: return Value(type(named: "String"), [.text(node.text)])
    case .interpolation: return text(joining: node.children.map { value($0) })
    case .number:
      return Value(
        expected.unwrapped.decl?.isPlain == true
          ? expected.unwrapped : type(named: node.text.isEmpty ? "Double" : "Int"))
    case .bool: return Value(type(named: "Bool"), [.truth(node.text == "true")])
    case .nil: return .nothing
    case .array, .tuple, .dictionary: return collection(node, expected: expected)
    case .keyPath:
      let path = Thing.keyPath(root: type(node.annotation).decl, node.all(.name).map(\.text))
      return Value(type(named: "KeyPath"), [path])
    case .reference:
      var function = node.first.map { value($0, expected: expected) } ?? .unknown
      for closure in function.closures {
        closure.labels = node.text.split(separator: ":").map { $0 == "_" ? "" : String($0) }
      }
      function.isChained = false
      return function
    case .super: return scope.this
    case .force:
      let wanted = expected.isUnknown ? expected : expected.optional
      let found =
        node.first.map {
          node.text.isEmpty ? link($0, expected: wanted) : value($0, expected: wanted)
        } ?? .unknown
      found.lookups.forEach(force)
      if found.isNil, course.hasLostCaptures { leave(by: .stop) }
      return found.unwrapped
    case .optionalChain:
      var found = node.first.map { link($0) } ?? .unknown
      // A conformer may lack an optional requirement.
      if found.closures.contains(where: { $0.functions.contains(where: \.isRequirement) }) {
        found.add(.nothing)
      }
      guard !found.isNil else { return found }
      guard !isFilled(node.first) else { return found.unwrapped }
      chainStops += found.lookups.map(Thing.lookup)
      if !found.isSurelySome, !test(isSome: found).isOnlyLookups { chainStops.append(.nothing) }
      var inner = found.unwrapped
      inner.isChained = found.isChained || !found.isSurelySome
      return inner
    case .try: return run(try: node, expected: expected)
    case .cast: return run(cast: node)
    case .macro: return scope.unit.isModel ? intrinsic(node, expected: expected) : expand(node)
    case .conditionalChain: return run(conditionalChain: node)
    case .receiver: return chainReceiver
    case let kind where kind.isType:
      return Value(metatype: type(node))
    default:
      var all = Value.unknown
      for child in node.children { all.isGiven = value(child).isGiven || all.isGiven }
      return all
    }
  }

  /// The next link after `base`, which is not got to if an optional chain has stopped.
  func continuing(_ base: Value, isGiven: Bool = false, at node: Node, _ next: () -> Value) -> Value
  {
    var result = maybe(isGiven: isGiven, isSure: !base.isChained, at: node, next)
    result.isChained = result.isChained || base.isChained
    return result
  }

  func closure(_ node: Node, expected: TypeRef) -> Value {
    let closure = made(at: node) { Closure(node, creator: procedure, scope: scope) }
    closure.expectedResult =
      node.kind == .closure && node.annotation != nil
      ? type(node.annotation) : expected.result ?? closure.expectedResult
    loosenVariables(in: node)
    capture(closure)
    closure.isInert = !matters(node)
    if scope.isInContainer { closure.present = foundLookups(at: node) }
    if !closure.isInert { emit(.closure(closure)) }
    let parameters = node.kind == .closure ? node.all(.parameter).map { type($0.annotation) } : []
    return Value(
      TypeRef(
        form: .function, variant: .inferred, arguments: parameters + [closure.expectedResult]),
      [.closure(closure)])
  }

  /// What it captures may have grown since it was made.
  func capture(_ closure: Closure) {
    let old = closure.scope
    (closure.scope, closure.scope.isOffMainActor) = (scope, old.isOffMainActor)
    guard !closure.procedures.isEmpty,
      old.locals != scope.locals || old.this != scope.this
        || old.names.bindings != scope.names.bindings
    else { return }
    closure.procedures.forEach(interpreter.schedule)
  }

  private func run(conditionalChain node: Node) -> Value {
    guard let base = node.first.map({ value($0) }), let directive = node[.ifConfig] else {
      return .unknown
    }
    let clauses = CompileCondition.clauses(of: directive, in: scope.unit.module)
    return fork(clauses.map(\.builds), at: node) { index in
      guard let chain = clauses[index].node?.children.first(where: { $0.kind != .conditions })
      else { return base }
      chainReceiver = base
      return value(chain)
    }
  }

  /// A macro's arguments may be run or not. A preview's never are.
  private func expand(_ macro: Node) -> Value {
    guard macro.text != "Preview", macro.first != nil else { return .unknown }
    maybe(at: macro) {
      for argument in macro.children { escape(value(argument)) }
      return .empty
    }
    return .unknown
  }

}

extension Value {
  /// The value of a whole optional chain.
  func unchained(stoppedBy stops: [Thing] = []) -> Value {
    guard isChained else { return self }
    var value = self
    (value.isChained, value.type) = (false, type.unwrapped.optional)
    let others: [Thing] = stops.isEmpty || mayBeNil && lookups.isEmpty ? [.nothing] : []
    value.things = (things + stops + others).uniqued { $0 }
    return value
  }
}

extension Node {
  /// Its type is then optional, also where the chain is known not to stop, as after `self?`.
  var isOptionalChain: Bool {
    kind == .optionalChain || (kind == .call || kind == .member) && first?.isOptionalChain == true
  }
}
