import Testing

@testable import CrosswireTool

/// Which of several registrations is built, and code that does not run a second time.
@Suite(.ownThreads) struct ReplacementTests: ProofSamples {
  private static let head: String = """
    import Swinject
    struct Ledger {}
    struct Till { var ledger: Ledger? }
    let container = Container()
    func live() { container.register(Till.self) { Till(ledger: $0.resolve(Ledger.self)!) } }
    func stub() { container.register(Till.self) { _ in Till() } }
    func use() { _ = container.resolve(Till.self)! }

    """

  private func faults(_ code: String, _ filling: String = "") throws -> [Severity] {
    try check(["App": Self.head + code.replacingOccurrences(of: "HOLE", with: filling)])
      .filter { ![DuplicateRegistration.id, UnusedRegistration.id].contains($0.rule) }.map(
        \.severity)
  }

  @Test(arguments: [
    "stub(); use(); live()", "live(); stub(); use()", "stub(); live(); stub(); use()",
  ])
  func aFactoryThatIsNeverBuiltNeedsNothing(code: String) throws {
    #expect(try faults(code) == [])
  }

  @Test(arguments: [
    "stub(); live(); use()", "stub(); if isOnline { live() }; use()", "live(); use(); stub()",
    "live(); if isOnline { stub() }; use()", "stub(); Task { use() }; live()",
    "stub(); button.onTap { live() }; button.onTap { use() }",
    "class Screen: UIView { @objc func tap() { use() } }\nstub(); show(Screen()); live()",
    "enum Setup { static let once: Void = live() }\nstub(); _ = Setup.once; use()",
    "stub(); for _ in rows { use(); live() }",
    "let task = Task { live() }; stub(); await task.value; use()",
    "center.observe { live() }; stub(); center.post(); use()",
    "stub(); let till = container.resolve(Provider<Till>.self)!; live(); _ = till.instance",
  ])
  func oneThatMayBeBuiltIsJudged(code: String) throws {
    #expect(try faults(code) != [])
  }

  @Test func aContextOfFactorysOutranksALaterRegistration() throws {
    let code = """
      import Factory
      extension Container {
        var ledger: Factory<Int?> { self { nil } }
        var till: Factory<Int> { self { 0 } }
      }
      HOLE
      Container.shared.till.onDebug { Container.shared.ledger()! }
      Container.shared.till.register { 1 }
      _ = Container.shared.till()
      """
    try expectProof(of: code, with: "Container.shared.ledger.register { 1 }", not: "")
  }

  @Test(arguments: [
    ("enum Books { static let ledger = container.resolve(Ledger.self)! }", "_ = Books.ledger"),
    (
      "class Books { lazy var ledger = container.resolve(Ledger.self)! }\nlet books = Books()",
      "_ = books.ledger"
    ),
    (
      """
      let child = Container(parent: container)
      child.register(Till.self) { Till(ledger: $0.resolve(Ledger.self)!) }.inObjectScope(.container)
      """, "_ = child.resolve(Till.self)!"
    ),
  ])
  func aKeptValueOutlivesWhatItWasBuiltFrom(declaration: String, read: String) throws {
    let (code, register) = (
      declaration + "\nHOLE", "container.register(Ledger.self) { _ in Ledger() }"
    )
    #expect(
      try !faults(code, "\(register); \(read); container.removeAll(); \(read)").contains(.error))
    #expect(
      try faults(code, "\(read); \(register); container.removeAll(); \(read)").contains(.error))
  }
}
