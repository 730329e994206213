enum Unwired: Rule {
  static let id: String = "unwired"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A promise or a resolved type that an app's modules need, and none of them registers.
      """,
    reason: """
      The app would stop the first time that it resolves it. The check proves that a \
      registration exists and is referred to, not that it runs first; `verifyWiring` in a test \
      covers that. The finding is a warning if the only registration runs under `#if DEBUG` \
      or is async and never awaited. It is a note if it is in an override, a child or another root, or if source that could not \
      be read might hold one. So is a need that `isRegistered` may guard, one whose argument may not \
      fit, and one in a scope that nothing seems to open.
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
    let listsUnproven = analysis.project.configuration.severity(of: Unproven.self) != nil
    return analysis.apps.flatMap { app in
      app.verdicts.compactMap { need, verdict in
        let (shown, name) = (app.shown(need.dependency).quoted, "the app '\(app.app.name)'")
        func violation(_ message: String, _ notes: [String], atMost: Severity) -> Violation {
          var violation = app.violation(at: need, message, notes: notes)
          violation.atMost = atMost
          // Accepting a warning must not accept a later error.
          if atMost == .warning { violation.baselineScope = app.app.name + ", release" }
          return violation
        }
        func place(_ provider: Provider) -> String { app.project.text(of: provider.location) }
        guard app.stops(need) else { return nil }
        switch verdict {
        case .wired, .neverLoaded, .untyped, .unmatchedArgument(_, isSuspect: false): return nil
        case .undecided where listsUnproven, .unmatchedArgument where listsUnproven,
          .neverOpened where listsUnproven:
          return nil
        case .unmatchedArgument(let provider, _):
          let (given, taken) = (need.argumentType ?? "", provider.argumentType ?? "")
          return violation(
            "\(shown) is passed a '\(Symbols.display(given))', which may not be the '\(Symbols.display(taken))' that it takes",
            ["registered at \(place(provider)); convert the argument to that type"], atMost: .note)
        case .neverOpened(let scope):
          return violation(
            "\(shown) belongs to the '\(scope)' scope, which nothing in \(name) seems to open",
            ["call 'open' or 'withScope' for it before this runs"], atMost: .note)
        case .unwired:
          return violation(
            "nothing in \(name) registers \(shown)", WiringAdvice(need, in: app).notes,
            atMost: .error)
        case .missingOn(let platforms, let provider):
          return violation(
            "nothing in \(name) registers \(shown) on \(platforms.names.joined(separator: ", "))",
            [
              "the registration at \(place(provider)) is not compiled or not called there; add one that is"
            ],
            atMost: platforms.isSubset(of: .simulators) ? .warning : .error)
        case .undecided(let reason):
          return violation(
            "cannot tell whether \(name) registers \(shown)", [reason], atMost: .note)
        case .debugOnly(let provider):
          return violation(
            "nothing in a release build of \(name) registers \(shown)",
            [
              "the registration at \(place(provider)) runs only under '#if DEBUG'; add one under '#else'"
            ], atMost: .warning)
        case .neverBuilt(let provider):
          return violation(
            "\(shown) has only an async factory, and nothing in \(name) awaits it",
            ["registered at \(place(provider)); call 'resolveAsync' for it before this runs"],
            atMost: .warning)
        }
      }
    }
  }
}
