import Foundation

enum UnusedRegistration: Rule {
  static let id: String = "unused-registration"
  static let defaultSeverity: Severity? = .note
  static let explanation: Explanation = Explanation(
    finds: """
      A registration that nothing in any app or test needs.
      """,
    reason: """
      It is dead code, or the need that it was written for asks for another type. The rule is silent \
      where a need whose type cannot be worked out might be the one.
      """,
    faulty: """
      container.register(SQLLedger.self) { SQLLedger() }
      let ledger = container.resolveIfRegistered(Ledger.self)
      """,
    fixed: """
      container.register(Ledger.self) { SQLLedger() }
      let ledger = container.resolveIfRegistered(Ledger.self)
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let apps = analysis.apps.uniqued { ObjectIdentifier($0.findings) }
    guard analysis.judgesEveryApp, apps.contains(where: { !$0.liveRegistrations.isEmpty }) else {
      return []
    }
    // Each app has declarations of its own, so they are compared by name.
    func name(_ key: Key) -> String {
      "\(key.space.name) \(key.isUntyped ? "\(key.kind)" : key.shortName)"
    }
    let needs = analysis.programs.flatMap { $0.program.needs.map(\.need) + $0.program.unusedNeeds }
    let asked = Dictionary(grouping: needs.flatMap(\.targets).map(\.key), by: name)
    func isNeeded(_ key: Key) -> Bool {
      (asked[name(key), default: []] + asked["\(key.space.name) \(key.kind)", default: []]).contains
      { $0.name.mayEqual(key.name) }
    }
    let readsForeignKey = needs.contains { $0.key.kind == .key && $0.key.slot != nil }
    // Tests are not followed, and may need whatever they name.
    lazy var tests: [Data] = analysis.project.modules.flatMap(\.files).filter {
      $0.module.isTest || $0.isTestAmongAppSources
    }
    .compactMap { try? Files.read($0.path) }.filter {
      ["esolve", "nject", "ontainer"].contains(where: $0.contains(text:))
    }
    return apps.flatMap { app -> [Violation] in
      let forwarded = Set(app.liveRegistrations.filter { isNeeded($0.key) }.compactMap(\.original))
      return app.liveRegistrations.filter { registration in
        let key = registration.key
        guard registration.isSure, !key.isUntyped, key.kind != .key, !registration.isTemporary,
          key.space.library != nil,
          needs.contains(where: { $0.key.space.name == key.space.name })
            || !app.findings.unread.hasFetchedCode,
          registration.site.unit.module?.isExternal == false, !isNeeded(key),
          !forwarded.contains(registration),
          !tests.contains(where: { $0.contains(text: key.shortName) })
        else { return false }
        // A fetched package may ask for a type of its own, and a key from elsewhere may follow one.
        return key.kind == .factory || !key.type.declaredParts.isEmpty
          || !app.findings.unread.hasFetchedCode && !readsForeignKey
      }.map { registration in
        var violation = app.violation(
          at: registration.site, about: registration.key.subject,
          "\(registration.key.quoted) is registered, but no app or test needs it")
        violation.app = nil
        return violation
      }
    }.uniqued { [$0.location.path, $0.location.position, $0.subject] as [AnyHashable] }
  }
}
