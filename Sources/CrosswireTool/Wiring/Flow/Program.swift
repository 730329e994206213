/// One app's code, followed from its start. With no app, all of it is unused code.
///
/// Making it reads the project. Following it does not, so several programs can be followed at once.
final class Program: @unchecked Sendable {
  let app: Module?
  let modules: Set<Module>
  /// Those that the app may be built for.
  let builds: Builds
  let units: [Unit]

  private(set) lazy var symbols: Symbols = Symbols(units)
  private(set) lazy var interpreter: Interpreter = Interpreter(symbols, app: app)
  private(set) lazy var linker: Linker = Linker(interpreter)
  private(set) var reach: Reachability = Reachability(from: [], in: [])
  private(set) var flows: [Flow] = []
  /// Those that the app gets to.
  private(set) var needs: [(need: Need, step: Step, procedure: Procedure)] = []
  /// Those at the places that it does not get to.
  private(set) var unusedNeeds: [Need] = []

  /// `users` are the apps that have each file.
  init(
    app: Module?, modules: Set<Module>, users: [Path: Set<Module>], _ project: Project,
    _ libraries: Libraries
  ) {
    (self.app, self.modules) = (app, modules)
    let deployment = app?.target.deployment
    builds = Builds(
      (deployment.flatMap { $0.certainty == .guessed ? nil : $0.platforms } ?? .all).subtracting(
        .others))
    let used = libraries.used(by: modules)
    let models = used.map { Unit(libraries.model(of: $0), library: $0) }
    for model in models { model.models = models.filter { $0.library === model.library?.base } }
    let linking = app.map(project.platforms(ofModulesLinkedBy:))
    let appBuilds = builds
    let main = app?.files.first { $0.facts.types.contains { $0.traits.contains(.isMain) } }
    let alike = (main.flatMap { users[$0.path] } ?? []).filter {
      $0 === app || $0.target.deployment.platforms.isDisjoint(with: deployment?.platforms ?? .all)
    }
    units =
      models
      + modules.sorted().flatMap { module in
        let imports = Dictionary(grouping: project.imports(of: module), by: \.file)
        var seen: [[Module]: Set<Module>] = [:]
        return module.files.filter { !libraries.isLibrary($0) && !$0.isTestAmongAppSources }.map {
          file in
          let unit = Unit(file.facts.skeleton, file: file)
          let imported = (imports[file] ?? []).compactMap(\.module) + [module]
          unit.modules = seen.value(for: imported, or: project.exported.reachable(from: imported))
          let visible = libraries.seen(by: file, modules: unit.modules)
          unit.models = models.filter { model in visible.contains { $0 === model.library } }
          // A file that all builds have is not told apart from the rest, which spares a branch at each call.
          let platforms = Builds(file.platforms.intersection(linking?[module] ?? .all))
          func widened(_ builds: Builds) -> Builds {
            builds.isSuperset(of: appBuilds) ? .all : builds
          }
          unit.builds = widened(platforms.intersection(Builds { file.isCompiled(in: $0) != false }))
          unit.sureBuilds = widened(
            platforms.intersection(Builds { file.isCompiled(in: $0) == true }))
          unit.isShared = users[file.path, default: []].count > 1
          unit.servesOtherApps = unit.isShared && !alike.isSuperset(of: users[file.path] ?? [])
          if let app, module !== app, unit.root.onlyAddsConformances {
            unit.droppedBuilds = Builds {
              project.dropsUnreferencedFiles(of: module, in: app, configuration: $0)
            }
          }
          return unit
        }
      }
  }

  /// `lackingProviders` finds the properties that may get the default of an environment's key.
  func follow(lackingProviders: (Program) -> [Member] = { _ in [] }) {
    guard !units.isEmpty else { return }
    let launch = interpreter.procedure(.launch)
    linker.settle()
    interpreter.madeBySystem =
      app == nil ? [] : unmadeSystemTypes(Reachability(from: [launch], in: builds))
    let system = interpreter.procedure(.system)
    interpreter.schedule(interpreter.procedure(.anyScreen))
    linker.settle()
    addDefaults(for: lackingProviders, from: [launch, system])
    // It shows which closures only a factory calls, and so comes before the question of what runs.
    followUnusedCode()
    reach = Reachability(from: [launch, system], in: builds)
    for procedure in reach.procedures {
      for step in procedure.steps where !step.builds.isDisjoint(with: reach.builds(of: procedure)) {
        if case .need(let need) = step.action, need.key.space.isTrusted {
          needs.append((need, step, procedure))
        }
      }
    }
    unusedNeeds = findUnusedNeeds()
    if !needs.isEmpty { flows = makeFlows() }
  }

  /// A default may lead to further views that lack a provider.
  private func addDefaults(for lackingProviders: (Program) -> [Member], from roots: [Procedure]) {
    let open = interpreter.environment.readers.filter(\.value.lacksProvider.value.isEmpty)
    guard !open.isEmpty else { return }
    reach = Reachability(from: roots, in: builds)
    let lacking = lackingProviders(self).compactMap { open[$0]?.lacksProvider }
    guard !lacking.isEmpty else { return }
    for cell in lacking { interpreter.write(.unknown, to: cell) }
    linker.settle()
    addDefaults(for: lackingProviders, from: roots)
  }

  /// The subclasses of the system's classes that no code makes, and the extensions of foreign types.
  private func unmadeSystemTypes(_ reach: Reachability) -> [TypeDecl] {
    let made = Set(reach.procedures.compactMap(\.setsUp?.decl))
    return symbols.decls.filter { decl in
      guard decl.isConcrete, !decl.isModel else {
        return decl.kind != .protocol && !interpreter.callbacks.ofExtensions(of: decl).isEmpty
      }
      // Its members may show that a fetched superclass is of the system's kind.
      let hasHooks = decl.members.contains { $0.isExposed || $0.name == "viewDidLoad" }
      let isSystems =
        decl.kind == .class
        && decl.lineage.contains { $0.isSystemClass || $0.isForeign && hasHooks }
      return (isSystems || decl.isFoundByConformance) && interpreter.relevance.has(decl)
        && !made.contains(decl) && !interpreter.entry.isPassedOver(decl)
        && !decl.subtypes.contains(where: made.contains)
    }
  }

  /// It has needs to count, and registrations that someone may have meant to run.
  private func followUnusedCode() {
    guard symbols.members.contains(where: { $0.unit.isModel || $0.isStore }) else { return }
    interpreter.isFrozen = true
    let slots = Set(
      symbols.members.filter {
        $0.isProperty && $0.owner?.holdsRegistrations == true && !$0.unit.isModel
      }.map(\.name))
    for member in symbols.members
    where member.isRelevant && !member.unit.isModel && member.generics.isEmpty && member.isJudged {
      let isWrapped = member.isStored && member.node.first?.kind == .attribute
      guard
        isWrapped
          || !interpreter.hasFollowed(.member(member))
            && !interpreter.hasFollowed(.initial(member)),
        isWrapped || interpreter.relevance.wires(member)
          || member.node.descendants.contains(where: {
            $0.kind == .attribute || slots.contains($0.text)
          })
      else { continue }
      _ = interpreter.procedure(.unused(member))
    }
    var built = 0
    repeat {
      let all = interpreter.registrations
      for registration in all[built...] where registration.key.isDependency {
        let container = registration.containers.known.first?.value ?? .unknown
        registration.ownBuild = linker.build(
          registration, match: .yes, arguments: registration.key.kind == .factory ? [] : [container]
        )
      }
      built = all.count
      for slot in interpreter.declaredSlots.values.sorted(by: { $0.name < $1.name }) {
        slot.ownDefault = slot.fallback.map { interpreter.procedure(of: $0, with: []) }
      }
      linker.settle()
    } while built < interpreter.registrations.count
  }

  private func findUnusedNeeds() -> [Need] {
    let seen = Set(needs.map(\.need.site))
    var found: [Need] = []
    for procedure in interpreter.procedures where reach.builds(of: procedure).isEmpty {
      for step in procedure.steps where !step.builds.isDisjoint(with: builds) {
        guard case .need(let need) = step.action, need.key.space.isTrusted, !need.site.unit.isModel,
          !seen.contains(need.site),
          !need.key.isUntyped
            || need.site.member?.generics.isEmpty != false
              && need.site.member?.owner?.generics.isEmpty != false
              && need.site.member?.owner?.kind != .protocol
        else { continue }
        found.append(need)
      }
    }
    return found.uniqued { [$0.site, $0.key] as [AnyHashable] }
  }

  private func makeFlows() -> [Flow] {
    let facts = Facts(reach)
    let starts =
      needs.map(\.procedure) + reach.procedures.filter { $0.steps.contains(where: \.changesFacts) }
      + needs.flatMap { $0.need.site.member.flatMap { reach.firstValues[$0] } ?? [] }
    let relevant = Set(starts.closed { reach.callers[$0]?.map(\.caller) ?? [] })
    var masks = Set(
      needs.flatMap {
        [$0.step.builds, $0.need.fallback?.working ?? .all, reach.builds(of: $0.procedure)]
      })
    for procedure in relevant {
      for step in procedure.steps where step.changesFacts { masks.insert(step.builds) }
      for way in reach.callers[procedure] ?? [] { masks.insert(way.edge.builds) }
    }
    let firstRuns = FirstRuns(reach, facts)
    return builds.groups(by: masks).map {
      Flow($0, facts, reach, firstRuns, relevant: relevant).refined
    }
  }
}

extension Member {
  /// What serves only tests and previews is not, and nor is a helper's own code.
  fileprivate var isJudged: Bool {
    !["testValue", "previewValue"].contains(name) && !isRequirement && node.kind != .enumCase
      && owner?.inherits(fromAnyOf: ["PreviewProvider"]) != true
      && owner?.traits.contains(.isPropertyWrapper) != true
      && (owner?.isBag != true || isFunction)
  }
}

extension Node {
  /// Of a file: it has nothing that other code could refer to, apart from live values.
  fileprivate var onlyAddsConformances: Bool {
    children.allSatisfy { clause in
      clause.kind == .extension
        && clause.children.allSatisfy {
          ![.function, .variable].contains($0.kind) && !$0.kind.isTypeDeclaration
            || $0.text == "liveValue" || $0.traits.contains(.isPrivate)
        }
    }
  }
}

extension Project {
  /// A dependency may be declared for some platforms only.
  fileprivate func platforms(ofModulesLinkedBy app: Module) -> [Module: Platforms] {
    var (found, pending) = ([app: Platforms.all], [app])
    while let user = pending.popLast() {
      for module in linked[user] {
        let filters = user.dependencies.filter { $0.modules.contains(module) }.map(
          \.declared.platforms)
        let reached = (filters.isEmpty ? .all : Platforms(filters)).intersection(found[user] ?? [])
        guard found[module] == nil || !reached.isSubset(of: found[module] ?? []) else { continue }
        found[module, default: []].formUnion(reached)
        pending.append(module)
      }
    }
    return found
  }
}
