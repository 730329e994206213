import Foundation

/// The wiring of one app, with all the modules that it reaches.
final class AppWiring {
  /// How a need stands.
  enum Verdict {
    case wired
    /// Only by registrations that run under `#if DEBUG`.
    case debugOnly(Provider)
    case neverLoaded(Provider)
    /// Syntax cannot tell, for this reason.
    case undecided(String)
    case unwired
  }

  let app: Module
  let wiring: Wiring
  let modules: Set<Module>
  let files: [SourceFile]
  let providers: [Provider]
  private let predecessors: [Module: Module]
  private let providersByDependency: [Dependency: [Provider]]
  private let included: Set<Holder>

  private(set) lazy var reachability = Reachability(
    files: files.filter { wiring.symbols.wiredModules.contains($0.module) }, symbols: wiring.symbols
  )

  var project: Project { wiring.symbols.project }

  init(_ app: Module, _ wiring: Wiring) {
    self.app = app
    self.wiring = wiring
    predecessors = wiring.symbols.project.linked.predecessors(from: [app])
    let modules = Set(predecessors.keys)
    self.modules = modules
    files = modules.sorted().flatMap(\.files)
    providers = wiring.providers.filter { modules.contains($0.file.module) }
    providersByDependency = Dictionary(grouping: providers, by: \.dependency)
    included = Set(modules.flatMap { wiring.included[$0] ?? [] })
  }

  /// Without those in the default of a key or factory that the app replaces or never uses.
  private(set) lazy var needs: [Need] = {
    let all = wiring.needs.filter { modules.contains($0.file.module) && !isDormant($0) }
    var inDefaults: [Dependency: [Need]] = [:]
    var counted = all.filter { need in
      guard let slot = slot(defaultedBy: need.member) else { return true }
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

  private lazy var slotsBySource: [String: Slot] = Dictionary(
    wiring.slots.values.compactMap { slot in
      slot.defaultSource.map { ("\($0.file.path) \($0.index)", slot) }
    }
  ) { first, _ in first }

  func slot(defaultedBy member: Symbols.Member?) -> Slot? {
    member.flatMap { slotsBySource["\($0.file.path) \($0.index)"] }
  }

  /// Its own registrations, and those that it falls back on.
  func providers(of dependency: Dependency) -> [Provider] {
    candidates(for: dependency).flatMap { providersByDependency[$0] ?? [] }
  }

  func ownProviders(of dependency: Dependency) -> [Provider] {
    providersByDependency[dependency] ?? []
  }

  private func candidates(for dependency: Dependency) -> [Dependency] {
    if case .type(let type, let name) = dependency, let wrapped = type.wrappedType {
      return [dependency, .type(wrapped, name: name)]
    }
    return [dependency] + (wiring.slots[dependency]?.followed.map { [$0] } ?? [])
  }

  func isInApp(_ provider: Provider) -> Bool {
    provider.target == .app || included.contains(provider.target) && provider.target != .uncertain
  }

  func isReferred(_ provider: Provider) -> Bool {
    reachability.isReferred(provider.fact.site, in: provider.file, upTo: .inDebug)
  }

  private func runsInRelease(_ site: Site, in file: SourceFile) -> Bool {
    !site.isDebugOnly && reachability.isReferred(site, in: file, upTo: .inBranch)
  }

  /// It is part of wiring that the app does not use, or only previews get to it.
  private func isDormant(_ need: Need) -> Bool {
    let (site, file) = (need.fact.site, need.file)
    guard !reachability.isReferred(site, in: file, upTo: .inDebug) else { return false }
    if reachability.isReferred(site, in: file, upTo: .inPreview) { return true }
    guard need.fact.registration != nil || reachability.isInModule(site, in: file) else {
      return false
    }
    // A library may hold wiring for other apps. The app's own is judged, unless it is whole in itself.
    return file.module !== app || providers(of: need.dependency).contains(where: isInApp)
  }

  /// It comes under a condition, after a `resolveIfRegistered` of the same.
  private func isGuarded(_ need: Need) -> Bool {
    !need.fact.isEager && !need.fact.isPropertyWrapper
      && lenientNeeds[need.dependency, default: []].contains {
        $0.file === need.file && $0.fact.site.member == need.fact.site.member
          && $0.fact.site.position.line <= need.fact.site.position.line
      }
  }

  private lazy var lenientNeeds: [Dependency: [Need]] = Dictionary(
    grouping: needs.filter(\.fact.isOptional), by: \.dependency)

  /// The needs that fail unless something is registered.
  private(set) lazy var verdicts: [(need: Need, verdict: Verdict)] = needs.compactMap { need in
    if case .collection = need.dependency { return nil }
    guard !need.isOptional, !isGuarded(need),
      need.dependency.typeAndName != nil || wiring.slots[need.dependency]?.isPromise == true
    else { return nil }
    return (need, verdict(on: need))
  }

  func verdict(on need: Need) -> Verdict {
    let all = providers(of: need.dependency)
    // A container that a function is given may be the very root that the need is asked of.
    let visible = all.filter { isInApp($0) || $0.target == need.target }
    let live = visible.filter(isReferred)
    if let first = live.first {
      return live.contains { runsInRelease($0.fact.site, in: $0.file) }
        || !runsInRelease(need.fact.site, in: need.file)
        || doubt(about: need, others: []) != nil ? .wired : .debugOnly(first)
    }
    if let reason = doubt(
      about: need, others: all.filter { !isInApp($0) && $0.target != need.target })
    {
      return .undecided(reason)
    }
    guard let dormant = visible.first else { return .unwired }
    let member = dormant.fact.site.member.map { dormant.file.facts.members[$0] }
    return unread.reason(
      forCalling: [member?.name ?? "", dormant.fact.site.owner.lastComponent],
      in: dormant.file.module
    )
    .map(Verdict.undecided) ?? .neverLoaded(dormant)
  }

  /// By their type without its arguments; under nil if that is not known, or they have no type.
  private lazy var providersByHead: [String?: [Provider]] = Dictionary(
    grouping: providers.filter { $0.dependency.typeAndName != nil || $0.dependency.isUncertain },
    by: \.dependency.head)

  private lazy var unread: UnreadDoubt = UnreadDoubt(project: project, modules: modules.sorted())

  private func doubt(about need: Need, others: [Provider]) -> String? {
    if let other = others.first {
      let place = project.text(of: other.location)
      return switch other.target {
      case .uncertain:
        "\(place) may register it, but it is not clear that the receiver there is a container"
      case .root: "it is registered only in another root, at \(place)"
      default: "it is registered only in an override or a child container, at \(place)"
      }
    }
    let wanted = candidates(for: need.dependency)
    let alike = (wanted.compactMap(\.head) + [nil]).lazy.flatMap { self.providersByHead[$0] ?? [] }
    if let other = alike.first(where: { provider in
      !wanted.contains(provider.dependency) && wanted.contains(where: provider.dependency.mayBe)
    }) {
      return
        "\(project.text(of: other.location)) may register it, but its type or name there cannot be worked out"
    }
    let registrars = wiring.providers.filter { wanted.contains($0.dependency) }.map(\.file.module)
    return wanted.lazy.compactMap {
      self.unread.reason(for: self.name(of: $0), registrars: registrars) {
        $0.hasPrefix("Crosswire")
      }
    }.first
  }

  private func name(of dependency: Dependency) -> UnreadDoubt.Name {
    if case .factory(let module, _) = dependency {
      let traits = wiring.slots[dependency]?.defaultSource?.fact.traits ?? .isPublic
      return UnreadDoubt.Name(declarations: [(module, traits)], word: dependency.shortName)
    }
    let id = if case .key(let id) = dependency { id } else { dependency.typeAndName?.type ?? "" }
    let parts = id.split { "<>,&".contains($0) }.compactMap {
      wiring.symbols.declaration(String($0))
    }
    // A private key is set through its accessor.
    let isKey = dependency.typeAndName == nil
    return UnreadDoubt.Name(
      declarations: parts.map { ($0.file.module, isKey ? .isPublic : $0.fact.traits) },
      word: dependency.shortName)
  }

  /// The places that ask for a dependency, and those of them that are sure to get it.
  var needCounts: (all: Int, proven: Int) {
    func places(_ needs: [Need]) -> Int {
      Set(needs.map { [$0.file, $0.fact.site.position] as [AnyHashable] }).count
    }
    let open = verdicts.filter { if case .wired = $0.verdict { false } else { true } }
    return (places(needs), places(needs) - places(open.map(\.need)))
  }

  /// Whether a registration would be gone if `user` did not depend on these modules.
  func isWired(through dependencies: [Module], of user: Module) -> Bool {
    guard modules.contains(user) else { return false }
    var edges = Dictionary(uniqueKeysWithValues: modules.map { ($0, project.linked[$0]) })
    edges[user]?.removeAll(where: dependencies.contains)
    let kept = DirectedGraph(edges).reachable(from: [app])
    return providers.contains { !kept.contains($0.file.module) && isInApp($0) && isReferred($0) }
  }

  /// For example `Shop -> Orders -> Checkout.ledger`.
  func path(to need: Need) -> String {
    let modules = DirectedGraph.path(to: need.file.module, in: predecessors) ?? []
    let place = [need.fact.site.owner, need.member?.fact.name ?? ""].filter { !$0.isEmpty }.joined(
      separator: ".")
    return (modules.map(\.name) + (place.isEmpty ? [] : [place])).asPath
  }

  /// What users know a need by: a promise that follows a protocol goes by that protocol.
  func shown(_ dependency: Dependency) -> Dependency {
    if case .type = dependency { return candidates(for: dependency).last ?? dependency }
    return wiring.slots[dependency].flatMap {
      wiring.symbols.isProtocol($0.valueType) ? $0.followed : nil
    }
      ?? dependency
  }
}
