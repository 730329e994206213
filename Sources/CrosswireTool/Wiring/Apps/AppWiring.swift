/// The wiring of one app, with all the modules that it reaches.
final class AppWiring {
  let app: Module
  let wiring: Wiring
  let modules: Set<Module>
  let files: [SourceFile]
  private let predecessors: [Module: Module]
  /// Those on which the app links each module.
  private let linking: [Module: Platforms]

  init(_ app: Module, _ wiring: Wiring) {
    let project = wiring.symbols.project
    self.app = app
    self.wiring = wiring
    predecessors = project.linked.predecessors(from: [app])
    modules = Set(predecessors.keys)
    files = modules.sorted().flatMap(\.files)
    linking = project.platforms(ofModulesLinkedBy: app)
  }

  var project: Project { wiring.symbols.project }

  private(set) lazy var reachability: Reachability = Reachability(
    files: files.filter {
      wiring.symbols.libraries.wiredModules.contains($0.module)
        && !wiring.symbols.libraries.isLibrary($0)
    },
    symbols: wiring.symbols)

  private(set) lazy var unread: UnreadDoubt = UnreadDoubt(
    modules: modules.sorted(), symbols: wiring.symbols)

  private(set) lazy var buildGraph: BuildGraph = BuildGraph(self)

  // MARK: Places

  /// Those of the app's platforms that have the code at a place.
  func platforms(of place: Place) -> Platforms {
    let linked = ([place.file.module] + place.helpers).map { linking[$0] ?? [] }
    return linked.reduce(place.site.platforms.intersection(place.file.platforms)) {
      $0.intersection($1)
    }
  }

  /// Those on which something also leads to it.
  func platforms(of place: Place, reachedUpTo limit: NameUses.Condition) -> Platforms {
    platforms(of: place).intersection(reachability.platforms(of: place, upTo: limit))
  }

  func isReferred(_ place: Place, upTo limit: NameUses.Condition = .inDebug) -> Bool {
    !platforms(of: place, reachedUpTo: limit).isEmpty
  }

  // MARK: Registrations

  private(set) lazy var providers: [Provider] = wiring.providers.filter {
    !platforms(of: $0.place).isEmpty
  }

  private lazy var providersByDependency: [Dependency: [Provider]] = Dictionary(
    grouping: providers, by: \.dependency)

  private lazy var included: Set<Holder> = Set(modules.flatMap { wiring.included[$0] ?? [] })

  /// Its own registrations, and those that it falls back on.
  func providers(of dependency: Dependency) -> [Provider] {
    candidates(for: dependency).flatMap(ownProviders)
  }

  func ownProviders(of dependency: Dependency) -> [Provider] {
    providersByDependency[dependency] ?? []
  }

  /// An optional is found as itself, or else as what it wraps.
  func candidates(for dependency: Dependency) -> [Dependency] {
    let fallback =
      dependency.type?.wrappedType.map(dependency.with) ?? wiring.slots[dependency]?.followed
    return [dependency] + (fallback.map { [$0] } ?? [])
  }

  func isInApp(_ provider: Provider) -> Bool {
    provider.holder == .app || included.contains(provider.holder) && provider.holder != .uncertain
  }

  /// Whether a registration would be gone if `user` did not depend on these modules.
  func isWired(through dependencies: [Module], of user: Module) -> Bool {
    guard modules.contains(user) else { return false }
    var edges = Dictionary(uniqueKeysWithValues: modules.map { ($0, project.linked[$0]) })
    edges[user]?.removeAll(where: dependencies.contains)
    let kept = DirectedGraph(edges).reachable(from: [app])
    return providers.contains {
      !kept.contains($0.file.module) && isInApp($0) && isReferred($0.place)
    }
  }

  /// The places that may open each scope. Those of an unknown scope count for all.
  func openings(of scope: String) -> [Opening] {
    wiring.openings.filter { ($0.scope ?? scope) == scope && isReferred($0.place) }
  }

  func unopenedScope(of need: Need) -> String? {
    let own = providers(of: need.dependency).map(\.keeping)
    let declared = wiring.slots[need.dependency]?.keeping
    guard Set(own).count <= 1, case .scope(let scope) = own.first ?? declared else { return nil }
    return openings(of: scope).isEmpty ? scope : nil
  }

  // MARK: Needs

  /// Without those in the default of a key or factory that the app replaces or never uses.
  private(set) lazy var needs: [Need] = {
    // A registration counts on any platform that the app may have, and a need only on the likely ones.
    let likely = app.target.deployment.platforms.subtracting(.others)
    let all = wiring.needs.filter {
      !platforms(of: $0.place).isDisjoint(with: likely) && !isDormant($0)
    }
    var inDefaults: [Dependency: [Need]] = [:]
    var counted = all.filter { need in
      guard let slot = need.place.member.flatMap({ slotsBySource[$0] }) else { return true }
      inDefaults[slot.dependency, default: []].append(need)
      return false
    }
    var index = 0
    while index < counted.count {
      let dependency = counted[index].dependency
      if let inner = inDefaults.removeValue(forKey: dependency),
        !providers(of: dependency).contains(where: isInApp)
      {
        counted += inner
      }
      index += 1
    }
    return counted
  }()

  /// How each of them stands.
  private(set) lazy var verdicts: [(need: Need, verdict: Verdict)] = {
    let judge = Judge(self)
    return needs.map { ($0, judge.verdict(on: $0)) }
  }()

  /// Whether a need stops the app if nothing is registered, and does not just give nil.
  func stops(_ need: Need) -> Bool {
    wiring.slots[need.dependency]?.fallback == .nothing ? need.isForced : need.absence == .stops
  }

  /// The places that ask for a dependency, and those of them that are sure to get it.
  var needCounts: (all: Int, proven: Int) {
    func places(_ needs: [Need]) -> Int {
      Set(needs.map { [$0.file, $0.place.site.position] as [AnyHashable] }).count
    }
    let open = verdicts.filter { if case .wired = $0.verdict { false } else { true } }
    return (places(needs), places(needs) - places(open.map(\.need)))
  }

  private lazy var slotsBySource: [Symbols.Member: Slot] = Dictionary(
    wiring.slots.values.compactMap { slot in slot.defaultSource.map { ($0, slot) } }
  ) { first, _ in first }

  /// It is part of wiring that the app does not use, or only previews get to it.
  private func isDormant(_ need: Need) -> Bool {
    guard !isReferred(need.place) else { return false }
    if !reachability.platforms(of: need.place, upTo: .inPreview).isEmpty { return true }
    guard need.place.builder != nil || reachability.isInModule(need.place) else { return false }
    // A library may hold wiring for other apps. The app's own is judged, unless it is whole in itself.
    return need.file.module !== app || providers(of: need.dependency).contains(where: isInApp)
  }

  // MARK: Words

  /// For example `Shop -> Orders -> Checkout.ledger`.
  func path(to place: Place) -> String {
    let modules = DirectedGraph.path(to: place.file.module, in: predecessors) ?? []
    let member = [place.site.owner, place.member?.fact.name ?? ""].filter { !$0.isEmpty }.joined(
      separator: ".")
    return (modules.map(\.name) + (member.isEmpty ? [] : [member])).asPath
  }

  /// What users know a need by: a promise that follows a protocol goes by that protocol.
  func shown(_ dependency: Dependency) -> Dependency {
    if dependency.kind == .type { return candidates(for: dependency).last ?? dependency }
    return wiring.slots[dependency].flatMap {
      wiring.symbols.isProtocol($0.valueType) ? $0.followed : nil
    } ?? dependency
  }
}

extension Project {
  /// A dependency may be declared for some platforms only. Where the app's own are a guess, any may be one.
  fileprivate func platforms(ofModulesLinkedBy app: Module) -> [Module: Platforms] {
    let deployment = app.target.deployment
    var found: [Module: Platforms] = [
      app: deployment.certainty == .guessed ? .all : deployment.platforms
    ]
    var pending = [app]
    while let user = pending.popLast() {
      for module in linked[user] {
        let filters = user.dependencies.filter { $0.modules.contains(module) }.map(
          \.declared.platforms)
        let reached = (filters.isEmpty ? .all : Platforms(filters)).intersection(found[user] ?? [])
        guard !reached.isSubset(of: found[module] ?? []) else { continue }
        found[module, default: []].formUnion(reached)
        pending.append(module)
      }
    }
    return found
  }
}
