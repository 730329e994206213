/// Joins each need to the registrations that may serve it, and follows their factories for it.
final class Linker {
  private struct Head: Hashable {
    let space: Space
    let kind: Key.Kind
    /// Its type's declaration or its factory. Nil if that is not known.
    let subject: ObjectIdentifier?

    init(_ key: Key, isAny: Bool = false) {
      (space, kind) = (key.space, key.kind)
      subject =
        isAny || key.isUntyped
        ? nil : ObjectIdentifier(key.slot ?? key.type.unwrapped.decl ?? key.space as AnyObject)
    }
  }

  private let interpreter: Interpreter
  private var index: [Head: [Registration]] = [:]
  private var links: [Object: [Registration]] = [:]
  private var indexed = 0

  init(_ interpreter: Interpreter) { self.interpreter = interpreter }

  /// Goes on until nothing new is found.
  func settle() {
    var known = -1
    while true {
      repeat {
        while let need = interpreter.unlinked.popLast() { link(need) }
      } while interpreter.followNext()
      guard known != interpreter.procedures.count else { return }
      known = interpreter.procedures.count
      // A registration may have come after its need, or have changed since.
      (index, links, indexed) = ([:], [:], 0)
      for procedure in interpreter.procedures {
        for step in procedure.steps {
          if case .need(let need) = step.action { link(need) }
          guard case .closure(let closure) = step.action, !closure.isConsumed,
            !closure.scope.unit.isModel
          else { continue }
          closure.unconsumed = interpreter.procedure(of: closure, with: [])
        }
      }
    }
  }

  /// In any container, in the order in which they were found.
  func registrations(serving key: Key) -> [(registration: Registration, match: Key.Match)] {
    update()
    let all =
      key.isUntyped
      ? interpreter.registrations
      : index[Head(key), default: []] + index[Head(key, isAny: true), default: []]
    return all.map { ($0, $0.key.serves(key)) }.filter { $0.1 != .no }
  }

  /// In any container, for any of the keys that the need tries.
  func registrations(for need: Need) -> [Registration] {
    need.targets.flatMap { registrations(serving: $0.key) }.map(\.registration)
  }

  /// The containers, and all that they may ask.
  func containers(behind start: Containers, where isLive: (Registration) -> Bool = { _ in true })
    -> Set<Object>
  {
    update()
    var (found, pending) = (Set(start.all), start.all)
    while let container = pending.popLast() {
      for link in links[container] ?? [] where isLive(link) && start.follows(link.key.name) {
        guard !link.key.linked.isEmpty else { return found.union(start.space.containers) }
        pending += link.key.linked.filter { found.insert($0).inserted }
      }
    }
    return found
  }

  /// What a registration runs, for a need that gives its factory these.
  func build(
    _ registration: Registration, match: Key.Match, arguments: [Value],
    under outer: Ambient = Ambient()
  ) -> Need.Build {
    let (source, key) = (registration.original ?? registration, registration.key)
    let ambient =
      key.space.library?.isOurs == true
      ? outer.keeping(source.effectiveKeeping, in: source.containers.value) : outer
    let container = arguments.first ?? .unknown
    let factories = (source.isInstance ? [] : source.factory.closures).map {
      interpreter.procedure(of: $0, with: arguments, under: ambient)
    }
    let factory = factories.count == 1 ? factories[0] : nil
    if let made = factory?.result.value.objects, made.count == 1 {
      source.implementation = made[0].decl
    }
    let finishing = source.finishing.map {
      interpreter.procedure(
        of: $0, with: [container, Value(source.key.type)], under: ambient.afterBuild)
    }
    let wrapping = Key(space: key.space, kind: .decorator, type: key.type, name: key.name)
    let wrappers = key.isUntyped ? [] : registrations(serving: wrapping)
    let decorators = wrappers.flatMap(\.registration.factory.closures).map {
      interpreter.procedure(
        of: $0, with: [Value(key.type), container], under: outer.keeping(.transient, in: .empty))
    }
    return Need.Build(
      registration: registration, factory: factory,
      candidates: (factory == nil ? factories : []) + decorators,
      finishing: finishing, match: match)
  }

  private func link(_ need: Need) {
    guard need.absence != .asks else { return }
    need.builds = need.targets.flatMap { target -> [Need.Build] in
      let found = registrations(serving: target.key)
      let seen =
        found.isEmpty || target.containers.space.containers.count <= 1
        ? nil : containers(behind: target.containers)
      return found.filter { seen?.isDisjoint(with: $0.registration.containers.all) != true }.map {
        build($0.registration, match: $0.match, arguments: need.arguments, under: need.ambient)
      }
    }
    need.view?.bodies = need.builds.filter { $0.match == .yes }.compactMap(\.factory)
  }

  private func update() {
    for registration in interpreter.registrations[indexed...] {
      index[Head(registration.key), default: []].append(registration)
      guard registration.key.kind == .link else { continue }
      for container in registration.containers.all {
        links[container, default: []].append(registration)
      }
    }
    indexed = interpreter.registrations.count
  }
}
