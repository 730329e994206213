/// What follows from the Crosswire container that is building a value when a need runs. It answers for its
/// ancestors, the objects that are made meanwhile stay with it, and a singleton sees no child.
final class Builders {
  private struct Builder {
    let asked: Containers
    /// For a singleton: where it is declared, and its registration unless it is a root's default.
    let singleton: (site: Site, registration: Registration?)?
  }

  private let program: Program
  private var byFactory: [Procedure: [Builder]] = [:]
  private var askers: [Need: Procedure] = [:]

  init(_ program: Program) {
    self.program = program
    for (need, _, procedure) in program.needs where need.key.space.library?.isOurs == true {
      askers[need] = procedure
      func add(_ factory: Procedure?, _ registration: Registration?) {
        guard let factory else { return }
        let isSingleton =
          [registration?.keeping, need.key.slot?.keeping].contains(.singleton)
          || registration == nil && need.key.kind == .key
        let site = registration?.site ?? factory.member?.site ?? need.site
        byFactory[factory, default: []].append(
          Builder(
            asked: need.targets[0].containers, singleton: isSingleton ? (site, registration) : nil))
      }
      for build in need.builds where program.reach.runs(build.registration) {
        add(build.factory, build.registration)
      }
      add(need.fallback?.procedure, nil)
    }
  }

  /// A registration that the need's own container lacks, and that one which may be building has.
  func otherRegistration(for need: Need) -> Registration? {
    let others = builders(around: askers[need].map { [$0] } ?? []).filter {
      $0.asked.known != need.targets[0].containers.known && $0.singleton == nil
    }
    return program.linker.registrations(for: need).first { registration in
      program.reach.runs(registration) && others.contains { sees(registration, from: $0.asked) }
    }
  }

  /// Whether the need is a property of an object which a container builds that sees no registration for it.
  func isBuiltElsewhere(_ need: Need) -> Bool {
    guard askers[need] != nil, need.key.space.containers.count > 1, let property = need.property,
      need.fallback == nil,
      !need.site.node.rest.contains(where: { $0.label == "from" })
    else { return false }
    let all = program.linker.registrations(for: need)
    return builders(around: program.reach.firstValues[property] ?? []).contains { builder in
      !all.contains { sees($0, from: builder.asked) }
    }
  }

  /// The place of a singleton that is built from the need, and that sees none of these.
  func singleton(taking need: Need, from serving: [Registration], _ facts: Facts) -> Site? {
    func parents(of container: Object) -> [Object] {
      facts.links[container]?.filter { $0.name == .none && !facts.passing[$0.number] }.flatMap(
        \.linked) ?? []
    }
    func isPlain(_ registration: Registration) -> Bool {
      !registration.isPassing && registration.containers.all.contains { parents(of: $0).isEmpty }
    }
    guard !serving.isEmpty, !serving.contains(where: isPlain), let asker = askers[need] else {
      return nil
    }
    return builders(around: [asker], isInnermost: false).compactMap(\.singleton).first { _, own in
      let seen = own?.containers.all.closed(under: parents) ?? []
      return !serving.contains {
        (!$0.isPassing || own?.isPassing == true)
          && $0.containers.all.contains(where: seen.contains)
      }
    }?.site
  }

  private func sees(_ registration: Registration, from asked: Containers) -> Bool {
    !program.linker.containers(behind: asked).isDisjoint(with: registration.containers.all)
  }

  /// Those on the ways to these, or only the innermost on each.
  private func builders(around procedures: [Procedure], isInnermost: Bool = true) -> [Builder] {
    procedures.closed { procedure in
      isInnermost && byFactory[procedure] != nil ? [] : program.reach.waitingCallers(of: procedure)
    }.flatMap { byFactory[$0] ?? [] }
  }
}
