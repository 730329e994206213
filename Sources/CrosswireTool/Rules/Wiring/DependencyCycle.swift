enum DependencyCycle: Rule {
  static let id: String = "dependency-cycle"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      Factories that always need each other while they are being built, and that nothing \
      replaces; and `DependencyModule`s that require each other.
      """,
    reason: """
      Resolving any of them stops the app, and until something does, the finding is a warning. An `@Injected` property resolves when it is read, \
      so it makes no cycle.
      """,
    faulty: """
      container.register(Hen.self) { Hen(egg: $0.resolve()) }
      container.register(Egg.self) { Egg(hen: $0.resolve()) }
      """,
    fixed: """
      final class Egg {
        @Injected var hen: Hen
      }

      container.register(Hen.self) { Hen(egg: $0.resolve()) }
      container.register(Egg.self) { Egg() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { amongFactories(in: $0) + amongModules(in: $0) }
  }

  private static func amongFactories(in app: AppWiring) -> [Violation] {
    let built = app.findings.buildGraph
    return built.cycles.compactMap { path in
      let steps = built.steps(along: path)
      guard let first = steps.first else { return nil }
      let isResolved = app.program.needs.contains { need, _, _ in
        steps.contains { $0.site == need.site }
      }
      return app.violation(
        at: first.site, about: built.sources[path[0]].key.subject,
        "factories in the app '\(app.app.name)' need each other: \(built.names(path))",
        notes: zip(path, steps).map {
          "\(built.sources[$0].key.quoted) needs \($1.key.quoted) at \(app.text(of: $1.site))"
        } + [first.key.space.library?.advice.breakingCycle].compactMap { $0 },
        atMost: isResolved ? .error : .warning)
    }
  }

  private static func amongModules(in app: AppWiring) -> [Violation] {
    let required = app.program.interpreter.requirements
    let modules = required.keys.sorted { $0.path < $1.path }
    let edges = modules.map { module in
      modules.indices.filter { required[module]?.contains(modules[$0]) == true }
    }
    return DirectedGraph(Dictionary(uniqueKeysWithValues: zip(modules.indices, edges))).cycles
      .compactMap { path, _ in
        guard let list = modules[path[0]].members(named: "requires").first else { return nil }
        let names = path.map { modules[$0].path }
        return app.violation(
          at: list.site, about: names[0],
          "modules in the app '\(app.app.name)' require each other: \(names.asPath)",
          notes: ["loading any of them fails; move what they share into a module that both require"]
        )
      }
  }
}
