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
    guard let wiring = analysis.wiring, analysis.judgesEveryApp else { return [] }
    // Targets that share a file each have its types, so they are compared by name.
    func key(_ dependency: Dependency) -> String {
      dependency.library + dependency.shortName.withoutGenericArguments
    }
    let asked = wiring.needs.map(\.dependency).uniqued { $0 }.flatMap {
      [$0] + [wiring.slots[$0]?.followed].compactMap { $0 }
    }
    let (needed, unknown) = (
      Dictionary(grouping: asked, by: key),
      asked.filter { $0.id.withoutGenericArguments.isUncertain }
    )
    func isNeeded(_ dependency: Dependency) -> Bool {
      (needed[key(dependency), default: []]
        + unknown.filter { $0.kind == dependency.kind && $0.library == dependency.library })
        .contains { $0.name.mayEqual(dependency.name) }
    }
    let readsForeignKey = asked.contains { $0.kind == .key && wiring.slots[$0] == nil }
    let forwarded = Set(
      wiring.providers.filter { $0.isForwarding && isNeeded($0.dependency) }.map {
        [$0.file.path, $0.builder] as [AnyHashable]
      })
    // Tests whose needs were not worked out may need whatever they name.
    let read = Set(wiring.symbols.libraries.files.filter { !$0.isTestAmongAppSources })
    lazy var tests: [Data] = analysis.project.modules.flatMap(\.files).filter {
      ($0.module.isTest || $0.isTestAmongAppSources) && !read.contains($0)
    }
    .compactMap { try? Files.read($0.path) }.filter {
      ["esolve", "nject", "ontainer"].contains(where: $0.contains(text:))
    }
    return analysis.apps.flatMap { app in
      app.providers.filter { provider in
        let dependency = provider.dependency
        guard provider.holder == .app, !dependency.isUncertain, !provider.file.module.isExternal,
          !isNeeded(dependency),
          provider.isForwarding || !forwarded.contains([provider.file.path, provider.builder]),
          !tests.contains(where: { $0.contains(text: dependency.shortName.withoutGenericArguments) }
          )
        else { return false }
        guard dependency.kind == .type || dependency.kind == .collection else {
          return isUnnamed(provider, in: wiring)
        }
        // A fetched package may ask for a type of its own, and a key from elsewhere may follow one.
        return dependency.id.contains(":") || !app.unread.hasFetchedCode && !readsForeignKey
      }
    }.uniqued { [$0.file.path, $0.place.site.position, key($0.dependency)] as [AnyHashable] }.map {
      Violation(
        module: $0.file.module, subject: $0.dependency.subject, location: $0.location,
        message: "\($0.dependency.quoted) is registered, but no app or test needs it")
    }
  }

  /// A key or a factory can be read in ways that are not seen as needs, but not without its name.
  private static func isUnnamed(_ provider: Provider, in wiring: Wiring) -> Bool {
    guard provider.builder != nil, let slot = wiring.slots[provider.dependency],
      let name = slot.property
    else { return false }
    return !wiring.symbols.libraries.files.contains {
      $0.path != provider.file.path && $0.path != slot.location.path && $0.facts.refers(to: name)
    }
  }
}
