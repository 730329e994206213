/// What follows from the Crosswire container that is building a value when a need runs. It answers for its
/// ancestors, the objects that are made meanwhile stay with it, and a singleton sees no scope.
final class Builders {
  private struct Builder {
    let asked: Containers
    /// For a singleton: where it is declared, and the containers that hold it.
    let singleton: (site: Site, homes: [Object])?
  }

  private let program: Program
  private var byFactory: [Procedure: [Builder]] = [:]
  private var askers: [Need: Procedure] = [:]

  init(_ program: Program) {
    self.program = program
    for (need, _, procedure) in program.needs
    where need.key.space.library?.isOurs == true && need.key.space.containers.count > 1 {
      askers[need] = procedure
      func add(_ factory: Procedure?, _ keeping: Keeping?, at site: Site, in homes: [Object]) {
        guard let factory else { return }
        let singleton = keeping == .singleton || need.key.slot?.keeping == .singleton
        byFactory[factory, default: []].append(
          Builder(asked: need.targets[0].containers, singleton: singleton ? (site, homes) : nil))
      }
      for build in need.builds where program.reach.runs(build.registration) {
        let source = build.registration
        add(build.factory, source.keeping, at: source.site, in: source.containers.all)
      }
      add(need.fallback?.procedure, nil, at: need.key.slot?.member?.site ?? need.site, in: [])
    }
  }

  /// A registration that the need's own container lacks, and that one which may be building has.
  func otherRegistration(for need: Need) -> Registration? {
    let others = builders(around: askers[need].map { [$0] } ?? []).filter {
      $0.asked.known != need.targets[0].containers.known && $0.singleton == nil
    }
    return need.targets.flatMap { program.linker.registrations(serving: $0.key) }.map(
      \.registration
    )
    .first { registration in
      program.reach.runs(registration) && others.contains { sees(registration, from: $0.asked) }
    }
  }

  /// Whether the need is a property of an object which a container builds that sees no registration for it.
  func isBuiltElsewhere(_ need: Need) -> Bool {
    guard askers[need] != nil, let property = need.property, need.fallback == nil,
      !need.site.node.rest.contains(where: { $0.label == "from" })
    else { return false }
    let all = need.targets.flatMap { program.linker.registrations(serving: $0.key) }
    return builders(around: program.reach.firstValues[property] ?? []).contains { builder in
      !all.contains { sees($0.registration, from: builder.asked) }
    }
  }

  /// The place of a singleton that is built from the need, if only scopes that it is not in have these.
  func singleton(taking need: Need, from serving: [Registration], _ facts: Facts) -> Site? {
    let holders = serving.flatMap(\.containers.all)
    let scopes = holders.map { container in
      facts.byContainer[container]?.contains { $0.key.kind == .scope && !facts.passing[$0.number] }
    }
    guard !scopes.isEmpty, scopes.allSatisfy({ $0 == true }), let asker = askers[need] else {
      return nil
    }
    return builders(around: [asker], isInnermost: false).compactMap(\.singleton).first {
      !$0.homes.contains(where: holders.contains)
    }?.site
  }

  private func sees(_ registration: Registration, from asked: Containers) -> Bool {
    !program.linker.containers(behind: asked).isDisjoint(with: registration.containers.all)
  }

  /// Those on the ways to these, or only the innermost on each.
  private func builders(around procedures: [Procedure], isInnermost: Bool = true) -> [Builder] {
    procedures.closed { procedure in
      isInnermost && byFactory[procedure] != nil
        ? [] : program.reach.callers[procedure]?.filter { !$0.edge.isDeferred }.map(\.caller) ?? []
    }.flatMap { byFactory[$0] ?? [] }
  }
}
