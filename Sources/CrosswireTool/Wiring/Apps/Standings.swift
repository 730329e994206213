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

  init(_ program: Program) { linker = program.linker }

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
          flow.facts.finds(exact + [target.key], in: $0, of: target.containers, given: state.must)
        })
      {
        return .served
      }
      let elsewhere = all.map(\.registration).first { $0.isTemporary && !$0.isPassing }
      (maybe, late) = (maybe ?? ran, late ?? near.first ?? elsewhere)
    }
    return maybe.map(Standing.maybe) ?? late.map(Standing.late) ?? .absent
  }

  /// The registrations that the need's containers may see, and the first of them that may have run.
  private func candidates(
    among all: [Registration], for target: Need.Target, of need: Need, _ state: Flow.State,
    _ flow: Flow
  ) -> (near: [Registration], ran: Registration?) {
    let visible =
      target.containers.space.containers.count <= 1
      ? nil : linker.containers(behind: target.containers, where: flow.has)
    let near = all.filter {
      (!$0.isPassing || $0.isInHelper || flow.mayCover(need, with: $0))
        && visible?.isDisjoint(with: $0.containers.all) != true
    }
    let ran = near.first { registration in
      // An object that was made under an override goes on reading from it.
      !state.isCertain || need.isPropertyWrapper && registration.isPassing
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
}
