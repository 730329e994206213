import Testing

@testable import CrosswireTool

/// Which of Crosswire's containers answers. `OracleTests` runs the simpler cases.
@Suite(.ownThreads) struct CurrentContainerTests: ProofSamples {
  private static let head: String = """
    import Crosswire
    struct Ledger {}
    struct Till { @Injected var ledger: Ledger }
    extension ContainerScope { static let session = ContainerScope("session") }
    let app = Container.shared
    func add(to container: Container) { container.register(Ledger.self) { Ledger() } }
    func use() { _ = Container.shared.resolve(Ledger.self) }

    """

  @Test(arguments: [
    (
      """
      struct Flow { @Injected(\\.container) var container }
      await app.withScope(.request) { add(to: $0); _ = HOLE.container.resolve(Ledger.self) }
      """, "Flow()", "app.withCurrent { Flow() }"
    ),
    (
      "let session = app.open(.session) { add(to: $0) }\nsession.open(HOLE); use()",
      #"ContainerScope("other")"#, ".session"
    ),
    (
      """
      await app.withScope(.request) { outer in
        await outer.withScope(.step) { inner in add(to: inner); _ = HOLE.resolve(Ledger.self) }
      }
      """, "inner", "outer"
    ),
    (
      "await app.withScope(.request) { add(to: $0); await HOLE { use() }.value }",
      "Task", "Task.detached"
    ),
    (
      "add(to: app)\nlet till = HOLE.withCurrent { Till() }\n_ = till.ledger",
      "Container(parent: app)", "Container()"
    ),
    (
      """
      struct Screen { let container = Container.shared }
      add(to: app)
      _ = HOLE.withCurrent { Screen() }.container.resolve(Ledger.self)
      """, "Container(parent: app)", "Container()"
    ),
    (
      """
      enum Books { static let ledger = Container.shared.resolve(Ledger.self) }
      add(to: app)
      HOLE.withCurrent { _ = Books.ledger }
      """, "Container(parent: app)", "Container()"
    ),
    (
      """
      app.register(Till.self, lifetime: HOLE) { Till() }
      withInjectedValues { add(to: $0.container) } operation: { _ = app.resolve(Till.self).ledger }
      """, ".cached", ".singleton"
    ),
    (
      """
      let child = Container(parent: app)
      add(to: child)
      app.register(Till.self, lifetime: HOLE) { Till() }
      _ = child.resolve(Till.self).ledger
      """, ".transient", ".cached"
    ),
    (
      """
      enum Setup { static let once: Void = add(to: .shared) }
      HOLE
      _ = Setup.once
      use()
      """, "", "withInjectedValues { _ in } operation: { _ = Setup.once }"
    ),
    (
      """
      func scoped(_ scope: ContainerScope, _ work: (Container) async -> Void) async { await Container.shared.withScope(scope, work) }
      await scoped(.session) { outer in await scoped(.session) { inner in add(to: HOLE) }; use() }
      """, "outer", "inner"
    ),
    (
      """
      func quietly() { withInjectedValues { _ in } operation: { _ = Till().ledger } }
      HOLE
      quietly()
      await app.withScope(.session) { _ in quietly() }
      """, "add(to: app)", ""
    ),
    (
      """
      final class Sync { init() { Task { _ = Till().ledger } } }
      app.register(Sync.self) { Sync() }
      await app.withScope(.session) { add(to: HOLE); _ = $0.resolve(Sync.self) }
      """, "app", "$0"
    ),
    (
      """
      enum Wiring { static let container = Container.shared }
      HOLE
      await app.withScope(.session) { _ in add(to: Wiring.container) }
      use()
      """, "_ = Wiring.container", ""
    ),
    (
      """
      enum TillKey: InjectedKey { static var liveValue: Till { Till() } }
      let other = Container()
      add(to: HOLE)
      _ = other.values[TillKey.self].ledger
      """, "app", "other"
    ),
    (
      """
      app.contribute(Int.self, lifetime: HOLE) { _ = $0.resolve(Ledger.self); return 1 }
      await app.withScope(.session) { add(to: $0); _ = $0.resolveAll(Int.self) }
      """, ".cached", ".singleton"
    ),
    (
      """
      app.register(Till.self, lifetime: .transient) { Till() }
      await app.withScope(.session) { session in
        let till = session.resolve(Till.self)
        await app.withScope(ContainerScope("job")) { job in add(to: HOLE); _ = till.ledger }
      }
      """, "app", "job"
    ),
    (
      """
      struct Screen: View { @InjectedModel var ledger: Ledger; var body: some View { Text("\\(ledger)") } }
      struct Tabs: View { var body: some View { Screen().containerScope(.session); Screen().containerScope(.session) } }
      HOLE
      show(Tabs())
      """, "add(to: app)", ""
    ),
    (
      """
      struct Screen: View { @InjectedModel var ledger: Ledger; var body: some View { Text("\\(ledger)") } }
      add(to: app)
      show(Screen().container(HOLE))
      """, "Container(parent: app)", "Container()"
    ),
  ])
  func onlyTheContainerThatAnswersProves(code: String, sound: String, faulty: String) throws {
    try expectProof(of: Self.head + code, with: sound, not: faulty)
  }

  @Test(arguments: [
    """
    enum Books { static let ledger = Container.shared.resolve(Ledger.self) }
    withInjectedValues { HOLE } operation: { _ = Books.ledger }
    """,
    "withInjectedValues { HOLE } operation: { Toolkit.run { use() } }",
  ])
  func codeThatRunsLaterOrOnceMayBeUnderAnOverride(code: String) throws {
    #expect(try !severities(Self.head + code, "add(to: $0.container)").contains(.error))
    #expect(try severities(Self.head + code, "_ in").contains(.error))
  }

  @Test(arguments: [
    """
    enum CountKey: InjectedKey { static let liveValue = 0 }
    _ = app.values[CountKey.self]
    add(to: app)
    app.register(key: CountKey.self) { _ = $0.resolve(Ledger.self); return 1 }
    """,
    """
    struct Badge { @Injected var count: Int? }
    _ = Badge().count
    add(to: app)
    app.register(Int.self) { _ = $0.resolve(Ledger.self); return 1 }
    """,
  ])
  func aFactoryIsNotBuiltBeforeItIsRegistered(code: String) throws {
    #expect(try severities(Self.head + code, "") == [])
  }

  @Test func aTeardownReadsFromItsValuesContainer() throws {
    let code = """
      let other = Container()
      add(to: HOLE)
      other.register(Int.self) { 1 } teardown: { _ in use() }
      _ = other.resolve(Int.self)
      """
    try expectProof(of: Self.head + code, with: "other", not: "app")
  }

  @Test func aRouteThatForgetsToFillItsRequestGetsAnError() throws {
    let code = """
      server.get("/pay") { await app.withScope(.session) { add(to: $0); use() } }
      server.get("/refund") { await app.withScope(.session) { request in HOLE; use() } }
      """
    #expect(try severities(Self.head + code, "add(to: request)") == [])
    #expect(try severities(Self.head + code, "log()") == [.error])
  }

  @Test func aSingletonsErrorSaysWhatItDoesNotSee() throws {
    let code = """
      app.register(Int.self, lifetime: .singleton) { _ = $0.resolve(Ledger.self); return 1 }
      app.open(.session) { add(to: $0) }
      _ = app.resolve(Int.self)
      """
    let notes = try check(["App": Self.head + code]).flatMap(\.notes)
    #expect(notes.contains { $0.hasPrefix("a singleton or a key's default needs it") })
  }

  @Test(arguments: [
    (
      """
      enum Books: DependencyModule { static func register(in container: Container) { add(to: container) } }
      try await app.load(Books.self)
      HOLE
      try await app.load(Books.self)
      use()
      """, "app.reset()", "app.unregister(Ledger.self)"
    ),
    (
      """
      enum Books: DependencyModule { static func stop(in container: Container) async { use() } }
      try await app.load(Books.self)
      HOLE
      """, "add(to: app); await app.shutdown()", "await app.shutdown(); add(to: app)"
    ),
  ])
  func aModuleStartsOnceAndStopsWithItsContainer(code: String, sound: String, faulty: String) throws
  {
    try expectProof(of: Self.head + code, with: sound, not: faulty)
  }

  @Test(arguments: [
    """
    import Crosswire
    extension Container { var ledger: Factory<Ledger> { promised().onTest { Ledger() } } }
    Container.shared.context = HOLE
    _ = Container.shared.ledger()
    """,
    """
    import Dependencies
    struct Model { @Dependency(Ledger.self) var ledger }
    extension Ledger: TestDependencyKey { static let testValue = Ledger() }
    withDependencies { $0.context = HOLE } operation: { _ = Model().ledger }
    """,
  ])
  func aTestContextMayServeAPromise(code: String) throws {
    #expect(try severities(code + "\nstruct Ledger {}", ".test") == [.note])
    #expect(try severities(code + "\nstruct Ledger {}", ".live") == [.error])
  }
}
