// The macros of the models that ask for a dependency.
extension Evaluator {
  func need(_ key: Key, in containers: Containers, absence: Need.Absence, at node: Node) -> Need {
    let need = made(at: node) { Need(site: site(at: node)) }
    (need.targets, need.absence) = ([Need.Target(key: key, containers: containers)], absence)
    (need.earlier, need.isOffMainActor, need.emptyHolder) = ([], scope.isOffMainActor, emptyHolder)
    let outer = (course.reach, course.mayHaveLeft)
    defer { (course.reach, course.mayHaveLeft) = outer }
    // It is only got to if an earlier lookup found nothing, so it is as well served by what that asks for,
    // and fails as surely.
    if course.isOnlyWhenAbsent, course.absent.count == 1, let earlier = course.absent.first,
      earlier !== need
    {
      need.earlier = earlier.targets + earlier.earlier
      if course.reach >= .likely,
        steps.last(where: { $0.action.need === earlier })?.reach == .certain
      {
        (course.reach, course.mayHaveLeft) = (.certain, false)
      }
      if earlier.key.type == key.type, earlier.handling == nil { earlier.handling = .handled }
    }
    interpreter.unlinked.append(need)
    // The types that depend on a lost capture are known only from the other way.
    if !course.hasLostCaptures || key.isExact { emit(.need(need)) }
    return need
  }

  func resolve(_ given: Arguments, in space: Space, at node: Node) -> Value {
    var key = key(given, in: space)
    let isDeferred =
      given.texts("unwrapping").contains(key.type.decl?.name ?? "")
      && key.type.decl?.isForeign == true
    if isDeferred { key.type = key.type.arguments.first ?? .unknown }
    let container = given["from"] ?? .unknown
    var absence = given["absence"]?.text.flatMap(Need.Absence.init) ?? .stops
    // Swinject serves `T?` with `T`, or else with a nil, so that forcing its answer stops nothing.
    let findsNil = key.type.form == .optional && given["unwrapping"] != nil
    if findsNil { absence = .nil }
    if key.type.form == .optional, given.isSet("orNil") { absence = .handled }
    let (asked, building) = answering(container, in: space)
    let need = need(key, in: asked, absence: absence, at: node)
    need.ambient = building
    func alsoServed(by type: TypeRef) {
      need.targets.append(
        Need.Target(
          key: Key(space: space, kind: .type, type: type, name: key.name, arguments: key.arguments),
          containers: need.targets[0].containers))
    }
    // A key or a promise follows the registration of its protocol.
    func follow(_ type: TypeRef) {
      if type.isProtocol
        || type.form == .named && type.decl?.isForeign == true && type.decl?.isPlain == false
      {
        alsoServed(by: type)
      }
    }
    (need.isDeferred, need.isAwaited) = (isDeferred, given.isSet("awaits"))
    need.arguments = (given["passing"]?.list ?? given["arguments"]?.list ?? []).map {
      $0.keeping { !$0.isLiteral }
    }
    if key.kind != .factory { need.arguments.insert(container, at: 0) }
    if given.isSet("orWrapped") && key.type.form == .optional || findsNil {
      alsoServed(by: key.type.unwrapped)
    }
    if given.isSet("follows"), let value = symbols.type(named: "Value", inside: key.type) {
      follow(value)
    }
    // A default is kept by the root.
    func ofDefault(_ keeping: Keeping) -> Ambient {
      guard space.library?.isOurs == true else { return ambient }
      return building.keeping(keeping, in: roots(of: asked.value), isKeyDefault: key.kind == .key)
    }
    need.fallback = given["live"].flatMap { goal in
      under(ofDefault(.singleton)) { liveValue(of: key.type, conformingTo: goal.metatype?.decl) }
    }
    if let fallback = given["default"], absence != .asks || fallback.isNil {
      if let closure = fallback.closures.first {
        closure.isConsumed = true
        if closure.expectedResult.isUnknown {
          closure.expectedResult = key.slot?.valueType ?? .unknown
        }
        need.fallback = Need.Default(
          procedure: interpreter.procedure(
            of: closure, with: need.arguments, under: ofDefault(key.slot?.keeping ?? .unspecified)))
      } else if !fallback.isNil || key.kind == .factory && key.slot == nil {
        need.fallback = Need.Default()
      } else if let slot = key.slot {
        if slot.valueType.form == .optional, absence == .stops { need.absence = .nil }
        if need.arguments.allSatisfy({ $0.list == [] }),
          slot.member?.annotation?.text != "ParameterFactory"
        {
          follow(slot.valueType.unwrapped)
        }
      }
    }
    if absence == .asks { return Value(type(named: "Bool"), [.answer(need, isPresent: true)]) }
    let mayBeNil = [.nil, .handled].contains(need.absence) || key.slot?.valueType.form == .optional
    var result = Value(key.kind == .type ? key.type : .unknown)
    if mayBeNil, !findsNil { result.things = [.lookup(need)] }
    if result.type.decl?.isView == true { need.view = made(at: node) { View(site: need.site) } }
    if let view = need.view { result.things.append(.view(view)) }
    return result
  }

  /// A key's default, where its type has the conformance that supplies one.
  private func liveValue(of key: TypeRef, conformingTo goal: TypeDecl?) -> Need.Default? {
    guard let decl = key.decl, !key.isUnknown, let goal else { return nil }
    // A fetched package has the default of a key that it declares.
    guard !decl.isForeign else { return Need.Default() }
    let clauses = decl.lineage.flatMap(\.supertypes).filter { $0.type.decl === goal }.map(\.clause)
    guard let clause = clauses.first else { return nil }
    let member = decl.members(named: "liveValue").first { $0.isStatic && $0.isProperty }
    let this = Value(metatype: key)
    let procedure = member.map {
      $0.isStored
        ? firstProcedure(of: $0, on: this, under: ambient)
        : self.procedure(.member($0), of: $0, this: this, [], Bindings(), at: $0.node)
    }
    let builds = Builds(clauses.map { $0.builds.subtracting($0.unit.droppedBuilds) })
    return Need.Default(
      procedure: procedure, builds: builds, unit: clause.unit,
      isConditional: !symbols.surelyApplies(clause, to: key))
  }

  /// Resolves each parameter of an initializer that is not `given`, and calls it.
  func construct(_ given: Arguments, in space: Space, at node: Node) -> Value {
    let (container, made) = (given["from"] ?? .unknown, given["as"]?.metatype ?? .unknown)
    let closure = given.values[0].closures.first
    closure?.isConsumed = true
    let all = closure.map { signatures(of: $0, making: made) } ?? []
    // Of several, Swift takes the one with no parameters.
    guard let closure,
      let chosen = all.first(where: \.labels.isEmpty) ?? (all.count == 1 ? all.first : nil)
    else {
      // A fetched type's initializer may need anything. The SDK's need nothing of an app's.
      if closure?.made?.decl.map({ $0.isForeign && $0.name.hasSystemPrefix }) != true {
        _ = need(
          Key(space: space, kind: .type, type: .unknown), in: Containers(container, in: space),
          absence: .stops, at: node)
      }
      if let closure { escape(Value(.unknown, [.closure(closure)])) }
      return Value(made)
    }
    let passed = given["given"]?.list?.map { $0.metatype ?? .unknown } ?? []
    let values = chosen.types.map { type -> Value in
      // An argument takes the place of each parameter that it can be cast to.
      guard
        !passed.contains(where: {
          $0.unwrapped.converts(to: type) != false
            && ($0.isUnknown || $0.unwrapped.converts(to: type) == true)
        })
      else { return Value(type) }
      let asked = Arguments(
        labels: ["type", "from", "orNil"] + given.labels.suffix(1),
        values: [Value(metatype: type), container, value(of: Test(truth: true))]
          + given.values.suffix(1))
      var value = resolve(asked, in: space, at: node).typed(type)
      value.things = []
      return value
    }
    (closure.labels, closure.expectedResult) = (chosen.labels, made)
    return invoke(closure, with: values)
  }

  /// A stored property of a bag, whose key a macro writes. A public one may get its live value elsewhere.
  func readEntry(_ member: Member, in bag: Value, at node: Node) -> Value {
    let need = entry(slot(of: member), in: bag).map {
      self.need($0, in: $1, absence: .stops, at: node)
    }
    let attribute = member.node[.attribute]
    if attribute?.rest.head != nil || member.traits.contains(.isPublic) {
      need?.fallback = Need.Default()
    }
    return Value(signature(of: member).result)
  }

  /// With no member, it may be any key.
  func writeEntry(_ member: Member?, in bag: Value, at node: Node) {
    entry(member.map(slot(of:)), in: bag).map { register($0, in: $1, at: node) }?.replaces = true
  }

  /// The bag is given another's values, which may lack any key, or have it unless they are the `live` ones.
  func replaceEntries(of bag: Value, at node: Node) {
    guard let (_, containers) = entry(nil, in: bag) else { return }
    emit(.remove(containers, nil), reach: .likely)
    if node.last?.text != "live" { writeEntry(nil, in: bag, at: node) }
  }

  /// A key or a factory of a fetched package, which has its default there. With no name, it may be any.
  func readUndeclaredKey(_ name: String?, in bag: Value, at node: Node) -> Value {
    let slot = name.map { name in
      interpreter.slots.value(for: name, or: Slot(name: name, member: nil))
    }
    entry(slot, in: bag).map { need($0, in: $1, absence: .stops, at: node) }?.fallback =
      name == nil ? nil : Need.Default()
    return .unknown
  }

  private func slot(of member: Member) -> Slot {
    interpreter.declaredSlots.value(for: member, or: Slot(name: member.name, member: member))
  }

  private func entry(_ slot: Slot?, in bag: Value) -> (Key, Containers)? {
    guard let library = bag.type.decl?.library else { return nil }
    let space = interpreter.space(of: library)
    return (
      Key(space: space, kind: .key, type: slot == nil ? .unknown : .void, slot: slot),
      Containers(bag, in: space)
    )
  }
}
