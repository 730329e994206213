import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct DependenciesTests {
  private static let client: String = """
    import Dependencies
    public struct Mailer: TestDependencyKey { public static let testValue = Mailer(); public static let noop = Mailer() }
    extension DependencyValues { public var mailer: Mailer { get { self[Mailer.self] } set { self[Mailer.self] = newValue } } }
    """
  private static let head: String = "import Client\nimport ComposableArchitecture\n"
  private static let feature: String =
    head
    + "public struct Inbox: Reducer { @Dependency(\\.mailer.send) var send; public func reduce() { send() } }"

  private func outcome(app: String, more: [String: String] = [:]) throws -> [String] {
    let sources = [
      "Client": Self.client, "Feature": Self.feature, "App": Self.head + "import Feature\n" + app,
    ]
    return try check(sources.merging(more) { $1 }).map {
      "\($0.severity) \($0.module) \($0.subject)"
    }
  }

  @Test func notEverySubscriptByTypeReadsADependency() throws {
    let code = "import Dependencies\nclass Layer {}\nprint(mystery().environment[Layer.self])"
    #expect(try !check(["App": code]).contains { $0.severity == .error })
  }

  @Test func aKeyWithOnlyATestValueIsUnwired() throws {
    let findings = try check([
      "Client": Self.client, "Feature": Self.feature, "App": "import Feature\nInbox().send()",
    ])
    #expect(
      text(findings) == """
        Sources/Feature/Feature.swift:3:32: error: nothing in the app 'App' registers 'Mailer' [unwired]
        note: needed through App -> Feature -> Inbox.send
        note: promised as 'Mailer' at Sources/Client/Client.swift:2
        note: add: extension Mailer: DependencyKey { public static let liveValue = ... }

        """)
  }

  @Test(arguments: [
    "extension Mailer: @retroactive DependencyKey { public static let liveValue = Mailer() }\nInbox().send()",
    "protocol Live: DependencyKey {}\nextension Mailer: Live {}\nInbox().send()",
    "prepareDependencies { $0.mailer = .noop }\nInbox().send()",
    "withDependencies { values in values[Mailer.self] = .noop } operation: { Inbox().send() }",
    "Store(initialState: 1) { Inbox() } withDependencies: { $0.mailer = .noop }",
    "StoreOf<Inbox>(initialState: 1, reducer: Inbox.init) { $0.mailer = .noop }",
    "let store: StoreOf<Inbox> = .init(initialState: 1, reducer: { Inbox() }, withDependencies: { $0.mailer = .noop })",
    "Store(initialState: 1, reducer: Inbox(), prepareDependencies: { $0.mailer = .noop })",
    "Inbox().dependency(\\.mailer, .noop)", "Inbox().dependency(Mailer.noop)",
    "Inbox().transformDependency(\\.self) { $0.mailer = .noop }",
    "func configure(_ values: inout DependencyValues) { values.mailer = .noop }\nprepareDependencies(configure)\nInbox().send()",
  ])
  func theseGiveALiveValue(code: String) throws { #expect(try outcome(app: code) == []) }

  @Test(arguments: [
    ("#Preview { Inbox().dependency(\\.mailer, .noop) }", "error"),
    (
      "struct P: PreviewProvider { static var previews: some View { withDependencies { $0.mailer = .noop } operation: {} } }",
      "error"
    ),
    ("prepareDependencies { $0.mailer.send = {} }", "note"),
    ("if isUITest { prepareDependencies { $0.mailer = .noop } }", "note"),
    (
      "extension Mailer: DependencyKey { public static var liveValue: Mailer { fatalError() } }",
      "error"
    ),
    ("#if DEBUG\nextension Mailer: DependencyKey {}\n#endif", "error"),
  ])
  func theseDoNot(code: String, severity: String) throws {
    #expect(try outcome(app: code + "\nInbox().send()") == ["\(severity) Feature Mailer"])
  }

  @Test func aConformanceCountsWhereItIsLinked() throws {
    let live = [
      "Live": Self.head + "extension Mailer: DependencyKey {}",
      "AppTests": Self.head + "prepareDependencies { $0.mailer = .noop }",
    ]
    #expect(try outcome(app: "_ = Inbox()", more: live) == ["error Feature Mailer"])
    #expect(try outcome(app: "", more: live) == ["note Feature Mailer"])
    let indirect =
      Self.feature
      + "\npublic struct Home { let inbox = Inbox() }\nextension View { public func home() { Home() } }"
    #expect(
      try outcome(app: "x.home()", more: live.merging(["Feature": indirect]) { $1 }) == [
        "error Feature Mailer"
      ])
    #expect(try outcome(app: "import Live\n_ = Inbox()", more: live) == [])
  }

  @Test(arguments: [("", ["error App Mailer"]), (".dependency(\\.mailer, .noop)", [])])
  func aMacroMakesAReducer(modifier: String, expected: [String]) throws {
    let app = """
      @Reducer struct Outbox {
        @Dependency(\\.mailer) var mailer
        var body: some ReducerOf<Self> { Reduce { _, _ in mailer.send(); return .none } }
      }
      _ = Store(initialState: 1) { Outbox()\(modifier) }
      """
    #expect(try outcome(app: app, more: ["Feature": ""]) == expected)
  }

  @Test func aLibrarysOverrideCoversOnlyWhatItRuns() throws {
    let tour = [
      "Tour": Self.head + """
        import Feature
        public struct Tour: Reducer { public var body: some Reducer { Inbox().dependency(\\.mailer, .noop) } }
        """
    ]
    #expect(try outcome(app: "import Tour\n_ = Tour()", more: tour) == [])
    #expect(
      try outcome(app: "import Tour\n_ = (Tour(), Inbox())", more: tour) == ["error Feature Mailer"]
    )
  }

  @Test func anObjectKeepsTheOverrideThatItWasMadeUnder() throws {
    let code =
      "let inbox = withDependencies { $0.mailer = .noop } operation: { Inbox() }\ninbox.send()"
    #expect(try outcome(app: code) == [])
    #expect(try outcome(app: code + "\nlet other = Inbox()") != [])
  }

  @Test func eachFormOfAKey() throws {
    try expectMarked([
      "Client": Self.client,
      "App": Self.head + """
        extension DependencyValues {
          var send: () -> Void { mailer.send }
          @DependencyEntry var api: any API = MockAPI()
          @DependencyEntry(liveValue: Disk()) var disk: Disk
        }
        struct S {
          @Dependency(Mailer.self) var a // ! error unwired Mailer
          @Dependency(\\.send) var b // ! error unwired Mailer
          @Dependency(\\.api) var c // ! error unwired api
          @Dependency(\\.disk) var d
          @Dependency(\\.date.now) var e
          func f() { @Dependency(\\.mailer) var g; g.send() } // ! error unwired Mailer
        }
        let s = S()
        print(s.a, s.b, s.c, s.d, s.e, s.f())
        """,
    ])
  }
}
