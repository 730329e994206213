enum MainActorFactory: Rule {
  static let id: String = "main-actor-factory"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      A `@MainActor` type that an actor or a detached task resolves without `await`.
      """,
    reason: """
      Its factory runs on the main actor, so that resolve blocks its thread until the main thread is \
      free. If the registration says `isolation: .mainActor`, or the main thread is itself waiting, \
      the resolve fails.
      """,
    faulty: """
      @MainActor final class Router {}

      container.register(Router.self) { Router() }
      Task.detached { await container.resolve(Router.self).start() }
      """,
    fixed: """
      Task.detached { try await container.resolveAsync(Router.self).start() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app -> [Violation] in
      let registered = app.liveRegistrations.filter {
        $0.key.space.library?.isOurs == true && !$0.isInstance
      }.map { ($0.key, $0.implementation, $0.site) }
      let defaults = app.program.interpreter.declaredSlots.values.compactMap {
        slot -> (Key, TypeDecl?, Site)? in
        guard let space = slot.space, space.library?.isOurs == true, let member = slot.member else {
          return nil
        }
        let made = slot.ownDefault?.result.value.objects.first?.decl
        return (
          Key(space: space, kind: .factory, slot: slot), made,
          member.site
        )
      }
      let blocking = app.judgements.map(\.need).filter { $0.isOffMainActor && !$0.isAwaited }
      return (registered + defaults).compactMap { key, made, site in
        guard let made, site.unit.module?.isExternal == false, isBuiltOnMainActor(made),
          let need = blocking.first(where: { $0.targets.contains { key.serves($0.key) == .yes } })
        else { return nil }
        return app.violation(
          at: site, about: key.subject,
          "'\(made.path)' belongs to the main actor, but \(key.quoted) is resolved off it without waiting",
          notes: [
            "at \(app.text(of: need.site)); use 'resolveAsync' there, or resolve it on the main actor"
          ])
      }
    }
  }

  private static func isBuiltOnMainActor(_ type: TypeDecl) -> Bool {
    // Such types are often plain adapters, whose implicit initializer runs anywhere.
    let initializers = type.membersByName["init"] ?? []
    // A protocol passes its actor on only where the type itself is declared.
    let listed = type.supertypes.filter { $0.clause.node == type.node }.compactMap(\.type.decl)
    let sources =
      type.lineage.filter { $0 === type || $0.kind == .class }
      + (initializers.isEmpty ? [] : listed)
    return type.kind != .actor && !type.traits.contains(.isNonisolated)
      && sources.contains { $0.traits.contains(.isMainActor) }
      && !initializers.contains { $0.traits.contains(.isNonisolated) }
  }
}
