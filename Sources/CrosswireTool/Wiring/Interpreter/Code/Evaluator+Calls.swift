/// A call that is being followed.
struct Call {
  let node: Node
  let name: String
  var labels: [String]
  var arguments: [Node] = []
  /// Set once the arguments have been evaluated.
  var values: [Value]?
  var expected: TypeRef = .unknown
  /// Its result is dropped.
  var isStatement: Bool = false

  init(_ node: Node, name: String, arguments: [Node], expected: TypeRef) {
    self.node = node
    self.name = name
    self.arguments = arguments
    self.expected = expected
    labels = arguments.map(\.label)
  }

  init(_ node: Node, name: String, labels: [String] = [], values: [Value] = []) {
    self.node = node
    self.name = name
    self.labels = labels
    self.values = values
  }
}

// Which declaration a call means.
extension Evaluator {
  func call(_ node: Node, expected: TypeRef, isStatement: Bool = false) -> Value {
    guard let callee = node.first else { return .unknown }
    var call = Call(node, name: callee.text, arguments: Array(node.rest), expected: expected)
    call.isStatement = isStatement
    switch callee.kind {
    case .name where callee.text != "self" && local(callee.text) == nil:
      return self.call(free: &call)
    case .member:
      guard let base = callee.first else { return .unknown }
      if case let globals = qualifiedGlobals(callee).filter({ $0.fits(call.labels) }),
        !globals.isEmpty
      {
        return self.call(&call, among: globals, on: nil)
      }
      if let type = qualifiedType(callee) { return construct(type, &call) }
      if callee.isDelegation, scope.this.metatype == nil {
        return delegate(&call, toSuperclass: base.kind == .super)
      }
      let start = effects.count
      let receiver = link(base, expected: base.kind == .implied ? expected : .unknown)
      if base.kind == .optionalChain, receiver.isNil { return .nothing }
      defer {
        if receiver.type.decl?.isChanged(by: callee.text) == true {
          notePartChanged(of: receiver, readBy: base, at: node)
        }
      }
      return continuing(receiver, isGiven: receiver.isGiven, at: node) {
        self.call(
          &call, on: receiver, isSuper: base.kind == .super,
          receiverStart: receiver.isChained ? nil : start)
      }
    case .implied:
      return self.call(&call, on: Value(metatype: expected.unwrapped))
    default:
      let function = link(
        callee,
        expected: callee.kind == .closure
          ? TypeRef(form: .function, arguments: [expected]) : .unknown)
      if function.isNil { return .nothing }
      return continuing(function, at: node) { self.call(&call, function: function) }
    }
  }

  /// A name with no base: a member of `self` or of a type around it, a global, a type, or the SDK's.
  private func call(free call: inout Call) -> Value {
    if let (members, receiver) = lookUp(call.name, fitting: call.labels) {
      return self.call(&call, among: members, on: receiver)
    }
    if let described = describedCall(&call) { return described }
    if symbols.mayNameType(call.name) {
      let type = symbols.type(named: call.name, in: scope.names)
      guard let decl = type.decl, let other = symbols.namesake(of: decl, in: scope.unit) else {
        return construct(type, &call)
      }
      let compiled = scope.member?.builds ?? scope.unit.builds
      return fork(
        [compiled.intersection(decl.builds), compiled.subtracting(decl.builds)], at: call.node
      ) { [call] in
        var own = call
        return construct($0 == 0 ? type : other.type, &own)
      }
    }
    guard let owner = scope.names.owner,
      owner.lineage.contains(where: \.isForeign)
        || owner.type.isContainer && !scope.unit.isModel
          && call.name.hasStem(of: String.wiringStems),
      !call.node.isTrap
    else {
      return callForeign(&call, on: nil)
    }
    return self.call(&call, on: scope.this)
  }

  /// `receiverStart` is where the effects of evaluating the receiver begin.
  func call(
    _ call: inout Call, on receiver: Value, isSuper: Bool = false, receiverStart: Int? = nil
  ) -> Value {
    if let type = receiver.metatype {
      if call.name == "init" { return construct(anyOf: receiver, type, &call) }
      if symbols.mayNameType(call.name), let nested = nestedType(call.name, in: type),
        members(named: call.name, of: receiver).isEmpty
      {
        return construct(nested, &call)
      }
    }
    if call.labels == ["keyPath"], call.name == Node.subscriptName {
      return read(arguments(of: &call, for: [])[0], from: receiver, at: call.node)
    }
    var found = members(named: call.name, of: receiver, fitting: call.labels, isSuper: isSuper)
    // A view's properties are often named for the modifiers that they are passed to.
    if receiver.things.contains(where: \.isView) {
      found.removeAll { $0.isProperty && signature(of: $0).result.result == nil }
    }
    if found.contains(where: { !$0.isModifier }) {
      return self.call(&call, among: found, on: receiver, isVirtual: !isSuper)
    }
    if let described = describedCall(&call) { return described }
    let (extensions, guesses) =
      found.isEmpty ? namesakes(call.name, for: receiver, fitting: call.labels) : (found, [])
    let values = arguments(ofForeign: &call, or: extensions + guesses)
    found = overloads(extensions, for: values, labels: call.labels)
    if let modifier = found.first(where: \.isModifier) {
      return modify(receiver, from: receiverStart ?? effects.count, by: modifier, call)
    }
    let hasName = call.name != Node.subscriptName
    let likely = overloads(guesses, for: values, labels: call.labels).filter {
      // A library's names are common words, so only a call with a type, or a registration, is taken for one of its.
      $0.unit.isModel
        ? values.first?.type.form == .meta && call.arguments.first?.kind != .implied
          && (hasName || scope.unit.models.contains($0.unit))
          || call.name == "register" && values.first?.closures.isEmpty == false
            && scope.unit.models.contains($0.unit)
        : $0.isRelevant || !values.allSatisfy(\.isInert)
    }
    var guessed = Value.empty
    for member in likely where receiver.views.isEmpty {
      let isClear = !member.unit.isModel || hasName && likely.allSatisfy(\.unit.isModel)
      guessed.join(
        maybe(reach: isClear ? .guessed : .doubtful, at: call.node) {
          self.call(&call, among: [member], on: anyReceiver(of: member))
        })
    }
    guard found.isEmpty else {
      return limiting(to: .guessed) { self.call(&call, among: found, on: receiver) }
    }
    if !likely.isEmpty, likely.allSatisfy(\.unit.isModel) { return guessed }
    var result = callForeign(&call, on: receiver)
    result.add(guessed)
    if result.type == .unknown { result.type = guessed.type.asGuess }
    return result
  }

  /// The members fit the call's labels, or are properties whose value is called.
  private func call(
    _ call: inout Call, among members: [Member], on receiver: Value?, isVirtual: Bool = true
  ) -> Value {
    var functions = members.filter { $0.isFunction || !$0.parameters.isEmpty }
    // A team's overload around a library's function does not call itself, and a trailing closure does
    // not tell the two apart.
    if functions.contains(where: \.unit.isModel) {
      functions.removeAll {
        !$0.unit.isModel
          && ($0 === scope.member || call.labels.last == Node.trailing && $0.callsItsNamesake)
      }
    }
    if scope.unit.isModel, let hook = functions.first(where: { $0.unit.isModel && $0.isExposed }) {
      functions.removeAll { !$0.answers(hook) }
      // Only Swift 3 shows it to Objective-C without `@objc`.
      if let own = functions.first(where: { !$0.isExposed }) {
        return maybe(at: call.node) { invoke(own, on: receiver, with: [], call) }
      }
    }
    // Overloads may differ only in whether they give a result.
    if functions.count > 1, case let silent = functions.filter({ $0.annotation == nil }),
      !silent.isEmpty, silent.count < functions.count
    {
      let isDropped = call.isStatement && (call.expected.isUnknown || call.expected == .void)
      if !isDropped {
        functions.removeAll { $0.annotation == nil }
      } else if functions.allSatisfy(\.unit.isModel) {
        functions = silent
      }
    }
    guard !functions.isEmpty else {
      return self.call(&call, function: read(members, on: receiver, at: call.node))
    }
    var values = arguments(of: &call, for: functions, on: receiver)
    // What a team adds to a type of the SDK's, or to a subclass of one, may bear the name of a member of it.
    let mayBeSDKs = functions.allSatisfy {
      !$0.unit.isModel && !$0.traits.contains(.isOverride) && $0.owner?.extendsSDK == true
    }
    var chosen =
      functions.count == 1 && !mayBeSDKs
      ? functions : overloads(functions, for: values, labels: call.labels)
    if chosen.isEmpty {
      guard !mayBeSDKs else { return callForeign(&call, on: receiver) }
      chosen = nearest(functions)
    }
    if chosen[0].node[.setter] != nil { settableReads.append(call.node) }
    guard chosen.contains(where: { mayMatter($0, on: receiver, given: values) }) else {
      return passOver(chosen[0], on: receiver, with: values, call)
    }
    let call = chosen.count == 1 ? addingDefaults(of: chosen[0], on: receiver, to: call) : call
    values = call.values ?? values
    let targets =
      isVirtual
      ? dispatch(chosen, on: receiver, labels: call.labels, values: values)
      : chosen.map { ($0, receiver) }
    guard !targets.isEmpty else { return passOver(chosen[0], on: receiver, with: values, call) }
    let result = run(targets, isGiven: receiver?.isGiven == true, at: call.node) {
      invoke($0, on: $1, with: values, call)
    }
    if targets.count == 1, targets[0].member.isRelevant { followedCall = call.node }
    // An override may promise more than the declaration that the compiler sees.
    let declared = signature(of: chosen[0]).result
    return chosen.count == 1 && declared.isExact && chosen[0].generics.isEmpty
      ? result.typed(declared) : result
  }

  /// Whether a call of this member, or of one that overrides it, is worth following.
  func mayMatter(_ member: Member, on receiver: Value?, given values: [Value]) -> Bool {
    if member.isRelevant || member.node.kind == .enumCase || !values.allSatisfy(\.isInert) {
      return true
    }
    if receiver?.isFollowedInFull == true { return true }
    if receiver?.objects.contains(where: { $0.isDistinct && !$0.isContainer && !$0.decl.isView })
      == true
    {
      return true
    }
    if member.isOverridingObserver || member.owner?.subtypes.isEmpty == false,
      interpreter.relevance.has(member.name)
    {
      return true
    }
    // A short one may give a name or a flag that wiring depends on.
    return member.node.size < 40 && member.annotation != nil
      && (scope.site != nil || interpreter.relevance.wires(scope.code, in: scope.unit))
  }

  /// The result of a call that is not followed.
  func passOver(_ member: Member, on receiver: Value?, with values: [Value], _ call: Call) -> Value
  {
    for value in values where !value.isInert { escape(value) }
    var result = Value(resultType(of: member, on: receiver, with: values, call))
    result.isGiven =
      receiver?.isGiven == true || values.contains(where: \.isGiven) || member.owner?.isView == true
    if member.neverReturns { leave(by: .stop) }
    return result
  }

  /// One of the targets that the build has is run. It is doubtful if no receiver is seen to exist.
  func run(
    _ targets: [(member: Member, receiver: Value?)], isGiven: Bool = false, at node: Node,
    _ body: (Member, Value?) -> Value
  ) -> Value {
    func run(_ member: Member, on receiver: Value?) -> Value {
      guard let receiver, receiver.isEmpty, !receiver.type.isContainer else {
        return body(member, receiver)
      }
      return limiting(to: .doubtful) { body(member, Value(receiver.type)) }
    }
    if targets.count == 1, targets[0].member.builds == .all {
      return run(targets[0].member, on: targets[0].receiver)
    }
    let none = Builds.all.subtracting(Builds(targets.map(\.member.builds)))
    let isRoute = targets.dropFirst().contains {
      !$0.member.builds.isDisjoint(with: targets[0].member.builds)
    }
    return fork(targets.map(\.member.builds) + [none], isGiven: isGiven, at: node) {
      if isRoute { course.isRoute = true }
      return $0 < targets.count ? run(targets[$0].member, on: targets[$0].receiver) : .empty
    }
  }

  /// A closure, a type, or a value that can be called as a function.
  func call(_ call: inout Call, function: Value) -> Value {
    if let type = function.metatype { return construct(type, &call) }
    let callable =
      function.closures.isEmpty
      ? members(named: "callAsFunction", of: function, fitting: call.labels) : []
    if !callable.isEmpty { return self.call(&call, among: callable, on: function) }
    let type = function.type.unwrapped
    let parameters = type.form == .function ? Array(type.arguments.dropLast()) : []
    var values = arguments(of: &call, for: [], expecting: parameters)
    for index in parameters.indices
    where index < values.count && !scope.unit.isModel && parameters[index].isExact {
      values[index] = values[index].passed(as: parameters[index]).typed(parameters[index])
    }
    let (closures, declared) = (function.closures, function.type.result ?? .unknown)
    let isOpen = function.isOpen || closures.isEmpty
    let node = call.node
    if isOpen { noteBuilding() }
    let result = fork(Array(repeating: .all, count: closures.count + (isOpen ? 1 : 0)), at: node) {
      index in
      guard index < closures.count else {
        let views = values.flatMap { escape($0) }
        var result = Value(declared)
        (result.things, result.isGiven) = (views.map(Thing.view), function.isGiven)
        return result
      }
      if function.mayBeSeveralClosures { course.isRoute = true }
      return invoke(closures[index], with: values, expected: declared)
    }
    return declared.isUnknown ? result : result.typed(declared)
  }
}

extension Member {
  var callsItsNamesake: Bool {
    body?.descendants.contains { $0.kind == .call && $0.first?.text == name } == true
  }

  /// A property fits any call but a subscript, since its value may be a function.
  func fits(_ labels: [String]) -> Bool {
    guard isProperty else {
      // Most namesakes already differ in the first label.
      let first = labels.first ?? Node.trailing
      return (first == Node.trailing || self.labels.contains(first))
        && parameters.ranges(for: labels) != nil
    }
    guard let type = annotation?.withoutOptional else { return true }
    return type.kind == .typeFunction
      ? type.children.count { _ in true } == labels.count + 1
      : type.kind != .typeOpaque && !["Bool", "String", "Int", "Array"].contains(type.text)
  }
}

extension TypeRef {
  /// It serves to find members, and never as a key.
  var asGuess: TypeRef {
    unwrapped.decl?.isForeign == false ? TypeRef(form: .unknown, decl: unwrapped.decl) : .unknown
  }
}
