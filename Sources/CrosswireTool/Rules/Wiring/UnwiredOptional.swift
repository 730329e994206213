enum UnwiredOptional: Rule {
  static let id: String = "unwired-optional"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      An optional promise that an app uses and never registers, or another library's optional \
      resolve that is always nil.
      """,
    reason: """
      It is silently nil, which looks the same whether that is meant or forgotten.
      """,
    faulty: """
      extension Container {
        var analytics: Factory<(any Analytics)?> { promised() }
      }
      """,
    fixed: """
      Container.shared.analytics.register { RemoteAnalytics() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      let open = app.verdicts.filter { need, verdict in
        switch verdict {
        case .unwired, .neverLoaded: !app.stops(need)
        default: false
        }
      }
      return open.map(\.need).uniqued(by: \.dependency).map { need in
        let advice = WiringAdvice(need, in: app)
        let promise = app.wiring.slots[need.dependency].map {
          "promised at \(app.project.text(of: $0.location)); add: \(advice.registration(value: "..."))"
        }
        return app.violation(
          at: need, "\(app.shown(need.dependency).quoted) stays nil in the app '\(app.app.name)'",
          notes: promise.map { [$0] } ?? advice.notes)
      }
    }
  }
}
