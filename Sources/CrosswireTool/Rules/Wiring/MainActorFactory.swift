enum MainActorFactory: Rule {
  static let id: String = "main-actor-factory"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      A `@MainActor` type whose registration does not say that it is built on the main actor.
      """,
    reason: """
      A factory runs on the thread that resolves it, and the library cannot see a closure's isolation. \
      The finding is a warning if an actor or a detached task resolves the type, and otherwise a note.
      """,
    faulty: """
      @MainActor final class Router {}

      container.register(Router.self) { Router() }
      """,
    fixed: """
      container.register(Router.self, isolation: .mainActor) { Router() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app -> [Violation] in
      let symbols = app.wiring.symbols
      let registered = app.providers.filter(\.lacksIsolation).map {
        ($0.dependency, $0.implementation, $0.file.module, $0.location)
      }
      let defaults = app.wiring.slots.values.filter {
        $0.lacksIsolation && app.modules.contains($0.module)
      }.map {
        ($0.dependency, $0.implementation, $0.module, $0.location)
      }
      return (registered + defaults).compactMap { dependency, made, module, location in
        guard let made, !module.isExternal, isBuiltOnMainActor(made, symbols) else { return nil }
        let elsewhere = app.needs.first {
          // An awaited resolve of a class hops.
          $0.isOffMainActor && app.candidates(for: $0.dependency).contains(dependency)
            && !($0.isAwaited && dependency.type.map(symbols.isClass) == true)
        }
        return Violation(
          module: module, subject: dependency.subject, location: location,
          message:
            "'\(Symbols.display(made))' belongs to the main actor, but is built on whichever thread first resolves \(dependency.quoted)",
          notes: (elsewhere.map {
            ["it is resolved off the main actor at \(app.project.text(of: $0.location))"]
          } ?? [])
            + [cure(for: dependency)],
          atMost: elsewhere == nil ? .note : .warning, app: app.app.name)
      }
    }
  }

  private static func cure(for dependency: Dependency) -> String {
    switch dependency.kind {
    case .factory: "add '.mainActor' to the factory"
    case .type where dependency.argumentCount == 0:
      "add 'isolation: .mainActor' to the registration"
    case .type: "declare it as a ParameterFactory with '.mainActor'"
    case .key, .collection:
      "register its type with 'isolation: .mainActor', and resolve that in this factory"
    }
  }

  private static func isBuiltOnMainActor(_ id: String, _ symbols: Symbols) -> Bool {
    guard let type = symbols.declaration(id), !type.fact.traits.contains(.isNonisolated) else {
      return false
    }
    // A protocol passes its actor on only where the type itself is declared.
    let listed = type.fact.inherited.map {
      symbols.type($0, in: Symbols.Context(file: type.file, owner: type.fact.owner))
    }
    // Such types are often plain adapters, whose implicit initializer runs anywhere.
    let initializers = symbols.members(named: "init", of: id)
    let sources =
      [id] + (initializers.isEmpty ? [] : listed)
      + symbols.supertypes(of: id).filter(symbols.isClass)
    return type.fact.kind != .actor
      && sources.contains { symbols.declaration($0)?.fact.traits.contains(.isMainActor) == true }
      && !initializers.contains { $0.fact.traits.contains(.isNonisolated) }
  }
}
