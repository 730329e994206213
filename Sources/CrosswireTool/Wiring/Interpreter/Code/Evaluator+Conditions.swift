// What conditions and patterns say, and the branches that they choose.
extension Evaluator {
  func run(if node: Node, expected: TypeRef) -> Value {
    let (parts, count) = (Array(node.children), scope.locals.count)
    guard parts.count > 1 else { return .unknown }
    let test = test(parts[0])
    let result = branch(test, at: node) { holds in
      if !holds { scope.locals.removeLast(scope.locals.count - count) }
      defer { scope.locals.removeLast(scope.locals.count - count) }
      return holds
        ? value(parts[1], expected: expected)
        : parts.count > 2 ? value(parts[2], expected: expected) : .empty
    }
    guard let holds = test.truth, parts.count > 2 else { return result }
    return typing(result, without: parts[holds ? 2 : 1].last, expected: expected)
  }

  func branch(_ test: Test, at node: Node, arm: (_ holds: Bool) -> Value) -> Value {
    if let truth = test.truth { return arm(truth) }
    let absent = course.absent
    return fork([.all, .all], isGiven: test.isGiven, at: node) { index in
      assume(index == 0 ? test : test.negated)
      if test.isOfParent { (course.absent, course.isOnlyWhenAbsent) = (absent, false) }
      return arm(index == 0)
    }
  }

  private func assume(_ test: Test) {
    if test.likelyTruth == false { course.reach = .doubtful }
    for need in test.found {
      emit(.assume(need))
      // The answer may be older than a removal.
      let since = steps.reversed().prefix { $0.action.need !== need }
      if since.count > 1 { emit(.interrupt(Array(since))) }
      // What the answer stands for may be more than the one registration that it asks about.
      if need.absence == .asks { course.reach = .doubtful }
    }
    if test.isOnlyLookups, !test.foundOtherwise.isEmpty { emit(.miss(test.foundOtherwise)) }
    course.present += test.found
    (course.absent, course.isOnlyWhenAbsent) = (test.foundOtherwise, !test.isCompound)
  }

  /// Also binds the names that the conditions declare.
  func test(_ node: Node) -> Test {
    if inlined.isEmpty, let latch = scope.member.flatMap(interpreter.latch), latch.test == node {
      return Test(truth: latch.firstValue)
    }
    switch node.kind {
    case .conditions: return test(all: node.children) { $0 }
    case .operator where node.text == "&&": return test(all: node.children) { $0 }
    case .operator where node.text == "||": return test(all: node.children) { $0.negated }.negated
    case .operator where node.text == "!": return node.first.map { test($0).negated } ?? Test()
    case .other where node.text.hasPrefix("#"): return Test(likelyTruth: node.text == "#available")
    case .variable:
      let declared = type(node.annotation)
      let found =
        node.initial.map { value($0, expected: declared.isUnknown ? declared : declared.optional) }
        ?? .unknown
      let (bound, isSet) = (found.unwrapped.typed(declared), isFilled(node.initial))
      scope.locals.append(Scope.Local(name: node.text, value: bound.bound(by: node)))
      return isSet ? Test(truth: true) : test(isSome: found, readBy: node.initial)
    case .match:
      return node.first.map { match($0, node.rest.head.map { value($0) } ?? .unknown) } ?? Test()
    default:
      var test = test(value(node))
      test.truth = test.truth ?? comparingIntegers(node)
      test.likelyTruth = likelyTruth(of: node)
      return test
    }
  }

  /// For a flag, or a comparison with a case or with nil, that has just been evaluated.
  private func likelyTruth(of node: Node) -> Bool? {
    guard let (read, member) = lastRead else { return nil }
    guard read != node else { return interpreter.choices.onlyValue(of: member) }
    guard node.kind == .operator, ["==", "!="].contains(node.text) else { return nil }
    if node.last?.kind == .nil, let isSet = isLikelySet(node.first) {
      return isSet == (node.text == "!=")
    }
    return read == node.last && interpreter.choices.isNeverMade(member) ? node.text == "!=" : nil
  }

  /// For an optional property that has just been read, if it is only ever given nil or only objects.
  private func isLikelySet(_ node: Node?) -> Bool? {
    guard let (read, property) = lastRead, read == node, property.initial?.kind != .bool else {
      return nil
    }
    return interpreter.choices.onlyValue(of: property)
  }

  private func test(_ value: Value) -> Test {
    switch value.constant {
    case .truth(let truth): return Test(truth: truth)
    case .answer(let need, let isPresent):
      need.isTested = true
      return isPresent ? Test(found: [need]) : Test(foundOtherwise: [need])
    default: return Test(isGiven: value.isGiven)
    }
  }

  func test(isSome value: Value, readBy node: Node? = nil) -> Test {
    Test(
      truth: value.isNil ? false : value.isSurelySome ? true : nil, isGiven: value.isGiven,
      found: value.lookups, isCompound: value.things.contains(.nothing),
      isOnlyLookups: !value.lookups.isEmpty && value.lookups.count == value.things.count,
      isOfParent: scope.isInContainer && value.type.unwrapped.decl === scope.member?.owner,
      likelyTruth: isLikelySet(node))
  }

  /// Each term is evaluated only if those before it hold.
  private func test(all terms: Node.Children, _ adjust: (Test) -> Test) -> Test {
    var all = Test(truth: true)
    for term in terms where all.truth != false {
      var next = Test()
      _ = branch(all, at: term) { holds in
        if holds { next = adjust(test(term)) }
        return .empty
      }
      all = Test(
        truth: next.truth == true ? all.truth : next.truth, isGiven: all.isGiven || next.isGiven,
        found: all.found + next.found, foundOtherwise: all.truth == true ? next.foundOtherwise : [],
        isCompound: all.truth != true || next.isCompound,
        isOnlyLookups: next.isOnlyLookups
          && (all.truth == true
            || all.isOnlyLookups && next.foundOtherwise.isEmpty && !all.found.isEmpty),
        isOfParent: all.truth == true && next.isOfParent, likelyTruth: all.likelyTruth(and: next))
    }
    return all
  }

  /// A Bool, as the value of a condition.
  func value(of test: Test) -> Value {
    var value = Value(type(named: "Bool"))
    if let truth = test.truth { return Value(value.type, [.truth(truth)]) }
    value.isGiven = test.isGiven
    return value
  }

  /// Binds the pattern's names, and says whether the value fits it.
  func match(_ pattern: Node, _ given: Value) -> Test {
    let subject = given.bound(by: pattern)
    let head = pattern.kind == .call ? pattern.first ?? pattern : pattern
    var test = Test(isGiven: subject.isGiven)
    switch head.kind {
    case .binding:
      scope.locals.append(Scope.Local(name: pattern.text, value: subject))
      return Test(truth: true)
    case .nil: return self.test(isSome: subject).negated
    case .implied where head.text == "none" && subject.type.form == .optional:
      return self.test(isSome: subject).negated
    case .optionalChain,
      .implied where head.text == "some":
      let inner = (head.kind == .optionalChain ? pattern.first : pattern.rest.head).map {
        match($0, subject.unwrapped)
      }
      if inner?.likelyTruth == false { test.likelyTruth = false }
      return inner?.truth == true ? self.test(isSome: subject) : test
    case .cast:
      pattern.first.map { _ = match($0, cast(subject, to: type(pattern.rest.head)).unwrapped) }
      test.found = subject.lookups
    case .implied, .member:
      let declared = subject.type.unwrapped.decl?.membersByName[head.text]?.first {
        $0.node.kind == .enumCase
      }
      if case .enumCase(let known) = subject.constant, known.parameters.isEmpty,
        known.owner?.membersByName[head.text]?.contains(where: \.isProperty) != true
      {
        test.truth = known.name == head.text
      } else if declared.map(interpreter.choices.isNeverMade) == true {
        test.likelyTruth = false
      }
      for (index, part) in (pattern.kind == .call ? Array(pattern.rest) : []).enumerated() {
        var payload = Value(
          declared.flatMap { signature(of: $0).parameters.dropFirst(index).first } ?? .unknown)
        payload.isGiven = subject.isGiven
        _ = match(part, payload)
      }
    case .string, .bool:
      test.truth =
        subject.constant?.isLiteral == true && !subject.isOwnLiteral
        ? subject.constant == value(pattern).constant : nil
    case .tuple:
      let types = subject.type.unwrapped.form == .tuple ? subject.type.unwrapped.arguments : []
      for (index, part) in pattern.children.enumerated() {
        let element = subject.list?.dropFirst(index).first ?? .unknown
        _ = match(part, element.typed(types.dropFirst(index).first ?? .unknown))
      }
    case .name where pattern.kind == .call: _ = value(pattern)
    default:
      for name in pattern.descendants where name.kind == .binding { _ = match(name, .unknown) }
    }
    return test
  }

  func run(switch node: Node, expected: TypeRef) -> Value {
    guard let subject = node.first.map({ value($0) }) else { return .unknown }
    let number = node.first.flatMap(integer)
    var cases: [(node: Node, builds: Builds, test: Test, locals: ArraySlice<Scope.Local>)] = []
    var left = Builds.all
    func add(_ nodes: Node.Children, builds: Builds) {
      for node in nodes where node.kind == .ifConfig || node.kind == .case {
        guard node.kind == .case else {
          for (clause, mask) in CompileCondition.clauses(of: node, in: scope.unit.module) {
            clause.map { add($0.children, builds: builds.intersection(mask)) }
          }
          continue
        }
        let count = scope.locals.count
        let parts = node.children.filter { $0.kind != .block }
        // An earlier case may be taken before this one's code runs.
        var tests: [Test] = []
        maybe(at: node) {
          tests = parts.map { part in
            if let number, let own = integer(part) { return Test(truth: number == own) }
            return part.kind == .conditions ? test(part) : match(part, subject)
          }
        }
        let truths = tests.map(\.truth)
        if parts.isEmpty || truths.contains(where: { $0 != false }) {
          cases.append(
            (
              node, builds.intersection(left), tests.count == 1 ? tests[0] : Test(),
              scope.locals[count...]
            ))
        }
        if truths.contains(true), node[.conditions] == nil, builds == .all { left = [] }
        scope.locals.removeLast(scope.locals.count - count)
      }
    }
    add(node.rest, builds: .all)
    guard !cases.isEmpty else { return .unknown }
    let name = node.first?.kind == .name ? node.first?.text ?? "" : ""
    let isRouter = cases.count > 1 && (name == "self" || !subject.isGiven && local(name) != nil)
    return fork(cases.map(\.builds), isGiven: subject.isGiven && !isRouter, at: node) { index in
      course.isRoute = course.isRoute || isRouter
      let count = scope.locals.count
      scope.locals += cases[index].locals
      defer { scope.locals.removeLast(scope.locals.count - count) }
      let isOtherOfTwo = index == 1 && cases.count == 2 && !cases[0].test.found.isEmpty
      var test = isOtherOfTwo ? cases[0].test.negated : cases[index].test
      // What no case is written for comes to the default.
      if cases[index].node.first?.kind == .block, test.foundOtherwise.isEmpty,
        cases.allSatisfy(\.test.foundOtherwise.isEmpty)
      {
        test = Test(foundOtherwise: subject.lookups, isCompound: true)
      }
      assume(test)
      return breakable { run(case: cases[index].node, of: node, expected: expected) }
    }
  }

  /// Its code, and that of the cases which it falls through to.
  private func run(case own: Node, of node: Node, expected: TypeRef) -> Value {
    guard let block = own[.block] else { return .empty }
    let result = value(block, expected: expected)
    guard block.descendants.contains(where: \.isFallthrough),
      let next = node.descendants.first(where: {
        $0.kind == .case && $0.index >= own.range.upperBound
      })
    else { return result }
    let isSure = block.last?.isFallthrough == true && node[.ifConfig] == nil
    return maybe(reach: .doubtful, isSure: isSure, at: own) {
      run(case: next, of: node, expected: expected)
    }
  }
}

extension Node {
  fileprivate var isFallthrough: Bool { kind == .other && text == "fallthrough" }
}

extension Value {
  /// What a pattern binds with `var` may become anything.
  fileprivate func bound(by pattern: Node) -> Value {
    pattern.traits.contains(.bindsVariables) ? withoutLiterals.adding(.unknown) : self
  }
}
