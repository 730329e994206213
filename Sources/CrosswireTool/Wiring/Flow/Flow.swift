/// What must and what may have been registered at each need, in one group of builds.
///
/// The states spread from the start of the app, and pass over each call by its summary. Until a container
/// is made, all facts about it count as true, since nothing can ask it unless it `isSetLate`.
final class Flow {
  let builds: Builds
  let facts: Facts
  private(set) var states: [Need: State] = [:]
  private let reach: Reachability
  private let firstRuns: FirstRuns
  private let summaries: Summaries
  /// Those that lead to a need. No other is worth a state.
  private let relevant: Set<Procedure>
  private var entries: [Procedure: State] = [:]
  /// For each of them: the callers that have made less sure to hold there, in order.
  private var causes: [Procedure: [(caller: Procedure, must: Bits)]] = [:]
  private var askers: [Need: Procedure] = [:]
  private var pending: Set<Procedure> = []
  /// What holds from the end of launch on, and from the end of a launch that connects no scene.
  private var afterLaunch: Bits
  private var inBackground: Bits
  /// What may be taken away, or be missing from a new container, before deferred code runs.
  private var lostLater: Bits
  private var promises: [Procedure: Bits?] = [:]

  init(
    _ builds: Builds, _ facts: Facts, _ reach: Reachability, _ firstRuns: FirstRuns,
    relevant: Set<Procedure>, served: Set<Need> = []
  ) {
    self.firstRuns = firstRuns
    (self.builds, self.facts, self.reach, self.relevant) = (builds, facts, reach, relevant)
    (afterLaunch, inBackground, lostLater) = (facts.none, facts.none, facts.none)
    let procedures = reach.procedures.filter {
      relevant.contains($0) && !reach.builds(of: $0).isDisjoint(with: builds)
    }
    summaries = Summaries(of: procedures, builds, facts, reach, served: served)
    // A lazy container is as its property's first value leaves it, since nothing sees it before.
    let lazyMakers = lazyMakers()
    let unmade = facts.bits(of: reach.makers.keys.filter { lazyMakers[$0] == nil && !$0.isSetLate })
    var start = State(must: unmade, may: facts.none, ever: facts.none)
    for (container, makers) in lazyMakers {
      start.must = start.must | makers.map(summaries.kept).reduce(facts.bits(of: [container]), &)
    }
    for (procedure, summary) in summaries.known
    where reach.callers[procedure]?.contains(where: { $0.edge.isDeferred }) == true {
      lostLater = lostLater | (facts.all - summary.high.must)
    }
    afterLaunch = summaries.apply(reach.roots[0], to: start).must - lostLater
    inBackground = afterLaunch
    summaries.run(reach.roots[0], from: start) { step, state in
      if case .connectScene = step.action { self.inBackground = self.inBackground & state.must }
    }
    lostLater = lostLater | (unmade - afterLaunch) | facts.latest
    lostLater = lostLater | (summaries.removable - summaries.kept(by: reach.roots[0]))
    enter(reach.roots[0], start)
    for root in reach.roots.dropFirst() {
      enter(root, State(must: inBackground, may: facts.all, ever: facts.all, hasWaited: true))
    }
    while !pending.isEmpty {
      for procedure in procedures.reversed() where pending.remove(procedure) != nil {
        guard let entry = entries[procedure] else { continue }
        let promised = (promised(by: procedure) ?? facts.none) - summaries.removable - facts.latest
        summaries.run(procedure, from: entry) { self.spread(from: $0, $1, promised: promised) }
      }
      pending.formIntersection(procedures)
    }
  }

  /// Code that registers may leave early only if a lookup misses. Each that cannot may show that of more.
  var refined: Flow {
    let served = summaries.served
    let missed = summaries.known.keys.flatMap(\.steps).flatMap { step -> [Need] in
      if case .miss(let needs) = step.action { needs } else { [] }
    }
    let more = missed.filter { need in
      ![.stops, .handled].contains(need.handling) && !served.contains(need)
        && states[need].map { facts.serve(need, given: $0.must) } == true
    }
    guard !more.isEmpty else { return self }
    return Flow(builds, facts, reach, firstRuns, relevant: relevant, served: served.union(more))
      .refined
  }

  /// Whether one of its builds runs the registration.
  func has(_ registration: Registration) -> Bool {
    reach.registrations[registration]?.isDisjoint(with: builds) == false
      && registration.conforms != false
  }

  /// Whether an override may be in place for a need. An object goes on reading from the one that it
  /// was made under.
  func mayCover(_ need: Need, with override: Registration) -> Bool {
    var places = [states[need]]
    if let property = need.property {
      places += reach.firstValues[property]?.map { entries[$0] } ?? [nil]
    }
    let numbers = facts.ofRegistration[override]?.numbers ?? []
    return numbers.isEmpty
      || places.contains { state in numbers.contains { state?.ever[$0] != false } }
  }

  /// What must hold at a need. An object keeps the overrides that it was made under.
  func state(at need: Need) -> State? {
    guard var state = states[need] else { return nil }
    if let made = need.property.flatMap({ reach.firstValues[$0] }) {
      state.must =
        state.must | made.reduce(facts.passing) { $0 & (entries[$1]?.must ?? facts.none) }
    }
    return state
  }

  /// A way to the need on which the registration may not have run, outermost first.
  func way(to need: Need, without registration: Registration) -> [Procedure] {
    guard let number = facts.ofRegistration[registration]?.numbers.first, let last = askers[need]
    else { return [] }
    var seen: Set<Procedure> = []
    return sequence(first: last) { [causes] in causes[$0]?.first { !$0.must[number] }?.caller }
      .prefix { seen.insert($0).inserted }.reversed()
  }

  /// The innermost code around a registration that may end without having run it.
  func skipper(of registration: Registration) -> Procedure? {
    guard let number = facts.ofRegistration[registration]?.numbers.first else { return nil }
    return [registration.procedure].closed { reach.callers[$0]?.prefix(1).map(\.caller) ?? [] }
      .first { !summaries.ensured(by: $0)[number] }
  }

  /// Whether launch runs it only where a window's scene connects.
  func waitsForScene(_ registration: Registration) -> Bool {
    facts.ofRegistration[registration]?.numbers.contains { afterLaunch[$0] && !inBackground[$0] }
      == true
  }

  /// For each container that is made for the first value of lazy properties, the procedures of those.
  private func lazyMakers() -> [Object: [Procedure]] {
    reach.makers.filter { facts.byContainer[$0.key] != nil }.mapValues { makers in
      makers.closed {
        reach.callers[$0]?.filter { !$0.edge.isOnce && !$0.edge.isDeferred }.map(\.caller) ?? []
      }.filter {
        !reach.builds(of: $0).isDisjoint(with: builds)
          && reach.callers[$0]?.contains(where: \.edge.isOnce) == true
      }
    }.filter { !$0.value.isEmpty }
  }

  private func enter(_ callee: Procedure, _ state: State) {
    guard relevant.contains(callee) else { return }
    let met = entries[callee]?.met(state) ?? state
    let old = entries.updateValue(met, forKey: callee)
    guard old != met else { return }
    if old?.must != met.must, !reach.roots.contains(callee), let caller = summaries.running {
      causes[callee, default: []].append((caller, met.must))
    }
    pending.insert(callee)
  }

  private func enter(_ callee: Procedure, afterWaiting given: State, isCertain: Bool) {
    var state = given
    state.may = firstRuns.mayHaveRun(before: callee)
    (state.isCertain, state.hasWaited) = (isCertain, true)
    enter(callee, state)
  }

  /// What has run once the callbacks and first values that lead to a procedure have ended. Nil if other
  /// code leads to it, which may be suspended or on another thread.
  private func promised(by procedure: Procedure) -> Bits? {
    if let known = promises[procedure] { return known }
    promises[procedure] = .some(nil)
    var outer: Bits? = facts.all
    for (caller, edge) in reach.callers[procedure] ?? []
    where outer != nil && !edge.builds.isDisjoint(with: builds) {
      let found =
        edge.isCallback || edge.isOnce ? facts.none : edge.isDeferred ? nil : promised(by: caller)
      outer = found.flatMap { found in outer.map { $0 & found } }
    }
    let found =
      reach.callers[procedure] == nil
      ? nil : outer.map { $0 | summaries.ensured(by: procedure) }
    promises[procedure] = found
    return found
  }

  /// Code that copes with nil, or that a default or another registration answers, may ask before this one has run.
  private func mayBuild(_ registration: Registration, for need: Need, in state: State) -> Bool {
    guard !need.isDeferred else { return true }
    guard !isReplaced(registration, in: state) else { return false }
    let goesOn =
      need.fallback != nil || [.nil, .handled].contains(need.handling ?? need.absence)
      || need.builds.contains { $0.registration !== registration && has($0.registration) }
    let numbers =
      facts.rivalries[registration].map { [$0.own] } ?? facts.ofRegistration[registration]?.numbers
      ?? []
    return !goesOn || !state.isCertain || registration.isPassing || numbers.isEmpty
      || numbers.contains { state.may[$0] }
  }

  /// One that a callback or a task makes may come back at any time.
  private func isReplaced(_ registration: Registration, in state: State) -> Bool {
    guard let (own, all) = facts.rivalries[registration] else { return false }
    return all.contains { $0 != own && state.must[$0] }
      && !reach.runLater.contains(registration.procedure)
  }

  /// `promised` is what the code that is under way will have registered when the system next calls.
  private func spread(from step: Step, _ given: State, promised: Bits) {
    var state = given.passing(step.reach, all: facts.all)
    if step.leavesOverrides { state.must = state.must - facts.passing }
    switch step.action {
    case .call(let callee): enter(callee, state)
    case .once(let callee): enter(callee, state.ignoringRemovals)
    case .need(let need):
      (states[need], askers[need]) = (states[need]?.met(state) ?? state, summaries.running)
      // A factory runs in the state of whoever resolves it.
      if !need.passesOnErrors { state.failure = .uncaught }
      for edge in summaries.factories(for: need, at: step, state) {
        let sources = need.builds.filter { $0.factory === edge.callee }.map(\.registration)
        guard sources.isEmpty || sources.contains(where: { mayBuild($0, for: need, in: state) })
        else { continue }
        let isKept =
          sources.contains(where: \.mayOutliveItsNeeds)
          || sources.isEmpty && need.key.slot?.keeping == .singleton
        enter(
          edge.callee, (isKept ? state.ignoringRemovals : state).passing(edge.reach, all: facts.all)
        )
      }
    case .later(let callee):
      let launched = state.hasScene ? afterLaunch : inBackground
      (state.must, state.failure) = (((state.must | promised) - lostLater) | launched, .uncaught)
      enter(callee, afterWaiting: state, isCertain: step.reach != .doubtful)
    case .escape(let callee, _):
      (state.must, state.failure) = (state.must - lostLater, .unknown)
      enter(callee, afterWaiting: state, isCertain: step.reach > .guessed)
    case .closure:
      // A closure that nothing is seen to call may be called from inside any override.
      (state.must, state.ever, state.failure) = (state.must - lostLater, facts.all, .unknown)
      for edge in reach.edges(of: step) {
        enter(edge.callee, afterWaiting: state, isCertain: false)
      }
    default: break
    }
  }
}

extension Step {
  /// Of the code that runs later, only a `Task` and a reducer's inherit the overrides around them.
  fileprivate var leavesOverrides: Bool {
    switch action {
    case .escape(_, racing: let task?): task.node.first?.text != "Task"
    case .escape(let callee, _), .later(let callee):
      if case .madeOutside(let decl) = callee.context.body {
        !decl.isReducer
      } else {
        callee.member?.owner?.isReducer != true
      }
    case .closure(let closure): closure.scope.member?.owner?.isReducer != true
    default: false
    }
  }
}

extension TypeDecl {
  fileprivate var isReducer: Bool {
    traits.contains(.isReducer) || inherits(fromAnyOf: ["Reducer", "ReducerProtocol"])
  }
}
