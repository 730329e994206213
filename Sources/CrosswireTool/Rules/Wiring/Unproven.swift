enum Unproven: Rule {
  static let id: String = "unproven"
  static let defaultSeverity: Severity? = nil
  static let explanation: Explanation = Explanation(
    finds: """
      A need that could be neither proven nor refuted, and what stood in the way.
      """,
    reason: """
      The check reads syntax, so some needs stay open, and a pass only counts them. Set this rule \
      to `error`, and a pass means that every need is proven.
      """,
    faulty: """
      container.register(type(of: ledger), instance: ledger)
      let ledger = container.resolve(Ledger.self)
      """,
    fixed: """
      container.register(Ledger.self, instance: ledger)
      let ledger = container.resolve(Ledger.self)
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      let name = "the app '\(app.app.name)'"
      let needs = app.judgements.compactMap { judgement -> Violation? in
        guard case .unproven(let reason) = judgement.verdict else { return nil }
        let message =
          judgement.key.isUntyped
          ? "cannot tell which type \(name) asks for here"
          : "cannot tell whether \(name) has \(judgement.key.quoted) here"
        return app.violation(of: judgement, message, notes: [reason], cause: nil)
      }
      let objects = app.findings.environmentJudgements.compactMap { judgement -> Violation? in
        guard case .unproven(let reason, let place) = judgement.verdict else { return nil }
        let object = judgement.type.isUnknown ? judgement.property.name : judgement.type.text
        return app.violation(
          of: judgement, "cannot tell whether \(name) provides '\(object)' to this view",
          notes: [reason + (place.map { "; see \(app.text(of: $0))" } ?? "")], cause: nil)
      }
      return needs + objects
    }
  }
}
