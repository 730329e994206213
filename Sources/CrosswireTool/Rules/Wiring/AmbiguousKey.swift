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
    analysis.apps.flatMap { app -> [Violation] in
      let own = app.liveRegistrations.filter {
        $0.key.space.library?.isOurs == true && !$0.isTemporary
      }
      guard let space = own.first?.key.space else { return [] }
      let symbols = app.program.symbols
      let factories = app.program.interpreter.declaredSlots.values.filter {
        $0.space === space && $0.fallback == nil
      }
      .map {
        (
          key: Key(space: space, kind: .factory, slot: $0), type: $0.valueType,
          location: $0.member?.location
        )
      }
      let keys = symbols.decls.filter { $0.isConcrete && $0.inherits(fromAnyOf: ["PromisedKey"]) }
        .map { decl in
          let type =
            app.program.accessor(of: decl.type)?.valueType
            ?? symbols.type(named: "Value", inside: decl.type)
          return (
            key: Key(space: space, kind: .key, type: decl.type), type: type ?? .unknown,
            location: decl.location
          )
        }
      let registered = Dictionary(own.map { ($0.key, $0) }) { first, _ in first }
      let following = (factories + keys).filter { $0.type.isProtocol && registered[$0.key] == nil }
      return Dictionary(grouping: following, by: \.type).compactMap { type, group in
        guard group.count > 1, let followed = registered[Key(space: space, kind: .type, type: type)]
        else { return nil }
        let sorted = group.sorted { $0.key.subject < $1.key.subject }
        return app.violation(
          at: followed.site, about: type.text,
          "\(sorted.map(\.key.subject).asList) would all follow this registration of \(followed.key.quoted) in the app '\(app.app.name)'",
          notes: sorted.compactMap { entry in
            entry.location.map { "\(entry.key.quoted) is declared at \(app.project.text(of: $0))" }
          } + ["register each key or factory on its own"])
      }
    }
  }
}
