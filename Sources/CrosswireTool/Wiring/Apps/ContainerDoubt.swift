/// What may keep a place from failing with one container, where it is seen to ask others too.
final class ContainerDoubt {
  private typealias Use = (need: Need, step: Step, procedure: Procedure)

  private let program: Program
  private let standings: Standings
  private lazy var uses: [Site: [Use]] = Dictionary(grouping: program.needs, by: \.need.site)

  init(_ program: Program) { (self.program, standings) = (program, Standings(program)) }

  func reason(
    for need: Need, at step: Step, in procedure: Procedure, _ state: Flow.State, _ flow: Flow
  ) -> String? {
    let others = uses[need.site, default: []].filter { $0.need.key == need.key }
    if mayBeServedOnItsWay((need, step, procedure), by: others, state, flow) {
      return "another container, which its lookup may try too, may have it"
    }
    return mayBeMeantForAnother((need, step, procedure), among: others, flow)
      ? "one of its containers lacks it, but the app may choose this code only for the others" : nil
  }

  /// A team's container may ask a parent, though it is not known whether it has one.
  private func mayBeServedOnItsWay(_ use: Use, by others: [Use], _ state: Flow.State, _ flow: Flow)
    -> Bool
  {
    guard use.need.key.space.store?.owner?.mayHaveParent == true else { return false }
    let tries = others.filter {
      $0.procedure === use.procedure
        || $0.procedure.context.site ?? use.procedure.context.site != nil
    }
    return switch standings.of(tries.flatMap(\.need.targets), for: use.need, state, flow) {
    case .served, .maybe: true
    case .late, .absent: false
    }
  }

  /// Which closure, conformer or branch runs may go with the container that it is given.
  private func mayBeMeantForAnother(_ use: Use, among others: [Use], _ flow: Flow) -> Bool {
    let served = others.filter { other, _, _ in
      guard other.targets[0].containers.known != use.need.targets[0].containers.known,
        let state = flow.state(at: other),
        case .served = standings.of(other.targets, for: other, state, flow)
      else { return false }
      return true
    }.map(\.procedure)
    guard !served.isEmpty else { return false }
    return use.step.reach < .certain && !served.contains(use.procedure)
      || program.reach.mayBeChosenWrongly(use.procedure, insteadOf: served)
  }
}

extension TypeDecl {
  fileprivate var mayHaveParent: Bool {
    let names = (lineage + subtypes).map(\.name)
    return ([self] + subtypes).flatMap(\.storedProperties).contains {
      ($0.annotation ?? $0.initial)?.descendants.contains { names.contains($0.text) } == true
    }
  }
}
