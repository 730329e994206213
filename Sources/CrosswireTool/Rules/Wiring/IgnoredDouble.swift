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
      let keys = app.program.symbols.decls.filter {
        $0.nested["Value"] != nil && $0.inherits(fromAnyOf: ["PromisedKey"])
          && !$0.inherits(fromAnyOf: ["InjectedKey"])
      }
      return keys.flatMap { key in
        ["testValue", "previewValue"].flatMap { key.membersByName[$0] ?? [] }.compactMap {
          double -> Violation? in
          guard let wanted = app.program.symbols.type(named: "Value", inside: key.type),
            wanted.isExact,
            double.unit.module?.isExternal == false,
            let type = otherType(of: double, than: wanted, in: app.program)
          else { return nil }
          var violation = app.violation(
            at: double.site, about: key.path,
            "the \(double.name) of '\(key.path)' is never used, because its type is '\(type)' and not '\(wanted.text)'",
            notes: ["declare it as '\(double.name): Value'"])
          violation.app = nil
          return violation
        }
      }
    }
  }

  /// Only a type that is well known or the project's own is known not to be an alias of `wanted`.
  private static func otherType(of double: Member, than wanted: TypeRef, in program: Program)
    -> String?
  {
    guard double.annotation?.kind != .typeOpaque else { return "some ..." }
    let type =
      double.annotation == nil
      ? program.interpreter.procedure(.initial(double)).result.value.type
      : program.symbols.type(double.annotation, in: double.context)
    func isKnown(_ type: TypeRef) -> Bool {
      type.unwrapped.decl.map { !$0.isForeign || $0.isPlain } == true
    }
    guard !type.unwrapped.isUnknown, !type.mayEqual(wanted), isKnown(type),
      type.unwrapped.decl?.isForeign == false || isKnown(wanted)
    else { return nil }
    return type.text
  }
}
