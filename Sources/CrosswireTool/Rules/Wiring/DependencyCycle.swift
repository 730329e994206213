enum DependencyCycle: Rule {
  static let id: String = "dependency-cycle"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      Factories that always need each other while they are being built, and that nothing \
      replaces.
      """,
    reason: """
      Resolving any of them stops the app. An `@Injected` property resolves when it is read, \
      so it makes no cycle.
      """,
    faulty: """
      container.register(Hen.self) { Hen(egg: $0.resolve()) }
      container.register(Egg.self) { Egg(hen: $0.resolve()) }
      """,
    mended: """
      final class Egg {
        @Injected var hen: Hen
      }

      container.register(Hen.self) { Hen(egg: $0.resolve()) }
      container.register(Egg.self) { Egg() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app -> [Violation] in
      let graph = BuildGraph(app)
      return DirectedGraph(graph.edges.mapValues { $0.map(\.to) }).cycles.compactMap { path, _ in
        let steps = zip(path, path.dropFirst()).compactMap { from, to in
          graph.edges[from]?.first { $0.to == to }?.need
        }
        guard let first = steps.first else { return nil }
        return Violation(
          module: first.file.module, subject: path[0].subject, location: first.location,
          message:
            "factories in the app '\(app.app.name)' need each other: \(path.map(\.subject).asPath)",
          notes: zip(path, steps).map {
            "\($0.quoted) needs \($1.dependency.quoted) at \(app.project.text(of: $1.location))"
          }
            + [
              "make one of them take the next through an @Injected property, which resolves later"
            ], app: app.app.name
        )
      }
    }
  }
}

/// What each dependency with a single source reads every time that it is built.
private struct BuildGraph {
  private(set) var edges: [Dependency: [(to: Dependency, need: Need)]] = [:]

  init(_ app: AppWiring) {
    let symbols = app.wiring.symbols
    let eager = app.wiring.needs.filter { need in
      need.fact.isEager && app.modules.contains(need.file.module)
        && !need.fact.callees.contains { callee in
          symbols.members(named: callee.isCapitalized ? callee + ".init" : callee).contains {
            $0.fact.traits.contains(.takesAutoclosure)
          }
        }
    }
    let inFactories = Dictionary(grouping: eager) {
      "\($0.file.path) \($0.fact.registration ?? -1)"
    }
    let inMembers = Dictionary(grouping: eager.filter { $0.fact.registration == nil }) {
      "\($0.file.path) \($0.fact.site.member ?? -1)"
    }
    func needs(making type: String?, in context: Symbols.Context) -> [Need] {
      guard let made = type.flatMap({ symbols.declaration(symbols.type($0, in: context)) }) else {
        return []
      }
      let members = made.file.facts.members.enumerated().filter {
        $0.element.owner == made.fact.path
      }
      let hasOneInitializer = symbols.members(named: "init", of: made.id).count == 1
      return members.filter {
        $1.kind == .initializer && hasOneInitializer
          || $1.traits.contains(.isStored) && !$1.traits.contains(.isStatic)
      }
      .flatMap { inMembers["\(made.file.path) \($0.offset)"] ?? [] }
    }
    func add(_ needs: [Need], to dependency: Dependency) {
      edges[dependency] = needs.filter { $0.target == .app }.map { need in
        let providers = app.providers(of: need.dependency)
        return (providers.count == 1 ? providers[0].dependency : need.dependency, need)
      }
    }
    for provider in app.providers where app.isInApp(provider) && provider.fact.site.branches.isEmpty
    {
      // A library may hold wiring for other apps.
      guard provider.file.module === app.app || app.isReferred(provider) else { continue }
      // A factory with an argument may stop recursing, and a collection has many sources.
      switch provider.dependency {
      case .parameterized, .collection: continue
      default: guard app.ownProviders(of: provider.dependency).count == 1 else { continue }
      }
      let context = Symbols.Context(file: provider.file, owner: provider.fact.site.owner)
      let made =
        provider.fact.isInstance ? [] : needs(making: provider.fact.implementation, in: context)
      add(
        (inFactories["\(provider.file.path) \(provider.fact.offset)"] ?? []) + made,
        to: provider.dependency)
    }
    for slot in app.wiring.slots.values
    where app.modules.contains(slot.module) && app.providers(of: slot.dependency).isEmpty {
      guard let source = slot.defaultSource, source.fact.type?.hasPrefix("ParameterFactory") != true
      else { continue }
      add(
        (inMembers["\(source.file.path) \(source.index)"] ?? [])
          + needs(making: source.fact.implementation, in: source.context), to: slot.dependency)
    }
  }
}
