enum DependencyCycle: Rule {
  static let id: String = "dependency-cycle"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      Factories that always need each other while they are being built, and that nothing \
      replaces; and `DependencyModule`s that require each other.
      """,
    reason: """
      Resolving any of them stops the app. An `@Injected` property resolves when it is read, \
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
    app.buildGraph.graph.cycles.compactMap { path, _ in
      let steps = app.buildGraph.steps(along: path)
      guard let first = steps.first else { return nil }
      return Violation(
        module: first.file.module, subject: path[0].subject, location: first.location,
        message:
          "factories in the app '\(app.app.name)' need each other: \(path.map(\.subject).asPath)",
        notes: zip(path, steps).map {
          "\($0.quoted) needs \($1.dependency.quoted) at \(app.project.text(of: $1.location))"
        } + [first.dialect.library.advice.breakingCycle], app: app.app.name)
    }
  }

  private static func amongModules(in app: AppWiring) -> [Violation] {
    let edges = Dictionary(
      grouping: app.wiring.requirements.filter { app.isReferred($0.place) }, by: \.module)
    return DirectedGraph(edges.mapValues { $0.map(\.required) }).cycles.compactMap { path, _ in
      guard let place = edges[path[0]]?.first?.place else { return nil }
      let names = path.map(Symbols.display)
      return Violation(
        module: place.file.module, subject: names[0], location: place.location,
        message: "modules in the app '\(app.app.name)' require each other: \(names.asPath)",
        notes: ["loading any of them fails; move what they share into a module that both require"],
        app: app.app.name)
    }
  }
}
