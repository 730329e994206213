enum MissingEnvironment: Rule {
  static let id: String = "missing-environment"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A SwiftUI view that needs an object from the environment, while some way from a scene, a hosting \
      controller or a renderer down to it passes no provider. Also such an object that is read where \
      SwiftUI has not filled it: in a class, in an initializer, or on a view that is made and not shown.
      """,
    reason: """
      SwiftUI stops the app when such a view reads its `@EnvironmentObject`, or is shown with an \
      `@Environment(T.self)` that is not optional. Each scene and each hosting controller starts with \
      an empty environment, and a modifier serves only what comes before it in the chain.
      """,
    faulty: """
      WindowGroup { Home().environment(account) }
      Settings { AccountPane() }
      """,
    fixed: """
      WindowGroup { Home().environment(account) }
      Settings { AccountPane().environment(account) }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.findings.environmentJudgements.compactMap { judgement in
        let (type, property) = (judgement.type.text, judgement.property)
        if case .misplaced = judgement.verdict {
          return app.violation(
            of: judgement, "'\(property.title)' is read where SwiftUI has not filled it",
            notes: [
              "a view has an environment only once SwiftUI shows it; pass the '\(type)' in instead"
            ], cause: nil)
        }
        guard case .refuted(let way, let builds) = judgement.verdict else { return nil }
        let name =
          builds.isSuperset(of: app.program.builds) || app.app.target.deployment.certainty != .each
          ? "the app '\(app.app.name)'" : builds.text(of: app)
        let root = way.lastIndex { if case .root = $0.kind { true } else { false } } ?? 0
        let top =
          way[root...].dropFirst().first {
            $0.title != nil && $0.decl?.inherits(fromAnyOf: ["App", "Commands"]) != true
          } ?? way[root]
        let modifier = property.providingModifier
        let variable = String(type.lastComponent.prefix { $0 != "<" }).lowerCamelCased
        return app.violation(
          of: judgement, "nothing provides '\(type)' to '\(property.owner?.path ?? "")' in \(name)",
          notes: [
            "shown through \(way.compactMap(\.title).asPath), from \(app.text(of: way[root].site))",
            "after '\(top.title ?? "")' at \(app.text(of: top.site)), add: .\(modifier)(\(variable))",
          ], cause: "\(type) \(app.text(of: way[root].site))")
      }
    }
  }
}
