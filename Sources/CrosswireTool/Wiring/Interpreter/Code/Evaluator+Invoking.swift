// Running a declaration: in place if its caller says what it does, and otherwise as a procedure.
extension Evaluator {
  func invoke(
    _ member: Member, on receiver: Value?, with values: [Value], _ call: Call,
    isSetter: Bool = false
  ) -> Value {
    guard member.node.kind != .enumCase else {
      return makeCase(member, holding: values, at: call.node)
    }
    guard member.body != nil || isSetter,
      mayMatter(member, on: receiver, given: values)
        || member.name == "init"
          && receiver?.objects.first.map({ $0.isDistinct || interpreter.relevance.has($0.decl) })
            == true
    else { return passOver(member, on: receiver, with: values, call) }
    if let receiver, member.isViewModifier, receiver.things.contains(where: \.isView) {
      return modifying(receiver, by: member, at: call.node) {
        follow(member, on: $0, with: values, call, isSetter: false)
      }
    }
    return follow(member, on: receiver, with: values, call, isSetter: isSetter)
  }

  /// A getter, or a setter if there is a new value.
  func access(_ member: Member, on receiver: Value?, setting new: Value? = nil, at node: Node)
    -> Value
  {
    invoke(
      member, on: receiver, with: new.map { [$0] } ?? [], Call(node, name: member.name),
      isSetter: new != nil)
  }

  /// As code that was not read would call it. Of the arguments, only `first` may be known.
  @discardableResult
  func invokeFromOutside(_ member: Member, on receiver: Value?, first: Value? = nil, at node: Node)
    -> Value
  {
    var values = signature(of: member).parameters.map { Value($0) }
    if let first { values[0] = first }
    let call = Call(node, name: member.name, labels: member.labels, values: values)
    return invoke(member, on: receiver, with: values, call)
  }

  private func follow(
    _ member: Member, on receiver: Value?, with values: [Value], _ call: Call, isSetter: Bool
  ) -> Value {
    let bindings = bindings(of: member, on: receiver, with: values, call)
    let declared =
      signature(of: member, bindings: bindings).result
    var this = receiver?.unwrapped.passed(as: member.owner?.type) ?? .unknown
    this.isChained = false
    let isInlined = inlines(member, call)
    let site = isInlined ? site(ofCall: call.node, values, bindings) : nil
    var arguments: [Value] = []
    let (ranges, types) = (ranges(of: member, call), signature(of: member).parameters)
    for (index, parameter) in member.parameters.enumerated() {
      let argument: Value
      if parameter.traits.contains(.isVariadic) {
        argument = Value(type(named: "Array"), [.listing(Array(values[ranges[index]]))])
      } else if let place = ranges[index].first {
        argument = values[place]
        force(argument, ifUnwrapped: parameter.annotation)
      } else {
        argument = fallback(for: parameter, of: member, bindings, site: site)
      }
      arguments.append(argument.passed(as: types[index]))
    }
    if isSetter, let new = values.last { arguments.append(new.passed(as: declared)) }
    var result: Value
    if isInlined {
      let start = steps.count
      result = inline(member, this: this, arguments, bindings, site: site, isSetter: isSetter)
      if !member.unit.isModel { noteUse(ofHelper: member, with: steps[start...]) }
    } else {
      let callee = procedure(
        isSetter ? .setter(member) : .member(member), of: member, this: this, arguments, bindings,
        at: call.node)
      emit(interpreter.latch(of: member) == nil ? .call(callee) : .once(callee))
      result = read(callee.result).fitted(to: declared)
      exits.add(causes: callee.causes)
      result.isGiven = result.isGiven || this.isGiven || values.contains(where: \.isGiven)
    }
    if member.neverReturns { leave(by: .stop) }
    guard declared != .void || member.name == "init" else { return Value(.void) }
    result.type =
      declared.form == .unknown && (isInlined || member.annotation?.kind != .typeOpaque)
        && !result.type.isUnknown ? result.type : declared
    return result
  }

  /// An override gets the defaults of the declaration that the compiler sees, and need have none itself.
  func addingDefaults(of member: Member, on receiver: Value?, to call: Call) -> Call {
    guard let values = call.values, values.count < member.parameters.count, !member.unit.isModel,
      member.owner?.kind == .class, member.owner?.subtypes.isEmpty == false,
      let ranges = member.parameters.ranges(for: call.labels),
      !member.parameters.contains(where: { $0.traits.contains(.isVariadic) })
    else { return call }
    let bindings = bindings(of: member, on: receiver, with: values, call)
    var whole = call
    whole.labels = member.labels
    whole.values = zip(member.parameters, ranges).map { parameter, range in
      range.first.map { values[$0] }
        ?? fallback(for: parameter, of: member, bindings, site: scope.site)
    }
    return whole
  }

  private func fallback(
    for parameter: Member.Parameter, of member: Member, _ bindings: Bindings, site: Site?
  ) -> Value {
    guard let code = parameter.fallback else { return .unknown }
    if code.kind == .macro, code.text == "function",
      member.unit.isModel || member.owner?.holdsRegistrations == true,
      let property = scope.member
    {
      // Factory files a factory by its name and its type, whichever module declares it.
      let twin =
        member.unit.library?.isOurs == false
        ? property.owner?.membersByName[property.name]?.filter {
          $0 === property
            || $0.unit.module !== property.unit.module
              && signature(of: $0).result == signature(of: property).result
        }.min { $0.unit.modules.count < $1.unit.modules.count } : nil
      let slot = interpreter.declaredSlots.value(
        for: twin ?? property, or: Slot(name: property.name, member: twin ?? property))
      return Value(type(named: "String"), [.slot(slot)])
    }
    let outer = scope
    defer { scope = outer }
    scope = self.scope(
      of: member, this: Value(metatype: member.owner?.type ?? .unknown), bindings: bindings)
    scope.site = site
    let expected = type(parameter.annotation)
    return parameter.traits.contains(.isAutoclosure)
      ? closure(code, expected: expected) : value(code, expected: expected)
  }

  func scope(of member: Member, this given: Value, bindings: Bindings) -> Scope {
    var scope = Scope(names: context(of: member, adding: bindings), member: member, this: given)
    for pair in member.owner?.generics.isEmpty == false ? member.equations : [] {
      guard let name = pair.first?.text, member.owner?.generics.contains(name) == true,
        bindings[name]?.isUnknown != false
      else { continue }
      scope.names.bindings[name] = symbols.type(pair.last, in: scope.names)
    }
    if let owner = member.owner {
      let known = given.type.instance ?? given.type
      var own =
        known.decl === owner || member.isStatic && known.decl?.inherits(from: owner) == true
        ? known : owner.type
      if own == owner.type, owner.generics.contains(where: { bindings[$0] != nil }) {
        own.arguments = owner.generics.map { bindings[$0] ?? .unknown }
      }
      scope.this.type = member.isStatic ? own.meta : own
      if member.isStatic, given.things.isEmpty, owner.subtypes.isEmpty {
        scope.this = Value(metatype: own)
      }
      if member.isStatic, case .type(let called) = given.constant, called.decl?.isConcrete == true {
        scope.names.bindings["Self"] = bindings["Self"] ?? called
      }
      scope.isOffMainActor = owner.kind == .actor && !member.traits.contains(.isMainActor)
    }
    if case .object(let object) = given.constant, object.decl.traits.contains(.isPropertyWrapper) {
      scope.site = object.site
    }
    return scope
  }

  /// Binds the parameters, and runs the body.
  func enter(_ member: Member, _ arguments: [Value], isSetter: Bool) -> Value {
    let signature =
      signature(of: member, bindings: scope.names.bindings)
    for (index, parameter) in member.parameters.enumerated() {
      var value = index < arguments.count ? arguments[index] : .unknown
      if !parameter.traits.contains(.isVariadic), !parameter.traits.contains(.isAutoclosure),
        signature.parameters[index].decl?.name != "Any" || !member.unit.isModel
      {
        value = value.typed(signature.parameters[index])
      } else if parameter.traits.contains(.isVariadic) {
        value.type = type(named: "Array", signature.parameters[index])
      }
      if parameter.annotation?.kind == .typeMeta,
        value.things.isEmpty || value.exactType.lacksArguments || member.unit.isModel,
        let bound = scope.names.bindings[parameter.annotation?.first?.text ?? ""]
      {
        value = Value(metatype: bound)
      }
      value.isGiven = value.isGiven || !member.unit.isModel
      scope.locals.append(Scope.Local(name: parameter.name, value: value))
    }
    guard isSetter else {
      if member.isStored {
        return read([member], on: scope.this, at: member.node, isVirtual: false)
      }
      let isUnwrapped = member.annotation?.traits.contains(.isUnwrapped) == true
      guard let body = member.body else { return .unknown }
      let result = enter(body: body, expected: signature.result, isUnwrapped: isUnwrapped)
      if member.name == "init", member.owner?.kind == .class,
        !body.descendants.contains(where: \.isDelegation)
      {
        var implicit = Call(body, name: "init")
        _ = delegate(&implicit, toSuperclass: true)
      }
      return result
    }
    for setter in member.node.all(.setter) {
      scope.locals.append(
        Scope.Local(name: setter.text, value: (arguments.last ?? .unknown).typed(signature.result)))
      setter.first.map { _ = enter(body: $0, expected: .void) }
    }
    // An override's observers run around the setter that it inherits.
    let inherited = members(named: member.name, of: scope.this, isSuper: true)
    if member.isStored, let next = inherited.first(where: { $0.node[.setter] != nil }) {
      _ = access(next, on: scope.this, setting: arguments.last ?? .unknown, at: member.node)
    }
    return Value(.void)
  }

  /// The procedure for a call. What it is not told of its arguments escapes.
  func procedure(
    _ body: Procedure.Body, of member: Member, this: Value, _ arguments: [Value],
    _ bindings: Bindings, mayWait: Bool = false, at node: Node
  ) -> Procedure {
    let keepsTypes =
      !bindings.isEmpty
      && (interpreter.relevance.wires(member)
        || member.mentionsEnvironment || member.makesGenericValue
        || this.objects.contains(where: \.isEntry)
        || member.owner.map { !$0.generics.isEmpty && interpreter.relevance.wires($0) } == true)
    var context = Procedure.Context(body: body, bindings: keepsTypes ? bindings : Bindings())
    (context.ambient, context.settled) = (ambient, settledProperties(for: member, calledAt: node))
    if scope.isInContainer, scope.helpers.contains(member) { context.site = scope.site }
    context.isPassing =
      course.isPassing && ([this] + arguments).contains { $0.objects.contains(where: \.decl.isBag) }
    func plain(_ value: Value, keepsType: Bool) -> Value {
      var value = value.things.count > 1 ? grouping(value, at: node) { _ in } : value
      // A callee knows its parameters' types, and needs to be told only of a container to come.
      if !keepsType, !(value.isEmpty && value.type.isContainer) { value.type = .unknown }
      value.isChained = false
      return value
    }
    context.this = plain(
      this,
      keepsType: member.isStatic && !this.things.isEmpty
        || keepsTypes && member.owner?.generics.isEmpty == false)
    context.arguments = arguments.map { plain($0, keepsType: false) }
    let isPlain = context.this.things.isEmpty && arguments.allSatisfy(\.things.isEmpty)
    // A literal beside a type, or one that a wrapper keeps, may be a part of a key.
    let makesKey =
      this.objects.contains { $0.site != nil && !$0.isContainer }
      || scope.site != nil && arguments.contains(where: \.mayBeTypeKey)
    let narrow = interpreter.narrowed(
      context, wires: !isPlain && (makesKey || interpreter.relevance.wires(member)))
    for (given, kept) in zip(arguments, narrow.arguments) {
      for closure in given.closures {
        if closure.isInert || kept.closures.contains(closure) { continue }
        escape(Value(.unknown, [.closure(closure)]))
      }
    }
    return interpreter.procedure(narrow, mayWait: mayWait)
  }

  /// A modifier of a model takes effect first, and lasts for the expression that it is called on.
  func modify(_ receiver: Value, from start: Int, by modifier: Member, _ call: Call) -> Value {
    let inner = Array(effects[min(start, effects.count)...])
    effects.removeLast(inner.count)
    let shared = modifier.unit.library.flatMap {
      $0.isOurs ? nil : Containers(.unknown, in: interpreter.space(of: $0))
    }
    providing(shared) {
      _ = invoke(modifier, on: receiver, with: call.values ?? [], call)
      effects += inner
    }
    return receiver
  }

  func providing<Result>(_ containers: Containers?, _ body: () -> Result) -> Result {
    let wasPassing = course.isPassing
    course.isPassing = true
    defer { course.isPassing = wasPassing }
    return wrapped(
      in: { inner in containers.map { .providing($0, inner) } ?? .block(.stop, inner) }, body)
  }
}

extension Interpreter {
  func procedure(
    of closure: Closure, with arguments: [Value], isPassing: Bool = false,
    under ambient: Ambient = Ambient()
  ) -> Procedure {
    let count = closure.node.kind == .closure ? closure.node.all(.parameter).count : .max
    let context = Procedure.Context(
      body: .closure(closure), arguments: Array(arguments.prefix(count)), isPassing: isPassing,
      ambient: ambient)
    return procedure(
      narrowed(
        context,
        wires: closure.scope.unit.isModel
          || closure.procedures.count >= 3
            && ([closure] + arguments.flatMap(\.closures)).contains(where: relevance.wires)
      )
    )
  }
}

extension Member {
  var isLoad: Bool { unit.isModel && hasAttribute("Load") }
}

extension TypeDecl {
  var isBag: Bool { isModel && hasAttribute("Bag") }
  var isAlsoStatic: Bool { isModel && hasAttribute("AlsoStatic") }
}
