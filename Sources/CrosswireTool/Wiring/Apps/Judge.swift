/// Gives the verdicts of one program. What may have run holds back an error, and only what must have
/// run is a proof.
final class Judge {
  private let program: Program
  private let unread: UnreadDoubt
  private let doubts: FaultDoubt
  private let proofDoubts: ProofDoubt
  private let containerDoubts: ContainerDoubt
  private let awaitsAnything: Bool
  private let standings: Standings

  init(_ program: Program, unread: UnreadDoubt) {
    (self.program, self.unread) = (program, unread)
    doubts = FaultDoubt(program, unread: unread)
    proofDoubts = ProofDoubt(program, unread: unread)
    containerDoubts = ContainerDoubt(program)
    standings = Standings(program)
    awaitsAnything = program.needs.contains(where: \.need.isAwaited)
  }

  func judgements() -> [Judgement] {
    let likely = Builds(program.app?.target.deployment.platforms.subtracting(.others) ?? .all)
    // A container's tries of its several dictionaries are one need.
    let tried = Set(
      program.needs.flatMap { found in
        found.need.earlier.filter { $0.key.space.store != nil }.map {
          [found.need.site, $0.key] as [AnyHashable]
        }
      })
    let counted = program.needs.filter {
      $0.need.key.isDependency && !$0.need.site.unit.isModel
        && ($0.need.handling != .handled || !tried.contains([$0.need.site, $0.need.key]))
    }
    var (order, places) = ([[AnyHashable]](), [[AnyHashable]: [(Judgement, Builds)]]())
    for (need, step, procedure) in counted {
      let place: [AnyHashable] = [need.site, need.key]
      for flow in program.flows {
        guard let state = flow.state(at: need) else { continue }
        let isLikely = !program.reach.likelyBuilds(of: step, in: procedure).isDisjoint(
          with: flow.builds)
        if places[place] == nil { order.append(place) }
        var judgement = judge(need, state, flow, isLikely: isLikely)
        if case .refuted = judgement.verdict,
          let doubt = containerDoubts.reason(for: need, at: step, in: procedure, state, flow)
        {
          judgement.verdict = .unproven(doubt)
        }
        if isLikely, let property = program.reach.deadlock(before: need, in: procedure) {
          judgement = Judgement(need: need, verdict: .refuted(.reentering(property)))
        }
        places[place, default: []].append((judgement, flow.builds))
      }
    }
    let used = order.compactMap { places[$0] }.filter {
      $0.contains { !$0.1.isDisjoint(with: likely) }
    }
    // A team's container may look a key up before it registers it, which builds no factory.
    let reached = Set(
      counted.filter { places[[$0.need.site, $0.need.key]] != nil }.map(\.need.site))
    let skipped = counted.map(\.need).filter {
      $0.key.space.store != nil && !reached.contains($0.site)
    }.uniqued {
      [$0.site, $0.key] as [AnyHashable]
    }
    return used.map(merged)
      + (skipped + program.unusedNeeds.filter(\.key.isDependency)).compactMap(judge(unused:))
  }

  /// The worst of a place's verdicts.
  private func merged(_ all: [(judgement: Judgement, builds: Builds)]) -> Judgement {
    let faults = all.filter { if case .refuted = $0.judgement.verdict { true } else { false } }
    guard let first = faults.first(where: \.judgement.stops) ?? faults.first else {
      let defaulted = all.first {
        if case .defaulted = $0.judgement.verdict { true } else { false }
      }
      return (all.first { !$0.judgement.isProven } ?? defaulted ?? all[0]).judgement
    }
    var worst = first.judgement
    let (failing, reached) = (Builds(faults.map(\.builds)), Builds(all.map(\.builds)))
    guard failing != reached else { return worst }
    worst.shortfall = failing
    // Where the app's platforms are not known, it may not be built for those that lack it.
    let isWhole = [Builds.debug, .release].contains {
      !reached.isDisjoint(with: $0) && failing.isSuperset(of: reached.intersection($0))
    }
    if !isWhole, program.app?.target.deployment.certainty != .each {
      worst.verdict = .unproven(
        "nothing registers it on \(failing.platforms.names.joined(separator: ", ")), if the app is built for that"
      )
    }
    return worst
  }

  private func judge(_ need: Need, _ state: Flow.State, _ flow: Flow, isLikely: Bool) -> Judgement {
    var judgement = Judgement(need: need, verdict: .proven)
    let hasDefault = need.fallback?.working.isSuperset(of: flow.builds) == true
    let isNil = hasDefault && need.fallback?.isNil == true
    var absence = need.handling ?? (isNil ? .nil : need.absence)
    if need.fallback != nil, !hasDefault, need.absence != .asks { absence = .stops }
    // A library has a form that throws for those who mean it. A team's own lookup may have no other.
    if absence == .throws, state.failure == .caught {
      absence = need.absence == .throws ? .handled : .nil
    }
    if absence == .handled || absence == .asks { return judgement }
    let standing = standings.of(need.targets + need.earlier, for: need, state, flow)
    var verdict: Verdict
    switch standing {
    case .served: verdict = self.verdict(onServed: need, state, flow)
    case _ where hasDefault && !isNil:
      verdict = self.verdict(onServed: need, state, flow)
      if case .proven = verdict { verdict = .defaulted }
    case _ where need.key.isUntyped && need.site.node.rest.contains(where: \.passesInitializer):
      verdict = .unproven(
        "the parameters of its initializer cannot be worked out; register a closure that resolves them"
      )
    case _ where need.key.isUntyped:
      verdict = .unproven(
        "its type cannot be worked out; write it out, as in 'resolve(Ledger.self)'")
    case .maybe(let registration):
      verdict = .unproven(proofDoubts.reason(for: need, mayBeServedBy: registration, flow))
    // It looks whether it has yet to be registered.
    case .late where absence == .nil && need.isTested: verdict = .proven
    case .late(let registration): verdict = .refuted(.tooEarly(registration))
    case .absent:
      verdict = .refuted(dormant(serving: need).map(Verdict.Fault.neverLoaded) ?? .unregistered)
    }
    if case .refuted(let fault) = verdict,
      let doubt = doubts.reason(about: fault, need, state, absence, isLikely: isLikely)
    {
      verdict = .unproven(doubt)
    }
    (judgement.verdict, judgement.stops) = (verdict, absence != .nil)
    return judgement
  }

  /// What else its value needs: not to be nil, an open scope, or to have been awaited.
  private func verdict(onServed need: Need, _ state: Flow.State, _ flow: Flow) -> Verdict {
    let builds = need.builds.filter { flow.has($0.registration) }
    if let doubt = proofDoubts.reason(for: need, servedBy: builds, flow) { return .unproven(doubt) }
    let serving = builds.map(\.registration)
    let kept =
      serving.map(\.keeping).filter { $0 != .unspecified } + [
        need.key.slot?.keeping ?? .unspecified
      ]
    for case .scope(let name) in kept {
      let key = Key(
        space: need.key.space, kind: .scope,
        name: name.map(Key.Name.literal) ?? .unknown(mayBeNil: false))
      let target = Need.Target(key: key, containers: need.targets[0].containers)
      switch standings.of([target], for: need, state, flow) {
      case .served: continue
      // The rule about captive values tells why a singleton does not see it.
      case .absent where serving.count <= 1 && target.containers.seesScopes:
        return .refuted(.neverOpened(name ?? "..."))
      default:
        return .unproven("it belongs to the '\(name ?? "...")' scope, which may not be open here")
      }
    }
    guard !need.isAwaited, let first = serving.first(where: \.isAsync) else { return .proven }
    return awaitsAnything || !serving.allSatisfy(\.isAsync)
      ? .unproven(
        "its factory at \(unread.text(of: first.site)) is async, and may not have been awaited")
      : .refuted(.neverBuilt(first))
  }

  private func dormant(serving need: Need) -> Registration? {
    program.linker.registrations(for: need).first {
      !program.reach.registeringSites.contains($0.site) && !$0.key.isUntyped
        && $0.site.member != nil
        && !$0.site.unit.isModel && $0.builds.isSuperset(of: program.builds)
    }
  }

  /// Nothing can fail where the app never gets. Such a need counts as proven only if it would be served,
  /// and one that other apps share is otherwise not this one's at all.
  private func judge(unused need: Need) -> Judgement? {
    let isServed = (need.targets + need.earlier).contains { target in
      program.linker.registrations(serving: target.key).contains {
        $0.match == .yes && program.reach.runs($0.registration)
      }
    }
    let hasDefault =
      need.fallback?.working.isSuperset(of: program.builds) == true && need.fallback?.isNil != true
    var judgement = Judgement(need: need, verdict: .proven, isUsed: false)
    if isServed || [.handled, .asks].contains(need.handling ?? need.absence) { return judgement }
    judgement.verdict =
      hasDefault
      ? .defaulted
      : .unproven("nothing that the app runs registers it, and nothing seems to run this either")
    return hasDefault || !need.site.unit.isShared ? judgement : nil
  }
}

extension Node {
  fileprivate var passesInitializer: Bool { label == "initializer" || label == "using" }
}
