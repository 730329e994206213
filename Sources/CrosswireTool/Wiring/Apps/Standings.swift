/// Compares what a need asks for with what must and what may have been registered at its place.
struct Standings {
  /// From the best to the worst.
  enum Standing {
    case served
    case maybe(Registration)
    /// Not on a way that is sure to be taken.
    case late(Registration)
    case absent
  }

  private let linker: Linker
  /// Those that some code resolves from. Nil where that may be any.
  private let askedContainers: [Space: Set<Object>?]

  init(_ program: Program) {
    linker = program.linker
    askedContainers = Dictionary(
      grouping: program.needs.map { $0.need.targets[0].containers }, by: \.space
    ).mapValues { all in
      all.contains(where: \.known.isEmpty) ? nil : Set(all.flatMap(\.known))
    }
  }

  /// The best of the targets' standings.
  func of(_ targets: [Need.Target], for need: Need, _ state: Flow.State, _ flow: Flow) -> Standing {
    var (maybe, late): (Registration?, Registration?)
    for target in targets {
      let all = linker.registrations(serving: target.key).filter { flow.has($0.registration) }
      let (near, ran) = candidates(
        among: all.map(\.registration), for: target, of: need, state, flow)
      let exact = all.filter { $0.match == .yes }.map(\.registration.key)
      let asked = flow.facts.made(target.containers)
      // A condition may have found it there, though no registration is known.
      let found = asked.map { flow.facts.number($0, target.key) }
      let mayBeThere =
        ran != nil || found.contains { $0.map { state.may[$0] } == true }
        || near.isEmpty && !state.isCertain
      if mayBeThere, target.key.isExact || !exact.isEmpty, !asked.isEmpty,
        !near.isEmpty || !found.contains(nil),
        asked.allSatisfy({
          flow.facts.finds(exact + [target.key], in: $0, of: target.key.space, given: state.must)
        })
      {
        return .served
      }
      (maybe, late) = (maybe ?? ran, late ?? near.first)
    }
    return maybe.map(Standing.maybe) ?? late.map(Standing.late) ?? .absent
  }

  /// The registrations that the need's containers may see, and the first of them that may have run.
  private func candidates(
    among all: [Registration], for target: Need.Target, of need: Need, _ state: Flow.State,
    _ flow: Flow
  ) -> (near: [Registration], ran: Registration?) {
    let space = target.containers.space
    // Crosswire's objects keep the container that made them, and that is not followed.
    let travels = space.library?.isOurs == true
    let start =
      travels && need.isPropertyWrapper ? anyAsked(besides: target.containers) : target.containers
    let visible =
      space.containers.count <= 1 ? nil : linker.containers(behind: start, where: flow.has)
    let near = all.filter {
      (!$0.isPassing || travels || $0.isInHelper || flow.mayCover(need, with: $0))
        && visible?.isDisjoint(with: $0.containers.all) != true
    }
    let ran = near.first { registration in
      // An object that was made under an override goes on reading from it, and another container keeps
      // what was registered while it was current.
      let mayKeep =
        need.isPropertyWrapper || travels && start.known != registration.containers.known
      return !state.isCertain || mayKeep && registration.isPassing
        || registration.containers.all.isEmpty
        || registration.containers.all.contains {
          visible?.contains($0) != false
            && flow.facts.number($0, registration.key, isPassing: registration.isPassing).map {
              state.may[$0]
            } != false
        }
    }
    return (near, ran)
  }

  private func anyAsked(besides own: Containers) -> Containers {
    guard !own.known.isEmpty, let asked = askedContainers[own.space] ?? nil else {
      return Containers(.unknown, in: own.space)
    }
    return Containers(Value(.unknown, (own.known + asked).map(Thing.object)), in: own.space)
  }
}
