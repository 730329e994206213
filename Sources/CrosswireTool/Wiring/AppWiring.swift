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
  private let included: Set<Target>

  private(set) lazy var reachability = Reachability(
    files: files.filter { wiring.symbols.wiredModules.contains($0.module) }, symbols: wiring.symbols
  )

  var project: Project { wiring.symbols.project }

  init(_ app: Module, _ wiring: Wiring) {
    self.app = app
    self.wiring = wiring
    predecessors = wiring.symbols.project.uses.predecessors(from: [app])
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
    return visible.first.map(Verdict.neverLoaded) ?? .unwired
  }

  /// By their type without its arguments; under nil if that is not known, or they have no type.
  private lazy var providersByHead: [String?: [Provider]] = Dictionary(
    grouping: providers.filter { $0.dependency.typeAndName != nil || $0.dependency.isUncertain },
    by: \.dependency.head)

  private lazy var flawedFile: SourceFile? = files.first { $0.flaw != nil }

  private lazy var excludedWiring: String? = modules.sorted().flatMap(\.excludedFiles).first {
    path in
    guard let source = try? Files.read(path) else { return true }
    return [".register", "Crosswire"].contains { source.range(of: Data($0.utf8)) != nil }
  }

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
    if let file = flawedFile {
      return "\(file.path.relative(to: project.root)) \(file.flaw ?? ""), and may register it"
    }
    if let path = excludedWiring {
      return "\(path.relative(to: project.root)) is excluded, and may register it"
    }
    return unreadPackage(thatMayRegister: need.dependency).map {
      "it may be registered by '\($0)', whose source was not read"
    }
  }

  /// A package that was not read can see the project's own types only if it depends on the project.
  private func unreadPackage(thatMayRegister dependency: Dependency) -> String? {
    let isOwn = dependency.typeAndName.map { $0.type.contains(":") } ?? true
    for module in modules.sorted() {
      let unreadLocal = module.package?.dependencies.contains { dependency in
        dependency.path.map { path in
          !project.manifests.contains { $0.folder == path }
            && !Files.exists(path / "Sources/CCrosswire")
        } ?? false
      }
      for declared in module.dependencies
      where declared.modules.isEmpty && declared.declared.kind != .unrelated
        && !declared.declared.name.hasPrefix("Crosswire")
      {
        let isExcluded = module.package?.targets.contains { $0.name == declared.declared.name }
        if !isOwn || unreadLocal == true || isExcluded == true { return declared.declared.name }
      }
      if module.target.kind == .app, !project.problems.isEmpty {
        return "a package that did not load"
      }
    }
    return nil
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
