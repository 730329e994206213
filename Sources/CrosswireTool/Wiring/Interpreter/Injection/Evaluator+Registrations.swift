// The macros of the models that register, and that link one container to another.
extension Evaluator {
  func register(_ key: Key, in containers: Containers, at node: Node) -> Registration {
    let registration = made(at: node) {
      let new = Registration(
        site: site(at: node), procedure: procedure, key: key, containers: containers)
      interpreter.add(new)
      return new
    }
    (registration.key, registration.containers) = (key, containers)
    registration.isPassing = course.isPassing && key.space.library?.isOurs != true
    registration.reach = course.reach
    registration.builds = course.builds
    emit(.register(registration))
    return registration
  }

  /// Makes a value the registration's factory, or its instance.
  func give(_ value: Value, to registration: Registration) {
    (registration.factory, registration.isInstance) = (value, value.closures.isEmpty)
    for closure in value.closures { closure.isConsumed = true }
    if registration.isInstance, case .object(let object) = value.things.first {
      registration.implementation = object.decl
    }
  }

  func register(_ given: Arguments, in space: Space, at node: Node) -> Value {
    var key = key(given, in: space)
    let containers = Containers(given["in"] ?? .unknown, in: space)
    for closure in given["factory"]?.closures ?? [] where closure.expectedResult.isUnknown {
      closure.expectedResult =
        given["factory"]?.type.result?.unwrapped ?? key.slot?.valueType ?? key.type
    }
    if let factory = given["argumentsOf"] {
      (key.arguments, key.isInferred) = parameters(of: factory, after: given["in"] ?? .unknown)
    }
    let registration = register(key, in: containers, at: node)
    if let instance = given["instance"] {
      give(instance.keeping { !$0.isClosure }, to: registration)
    } else {
      give(given["factory"] ?? .unknown, to: registration)
      registration.isInstance = false
    }
    // A generic function makes another factory for each type, and those are not told apart.
    registration.isSure = given["sure"] == nil && key.slot?.member?.generics.isEmpty != false
    registration.isAsync = given.isSet("isAsync")
    registration.replaces =
      given.isSet("replaces") || space.library?.isOurs == false && key.kind == .factory
      || scope.unit.library?.base != nil
    note(given, on: registration)
    return Value(.unknown, [.registration(registration)])
  }

  /// The types of a factory's parameters after the first. One that is not written is what its code asks for.
  private func parameters(of factory: Value, after container: Value) -> (
    [TypeRef]?, isInferred: Bool
  ) {
    guard case .closure(let closure) = factory.constant, case let all = signatures(of: closure),
      all.count == 1
    else {
      let type = factory.type.unwrapped
      return (
        factory.closures.isEmpty && type.form == .function && type.arguments.count > 2
          ? Array(type.arguments.dropFirst().dropLast()) : nil, true
      )
    }
    let types = all[0].types.dropFirst()
    guard types.contains(where: \.isUnknown), closure.node.kind == .closure else {
      return (Array(types), false)
    }
    _ = interpreter.procedure(of: closure, with: [container])
    let names = closure.node.all(.parameter).dropFirst().map(\.text)
    return (zip(types, names).map { $0.isUnknown ? closure.inferred[$1] ?? $0 : $0 }, true)
  }

  private func keeping(_ given: Arguments) -> Keeping? {
    if let scope = given["scope"], !scope.isNil { return .scope(scope.text) }
    guard let lifetime = given["lifetime"], !lifetime.isNil else { return nil }
    var name = lifetime.text
    if case .enumCase(let member) = lifetime.constant { name = member.name }
    return name == "singleton" ? .singleton : name == "transient" ? .transient : .unspecified
  }

  private func note(_ given: Arguments, on registration: Registration) {
    registration.keeping = keeping(given) ?? registration.keeping
    for step in given["finishing"]?.closures ?? [] {
      step.isConsumed = true
      if !registration.finishing.contains(step) { registration.finishing.append(step) }
    }
  }

  func note(_ given: Arguments) {
    for registration in given.values[0].registrations { note(given, on: registration) }
    // Only its declaration says how a factory is kept.
    guard let slot = given.values[0].slot, scope.site?.member?.name == slot.name,
      scope.site?.member?.owner === slot.member?.owner
    else { return }
    slot.keeping = keeping(given) ?? slot.keeping
    if let member = slot.member, given["type"] != nil {
      let declared = signature(of: member).result.arguments.last
      slot.valueType = declared ?? given["type"]?.metatype ?? .unknown
      slot.fallback = given["default"]?.closures.first
      slot.fallback?.isConsumed = true
      slot.space = scope.unit.library.map(interpreter.space(of:))
    }
  }

  /// Lets a container ask others. These may be its `parent`, or its `host` that includes it.
  func link(_ container: Value, _ given: Arguments, in space: Space, at node: Node) {
    let others = given.values[1]
    guard !others.isNil else { return }
    let key = Key(
      space: space, kind: .link, name: Key.Name(given["name"]),
      linked: container.objects.contains(where: \.isCopied)
        ? [] : Containers(others, in: space).known)
    register(key, in: Containers(container, in: space), at: node).isSure =
      !others.things.contains(.nothing) && given["sure"] == nil
    for object in given.labels[1] == "to" ? [] : container.objects {
      interpreter.write(others.containers, to: given.isSet("host") ? object.hosts : object.parents)
    }
  }
}
