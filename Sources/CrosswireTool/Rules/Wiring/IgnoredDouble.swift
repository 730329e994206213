enum IgnoredDouble: Rule {
  static let id: String = "ignored-double"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      A `testValue` or `previewValue` of a `PromisedKey` whose type is not the key's `Value`.
      """,
    reason: """
      Swift takes it for an unrelated property, so a test gets whatever `autoRegister()` registered. \
      An `InjectedKey` needs no such rule, because the library converts its doubles.
      """,
    faulty: """
      enum LedgerKey: PromisedKey {
        typealias Value = any Ledger
        static let testValue = FakeLedger()
      }
      """,
    fixed: """
      enum LedgerKey: PromisedKey {
        typealias Value = any Ledger
        static let testValue: Value = FakeLedger()
      }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      app.wiring.slots.values.filter { app.modules.contains($0.module) }.flatMap { slot in
        slot.ignoredDoubles.filter { !$0.member.file.module.isExternal }.map { double, type in
          Violation(
            module: double.file.module, subject: slot.dependency.subject, location: double.location,
            message:
              "the \(double.fact.name) of \(slot.dependency.quoted) is never used, because its type is '\(Symbols.display(type))' and not '\(Symbols.display(slot.valueType))'",
            notes: ["declare it as '\(double.fact.name): Value'"])
        }
      }
    }
  }
}
