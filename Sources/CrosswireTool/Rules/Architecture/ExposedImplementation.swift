enum ExposedImplementation: Rule {
  static let id: String = "exposed-implementation"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      A public type that only serves as a protocol's registered implementation, and could be \
      internal.
      """,
    reason: """
      What is public gets used, and can then no longer be swapped.
      """,
    faulty: """
      public struct SQLLedger: Ledger {}
      """,
    fixed: """
      struct SQLLedger: Ledger {}
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.implementations.compactMap { implementation in
      let (type, home) = (implementation.type, implementation.type.file.module)
      let needsToBePublic = implementation.uses.map(\.file).uniqued { $0 }.contains { file in
        file.module === home
          ? file.exposes(type.fact.path)
          : !file.facts.imports.contains { $0.module == home.importName && $0.isTestable }
      }
      guard implementation.wirers == [home], !needsToBePublic else { return nil }
      return Violation(
        module: home, subject: type.fact.path, location: type.location,
        message:
          "'\(type.fact.path)' is public, but only serves as the implementation of '\(Symbols.display(implementation.interface))'",
        notes: ["no other module names it; remove 'public'"])
    }
  }
}
