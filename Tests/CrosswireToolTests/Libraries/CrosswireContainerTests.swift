import Testing

@testable import CrosswireTool

/// Which of Crosswire's containers answers a need.
@Suite(.ownThreads) struct CrosswireContainerTests: ProofSamples {
  private static let head: String = """
    import Crosswire
    struct User {}; struct Inbox { let user: User }; struct Screen { @Injected var user: User }
    extension ContainerScope { static let session = ContainerScope("session") }
    let app = Container.shared
    func add(to container: Container) { container.register(User.self) { User() } }

    """

  @Test(arguments: [
    (
      "await app.withScope(.session) { $0.register(User.self) { User() }; _ = HOLE.resolve(User.self) }",
      "$0", "app"
    ),
    (
      "func run() { let kept = Container.shared; withInjectedValues { $0.container.register(User.self) { User() } } operation: { _ = HOLE.resolve(User.self) } }; run()",
      "Container.shared", "kept"
    ),
    ("await app.withScope(.session) { add(to: $0); _ = HOLE.resolve(User.self) }", "$0", "app"),
    ("app.open(.session) { add(to: $0); _ = HOLE.resolve(User.self) }", "$0", "app"),
    (
      "let session = app.open(.session) { add(to: $0) }; HOLE; _ = app.resolve(User.self)",
      "work()", "await session.close(.session, timeLimit: 1)"
    ),
    (
      "let other = Container(); add(to: other); app.include(other); HOLE; _ = app.resolve(User.self)",
      "work()", "app.reset()"
    ),
    (
      "let other = Container(); add(to: other); app.include(other); app.unregister(HOLE.self); _ = app.resolve(User.self)",
      "Int", "User"
    ),
    (
      "add(to: app); Container(parent: HOLE).withCurrent { _ = Container.shared.resolve(User.self) }",
      "app", "Container()"
    ),
    (
      "let other = Container(HOLE); add(to: app); other.register(Screen.self) { Screen() }; _ = other.resolve(Screen.self).user",
      "parent: app", ""
    ),
    (
      "app.register(Int.self) { 1 }; app.decorate(Int.self) { _ = $1.resolve(User.self); return $0 }; HOLE",
      "add(to: app); _ = app.resolve(Int.self)", "_ = app.resolve(Int.self); add(to: app)"
    ),
  ])
  func itMayLackTheRegistration(code: String, sound: String, faulty: String) throws {
    try expectProof(of: Self.head + code, with: sound, not: faulty)
  }

  @Test(arguments: [
    "let child = Container(parent: app); add(to: child); _ = child.resolve(Inbox.self)",
    "app.open(.session) { add(to: $0) }; _ = app.resolve(Inbox.self)",
    "await app.withScope(.session) { $0.register(User.self) { User() }; _ = $0.resolve(Inbox.self) }",
  ])
  func aSingletonSeesOnlyItsOwnContainer(code: String) throws {
    let inbox = "app.register(Inbox.self, lifetime: HOLE, using: Inbox.init)\n"
    try expectProof(of: Self.head + inbox + code, with: ".cached", not: ".singleton")
  }

  @Test(arguments: [
    "app.register(Inbox.self, using: Inbox.init); app.register(Int.self, lifetime: .HOLE) { _ = $0.resolve(Inbox.self); return 1 }; _ = app.resolve(Int.self)",
    "extension Container { var inbox: Factory<Inbox> { self { Inbox(user: self.resolve()) }.HOLE } }; _ = app.inbox()",
  ])
  func noScopeShowsInAnythingThatASingletonIsBuiltFrom(code: String) throws {
    try expectProof(
      of: Self.head + "app.open(.session) { add(to: $0) }\n" + code, with: "cached",
      not: "singleton")
  }

  @Test(arguments: [
    "app.open(.session) { add(to: $0); $0.register(Inbox.self, lifetime: .singleton, using: Inbox.init) }; _ = app.resolve(Inbox.self)",
    """
    struct Handler { let container: Container; func run() { _ = container.resolve(User.self) } }
    await app.withScope(.session) { add(to: $0); Handler(container: $0).run() }
    """,
    """
    app.register(Int.self, scope: .session) { 1 } teardown: { _ in _ = Container.shared.resolve(User.self) }
    app.open(.session) { add(to: $0) }; _ = app.resolve(Int.self); await app.close(.session)
    """,
  ])
  func theseAreProven(code: String) throws { #expect(try severities(Self.head + code, "") == []) }

  @Test(arguments: [
    ("app.replace(Live.self, with: Fake.self)", false),
    ("if flag { app.replace(Live.self, with: Fake.self) }", true),
  ])
  func aModuleStartsUnlessItIsReplaced(replacing: String, fails: Bool) throws {
    let code = """
      enum Fake: DependencyModule { static func register(in container: Container) {} }
      enum Live: DependencyModule {
        static func register(in container: Container) {}
        static func start(in container: Container) async throws { _ = container.resolve(User.self) }
      }
      \(replacing)
      try await app.load(Live.self)
      """
    #expect(try severities(Self.head + code, "").contains(.error) == fails)
  }

  @Test func aKeysDefaultSeesNoOverride() throws {
    let code = """
      enum Size: InjectedKey { static var liveValue: Int { _ = Container.shared.resolve(User.self); return 1 } }
      withInjectedValues { add(to: $0.container) } operation: { _ = HOLE }
      """
    try expectProof(
      of: Self.head + code, with: "Screen().user", not: "Container.shared.values[Size.self]")
  }

  @Test func aModuleMayStartBeforeOneThatItDoesNotRequire() throws {
    let code = """
      enum Users: DependencyModule { static func register(in container: Container) { add(to: container) } }
      enum Mail: DependencyModule {
        static var requires: [any DependencyModule.Type] { [HOLE] }
        static func register(in container: Container) {}
        static func start(in container: Container) async throws { _ = container.resolve(User.self) }
      }
      try await app.preload([Users.self, Mail.self])
      """
    try expectProof(of: Self.head + code, with: "Users.self", not: "")
  }

  @Test func aModuleMayBeReplaced() throws {
    let code = """
      enum Live: DependencyModule { static func register(in container: Container) { add(to: container) } }
      enum Fake: DependencyModule { static func register(in container: Container) { HOLE } }
      app.replace(Live.self, with: Fake.self)
      try await app.load(Live.self)
      _ = app.resolve(User.self)
      """
    try expectProof(of: Self.head + code, with: "add(to: container)", not: "work()")
  }

  @Test func aModuleLoadsWithItsContainerCurrent() throws {
    let code = """
      enum Live: DependencyModule { static func register(in container: Container) { add(to: .shared) } }
      try await HOLE.load(Live.self)
      _ = app.resolve(User.self)
      """
    try expectProof(of: Self.head + code, with: "app", not: "Container(parent: app)")
  }

  @Test(arguments: [
    "app.register(Inbox.self) { Inbox(user: app.resolve()) }; let child = Container(parent: app); add(to: child); _ = child.resolve(Inbox.self)",
    "await app.withScope(.session) { _ in app.register(User.self) { User() } }; _ = app.resolve(User.self)",
    "app.register(Inbox.self, using: Inbox.init); app.open(.session) { $0.register(Inbox.self) { Inbox(user: User()) } }; _ = app.resolve(Inbox.self)",
    "withInjectedValues { _ in add(to: app) } operation: { work() }; _ = app.resolve(User.self)",
    "let other = Container(); other.withCurrent { add(to: .shared) }; _ = other.resolve(User.self)",
    "app.register(Int.self) { 1 } teardown: { _ in _ = app.resolve(User.self) }; _ = app.resolve(Int.self); add(to: app)",
  ])
  func theseRunAndHaveNoError(code: String) throws {
    #expect(try !severities(Self.head + code, "").contains(.error))
  }
}
