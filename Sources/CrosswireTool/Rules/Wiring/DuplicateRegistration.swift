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
    fixed: """
      container.register(Ledger.self) { SQLLedger() }
      container.register(Ledger.self, name: "archive") { FileLedger() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      let plain = app.providers.filter { provider in
        if case .computed = provider.dependency.name { return false }
        return provider.holder == .app && !provider.replaces && !provider.dependency.isUncertain
          && provider.dependency.kind != .collection && provider.argumentType?.isUncertain != true
      }
      // Two under conditions both run only if they are under the same one.
      let groups = Dictionary(grouping: plain) {
        [
          $0.dependency, $0.argumentType, $0.container, $0.file.platforms, $0.place.site.branches,
          $0.place.site.branches.isEmpty ? "" : $0.file.path.text,
        ] as [AnyHashable]
      }
      return groups.values.filter { $0.count > 1 }.flatMap { group in
        let together = Dictionary(grouping: group.filter { app.isReferred($0.place) }) {
          app.isReferred($0.place, upTo: .always) ? nil : $0.place.member
        }
        return together.values.flatMap { run in
          run.dropFirst().map { again in
            let other =
              again.dependency.kind == .type ? again.dialect.library.advice.tellingApart : ""
            return Violation(
              module: again.file.module, subject: again.dependency.subject,
              location: again.location,
              message:
                "\(again.dependency.quoted) is registered more than once in the app '\(app.app.name)'",
              notes: [
                "also registered at \(app.project.text(of: run[0].location)); remove one"
                  + (other.isEmpty ? "" : ", or \(other)")
              ], app: app.app.name)
          }
        }
      }
    }
  }
}
