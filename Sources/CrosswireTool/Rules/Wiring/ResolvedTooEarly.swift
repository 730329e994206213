enum ResolvedTooEarly: Rule {
  static let id: String = "resolved-too-early"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A need that runs before its only registration, after that has been removed, or outside the \
      override that has it. Also one that reads a static container while that is being made.
      """,
    reason: """
      The app stops there. The way to the need must pass no condition, and no registration may have \
      run on it; otherwise the need is only unproven.
      """,
    faulty: """
      let ledger = container.resolve(Ledger.self)
      container.register(Ledger.self) { SQLLedger() }
      """,
    fixed: """
      container.register(Ledger.self) { SQLLedger() }
      let ledger = container.resolve(Ledger.self)
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.judgements.compactMap { judgement in
        if case .refuted(.reentering(let property)) = judgement.verdict {
          return app.violation(
            of: judgement,
            "the app '\(app.app.name)' resolves \(judgement.key.quoted) while '\(property.title)' is still being made",
            notes: [
              "a static property cannot be read from its own first value; make this object later"
            ],
            cause: property.title)
        }
        guard case .refuted(.tooEarly(let registration)) = judgement.verdict, judgement.stops else {
          return nil
        }
        let (shown, place) = (judgement.key.quoted, app.text(of: registration.site))
        let name = judgement.shortfall?.text(of: app) ?? "the app '\(app.app.name)'"
        return app.violation(
          of: judgement, "\(name) resolves \(shown) while it is not registered",
          notes: [advice(for: judgement.need, registration, at: place)], cause: shown)
      }
    }
  }

  private static func advice(for need: Need, _ registration: Registration, at place: String)
    -> String
  {
    guard registration.isTemporary else {
      return "the registration at \(place) runs later, or is removed again; let it run before this"
    }
    return need.targets[0].containers.seesScopes
      ? "the override or the scope at \(place) does not cover this; register it in the app's container"
      : WiringAdvice.singletonNote(registeredAt: place)
  }
}
