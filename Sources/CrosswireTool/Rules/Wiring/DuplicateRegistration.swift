enum DuplicateRegistration: Rule {
  static let id: String = "duplicate-registration"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      One dependency that is registered in two places of one app.
      """,
    reason: """
      The last one to run wins, so the app's behaviour hangs on the order of its start-up. \
      Branches of an `if` or `#if`, overrides, tests, other containers and a value that a \
      feature only passes on do not count.
      """,
    faulty: """
      container.register(Ledger.self) { SQLLedger() }
      container.register(Ledger.self) { FileLedger() }
      """,
    mended: """
      container.register(Ledger.self) { SQLLedger() }
      container.register(Ledger.self, name: "archive") { FileLedger() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      let plain = app.providers.filter { provider in
        if case .collection = provider.dependency { return false }
        if case .computed = provider.dependency.typeAndName?.name { return false }
        return provider.target == .app && !provider.fact.isForwarded
          && !provider.dependency.isUncertain
      }
      // Two under conditions both run only if they are under the same one.
      let groups = Dictionary(grouping: plain) {
        [
          $0.dependency, $0.fact.site.branches,
          $0.fact.site.branches.isEmpty ? "" : $0.file.path.text,
        ]
          as [AnyHashable]
      }
      return groups.values.filter { $0.count > 1 }.flatMap { group in
        let together = Dictionary(grouping: group.filter(app.isReferred)) { provider in
          app.reachability.isReferred(provider.fact.site, in: provider.file, upTo: .always)
            ? "" : "\(provider.file.path) \(provider.fact.site.member ?? -1)"
        }
        return together.values.flatMap { run in
          run.dropFirst().map { again in
            Violation(
              module: again.file.module, subject: again.dependency.subject,
              location: again.location,
              message:
                "\(again.dependency.quoted) is registered more than once in the app '\(app.app.name)'",
              notes: [
                "also registered at \(app.project.text(of: run[0].location)); remove one, or use 'name:', 'decorate' or 'contribute'"
              ], app: app.app.name)
          }
        }
      }
    }
  }
}
