import Foundation

enum ModuleNeverLoaded: Rule {
  static let id: String = "module-never-loaded"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A needed dependency whose only registration is in a `DependencyModule`, an `Assembly` or a function \
      that nothing in the app refers to.
      """,
    reason: """
      A registration that never runs is as good as none. Entry points and protocol witnesses \
      count as referred to.
      """,
    faulty: """
      enum Accounting: DependencyModule {
        static func register(in container: Container) {
          container.register(Ledger.self) { SQLLedger() }
        }
      }
      """,
    fixed: """
      try await Container.shared.load(Accounting.self)
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.verdicts.compactMap { need, verdict in
        guard case .neverLoaded(let provider) = verdict, app.stops(need),
          let member = provider.place.member
        else { return nil }
        let (owner, isModule) = (member.fact.owner, app.reachability.isInModule(provider.place))
        let holder =
          isModule ? owner : owner.isEmpty ? member.fact.name : "\(owner).\(member.fact.name)"
        let cure =
          isModule
          ? provider.dialect.library.advice.loading.replacingOccurrences(of: "%", with: owner)
          : "call '\(holder)' when the app starts"
        return app.violation(
          at: need,
          "\(app.shown(need.dependency).quoted) is registered only in '\(holder)', which nothing in the app '\(app.app.name)' \(isModule ? "loads" : "calls")",
          notes: ["registered at \(app.project.text(of: provider.location)); \(cure)"])
      }
    }
  }
}
