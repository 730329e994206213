// Reading names: locals, properties and globals.
extension Evaluator {
  func local(_ name: String) -> Int? { scope.locals.lastIndex { $0.name == name } }

  func read(name node: Node, expected: TypeRef) -> Value {
    let name = node.text
    if let index = local(name) {
      let local = scope.locals[index]
      if local.isWrapped { return read(named: "wrappedValue", on: local.value, at: node) }
      if local.value.type.form == .unknown, !expected.isUnknown,
        case .closure(let closure) = procedure.context.body
      {
        closure.inferred[name] = closure.inferred[name] ?? expected
      }
      return local.value
    }
    if name == "self" { return scope.this }
    if let (members, receiver) = lookUp(name) {
      return read(members, on: receiver, at: node, expected: expected)
    }
    if let plain = name.wrappedName, let (members, receiver) = lookUp(plain) {
      return read(wrapperOf: members, on: receiver, isProjected: name.hasPrefix("$"), at: node)
    }
    if symbols.mayNameType(name) {
      return Value(metatype: symbols.type(named: name, in: scope.names))
    }
    guard scope.names.owner?.lineage.contains(where: \.isForeign) == true else { return .unknown }
    return read(named: name, on: scope.this, at: node)
  }

  /// `Module.name`.
  func qualifiedGlobals(_ node: Node) -> [Member] {
    guard let base = node.first, base.kind == .name, let all = symbols.globals[node.text],
      symbols.isModule(base.text, in: scope.names), local(base.text) == nil
    else { return [] }
    return all.filter { $0.unit.belongs(toModule: base.text) }
  }

  /// `Module.Name`.
  func qualifiedType(_ node: Node) -> TypeRef? {
    guard let base = node.first, base.kind == .name, node.text.isCapitalized,
      base.text.isCapitalized,
      symbols.isModule(base.text, in: scope.names)
    else { return nil }
    return symbols.type(named: node.text, [], ofModule: base.text, in: scope.unit)
  }

  func nestedType(_ name: String, in type: TypeRef) -> TypeRef? {
    symbols.type(named: name, inside: type)
      ?? type.decl.flatMap { $0.isForeign ? symbols.foreignType(name, of: $0).type : nil }
  }

  func read(member node: Node, expected: TypeRef) -> Value {
    guard let base = node.first else { return .unknown }
    if case let globals = qualifiedGlobals(node), !globals.isEmpty {
      return read(globals, on: nil, at: node, expected: expected)
    }
    if let type = qualifiedType(node) { return Value(metatype: type) }
    let receiver = link(base, expected: base.kind == .implied ? expected : .unknown)
    if base.kind == .optionalChain, receiver.isNil { return .nothing }
    return continuing(receiver, at: node) {
      read(
        named: node.text, on: receiver, at: node, expected: expected, isSuper: base.kind == .super)
    }
  }

  func read(implied node: Node, expected: TypeRef) -> Value {
    if node.text == "none", expected.form == .optional { return .nothing }
    let result = read(
      named: node.text, on: Value(metatype: expected.unwrapped), at: node, expected: expected)
    // The app's enum lacks the name, so an overload of the SDK's is meant.
    if let own = expected.decl, own.kind == .enum, !own.hasMacro,
      own.members(named: node.text).isEmpty, result.things.isEmpty
    {
      return Value(.foreign)
    }
    return result.type.isUnknown && !expected.isUnknown ? result.typed(expected.unwrapped) : result
  }

  func read(
    named name: String, on receiver: Value, at node: Node, expected: TypeRef = .unknown,
    isSuper: Bool = false
  ) -> Value {
    if name == "init", let type = receiver.metatype {
      return function(at: node, expected: expected) { $0.made = type }
    }
    if name == "none", let type = receiver.metatype, type.form == .optional {
      return Value.nothing.typed(type)
    }
    let found = members(named: name, of: receiver, isSuper: isSuper)
    if !found.isEmpty {
      return read(found, on: receiver, at: node, expected: expected, isVirtual: !isSuper)
    }
    if let type = receiver.metatype {
      if symbols.mayNameType(name), let nested = nestedType(name, in: type) {
        return Value(metatype: nested)
      }
      // A method that is named on its type is called in two steps, which are not followed.
      let methods =
        node.kind == .member ? members(named: name, of: Value(type)).filter(\.isFunction) : []
      if !methods.isEmpty {
        escape(read(methods, on: Value(type), at: node))
        return .unknown
      }
    }
    if let plain = name.wrappedName, case let wrapped = members(named: plain, of: receiver),
      !wrapped.isEmpty
    {
      return read(wrapperOf: wrapped, on: receiver, isProjected: name.hasPrefix("$"), at: node)
    }
    if !members(named: Node.subscriptName, of: receiver, fitting: ["dynamicMember"]).isEmpty {
      let path = Value(type(named: "KeyPath"), [.keyPath(root: nil, [name])])
      var lookup = Call(node, name: Node.subscriptName, labels: ["dynamicMember"], values: [path])
      lookup.expected = expected
      return call(&lookup, on: receiver)
    }
    if let bag = receiver.type.decl, bag.isBag {
      return readUndeclaredKey(name, in: receiver, at: node)
    }
    var result = readForeign(name, on: receiver, at: node)
    if receiver.things.contains(where: \.isView), receiver.type.form != .meta {
      let own = symbols.membersByName[name, default: []].filter {
        $0.isProperty && !$0.isStatic && $0.owner?.isViewProtocol == true
      }
      // A fetched package's is taken to lead to its modifiers.
      return own.isEmpty
        ? result.adding(receiver.keeping(\.isView)) : read(own, on: receiver, at: node)
    }
    guard symbols.membersByName[name] != nil, result.things.isEmpty else { return result }
    let type = receiver.type.unwrapped
    let (extensions, _) = type.isUnknown ? ([], []) : namesakes(name, for: receiver, fitting: nil)
    let properties = extensions.filter(\.isProperty)
    if !properties.isEmpty {
      let guess = limiting(to: .guessed) { read(properties, on: receiver, at: node) }
      return type.instance?.isUnknown == true ? Value(.unknown).adding(guess) : guess
    }
    // A foreign type may look a member up in one of its generic arguments, as a binding does.
    guard
      type.isUnknown || type.instance?.isUnknown == true
        || type.decl?.isForeign == true && !type.arguments.isEmpty && type.decl?.isPlain == false
    else { return result }
    guard interpreter.relevance.has(name) else {
      return result.typed(agreedType(ofProperty: name, or: result.type))
    }
    let reader = scope.names.owner.flatMap { $0.members(named: name).isEmpty ? nil : $0 }
    let any = interpreter.procedure(
      Procedure.Context(
        body: .anyProperty(type.form == .meta ? "." + name : name, reader: reader), ambient: ambient
      ))
    maybe(at: node) { emit(.call(any)) }
    result = result.adding(read(any.result))
    if result.type.isUnknown { result.type = any.result.value.type.asGuess }
    return result
  }

  private func agreedType(ofProperty name: String, or other: TypeRef) -> TypeRef {
    guard other.isUnknown, let all = symbols.membersByName[name], all.count < 8,
      all.allSatisfy(\.isProperty)
    else { return other }
    let types = all.map { signature(of: $0).result }
    return types.allSatisfy { $0 == types[0] } && !types[0].asGuess.decls.isEmpty
      ? types[0].asGuess : other
  }

  /// A name that starts with a dot is a static property's, as the SDK's `.main` is.
  func readAnyProperty(named given: String, by reader: TypeDecl?) -> Value {
    let isStatic = given.hasPrefix(".")
    let name = isStatic ? String(given.dropFirst()) : given
    var all = Value.empty
    for member in symbols.membersByName[name] ?? []
    where member.isStatic == isStatic && member.isRelevant && !(isStatic && member.isFunction) {
      guard let owner = member.owner, !member.isRequirement,
        !owner.traits.contains(.isPropertyWrapper), !owner.isModel || !member.unit.isModel,
        !owner.isConcrete || mayHaveReceiver(member)
      else { continue }
      scope = Scope(names: member.context, member: member)
      let isMeant = reader?.inherits(from: owner) ?? !member.traits.contains(.isPrivate)
      // A method is seldom named without a call, and `rx.viewDidLoad` names none.
      var found = maybe(
        reach: owner.isModel || member.isFunction || !isMeant ? .doubtful : .guessed,
        at: member.node
      ) {
        read([member], on: anyReceiver(of: member), at: member.node)
      }
      found = found.keeping { thing in
        switch thing {
        case .object, .closure, .view: true
        default: false
        }
      }
      found = doubting(found, at: member.node)
      if member.isProperty { all.join(found) }
    }
    return all
  }

  func read(
    _ members: [Member], on receiver: Value?, at node: Node, expected: TypeRef = .unknown,
    isVirtual: Bool = true
  ) -> Value {
    let properties = members.filter { !$0.isFunction && $0.parameters.isEmpty }
    guard !properties.isEmpty else {
      return function(at: node, expected: expected) {
        ($0.functions, $0.receiver) = (nearest(members), receiver?.unwrapped)
      }
    }
    let chosen = nearest(properties)
    let isDispatched =
      isVirtual && interpreter.relevance.has(chosen[0].name) || chosen[0].unit.isModel
      || chosen[0].isStatic
    let targets =
      isDispatched ? dispatch(chosen, on: receiver, labels: nil) : chosen.map { ($0, receiver) }
    var result = Value.unknown
    if !targets.isEmpty {
      result = run(targets, isGiven: receiver?.isGiven == true, at: node) {
        read($0, on: $1, at: node)
      }
    }
    if chosen[0].annotation != nil, targets.count != 1 || targets[0].member !== chosen[0] {
      result.type = signature(of: chosen[0]).result
    }
    result.isGiven = result.isGiven || receiver?.isGiven == true && !chosen[0].isChangingState
    return result
  }

  /// A function that is named and not called.
  private func function(at node: Node, expected: TypeRef, _ describe: (Closure) -> Void) -> Value {
    let closure = made(at: node) { Closure(node, creator: procedure, scope: scope) }
    let old = closure.receiver
    describe(closure)
    if old != closure.receiver { closure.procedures.forEach(interpreter.schedule) }
    closure.expectedResult = expected.result ?? closure.expectedResult
    closure.isInert =
      closure.made.map { $0.decl.map(interpreter.relevance.has) == false }
      ?? !closure.functions.contains { $0.isRelevant || interpreter.relevance.has($0.name) }
    if !closure.isInert { emit(.closure(closure)) }
    let result =
      closure.made
      ?? (closure.functions.count == 1 ? signature(of: closure.functions[0]).result : .unknown)
    return Value(
      TypeRef(form: .function, variant: .inferred, arguments: [result]), [.closure(closure)])
  }

  private func read(_ member: Member, on receiver: Value?, at node: Node) -> Value {
    defer { lastRead = member.isStored || member.node.kind == .enumCase ? (node, member) : nil }
    if member.node.kind == .enumCase { return makeCase(member, holding: [], at: node) }
    if !member.isStored, member.node[.setter] != nil { settableReads.append(node) }
    guard member.isStored else { return access(member, on: receiver, at: node) }
    if member.owner?.isBag == true, !member.unit.isModel, let receiver {
      return readEntry(member, in: receiver, at: node)
    }
    let stored = storage(of: member, on: receiver, at: node)
    // The read may be part of a change in place, as in `count += 1`, which runs its observers.
    if member.isRelevant, member.node[.setter] != nil, scope.member !== member {
      maybe(reach: .doubtful, at: node) {
        access(member, on: receiver, setting: .unknown, at: node)
      }
    }
    guard isWrapped(member) else { return stored }
    let declared = signature(of: member).result
    guard !stored.objects.isEmpty else { return Value(declared) }
    var value = limiting(to: reachOfFirstRead(of: member)) {
      under(isFilledByCrosswire(member) ? ambient(reading: member) : ambient) {
        fork(stored.objects.map { _ in .all }, at: node) {
          wrappedValue(of: stored.objects[$0], in: receiver, at: node)
        }
      }
    }
    if !declared.isUnknown { value.type = declared }
    value.isGiven =
      value.isGiven || stored.objects.contains { interpreter.relevance.wires($0.decl) }
    return value
  }

  /// `$name` or `_name`.
  private func read(
    wrapperOf members: [Member], on receiver: Value?, isProjected: Bool, at node: Node
  ) -> Value {
    guard let member = members.first, member.isStored else { return .unknown }
    let stored = storage(of: member, on: receiver, at: node)
    // It is bound to another value for some work.
    if member.hasAttribute("TaskLocal") { store(.unknown, in: member, on: receiver) }
    guard isWrapped(member) else {
      // A binding leads to the members of what it is bound to.
      var binding = Value(type(named: "Binding", stored.type))
      binding.isGiven = stored.isGiven
      if !isProjected || !member.hasAttribute("State") && !member.hasAttribute("Binding") {
        binding.type.form = .unknown
      }
      return binding
    }
    return isProjected ? read(named: "projectedValue", on: stored, at: node) : stored
  }

}
