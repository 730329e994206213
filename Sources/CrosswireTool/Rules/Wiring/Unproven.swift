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
      app.verdicts.compactMap { need, verdict in
        let (name, shown) = ("the app '\(app.app.name)'", app.shown(need.dependency).quoted)
        func finding(_ message: String, _ note: String) -> Violation {
          app.violation(at: need, message, notes: [note])
        }
        return switch verdict {
        case .undecided(let reason):
          finding("cannot tell whether \(name) registers \(shown)", reason)
        case .untyped:
          finding(
            "cannot tell which type \(name) asks for here",
            "write the type out, as in 'resolve(Ledger.self)'")
        case .unmatchedArgument:
          finding(
            "cannot tell whether \(name) can build \(shown) here",
            "write the argument's type out, with 'as'")
        case .neverOpened:
          finding(
            "cannot tell whether \(name) can build \(shown) here", "nothing seems to open its scope"
          )
        default: nil
        }
      }
    }
  }
}

extension AppWiring {
  /// A fault of this app at the place of a need. A baseline accepts it for this app alone.
  func violation(at need: Need, _ message: String, notes: [String]) -> Violation {
    Violation(
      module: need.file.module, subject: shown(need.dependency).subject, location: need.location,
      message: message,
      notes: ["needed through \(path(to: need.place))"] + notes, app: app.name,
      baselineScope: app.name)
  }
}
