enum Unwired: Rule {
  static let id: String = "unwired"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A dependency that an app asks for, and that nothing registers in the container that is asked.
      """,
    reason: """
      The app would stop when it gets there. It is also an error if only some of its platforms or \
      configurations lack the registration, if nothing opens the dependency's scope, or if its only \
      factory is async and never awaited. It is a warning if only a simulator lacks it.
      """,
    faulty: """
      struct Checkout {
        @Injected var ledger: any Ledger
      }
      """,
    fixed: """
      struct Checkout {
        @Injected var ledger: any Ledger
      }

      Container.shared.register(Ledger.self) { SQLLedger() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.judgements.compactMap { judgement in
        guard case .refuted(let fault) = judgement.verdict, judgement.stops else { return nil }
        let (shown, name) = (judgement.key.quoted, "the app '\(app.app.name)'")
        func violation(_ message: String, _ notes: [String]) -> Violation {
          app.violation(of: judgement, message, notes: notes, cause: shown)
        }
        switch fault {
        case .neverLoaded, .tooEarly, .reentering: return nil
        case .neverOpened(let scope):
          return violation(
            "\(shown) belongs to the '\(scope)' scope, which nothing in \(name) opens",
            ["call 'open' or 'withScope' for it before this runs"])
        case .neverBuilt(let registration):
          return violation(
            "\(shown) has only an async factory, and nothing in \(name) awaits it",
            [
              "registered at \(app.text(of: registration.site)); call 'resolveAsync' for it before this runs"
            ])
        case .unregistered:
          let advice = WiringAdvice(judgement, in: app)
          guard let builds = judgement.shortfall else {
            return violation("nothing in \(name) registers \(shown)", advice.notes)
          }
          var partial = violation(
            "nothing in \(builds.text(of: app)) registers \(shown)", advice.notes)
          if builds.platforms.isSubset(of: .simulators) { partial.atMost = .warning }
          // Accepting it for some builds must not accept it for all.
          if builds.isDisjoint(with: .debug) || partial.atMost == .warning {
            partial.baselineScope = app.app.name + ", release"
          }
          return partial
        }
      }
    }
  }
}
