enum AmbiguousKey: Rule {
  static let id: String = "ambiguous-key"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      Two keys or promises that would follow the same registration of their protocol.
      """,
    reason: """
      Both get the one value, which is seldom why two were declared.
      """,
    faulty: """
      var orders: Factory<any Store> { promised() }
      var drafts: Factory<any Store> { promised() }

      container.register(Store.self) { DiskStore() }
      """,
    fixed: """
      container.orders.register { DiskStore() }
      container.drafts.register { MemoryStore() }
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    analysis.apps.flatMap { app in
      let following = app.wiring.slots.values.filter { slot in
        app.modules.contains(slot.module) && app.wiring.symbols.isProtocol(slot.valueType)
          && !app.ownProviders(of: slot.dependency).contains(where: app.isInApp)
      }
      return Dictionary(grouping: following, by: \.followed).compactMap {
        followed, group -> Violation? in
        guard let followed, group.count > 1,
          let provider = app.ownProviders(of: followed).first(where: app.isInApp)
        else { return nil }
        let slots = group.sorted { $0.dependency.subject < $1.dependency.subject }
        return Violation(
          module: provider.file.module, subject: followed.subject, location: provider.location,
          message:
            "\(slots.map(\.dependency.subject).asList) would all follow this registration of \(followed.quoted) in the app '\(app.app.name)'",
          notes: slots.map {
            "\($0.dependency.quoted) is declared at \(app.project.text(of: $0.location))"
          } + ["register each key or factory on its own"], app: app.app.name)
      }
    }
  }
}
