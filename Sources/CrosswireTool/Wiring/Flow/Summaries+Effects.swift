// What effects do to a state.
extension Summaries {
  /// It is told of each step that some way gets to, with the state before it.
  typealias Visitor = (Step, State) -> Void

  /// One that never returns may still have registered something first.
  @discardableResult
  func run(_ procedure: Procedure, from start: State, visit: Visitor? = nil) -> State {
    (running, exits) = (procedure, [:])
    guard var end = run(procedure.effects, start, visit) else {
      return exits[.throw] ?? exits[.stop] ?? start
    }
    if let lacking = uneven[procedure] { end.must = end.must - lacking }
    return end
  }

  /// Those that a need may run. A default does not where a registration is sure to serve it.
  func factories(for need: Need, at step: Step, _ state: State) -> [Reachability.Edge] {
    reach.edges(of: step).filter { edge in
      !edge.builds.isDisjoint(with: builds)
        && !(edge.callee === need.fallback?.procedure
          && need.builds.contains {
            $0.match == .yes
              && facts.ofRegistration[$0.registration]?.numbers.allSatisfy { state.must[$0] }
                == true
          })
    }
  }

  /// Nil if no way gets to their end.
  private func run(_ effects: [Effect], _ start: State, _ visit: Visitor?) -> State? {
    var state = start
    for effect in effects {
      guard let next = run(effect, state, visit) else { return nil }
      state = next
    }
    return state
  }

  private func run(_ effect: Effect, _ state: State, _ visit: Visitor?) -> State? {
    switch effect {
    case .step(let step):
      if case .miss(let needs) = step.action, served.isSuperset(of: needs) { return nil }
      guard !step.builds.isDisjoint(with: builds) else { return state }
      visit?(step, state)
      return run(step, state)
    case .branch(let arms):
      return arms.filter { !$0.builds.isDisjoint(with: builds) }.map {
        run($0.effects, state, visit)
      }
      .reduce(nil, join)
    case .exit(let exit):
      exits[exit] = join(exits[exit], state)
      return nil
    case .block(let exit, let inner):
      let outer = exits.removeValue(forKey: exit)
      let end = run(inner, state, visit)
      defer { exits[exit] = outer }
      return join(end, exits[exit])
    case .loop(let inner):
      // A later turn starts from what an earlier one has left.
      let again = run(inner, state, nil).map(state.joined) ?? state
      return visit == nil ? again : run(inner, again, visit)
    case .catching(let failure, let inner):
      var inside = state
      inside.failure = failure
      let outer = exits.removeValue(forKey: .throw)
      let end = run(inner, inside, visit)
      defer { exits[.throw] = outer }
      // What was registered before an error is still there after it.
      guard var after = end ?? (failure == .uncaught ? nil : exits[.throw]) else { return nil }
      after.may = after.may | (exits[.throw]?.may ?? facts.none)
      (after.isCertain, after.failure) = (state.isCertain, state.failure)
      return after
    case .deferring(let cleanup, let inner):
      let outer = exchange(&exits, with: [:])
      let end = run(inner, state, visit)
      var left = exchange(&exits, with: outer)
      exits[.stop] = join(exits[.stop], left.removeValue(forKey: .stop))
      if visit != nil, let any = left.values.reduce(end, join) { _ = run(cleanup, any, visit) }
      for (exit, state) in left { exits[exit] = join(exits[exit], run(cleanup, state, nil)) }
      return end.flatMap { run(cleanup, $0, nil) }
    case .providing(let containers, let inner):
      guard var end = run(inner, state, visit) else { return nil }
      let own = facts.bits(of: facts.made(containers))
      end.ever = state.ever
      end.must = (end.must - own) | (state.must & own)
      // Code that is called there may have registered for good.
      end.may = (end.may - (own & facts.passing)) | (state.may & own)
      return end
    }
  }

  private func join(_ one: State?, _ other: State?) -> State? {
    one.map { one in other.map(one.joined) ?? one } ?? other
  }

  private func run(_ step: Step, _ given: State) -> State {
    var state = given
    switch step.action {
    case .register(let registration):
      guard let (numbers, isSure) = facts.ofRegistration[registration] else { break }
      let rivalry = facts.rivalries[registration]
      for other in rivalry?.all ?? [] where other != rivalry?.own { state.must[other] = false }
      for number in numbers + (rivalry.map { [$0.own] } ?? []) {
        (state.may[number], state.must[number]) = (true, isSure || state.must[number])
        state.ever[number] = true
      }
    case .assume(let need):
      // An earlier lookup may be the one that has found it.
      guard need.key.isExact, need.earlier.isEmpty else { break }
      for number in facts.made(need.targets[0].containers).compactMap({ facts.number($0, need.key) }
      ) {
        (state.may[number], state.must[number]) = (true, true)
      }
    case .make(let container):
      let own = facts.bits(of: [container])
      state.must = state.must - own
      if !reach.isRepeated(container) || container.isRequest { state.may = state.may - own }
    case .remove(let asked, let key):
      let containers = facts.made(asked)
      let lost = facts.lost(from: asked, key)
      state.must = state.must - lost
      if step.reach == .certain, containers.count == 1, !reach.isRepeated(containers[0]),
        key?.isExact != false
      {
        state.may = state.may - lost
      }
    case .interrupt(let steps):
      for step in steps where removable != facts.none {
        state.must = state.must - removed(by: step)
      }
    case .call(let callee):
      state = apply(callee, to: given)
      // A module that is loaded already does not bring back what was unregistered.
      if callee.member?.isLoad == true { state.must = state.must - (removableByKey - given.must) }
    case .once(let callee):
      guard let summary = known[callee] else { break }
      state.may = state.may | summary.low.may
      if let running, reach.mayReenter(callee, from: running) { break }
      state.must = state.must - ((removed(by: step) | facts.latest) - summary.high.must)
      state.must = state.must | lasting(after: callee)
    case .later(let callee):
      if let summary = known[callee] { state.may = state.may | summary.low.may }
    case .need(let need):
      // A factory may have run before.
      for edge in factories(for: need, at: step, given) {
        state = state.joined(apply(edge.callee, to: given))
      }
      // Where containers ask each other, it may have run for another one.
      if facts.links.isEmpty, let factory = reach.sureFactory(of: need, in: builds) {
        state.must = state.must | lasting(after: factory)
      }
    case .escape, .closure:
      for edge in reach.edges(of: step) { state = state.joined(apply(edge.callee, to: given)) }
    case .connectScene: state.hasScene = true
    case .read, .view, .blindHost, .miss: break
    }
    return state
  }
}
