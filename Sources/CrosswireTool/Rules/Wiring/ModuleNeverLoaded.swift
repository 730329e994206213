enum ModuleNeverLoaded: Rule {
  static let id: String = "module-never-loaded"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      A needed dependency whose only registration is in a `DependencyModule` or a function \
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
    mended: """
      try await Container.shared.load(Accounting.self)
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.verdicts.compactMap { need, verdict in
        guard case .neverLoaded(let provider) = verdict, let index = provider.fact.site.member
        else { return nil }
        let (member, shown) = (
          Symbols.Member(file: provider.file, index: index), app.shown(need.dependency)
        )
        let isModule = app.wiring.symbols.supertypes(of: app.wiring.symbols.owner(of: member))
          .contains("DependencyModule")
        let owner = member.fact.owner
        let holder =
          isModule ? owner : owner.isEmpty ? member.fact.name : "\(owner).\(member.fact.name)"
        return Violation(
          module: need.file.module, subject: shown.subject, location: need.location,
          message:
            "\(shown.quoted) is registered only in '\(holder)', which nothing in the app '\(app.app.name)' \(isModule ? "loads" : "calls")",
          notes: [
            "needed through \(app.path(to: need))",
            "registered at \(app.project.text(of: provider.location)); "
              + (isModule
                ? "add: try await container.load(\(owner).self)"
                : "call '\(holder)' when the app starts"),
          ], app: app.app.name, baselineScope: app.app.name)
      }
    }
  }
}
