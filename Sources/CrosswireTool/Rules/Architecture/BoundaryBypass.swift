enum BoundaryBypass: Rule {
  static let id: String = "boundary-bypass"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      A module, other than the one that wires it, that names a registered implementation \
      instead of its protocol.
      """,
    reason: """
      That code misses overrides and decorators, and ties its module to the implementation's.
      """,
    faulty: """
      let ledger = SQLLedger()
      """,
    fixed: """
      @Injected var ledger: any Ledger
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.implementations.flatMap { implementation in
      let (type, interface) = (implementation.type, Symbols.display(implementation.interface))
      let outside = implementation.uses.filter { use in
        use.file.module !== type.file.module && !use.file.module.isTest
          && !implementation.wirers.contains(use.file.module)
      }
      return outside.uniqued { $0.file.path }.map { file, mention in
        Violation(
          module: file.module, subject: type.fact.path, location: file.location(mention.position),
          message:
            "'\(file.module.name)' names '\(type.fact.path)' instead of its protocol '\(interface)'",
          notes: [
            "\(implementation.wirers.sorted().map(\.name).asList) registers it; \(replacement(for: implementation, analysis))"
          ])
      }
    }
  }

  private static func replacement(for implementation: Implementation, _ analysis: Analysis)
    -> String
  {
    let (dependency, interface) = (
      implementation.dependency, Symbols.display(implementation.interface)
    )
    if dependency.kind == .type, dependency.argumentCount == 0 {
      let name = dependency.name.source.map { "(name: \($0))" } ?? ""
      return "use: @Injected\(name) var value: any \(interface)"
    }
    // A factory of a subclass, or one that takes an argument, has no key path of this form.
    let slot = analysis.wiring?.slots[dependency]
    let isPlain =
      dependency.kind == .key
      || slot?.defaultSource?.fact.type?.contains("ParameterFactory") != true
        && [":Container.", ":Crosswire.Container.", ":DIContainer."].contains {
          dependency.id.contains($0)
        }
    guard let property = slot?.property, isPlain else {
      return "resolve \(dependency.quoted) instead"
    }
    return "use: @Injected(\\.\(property)) var \(property)"
  }
}
