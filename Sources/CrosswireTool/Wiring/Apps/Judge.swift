/// How a need stands in one app.
enum Verdict {
  case wired
  /// Only by registrations that run under `#if DEBUG`.
  case debugOnly(Provider)
  /// By registrations that these of its platforms lack.
  case missingOn(Platforms, Provider)
  /// By an async factory that nothing awaits.
  case neverBuilt(Provider)
  case neverLoaded(Provider)
  /// In a scope that nothing is seen to open.
  case neverOpened(String)
  /// By a factory that its argument is not known to fit.
  case unmatchedArgument(Provider, isSuspect: Bool)
  /// Syntax cannot tell, for this reason.
  case undecided(String)
  /// Syntax cannot tell what it asks for.
  case untyped
  case unwired
}

/// Gives the verdicts of one app.
final class Judge {
  private unowned let app: AppWiring
  private let symbols: Symbols
  private lazy var guards: Guards = Guards(app)

  init(_ app: AppWiring) {
    self.app = app
    symbols = app.wiring.symbols
  }

  func verdict(on need: Need) -> Verdict {
    let slot = app.wiring.slots[need.dependency]
    let hasDefault = need.dependency.kind != .type && (slot?.fallback ?? .value) == .value
    if need.absence == .isHandled || guards.covers(need) { return .wired }
    if need.dependency.isUncertain { return .untyped }
    if hasDefault { return .wired }

    func fit(_ provider: Provider) -> ArgumentFit {
      ArgumentFit(need.argumentType, to: provider.argumentType, symbols)
    }
    let all = app.providers(of: need.dependency).filter { fit($0) != .fails }
    // A container that a function is given may be the very root that the need is asked of.
    func isVisible(_ provider: Provider) -> Bool {
      app.isInApp(provider) || provider.holder == need.holder
    }
    let live = all.filter { isVisible($0) && app.isReferred($0.place) }
    let shortfall = live.isEmpty ? nil : shortfall(of: live, for: need)
    if case .wired = shortfall {
      if let best = live.max(by: { fit($0) < fit($1) }), fit(best) != .fits {
        return .unmatchedArgument(best, isSuspect: fit(best) == .suspect)
      }
      if let scope = app.unopenedScope(of: need) { return .neverOpened(scope) }
      // Two names that are both computed from something unknown need not be the same.
      guard case .computed(let text, _) = need.dependency.name, text.contains("...") else {
        return .wired
      }
      return .undecided("its name cannot be worked out")
    }
    let doubt =
      need.doubt ?? doubt(about: need, others: mayCover(need, among: all.filter { !isVisible($0) }))
      ?? guards.doubt(about: need, registeredBy: all)
    if case .debugOnly = shortfall, doubt != nil { return .wired }
    if let doubt = doubt ?? doubtThatItRuns(need) { return .undecided(doubt) }
    if let shortfall { return shortfall }

    guard let dormant = all.first(where: isVisible) else {
      return mayBeGenericParameter(need) ? .untyped : .unwired
    }
    let names = [dormant.place.member?.fact.name ?? "", dormant.place.site.owner.lastComponent]
    return app.unread.reason(forCalling: names, in: dormant.file.module).map(Verdict.undecided)
      ?? .neverLoaded(dormant)
  }

  /// Whether registrations that do run serve every build that has the need.
  private func shortfall(of live: [Provider], for need: Need) -> Verdict {
    let reached = app.platforms(of: need.place, reachedUpTo: .inDebug)
    let wanted = reached.isEmpty ? app.platforms(of: need.place) : reached
    let missing = wanted.subtracting(
      Platforms(live.map { app.platforms(of: $0.place, reachedUpTo: .inDebug) }))
    if !missing.isEmpty, missing == wanted || app.app.target.deployment.certainty == .each {
      return .missingOn(missing, live[0])
    }
    if !need.isAwaited, live.allSatisfy(\.isAsync),
      !awaited.contains(where: { $0.mayBe(need.dependency) || $0 == live[0].dependency })
    {
      return .neverBuilt(live[0])
    }
    func runsInRelease(_ place: Place) -> Bool {
      !place.site.isDebugOnly && app.isReferred(place, upTo: .inBranch)
    }
    return live.contains { runsInRelease($0.place) } || !runsInRelease(need.place)
      ? .wired : .debugOnly(live[0])
  }

  private lazy var awaited: [Dependency] = app.needs.filter(\.isAwaited).flatMap {
    app.candidates(for: $0.dependency)
  }

  /// The parameters of a type from elsewhere are not known, so in its extension any unknown name may be one.
  private func mayBeGenericParameter(_ need: Need) -> Bool {
    let owner = Frame(symbols, Symbols.Context(file: need.file, owner: need.place.site.owner))
      .ownType
    guard let type = need.dependency.type, !owner.isEmpty, symbols.declaration(owner) == nil,
      !need.dialect.library.types.values.contains(owner)
    else { return false }
    return (type.genericArguments + [type]).contains { !$0.contains(":") && !$0.isWellKnownType }
  }

  // MARK: Doubt

  /// By their type without its arguments; under nil if that is not known, or they have no type.
  private lazy var providersByHead: [String?: [Provider]] = Dictionary(
    grouping: app.providers.filter { $0.dependency.kind == .type || $0.dependency.isUncertain },
    by: \.dependency.head)

  /// An extension or a sample often shares code with the main app, and runs only a part of it.
  private func doubtThatItRuns(_ need: Need) -> String? {
    let name = need.dependency.quoted
    guard !need.dialect.library.isOurs, need.place.builder == nil, let member = need.place.member,
      let other = app.wiring.providersByShortName[need.dependency.shortName]?.first(where: {
        $0.dependency.quoted == name && !$0.file.module.isTest
          && !app.modules.contains($0.file.module)
      }), !typesInUse.contains(member)
    else { return nil }
    return
      "nothing in this app seems to use '\(member.fact.owner)'; '\(other.file.module.name)' registers it for others at \(app.project.text(of: other.location))"
  }

  private lazy var typesInUse: TypesInUse = TypesInUse(app)

  /// Without the local overrides, if the app gets to the need on a way that passes none of them.
  private func mayCover(_ need: Need, among others: [Provider]) -> [Provider] {
    let linked = app.project.linked
    let near = others.filter {
      !$0.isLocal || linked.reachable(from: [$0.file.module]).contains(need.file.module)
    }
    guard !near.isEmpty, near.allSatisfy(\.isLocal) else { return near }
    let overriders = Set(near.map(\.file.module))
    let free = DirectedGraph(
      Dictionary(
        uniqueKeysWithValues: app.modules.map {
          ($0, linked[$0].filter { !overriders.contains($0) })
        })
    )
    .reachable(from: [app.app]).subtracting(linked.reachable(from: Array(overriders)))
    let made = NameUses.made(need.place.site.owner.lastComponent)
    return free.contains { $0.files.contains { $0.facts.refers(to: made, upTo: .inBranch) } }
      ? [] : near
  }

  private func doubt(about need: Need, others: [Provider]) -> String? {
    if let other = others.first {
      let place = app.project.text(of: other.location)
      return switch other.holder {
      case .uncertain:
        "\(place) may register it, but it is not clear that this reaches the app's container"
      case .root: "it is registered only in another root, at \(place)"
      default: "it is registered only in an override or a child container, at \(place)"
      }
    }
    let wanted = app.candidates(for: need.dependency)
    let alike = (wanted.compactMap(\.head) + [nil]).lazy.flatMap { self.providersByHead[$0] ?? [] }
    if let other = alike.first(where: { provider in
      !wanted.contains(provider.dependency) && wanted.contains(where: provider.dependency.mayBe)
    }) {
      return
        "\(app.project.text(of: other.location)) may register it, but its type or name there cannot be worked out"
    }
    let registrars = app.wiring.providersByShortName[
      wanted[wanted.count - 1].shortName, default: []
    ]
    .filter { wanted.contains($0.dependency) }.map(\.file.module)
    return wanted.lazy.compactMap {
      self.app.unread.reason(
        for: self.name(of: $0, isOurs: need.dialect.library.isOurs), registrars: registrars)
    }.first
  }

  private func name(of dependency: Dependency, isOurs: Bool) -> UnreadDoubt.Name {
    if dependency.kind == .factory, let slot = app.wiring.slots[dependency] {
      return UnreadDoubt.Name(
        declarations: [(slot.module, slot.defaultSource?.fact.traits ?? .isPublic)],
        words: [dependency.shortName])
    }
    let parts = dependency.id.split { "<>,&".contains($0) }.compactMap {
      symbols.declaration(String($0))
    }
    let implementations = symbols.conformers(to: dependency.id).map(\.fact.path.lastComponent)
    // A private key is set through its accessor.
    return UnreadDoubt.Name(
      declarations: parts.map {
        ($0.file.module, dependency.kind == .key ? .isPublic : $0.fact.traits)
      },
      words: [dependency.shortName] + implementations
        + [app.wiring.slots[dependency]?.property].compactMap { $0 },
      isOurs: isOurs)
  }
}
