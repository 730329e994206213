// Which initializer a call means, and running it.
extension Evaluator {
  /// The labels and the types of the parameters of each initializer, also those that the compiler writes.
  func initializers(of type: TypeRef) -> [(labels: [String], types: [TypeRef])] {
    guard let decl = type.decl, decl.isConcrete else { return [] }
    var found: [(labels: [String], types: [TypeRef])] = []
    for owner in decl.lineage where owner === decl || owner.kind == .class {
      let written = owner.membersByName["init"] ?? []
      found += written.map {
        ($0.labels, signature(of: $0, bindings: bindings(of: $0, on: Value(type))).parameters)
      }
      if decl.kind == .struct { break }
      // A class inherits initializers only if it has no designated one.
      if written.contains(where: { !$0.traits.contains(.isConvenience) }) { return found }
    }
    guard let properties = decl.memberwise else {
      return decl.kind == .struct ? found : found + [([], [])]
    }
    let types = properties.map { property -> TypeRef in
      // The parameter for a wrapped property may be the wrapper itself.
      guard
        property.node.first?.kind != .attribute || property.hasAttribute("ObservedObject")
          || property.initial != nil
      else { return .unknown }
      let own = self.type(of: property, on: Value(type))
      return property.traits.contains(.isLazy) ? own.optional : own
    }
    let isAllDefault =
      !properties.isEmpty && properties.allSatisfy { !Member.Parameter(setting: $0).isRequired }
    return found + [(properties.map(\.name), types)] + (isAllDefault ? [([], [])] : [])
  }

  /// That of a stored property, which its first value gives if none is written.
  private func type(of property: Member, on receiver: Value) -> TypeRef {
    property.annotation == nil
      ? read(firstProcedure(of: property, on: nil).result).type
      : signature(of: property, bindings: bindings(of: property, on: receiver)).result
  }

  func construct(_ written: TypeRef, _ call: inout Call) -> Value {
    if written.form == .optional, call.labels == [""] {
      return arguments(of: &call, for: [], expecting: [written.unwrapped])[0].typed(written)
    }
    guard written.form == .named, let decl = written.decl else {
      return constructAny(bound: written.decl, &call)
    }
    if decl.isModel, decl.hasAttribute("Text") {
      return (arguments(of: &call, for: []).first ?? .unknown).typed(written)
    }
    // A layout is made and then called with the views that it arranges.
    if call.labels.last == Node.trailing,
      decl.lineage.contains(where: { $0.isForeign && $0.name == "Layout" })
    {
      return constructForeign(symbols.foreignType("AnyLayout").type, &call)
    }
    // A model may have a function for an initializer, as for a `Store`.
    if decl.isForeign,
      let model = symbols.globals(named: decl.name, in: scope.unit)
        .first(where: { $0.unit.isModel && $0.fits(call.labels) })
    {
      let values = arguments(of: &call, for: [model])
      return invoke(model, on: nil, with: values, call).typed(written)
    }
    var type = written
    if type.arguments.isEmpty, call.expected.unwrapped.decl === decl {
      type = call.expected.unwrapped
    }
    let all = decl.members(named: "init").filter {
      !$0.isRequirement && $0.fits(call.labels) && $0.isVisible(from: scope.unit)
        && ($0 !== scope.member || !decl.isForeign)
    }
    let memberwise = decl.properties(setBy: call.labels)
    var expecting = decl.isForeign ? call.wrappedType : []
    if let memberwise, all.isEmpty {
      expecting = memberwise.map { self.type(of: $0, on: Value(type)) }
    }
    // SwiftUI makes a state object only when its view is first shown.
    let isPutOff =
      decl.name == "StateObject" || memberwise?.contains { $0.hasAttribute("StateObject") } == true
    maybe(isSure: !isPutOff, at: call.node) {
      _ = arguments(of: &call, for: all, on: Value(type), expecting: expecting)
    }
    let values = call.values ?? []
    var chosen = overloads(all, for: values, labels: call.labels)
    if decl.isForeign, chosen.isEmpty { return constructForeign(type, &call) }
    if chosen.isEmpty, memberwise == nil { chosen = nearest(all) }
    // No initializer fits, so the name is that of a type of the SDK's too.
    if chosen.isEmpty, memberwise == nil, call.labels.last == Node.trailing, decl.kind != .class {
      return constructForeign(symbols.foreignType(decl.name).type, &call)
    }
    if memberwise != nil, chosen.allSatisfy({ $0.owner !== decl }) { chosen = [] }
    if !decl.generics.isEmpty {
      type = specialized(type, by: chosen.first, memberwise ?? [], values, call)
    }
    let call = call
    guard !decl.isForeign else {
      return run(chosen.map { ($0, nil) }, at: call.node) { member, _ in
        var made = Value(type)
        made.things = invoke(member, on: Value(type), with: values, call).views.map(Thing.view)
        return made
      }
    }
    let isFailable =
      chosen.contains { $0.traits.contains(.isFailable) } || decl.kind == .enum && chosen.isEmpty
    if decl.kind != .class || decl.membersByName["hash"] != nil,
      decl.inherits(fromAnyOf: ["Hashable"]),
      values.contains(where: \.mayBeTypeKey)
    {
      return typeKey(values, as: type)
    }
    guard
      interpreter.relevance.has(decl) || !values.allSatisfy(\.isInert) || decl.hasMacro
        || isEntry(decl, given: values)
    else {
      // What a factory makes is of interest, though it does nothing.
      let key = Interpreter.ObjectKey(type: decl.type, labels: ["inert"])
      return Value(
        isFailable ? type.optional : type,
        [.object(interpreter.objects.value(for: key, or: Object(decl, type: decl.type)))]
          + (isFailable ? [.nothing] : []))
    }
    let replaced = chosen.isEmpty ? memberwise ?? [] : []
    let isSetUpLate = chosen.contains(where: callsBeforeFirstValues)
    var result = limiting(to: isSetUpLate ? .doubtful : .certain) {
      self.object(of: type, given: values, replacing: replaced, call).value
    }
    let object = result.objects[0]
    if chosen.isEmpty {
      for (property, value) in zip(replaced, values) {
        initialize(property, of: object, to: value, at: call.node)
      }
      if memberwise == nil {
        // The SDK's convenience initializer, as in `Banner()`, goes on to one that the class overrides.
        for member in nearest(decl.members(named: "init").filter(\.isDesignatedOverride)) {
          maybe(at: call.node) { invokeFromOutside(member, on: object.value, at: call.node) }
        }
        result.things += constructForeign(type, call, values).views.map(Thing.view)
      }
    } else {
      _ = run(chosen.map { ($0, object.value) }, at: call.node) {
        invoke($0, on: $1, with: values, call)
      }
    }
    if isSetUpLate { callSetUp(of: object) }
    if object.isContainer, let hook = decl.members(named: "_made").first {
      invokeFromOutside(hook, on: object.value, at: call.node)
    }
    if decl.isView { result.things.append(.view(view(of: object, at: call.node))) }
    result.type = isFailable ? type.optional : type
    if isFailable { result.things.append(.nothing) }
    return result
  }

  /// Properties get their first values only in the initializer that this one delegates to. So they are
  /// followed before it for a proof, and after it for an error.
  private func callsBeforeFirstValues(_ initializer: Member) -> Bool {
    guard let statements = initializer.body?.children, let owner = initializer.owner,
      let delegation = statements.first(where: { $0.first?.isDelegation == true }),
      statements.contains(where: {
        $0.index < delegation.index && $0.kind == .call
          && interpreter.relevance.matters($0, in: initializer.unit)
      })
    else { return false }
    let isSuper = delegation.first?.first?.kind == .super
    return owner.lineage.dropFirst(isSuper ? 1 : 0).flatMap(\.storedProperties).contains(
      where: \.isRelevant)
  }

  /// The type with the generic arguments that its initializer's arguments give it.
  private func specialized(
    _ type: TypeRef, by initializer: Member?, _ memberwise: [Member],
    _ values: [Value], _ call: Call
  ) -> TypeRef {
    guard let decl = type.decl else { return type }
    var bindings = symbols.bindings(of: type, for: decl)
    if let initializer {
      bind(
        initializer, ranges: ranges(of: initializer, call), values, also: decl.generics,
        into: &bindings)
      for pair in initializer.equations {
        unify(
          pair.first, bindings[pair.rest.head?.text ?? ""] ?? .unknown, decl.generics, &bindings)
        unify(
          pair.rest.head, bindings[pair.first?.text ?? ""] ?? .unknown, decl.generics, &bindings)
      }
    } else {
      for (property, value) in zip(memberwise, values) where value.closures.isEmpty {
        unify(property.annotation, value.type, decl.generics, &bindings)
      }
      for (property, value) in zip(memberwise, values) where !value.closures.isEmpty && !decl.isView
      {
        unify(resultOf: property.annotation, with: value, in: property, decl.generics, &bindings)
      }
    }
    // Types that nest without end are cut off.
    return TypeRef(
      form: .named, decl: decl,
      arguments: decl.generics.map {
        bindings[$0].flatMap { $0.text.count < 200 ? $0 : nil } ?? .unknown
      })
  }

  private func initialize(_ property: Member, of object: Object, to given: Value, at node: Node) {
    var value = given
    force(value, ifUnwrapped: property.annotation)
    // A result builder on a property that is no function is run at once.
    if let closure = value.closures.first, property.hasBuilder,
      !Member.Parameter(setting: property).isFunction
    {
      value = invoke(closure, with: [])
    }
    if property.traits.contains(.isLazy) {
      interpreter.write(.unknown, to: interpreter.field(property).assigned)
    }
    store(value, in: property, on: object.value)
  }

  /// `type.init(…)`, where the value may be any subclass or conformer of its declared type.
  func construct(anyOf metatype: Value, _ declared: TypeRef, _ call: inout Call) -> Value {
    guard metatype.constant == nil, let decl = declared.decl, !decl.isModel, !decl.subtypes.isEmpty,
      !decl.isForeign || decl.name == "NSObject"
    else { return construct(declared, &call) }
    let isOpen = metatype.isOpen || metatype.exactTypes.isEmpty
    let known = metatype.exactTypes + (isOpen && decl.isConcrete ? [declared] : [])
    _ = arguments(of: &call, for: decl.members(named: "init"))
    return fork(Array(repeating: .all, count: known.count + (isOpen ? 1 : 0)), at: call.node) {
      [call] index in
      var own = call
      return index < known.count
        ? construct(known[index], &own)
        : limiting(to: .doubtful) { constructAny(bound: decl, &own) }
    }.typed(declared)
  }

  /// `T(…)` or `.init(…)`, where the type is not known: any of those whose initializer fits.
  private func constructAny(bound: TypeDecl?, _ call: inout Call) -> Value {
    let values = arguments(of: &call, for: [])
    if bound == nil, scope.site != nil, call.labels.first == "", values[0].mayBeTypeKey {
      return typeKey(values, as: .unknown)
    }
    let labels = call.labels
    let candidates =
      bound.flatMap { $0.isForeign && $0.name != "NSObject" ? nil : [$0] + $0.subtypes }
      ?? types(madeWith: labels)
    func takesTheValues(_ member: Member) -> Bool {
      guard member.fits(labels), !member.isRequirement else { return false }
      let mayTakeClosure = signature(of: member).parameters.contains {
        $0.isUnknown || $0.unwrapped.form == .function
      }
      return (mayTakeClosure || labels.last != Node.trailing)
        && !overloads([member], for: values, labels: labels).isEmpty
    }
    let fitting = candidates.uniqued { $0 }.filter { decl in
      decl.isConcrete && (interpreter.relevance.has(decl) || !values.allSatisfy(\.isInert))
        && (labels.isEmpty || decl.members(named: "init").contains(where: takesTheValues))
    }
    var result = Value(TypeRef(form: .unknown, decl: bound))
    for decl in fitting where bound != nil || fitting.count < 100 {
      result.add(maybe(reach: .guessed, at: call.node) { construct(decl.type, &call) })
    }
    // It may be a view of the app's own, and provide anything to those that it is given.
    let given = Value(.unknown, values.flatMap { escape($0) }.map(Thing.view))
    result.things += grouping(given, at: call.node) { $0.kind = .provider(.unknown) }.things
    return result
  }

  /// Arguments with no labels say too little.
  private func types(madeWith labels: [String]) -> [TypeDecl] {
    let all = labels.allSatisfy(\.isEmpty) ? [] : symbols.membersByName["init"] ?? []
    return all.filter { $0.fits(labels) && !$0.isRequirement }.compactMap(\.owner)
      .filter { $0.isConcrete && !$0.isModel && !$0.isView }.flatMap { [$0] + $0.subtypes }
  }

  /// `self.init(…)` and `super.init(…)`. In an extension of one of SwiftUI's views, it gives that view.
  func delegate(_ call: inout Call, toSuperclass: Bool) -> Value {
    guard let owner = scope.names.owner else { return .unknown }
    let all = owner.members(named: "init").filter {
      !$0.isRequirement && $0.fits(call.labels) && $0 !== scope.member
        && !(toSuperclass && $0.owner === owner)
    }
    let content =
      call.labels == ["rootView"] && all.isEmpty ? owner.supertypes.first?.type.arguments : nil
    let values = arguments(of: &call, for: all, on: scope.this, expecting: content ?? [])
    let (chosen, call) = (overloads(all, for: values, labels: call.labels), call)
    // If that one gives nil, so does this one.
    defer {
      if chosen.contains(where: \.mayReturnNil) { maybe(at: call.node) { leave(by: .return) } }
    }
    guard chosen.isEmpty else {
      // A convenience initializer goes on to a subclass's override.
      let isVirtual = !toSuperclass && owner.kind == .class && !owner.isModel
      let targets =
        isVirtual ? dispatch(chosen, on: scope.this, labels: call.labels, values: values) : []
      return run(targets.isEmpty ? chosen.map { ($0, scope.this) } : targets, at: call.node) {
        invoke($0, on: $1, with: values, call).keeping(\.isView).typed(.void)
      }
    }
    guard let properties = owner.properties(setBy: call.labels) else {
      return constructForeign(owner.type, call, values).keeping(\.isView).typed(.void)
    }
    for (property, value) in zip(properties, values) { store(value, in: property, on: scope.this) }
    return Value(.void)
  }

  func makeCase(_ member: Member, holding values: [Value], at node: Node) -> Value {
    guard let decl = member.owner else { return .unknown }
    let result = Value(decl.type, [.enumCase(member)])
    if isEntry(decl, given: values) {
      return values.reduce(result) { $0.adding($1.keeping(\.isClosure)) }
    }
    for value in values { escape(value) }
    guard !decl.isModel, interpreter.relevance.has(decl), !interpreter.callbacks.of(decl).isEmpty
    else { return result }
    if !decl.isView {
      _ = object(of: decl.type, given: [], Call(node, name: member.name))
    }
    return asView(result, at: node)
  }
}
