enum UnwiredOptional: Rule {
  static let id: String = "unwired-optional"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      An optional promise that an app uses and never registers.
      """,
    reason: """
      It is silently nil, which looks the same whether that is meant or forgotten.
      """,
    faulty: """
      extension Container {
        var analytics: Factory<(any Analytics)?> { promised() }
      }
      """,
    mended: """
      Container.shared.analytics.register { RemoteAnalytics() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.needs.uniqued(by: \.dependency).compactMap { need in
        guard let slot = app.wiring.slots[need.dependency], slot.isOptionalPromise else {
          return nil
        }
        switch app.verdict(on: need) {
        case .unwired, .neverLoaded: break
        default: return nil
        }
        return Violation(
          module: need.file.module, subject: slot.dependency.subject, location: need.location,
          message: "\(slot.dependency.quoted) stays nil in the app '\(app.app.name)'",
          notes: [
            "needed through \(app.path(to: need))",
            "promised at \(app.project.text(of: slot.location)); add: container.\(slot.dependency.subject).register { ... }",
          ], app: app.app.name, baselineScope: app.app.name)
      }
    }
  }
}
