/// What each procedure does to the facts, in one group of builds. One that changes none has no summary.
final class Summaries {
  typealias State = Flow.State

  /// What a procedure leaves of no facts, and of all.
  struct Summary: Equatable {
    let low: State
    let high: State
  }

  private static let revisionLimit = 6

  let builds: Builds
  let facts: Facts
  let reach: Reachability
  /// The lookups that an earlier flow has shown never to miss.
  let served: Set<Need>
  private(set) var known: [Procedure: Summary] = [:]
  /// What some code takes away, so that a lazy property which has been read does not bring it back.
  private(set) var removable: Bits
  private(set) var removableByKey: Bits
  /// What each procedure takes away at once.
  private var removals: [Procedure: Bits] = [:]
  /// For a procedure that makes a container: the facts that the containers of other such procedures lack.
  private(set) var uneven: [Procedure: Bits] = [:]
  /// The procedure under way, and the states in which it has been left so far.
  var running: Procedure?
  var exits: [Effect.Exit: State] = [:]

  init(
    of procedures: [Procedure], _ builds: Builds, _ facts: Facts, _ reach: Reachability,
    served: Set<Need>
  ) {
    (self.builds, self.facts, self.reach, self.served) = (builds, facts, reach, served)
    (removable, removableByKey) = (facts.none, facts.none)
    for procedure in procedures {
      for case .remove(let containers, let key) in procedure.steps.map(\.action) {
        let lost = facts.lost(from: containers, key)
        removable = removable | lost
        if key?.isDependency == true { removableByKey = removableByKey | lost }
        guard lost != facts.none else { continue }
        let callers = [procedure].closed(under: reach.waitingCallers(of:))
        for caller in callers { removals[caller] = lost | (removals[caller] ?? facts.none) }
      }
    }
    summarize(procedures)
    uneven = unevenFacts()
    if !uneven.isEmpty { summarize(procedures) }
  }

  /// What must hold once the procedure has run, whatever held before.
  func ensured(by procedure: Procedure) -> Bits { known[procedure]?.low.must ?? facts.none }

  /// What must hold once it has run at some earlier time.
  func lasting(after procedure: Procedure) -> Bits {
    ensured(by: procedure) - removable - facts.latest
  }

  /// What still holds once it has run, if all held before.
  func kept(by procedure: Procedure) -> Bits { known[procedure]?.high.must ?? facts.none }

  /// What a step takes away at some moment, even if it puts that back.
  func removed(by step: Step) -> Bits {
    switch step.action {
    case .remove(let containers, let key): facts.lost(from: containers, key)
    case .call(let callee), .once(let callee), .escape(let callee, _):
      removals[callee] ?? facts.none
    default: facts.none
    }
  }

  func apply(_ callee: Procedure, to given: State) -> State {
    guard let summary = known[callee] else { return given }
    var state = given
    state.must = state.must & summary.high.must | summary.low.must
    state.may = state.may & summary.high.may | summary.low.may
    state.ever = state.ever | summary.low.ever
    return state
  }

  private func summarize(_ procedures: [Procedure]) {
    var revisions: [Procedure: Int] = [:]
    var pending = Set(procedures.filter { $0.steps.contains(where: \.changesFacts) })
    let (low, high) = (
      State(must: facts.none, may: facts.none, ever: facts.none),
      State(must: facts.all, may: facts.all, ever: facts.all)
    )
    while !pending.isEmpty {
      for procedure in procedures where pending.remove(procedure) != nil {
        revisions[procedure, default: 0] += 1
        let summary = Summary(low: run(procedure, from: low), high: run(procedure, from: high))
        guard summary != known[procedure] ?? Summary(low: low, high: high),
          revisions[procedure, default: 0] <= Self.revisionLimit
        else { continue }
        known[procedure] = summary
        for way in reach.callers[procedure] ?? [] { pending.insert(way.caller) }
      }
      pending.formIntersection(procedures)
    }
  }

  /// The containers of one place are not told apart, so once made they have only what all of them have.
  private func unevenFacts() -> [Procedure: Bits] {
    var found: [Procedure: Bits] = [:]
    for container in reach.makers.keys where facts.byContainer[container] != nil {
      let makers = reach.repetitions(of: container).filter { known[$0] != nil }
      let common = makers.reduce(facts.all) { $0 & ensured(by: $1) }
      for maker in makers where makers.count > 1 {
        found[maker] = (found[maker] ?? facts.none) | (facts.bits(of: [container]) - common)
      }
    }
    return found
  }
}

extension Step {
  var changesFacts: Bool {
    switch action {
    case .register(let registration): registration.key.space.isTrusted
    case .remove(let containers, _): containers.space.isTrusted
    case .assume, .make: true
    default: false
    }
  }
}
