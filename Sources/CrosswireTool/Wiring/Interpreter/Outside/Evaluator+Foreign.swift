// What the SDK and fetched packages do with what they are given.
extension Evaluator {
  func callForeign(_ call: inout Call, on receiver: Value?) -> Value {
    let (name, node, role) = (call.name, call.node, call.role)
    if role == .assertion, receiver == nil || receiver == scope.this,
      let claim = call.arguments.first
    {
      // An assertion is left out of a release build.
      maybe(isSure: call.name != "assert", at: call.node) {
        branch(test(claim), at: call.node) { holds in
          for message in call.arguments.dropFirst() where !holds { _ = value(message) }
          if !holds, call.name == "precondition" { leave(by: .stop) }
          return .empty
        }
      }
      return Value(.void)
    }
    let element = receiver?.type.unwrapped.element ?? .unknown
    let expected = call.name == "append" && call.labels == [""] ? [element] : call.wrappedType
    let values = arguments(ofForeign: &call, expecting: expected)
    if node.isTrap {
      leave(by: .stop)
      return .empty
    }
    noteLock(receiver, by: call, values)
    noteChanges(by: call, values)
    if let receiver, values.first?.text?.isSignOfTests != true,
      let known = use(store: receiver, by: name, values, at: node) ?? callOnList(
        receiver, call, values) ?? callOnView(receiver, call, values)
    {
      return known
    }
    if name == Node.subscriptName, receiver?.type.decl?.name == "EnvironmentValues",
      values.count == 1, values[0].metatype != nil
    {
      return maybe(at: node) { read(named: "defaultValue", on: values[0], at: node) }.adding(
        .unknown)
    }
    if name == "main", values.isEmpty, let app = receiver?.metatype?.decl, app.isConcrete {
      start(app, at: node)
      return Value(.void)
    }
    if name == "type", call.labels == ["of"] {
      return dynamicType(of: values[0])
    }
    if values.first?.text?.isSignOfTests == true,
      [Node.subscriptName, "NSClassFromString"].contains(name)
    {
      return .nothing
    }
    if role == .configuring, values.count == 1, let receiver,
      let closure = values[0].closures.first, !receiver.objects.isEmpty
    {
      _ = invoke(closure, with: [receiver])
      return receiver
    }
    if name == "ModifiedContent", values.count == 2 {
      var modifier = Call(node, name: "modifier", labels: [""], values: [values[1]])
      return callForeign(&modifier, on: values[0])
    }
    if name == "NSStringFromClass" {
      for value in values { escape(value) }
      return typeKey(values, as: type(named: "String"), .objectiveC)
    }
    let isAwaitedRun = name == "run" && receiver?.metatype?.decl?.name == "MainActor"
    // In a container, a barrier makes every later read on its queue wait for it.
    let isBarrier =
      name == "async" && call.labels.contains("flags")
      && scope.member?.servesStore == true
      && scope.unit.file?.facts.mentions("sync") == true
    let isOtherSync =
      name == "sync"
      && !(receiver?.type.unwrapped.decl?.isQueueOrLock
        ?? node.first?.descendants.contains { $0.text.hasStem(of: ["queue"]) } ?? false)
    if role == .synchronous && !isOtherSync || isAwaitedRun || isBarrier,
      let closure = call.labels.lastIndex(where: { $0 != "completion" }).flatMap({
        values[$0].closures.first
      })
    {
      if isAwaitedRun { closure.scope.isOffMainActor = false }
      let given = receiver.map { $0.keeping(\.isStore).typed($0.type.arguments.first ?? .unknown) }
      guard name == "Result" else {
        return invoke(
          closure, with: given.map { [$0.things.isEmpty ? .unknown : $0] } ?? [],
          expected: call.expected)
      }
      return attempt(.caught, at: node) {
        _ = invoke(closure, with: [])
        exits.causes = nil
        return .unknown
      } handler: { _ in
        .unknown
      }
    }
    noteWiring(by: call, on: receiver, values)
    noteLookup(by: call, on: receiver, values)
    if role == .unarchiving, call.expected.decl?.isConcrete != true {
      emit(.call(interpreter.procedure(.anyScreen)))
    }
    var parameter: Value?
    if role == .iterating {
      let source =
        name.isCapitalized || !(receiver?.views.isEmpty ?? true) || call.labels.first == "item"
          || call.labels.first == "for" ? values.first : receiver
      parameter = source.map { asView(elementOrContent(of: $0), at: node) }
    }
    if role == .concurrent { markThread(of: values, call) }
    // A list of views is data, and so is a case of an enum until something shows it.
    var views = receiver?.keeping(\.isView).views ?? []
    let racing = call.isStatement && (name == "Task" || name == "detached") ? here(node) : nil
    for (index, value) in values.enumerated() where role != .inspecting || value.metatype == nil {
      var given = escape(
        value, calledWith: parameter.map { [$0] } ?? [], racing: racing,
        isTask: name == "Task" || name == "addTask")
      if call.takesAction(at: index) {
        for closure in value.closures { closure.isAction = true }
        continue
      }
      if let parameter, call.labels[index] == "content", case .keyPath = value.constant {
        given = maybe(at: node) { read(value, from: parameter, at: node) }.views
      }
      if !views.isEmpty, mayWrapItsArgument(value, giving: given) {
        views = doubting(Value(.unknown, views.map(Thing.view)), at: node).views
      }
      guard !given.isEmpty, index > 0 || parameter == nil || !value.closures.isEmpty else {
        continue
      }
      // A row, or a screen for values of some type, is shown only if there are any.
      let isDoubtful =
        value.things.contains(where: \.isList) || parameter != nil && values[0].list == []
        || value.objects.contains(where: \.decl.isStyle)
        || value.mayBeEnumCase && name != "AnyView"
        || call.labels.first == "for"
          && values[0].metatype?.decl.map(interpreter.relevance.isNeverMade) == true
      var shown = placing(given, asArgument: index, of: call)
      if value.mayBeSeveralClosures { shown = grouping(shown, at: node) { $0.isRoute = true } }
      views += (isDoubtful ? doubting(shown, at: node) : shown).views
    }
    var result = Value(
      foreignType(
        ofMember: name, on: receiver,
        isGeneric: values.contains {
          $0.type.form == .meta || !$0.closures.isEmpty || $0.type.decl?.isForeign == false
        }))
    if name == "decode" || name == "dequeueReusableCell", let type = values.first?.metatype {
      result.type = type
    }
    result.things = views.map(Thing.view)
    // Code that is given an observable object may put it into the environment.
    for value in values
    where !views.isEmpty && role == nil && value.type.unwrapped.decl?.isObservable == true {
      result = grouping(result, at: node) { $0.kind = .provider(value.type.unwrapped.optional) }
    }
    result.isGiven = receiver?.isGiven == true || values.contains(where: \.isGiven)
    return result
  }

  /// `members` are the app's own that may be meant instead.
  func arguments(
    ofForeign call: inout Call, or members: [Member] = [], expecting types: [TypeRef] = []
  ) -> [Value] {
    maybe(isSure: !call.takesAutoclosure, at: call.node) {
      _ = arguments(of: &call, for: members, expecting: types)
    }
    return call.values ?? []
  }

  func constructForeign(_ type: TypeRef, _ call: inout Call) -> Value {
    let values =
      ["StateObject", "Result"].contains(type.decl?.name)
      ? call.values : arguments(of: &call, for: [], expecting: call.wrappedType)
    guard let values, type.decl?.name != "Result" else {
      var named = Call(
        call.node, name: type.decl?.name ?? "", arguments: call.arguments, expected: call.expected)
      named.values = call.values
      return callForeign(&named, on: nil).typed(type)
    }
    return constructForeign(type, call, values)
  }

  /// Also for the initializer that a class inherits from the SDK.
  func constructForeign(_ type: TypeRef, _ call: Call, _ values: [Value]) -> Value {
    let name = type.decl?.name ?? ""
    if name == "Optional", values.count == 1 { return values[0].typed(values[0].type.optional) }
    if name == "String", values.count == 1,
      let text = text(describing: values[0], isFull: call.labels == ["reflecting"])
    {
      return text
    }
    if ["String", "ObjectIdentifier"].contains(name), values.contains(where: \.mayBeTypeKey) {
      return typeKey(values, as: type)
    }
    if ["Array", "Set"].contains(name), call.labels == [""] {
      let element = values[0].type.element
      return Value(element == .unknown ? type : self.type(named: name, element)).adding(values[0])
    }
    if name == "Mirror", let subject = values.first, !interpreter.isFrozen,
      interpreter.relevance.wires(scope.code, in: scope.unit)
    {
      let own = call.arguments.first?.text == "self" ? scope.names.bindings["Self"] : nil
      interpreter.reflected.insert((own ?? subject.type).decl.flatMap { $0.isForeign ? nil : $0 })
    }
    if name == "Array", values.isEmpty { return Value(type, [.listing([])]) }
    var named = Call(call.node, name: name, labels: call.labels, values: values)
    named.isStatement = call.isStatement
    var result = callForeign(&named, on: nil)
    result.type = self.type(madeBy: named, of: type)
    result.isGiven = result.isGiven && result.views.isEmpty
    if named.role == .holder, let first = values.first { result.add(first.withoutLiterals) }
    return asRoot(result, ifMadeBy: named)
  }

  /// Some initializers of the standard types may fail. Whether another type's do is not known.
  private func type(madeBy call: Call, of type: TypeRef) -> TypeRef {
    if call.name == "NSLocalizedString" || call.name.hasPrefix("NSStringFrom") {
      return self.type(named: "String")
    }
    guard let decl = type.decl, decl.isPlain, let label = call.labels.first else { return type }
    if ["string", "uuidString", "base64Encoded", "exactly"].contains(label)
      || call.labels.last == "encoding" && !label.hasPrefix("contentsOf")
    {
      return type.optional
    }
    guard label.isEmpty,
      ["Int", "UInt", "Double", "Float", "Bool"].contains(where: decl.name.hasPrefix),
      let given = call.values?.first?.type
    else { return type }
    return given.isUnknown ? .foreign : given.decl?.name == "String" ? type.optional : type
  }

  /// A property that the repository does not declare.
  func readForeign(_ name: String, on receiver: Value, at node: Node) -> Value {
    if let type = receiver.metatype, type.decl?.holdsRegistrations == true,
      SDKRole.byName[name] == .instance
    {
      return fetchedContainer(named: name, of: type)
    }
    var result = Value(foreignType(ofMember: name, on: receiver, isGeneric: false))
    result.isGiven = receiver.isGiven
    let type = receiver.type.unwrapped
    switch name {
    // Its labels are not kept.
    case _ where type.form == .tuple:
      result.add(Value(.unknown, receiver.element.objects.filter(\.isContainer).map(Thing.object)))
    case "rawValue":
      if case .enumCase(let member) = receiver.constant,
        member.owner?.inherits(fromAnyOf: ["String"]) == true
      {
        return Value(self.type(named: "String"), [.text(member.initial?.text ?? member.name)])
      }
      result.type =
        type.decl?.kind == .enum ? type.decl?.supertypes.first?.type ?? .unknown : result.type
    case "allCases":
      guard let decl = type.instance?.decl, decl.kind == .enum else { break }
      let cases = decl.members.filter { $0.node.kind == .enumCase }.map { member in
        var value = Value(decl.type, [.enumCase(member)])
        value.isRepeated = member.builds != decl.builds
        return value
      }
      return Value(self.type(named: "Array", decl.type), [.listing(cases)])
    case "first", "last":
      if !type.element.isUnknown {
        result = receiver.element.typed(type.element.optional)
        result.isOpen = true
      }
    case "values", "lazy": result.add(receiver)
    case "wrappedValue":
      if ["Binding", "State"].contains(type.decl?.name) {
        result.type = type.arguments.first ?? .unknown
      }
    case "description", "hashValue":
      if receiver.mayBeTypeKey { return typeKey([receiver], as: result.type) }
    case "unsafelyUnwrapped":
      receiver.lookups.forEach(force)
      return receiver.unwrapped
    default:
      // A binding to a value has one to each of its properties.
      guard type.decl?.name == "Binding",
        let member = type.arguments.first?.decl?.members(named: name).first(where: \.isProperty)
      else { break }
      result.type = self.type(named: "Binding", signature(of: member).result)
    }
    return result
  }

  private func foreignType(ofMember name: String, on receiver: Value?, isGeneric: Bool) -> TypeRef {
    guard let whole = receiver?.type.unwrapped, !isGeneric else { return .unknown }
    let type = whole.instance ?? whole
    if whole.form == .meta, type.form == .named, SDKRole.byName[name] == .instance {
      return type.decl?.isForeign == true ? type : type.asGuess
    }
    return type.form == .foreign
      || type.form == .named && type.decl?.isForeign == true && type.arguments.isEmpty
        && whole.form == .meta
      ? .foreign : .unknown
  }

  /// In a generic helper, `type(of:)` gives the generic parameter's type, or else a subclass of that.
  private func dynamicType(of value: Value) -> Value {
    if case .type(let type) = value.constant { return Value(metatype: type.meta) }
    if case .object(let object) = value.constant, !value.type.isProtocol || scope.site == nil {
      return Value(metatype: object.type)
    }
    let isExact =
      value.type.decl.flatMap { $0.isConcrete ? $0.subtypes.isEmpty : nil }
      ?? scope.names.bindings.types.contains(value.type)
    return isExact ? Value(metatype: value.type) : Value(value.type.asGuess.meta)
  }

  private func markThread(of values: [Value], _ call: Call) {
    let queue = call.node.first?.first?.descendants.map(\.text) ?? []
    for closure in values.flatMap(\.closures)
    where !closure.node.traits.contains(.isMainActor) {
      closure.scope.isOffMainActor = call.name != "async" || queue.contains("global")
    }
  }

  /// Hands a value to code that was not read, and returns the views that it is or gives.
  @discardableResult
  func escape(
    _ value: Value, calledWith arguments: [Value] = [], racing: Site? = nil, isTask: Bool = false
  ) -> [View] {
    var views: [View] = []
    for thing in value.things {
      switch thing {
      case .view(let view): views.append(view)
      case .list(let elements): views += elements.flatMap { escape($0) }
      case .object(let object):
        object.isHandedOut = true
        mayLoad(object.value)
      case .type(let type):
        for decl in type.decls + type.arguments.flatMap(\.decoded) { mayMake(decl) }
      case .closure(let closure):
        closure.isConsumed = true
        guard !closure.isInert || !arguments.allSatisfy(\.isInert) else { continue }
        let callee = interpreter.procedure(
          of: closure, with: arguments, under: isTask ? ofTask : nowOrLater)
        emit(.escape(callee, racing: racing), reach: .likely)
        if closure.node.descendants.contains(where: \.mayPassOnError) {
          emit(.interrupt(steps.suffix(1)))
        }
        if callee.result.value.type != .void || !callee.result.value.things.isEmpty
          || callee.isPending
        {
          views += read(callee.result).views
          mayLoad(callee.result.value)
        }
      default: break
      }
    }
    return views
  }

}
