/// Which procedures, registrations and containers the app gets to from its start, in which builds.
final class Reachability {
  struct Edge {
    let callee: Procedure
    let builds: Builds
    let reach: Reach
    let isInLoop: Bool
    let isRoute: Bool
    var isOnce: Bool = false
    /// It may run when its caller has long returned.
    var isDeferred: Bool = false
    /// The system runs it, and no other callback until it has ended.
    var isCallback: Bool = false
  }

  let roots: [Procedure]
  private let builds: Builds
  /// Each comes after those that it calls, as far as recursion allows.
  private(set) var procedures: [Procedure] = []
  private(set) var registrations: [Registration: Builds] = [:]
  /// The procedures that make each container.
  private(set) var makers: [Object: [Procedure]] = [:]
  private(set) var callers: [Procedure: [(caller: Procedure, edge: Edge)]] = [:]
  /// The procedures that give each stored property its first value.
  private(set) var firstValues: [Member: [Procedure]] = [:]
  private var any: [Procedure: Builds] = [:]
  /// By a way with no doubtful step.
  private lazy var likely: [Procedure: Builds] = spread(least: .guessed)
  private var edges: [Procedure: [Edge]] = [:]
  private var insides: [Procedure: Set<Procedure>] = [:]
  private var sureInsides: [Procedure: Set<Procedure>] = [:]
  private var outsiders: [Object: Set<Procedure>] = [:]

  init(from roots: [Procedure], in builds: Builds) {
    (self.roots, self.builds) = (roots, builds)
    // A factory runs only if its registration does, which may itself be in a factory.
    var known: [Registration: Builds]
    repeat {
      known = registrations
      any = spread(least: .doubtful)
      for (procedure, builds) in any {
        for step in procedure.steps {
          // Only a need's edges depend on which registrations run.
          if case .need = step.action { edges[procedure] = nil }
          guard case .register(let registration) = step.action,
            !step.builds.isDisjoint(with: builds)
          else { continue }
          registrations[registration, default: []].formUnion(builds.intersection(step.builds))
        }
      }
    } while known != registrations
    var seen: Set<Procedure> = []
    for root in roots { order(root, &seen) }
  }

  func runs(_ registration: Registration) -> Bool { registrations[registration] != nil }
  private(set) lazy var registeringSites: Set<Site> = Set(registrations.keys.map(\.site))

  func builds(of procedure: Procedure) -> Builds { any[procedure] ?? [] }

  /// Those in which nothing doubtful lies on the way to a step.
  func likelyBuilds(of step: Step, in procedure: Procedure) -> Builds {
    step.reach == .doubtful ? [] : step.builds.intersection(likely[procedure] ?? [])
  }

  /// What a procedure runs before it returns, by steps that are at least so sure.
  func runAtOnce(by start: Procedure, least: Reach = .doubtful) -> [Procedure] {
    [start].closed {
      edges(of: $0).filter {
        $0.reach >= least && !$0.isDeferred && (least < .certain || $0.builds == .all)
      }.map(\.callee)
    }
  }

  /// Those that may run when the code that leads to them has returned.
  private(set) lazy var runLater: Set<Procedure> = Set(
    (roots.dropFirst()
      + procedures.filter { callers[$0]?.contains(where: \.edge.isDeferred) == true })
      .closed { edges(of: $0).map(\.callee) })

  /// Those that are still under way while it runs.
  func waitingCallers(of procedure: Procedure) -> [Procedure] {
    callers[procedure]?.filter { !$0.edge.isDeferred }.map(\.caller) ?? []
  }

  /// Whether each way to a procedure passes a condition that may hold only on the ways to the others, which run
  /// the same code with other values.
  func mayBeChosenWrongly(_ procedure: Procedure, insteadOf others: [Procedure]) -> Bool {
    let above = Set(others.closed { callers[$0]?.map(\.caller) ?? [] })
    let bodies = Set(above.map(\.context.body))
    func hasRival(_ one: Procedure) -> Bool {
      !above.contains(one) && bodies.contains(one.context.body)
    }
    return ![procedure].closed { callee in
      callers[callee, default: []].filter { caller, edge in
        edge.reach == .certain || !hasRival(caller) && !(edge.isRoute && hasRival(callee))
      }.map(\.caller)
    }.contains(where: roots.contains)
  }

  /// Whether a library's hook, or a member with a `Latch`, may be under way when `caller` calls it. It then
  /// returns at once. Any other first value would deadlock.
  func mayReenter(_ once: Procedure, from caller: Procedure) -> Bool {
    guard let member = once.member, member.body != nil || member.unit.isModel else { return false }
    return insides.value(for: once, or: Set(runAtOnce(by: once))).contains(caller)
  }

  /// A static property that a procedure reads before a need, though its first value surely leads there.
  func deadlock(before need: Need, in procedure: Procedure) -> Member? {
    for step in procedure.steps.prefix(while: { $0.action.need !== need }) {
      guard case .once(let first) = step.action, step.reach == .certain, step.builds == .all,
        case .initial(let member) = first.context.body, member.isStatic, !member.unit.isModel,
        sureInsides.value(for: first, or: Set(runAtOnce(by: first, least: .certain)))
          .contains(procedure)
      else { continue }
      return member
    }
    return nil
  }

  /// What a step runs.
  func edges(of step: Step) -> [Edge] {
    func edge(_ callee: Procedure, _ reach: Reach = .certain, _ builds: Builds = .all) -> Edge {
      var edge = Edge(
        callee: callee, builds: step.builds.intersection(builds), reach: min(step.reach, reach),
        isInLoop: step.isInLoop, isRoute: step.isRoute)
      switch step.action {
      case .once: edge.isOnce = true
      case .escape, .closure: edge.isDeferred = true
      case .later: (edge.isDeferred, edge.isCallback) = (true, true)
      default: break
      }
      return edge
    }
    switch step.action {
    case .call(let callee), .once(let callee), .escape(let callee, _), .later(let callee):
      return [edge(callee)]
    case .closure(let closure):
      guard !closure.isConsumed, let callee = closure.unconsumed else { return [] }
      return [edge(callee, closure.isAutoclosure || closure.isDropped ? .doubtful : .likely)]
    case .need(let need): return work(for: need).map { edge($0.callee, $0.reach, $0.builds) }
    default: return []
    }
  }

  func edges(of procedure: Procedure) -> [Edge] {
    edges.value(for: procedure, or: procedure.steps.flatMap(edges(of:)))
  }

  private func spread(least: Reach) -> [Procedure: Builds] {
    var (reached, arrived) = ([Procedure: Builds](), Set<ObjectIdentifier>())
    var pending = roots.map { ($0, builds) }
    var waiting: [ObjectIdentifier: [(Procedure, Builds)]] = [:]
    while let (next, new) = pending.popLast() {
      guard !new.isSubset(of: reached[next] ?? []) else { continue }
      if least > .doubtful {
        if let id = origin(of: next), !arrived.contains(id) {
          waiting[id, default: []].append((next, new))
          continue
        }
        let made: [AnyObject] = [next] + (next.setsUp?.decl.lineage ?? [])
        for id in made.map(ObjectIdentifier.init) where arrived.insert(id).inserted {
          pending += waiting.removeValue(forKey: id) ?? []
        }
      }
      reached[next, default: []].formUnion(new)
      for edge in edges(of: next) where edge.reach >= least {
        pending.append((edge.callee, new.intersection(edge.builds)))
      }
    }
    return reached
  }

  /// A method is no surer to run than its class is to be made, nor a closure than the code that makes it.
  private func origin(of procedure: Procedure) -> ObjectIdentifier? {
    switch procedure.context.body {
    case .closure(let closure) where any[closure.creator] != nil: ObjectIdentifier(closure.creator)
    case .member(let member) where !member.isStatic && member.isRelevant:
      member.owner.flatMap { $0.kind == .class && !$0.isModel ? ObjectIdentifier($0) : nil }
    default: nil
    }
  }

  private func order(_ procedure: Procedure, _ seen: inout Set<Procedure>) {
    guard seen.insert(procedure).inserted, let own = any[procedure] else { return }
    for edge in edges(of: procedure) where !edge.builds.isDisjoint(with: own) {
      callers[edge.callee, default: []].append((procedure, edge))
      order(edge.callee, &seen)
    }
    for step in procedure.steps where !step.builds.isDisjoint(with: own) {
      if case .make(let container) = step.action {
        makers[container, default: []].append(procedure)
      }
    }
    if case .initial(let member) = procedure.context.body {
      firstValues[member, default: []].append(procedure)
    }
    procedures.append(procedure)
  }

  // MARK: Containers that are made more than once

  /// One place may make many containers, which are not told apart. So a registration is sure to reach
  /// the one that is later asked only if it is a part of making it.
  func isSure(_ registration: Registration, toReach container: Object) -> Bool {
    guard !container.isCopied else { return registration.key.kind == .link }
    return makers[container]?.contains(registration.procedure) == true
      || !outside(makingOf: container).contains(registration.procedure)
  }

  func isRepeated(_ container: Object) -> Bool { !repetitions(of: container).isEmpty }

  /// The procedures whose every call makes it anew. There are none if it is made once.
  func repetitions(of container: Object) -> [Procedure] {
    let all = makers[container] ?? []
    return all.compactMap { maker in
      var (current, seen) = (maker, Set<Procedure>())
      while seen.insert(current).inserted, let ways = callers[current], !ways[0].edge.isOnce {
        var builds = Builds()
        for way in ways {
          guard builds.isDisjoint(with: way.edge.builds), !way.edge.isInLoop else { return current }
          builds.formUnion(way.edge.builds)
        }
        current = ways[0].caller
      }
      return all.count > 1 ? maker : nil
    }
  }

  private func outside(makingOf container: Object) -> Set<Procedure> {
    if let known = outsiders[container] { return known }
    let barriers = Set(repetitions(of: container))
    let starts =
      barriers.isEmpty ? [] : roots.filter { !container.isRequest || !barriers.contains($0) }
    let found = Set(starts.closed { edges(of: $0).map(\.callee).filter { !barriers.contains($0) } })
    outsiders[container] = found
    return found
  }
}
