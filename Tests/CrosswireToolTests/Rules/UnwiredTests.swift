import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct UnwiredTests {
  static let contracts = """
    import Crosswire
    public protocol Ledger {}
    public protocol Mailer {}
    public enum Outer { public protocol Inner {} }
    public struct Repo<Element> {}
    public typealias Books = Ledger
    """

  @Test func theWholeMessage() throws {
    let findings = try check([
      "Contracts": Self.contracts, "Accounting": "import Contracts\nstruct SQLLedger: Ledger {}",
      "Orders":
        "import Contracts\nimport Crosswire\npublic struct Checkout {\n  @Injected public var ledger: any Ledger\n}",
      "App": "import Accounting\nimport Orders\nCheckout().ledger",
    ])
    #expect(
      text(findings) == """
        Sources/Orders/Orders.swift:4:3: error: nothing in the app 'App' registers 'Ledger' [unwired]
        note: needed through App -> Orders -> Checkout.ledger
        note: 'SQLLedger' in 'Accounting' conforms to it; add: container.register(Ledger.self) { SQLLedger() }

        """)
  }

  static let needs = [
    "struct S { @Injected var x: any Ledger }; S().x",
    "struct S { @Injected private(set) var x: Contracts.Ledger }; S().x",
    "struct S { @Injected(eager: true) var x: Books }; S()",
    "final class S { let x = Injected<any Ledger>() }; S().x.wrappedValue",
    "let x: Ledger = Container.shared.resolve()",
    "let x = DIContainer.default.resolve((any Ledger).self)",
    "let x = Crosswire.Container.shared.resolve() as any Ledger",
    "func f(r: any DIResolver) -> Ledger { r.resolve() }; f(r: Container.shared)",
    "func f(c: Container) async throws { _ = try await c.resolveAsync(Ledger.self) }; try await f(c: .shared)",
    "func f(x: Ledger = Container.shared.resolve()) {}; f()",
    "var x: Ledger { return Container.shared.resolve() }; print(x)",
    "class S { let x: Ledger; init(c: Container) { self.x = c.resolve() } }; S(c: .shared)",
    "struct S { let c: Container; func f() { _ = c.resolve(Ledger.self) } }; S(c: .shared).f()",
    "struct S { @Injected(\\.container) var c; func f() { _ = c.resolve(Ledger.self) } }; S().f()",
    "struct S { var n = 1; let x: Ledger }; c.register(S.self) { S(x: $0.resolve()) }; c.resolve(S.self)",
    "class S { init(_ n: Int, x: Ledger) {} }; c.register(S.self) { r in .init(1, x: r.resolve()) }; c.resolve(S.self)",
    "class S { init(x: Ledger, y: Mailer?) {} }; c.register(S.self, using: S.init); c.resolve(S.self)",
    "class S { init() {}; init(x: Ledger) {} }; c.register(S.self, using: S.init(x:)); c.resolve(S.self)",
    "extension Container { var l: Factory<Ledger> { promised() } }; let x = Container.shared.l()",
    "extension Container { var l: Factory<Ledger> { promised().cached } }; struct S { @Injected(\\Container.l) var x }; S().x",
    "enum K: PromisedKey { typealias Value = any Ledger }; let x = Container.shared.values[K.self]",
    "enum K: PromisedKey { static var testValue: Ledger { M() } }; extension InjectedValues { var l: Ledger { self[K.self] } }; struct S { @Injected(\\.l) var x }; S().x",
    "extension Container { var s: Factory<S> { self { S(self.resolve(Ledger.self)) } } }; struct U { @Injected(\\.s) var s }; U().s",
  ]

  @Test(arguments: needs) func eachSpellingOfANeedIsFoundAndSatisfied(need: String) throws {
    let head = "import Contracts\nimport Crosswire\nlet c = Container.shared\n"
    try expectMarked([
      "Contracts": Self.contracts, "App": head + need + " // ! error unwired Ledger",
    ])
    try expectMarked([
      "Contracts": Self.contracts, "App": head + "c.register(Ledger.self) { L() }\n" + need,
    ])
  }

  @Test(arguments: [
    "Container.shared.register((any Ledger).self, instance: L())",
    "Container.shared.register(Contracts.Books.self, factory: L.init)",
    "Container.shared\n  .register(\n    Ledger.self,\n    lifetime: .singleton\n  ) { _ in L() }",
    "let c = Container.shared\nc.register(Ledger.self, isolation: .mainActor, using: L.init)",
    "extension Container: @retroactive AutoRegistering { public func autoRegister() { register(Ledger.self) { L() } } }",
    "#if DEBUG\nContainer.shared.register(Ledger.self) { M() }\n#else\nContainer.shared.register(Ledger.self) { L() }\n#endif",
    "class DI: DIContainer { override init() { super.init(); register(Ledger.self) { L() } } }\nContainer.shared.include(DI())",
    "class DI: Container { static var shared = DI(); func wire() { register(Ledger.self) { L() } } }\nDI.shared.wire()\nContainer.shared.include(DI.shared)",
    "enum Env { static let container = Container.shared }\nEnv.container.register(Ledger.self) { L() }",
    "protocol Wires { func wire(_ c: Container) }\nstruct W: Wires { func wire(_ c: Container) { c.register(Ledger.self) { L() } } }\nlet w: any Wires = W()\nw.wire(.shared)",
  ])
  func eachSpellingOfARegistrationCounts(registration: String) throws {
    try expectMarked([
      "Contracts": Self.contracts,
      "App": "import Contracts\nimport Crosswire\nstruct S { @Injected var x: Ledger }\n"
        + registration + "\nS().x",
    ])
  }

  @Test func typesAndNamesStayApart() throws {
    try expectMarked([
      "Contracts": Self.contracts, "Other": "public protocol Mailer {}",
      "App": """
      import Contracts
      import Crosswire
      import Other
      let c = Container.shared
      c.register(Other.Mailer.self) { M() }
      c.register(Repo<Int>.self) { Repo() }
      c.register([String].self, name: "a") { [] }
      c.register(Outer.Inner.self) { I() }
      c.register(Ledger.self, argument: Int.self) { _, _ in L() }
      struct S {
        @Injected var a: Contracts.Mailer // ! error unwired Mailer
        @Injected var b: Other.Mailer
        @Injected var c: Repo<String> // ! error unwired Repo<String>
        @Injected var d: Repo<Swift.Int>
        @Injected(name: "a") var e: Array<String>
        @Injected(name: "b") var f: [String] // ! error unwired Array<String>
        @Injected var g: any Contracts.Outer.Inner & Sendable
        @Injected var h: Ledger?
      }
      let s = S()
      print(s.a, s.b, s.c, s.d, s.e, s.f, s.g, s.h)
      _ = c.resolve(Ledger.self, argument: 1)
      _ = c.resolve(Ledger.self) // ! error unwired Ledger
      """,
    ])
  }

  @Test func whatIsNoNeedAndNoRegistration() throws {
    try expectMarked([
      "Contracts": Self.contracts,
      "Peer": "import Factory\nstruct P { @Injected(\\.x) var x; @Injected var y: Ledger }",
      "Library": "import Contracts\nimport Crosswire\nstruct L { @Injected var x: Mailer }",
      "AppTests":
        "import Contracts\nimport Crosswire\nlet t = Container.shared.register(Ledger.self) { M() }",
      "App": """
      import Contracts
      import Crosswire
      import Peer
      // Container.shared.register(Ledger.self) { L() }
      let text = "Container.shared.register(Ledger.self) { L() }; c.resolve(Mailer.self)"
      struct Registry {}
      let registry = Registry()
      registry.register(Ledger.self) { L() }
      _ = registry.resolve(Mailer.self)
      table.register(Ledger.self, forCellReuseIdentifier: "x")
      _ = Container.shared.resolveIfRegistered(Mailer.self)
      _ = try? Container.shared.tryResolve(Mailer.self)
      _ = Container.shared.resolveAll(Mailer.self)
      Container.shared.contribute(Ledger.self) { L() }
      func get<T>(_: T.Type) -> T { Container.shared.resolve(T.self) }
      #Preview { Container.shared.register(Ledger.self) { Container.shared.resolve(Mailer.self) } }
      extension Container { var replaced: Factory<Int> { self { self.resolve(Mailer.self).count } } }
      Container.shared.replaced.register { 1 }
      _ = Container.shared.replaced()
      _ = Container.shared.resolve(Ledger.self) // ! error unwired Ledger
      // crosswire:ignore unwired
      _ = Container.shared.resolve(Ledger.self)
      _ = Container.shared.resolve(Ledger.self) // crosswire:ignore late-bootstrap, unwired
      _ = Container.shared.resolve(Ledger.self, name: "crosswire:ignore unwired") // ! error unwired Ledger
      """,
    ])
  }

  @Test(arguments: [
    (
      "withInjectedValues { $0.container.register(Ledger.self) { L() } } operation: {}",
      "error resolved-too-early"
    ),
    (
      "let child = Container(parent: .shared); child.register(Ledger.self) { L() }",
      "error unwired"
    ),
    (
      "func bind<T>(_ v: T) { Container.shared.register(T.self, instance: v) }\nbind(x)",
      "note unproven"
    ),
    (
      "func bind<T>(_ v: T) { Container.shared.register(T.self, instance: v) }\nbind(1)",
      "error unwired"
    ),
    ("Container.shared.registerAsync(Ledger.self) { L() }", "error unwired"),
    (
      "func f(n: String?) { Container.shared.register(Ledger.self, name: n) { L() } }\nf(n: x)",
      "note unproven"
    ),
    ("@Service struct L: Ledger {}", "note unproven"),
    ("#wire(Ledger.self)", "note unproven"),
    ("@Observable final class L: Ledger {}", "error unwired"),
    ("@Service struct M: Mailer { let ledger: Ledger }", "error unwired"),
    ("Container.shared.register(type(of: x), instance: x)", "note unproven"),
    ("mystery.register(Ledger.self) { L() }", "note unproven"),
    ("Container.shared.register(type(of: x), name: \"other\", instance: x)", "error unwired"),
    (
      "func bind<T>(_ v: T) { Container.shared.register(Repo<T>.self) { Repo() } }\nbind(x)",
      "error unwired"
    ),
    ("#if DEBUG\nContainer.shared.register(Ledger.self) { L() }\n#endif", "error unwired"),
    ("#if !DEBUG\n#else\nContainer.shared.register(Ledger.self) { L() }\n#endif", "error unwired"),
    ("#if os(iOS)\nContainer.shared.register(Ledger.self) { L() }\n#endif", "note unproven"),
  ])
  func onlyWhatIsRefutedIsAnError(code: String, verdict: String) throws {
    let need =
      "import Contracts\nimport Crosswire\nstruct S { @Injected var x: Ledger } // ! \(verdict) Ledger\n"
    try expectMarked(["Contracts": Self.contracts, "App": need + code + "\nS().x"])
  }

  @Test(arguments: [
    "run { try Container.shared.tryResolve(Ledger.self) }",
    "let task = Task { try await Container.shared.resolveAsync(Ledger.self) }",
    "var x: Ledger { get throws { try Container.shared.tryResolve() } }",
    "Container.shared.register(Ledger.self, name: a) { L() }\nContainer.shared.resolve(Ledger.self, name: b)",
  ])
  func aNeedThatMayNotFailIsUnproven(code: String) throws {
    try expectMarked([
      "Contracts": Self.contracts,
      "App": "import Contracts\nimport Crosswire\n" + code + " // ! note unproven Ledger",
    ])
  }

  @Test func oneMissingDependencyIsOneFindingInTheText() throws {
    let uses = String(repeating: "Container.shared.resolve(Int.self)\n", count: 3)
    let findings = try check(["App": "import Crosswire\n" + uses])
    #expect(findings.count == 3)
    #expect(text(findings).lines.count { $0.contains("error:") } == 1)
    #expect(text(findings).contains("App.swift:4"))
  }

  @Test func anAppMayKeepItsOwnRoot() throws {
    try expectMarked([
      "App": """
      import Crosswire
      let container = Container()
      container.register(Int.self) { $0.resolve(String.self).count }
      container.register(String.self) { "" }
      _ = container.resolve(Int.self)
      _ = container.resolve(Bool.self) // ! error unwired Bool
      """
    ])
  }

  @Test func eachAppIsJudgedApart() throws {
    let findings = try check([
      "Core":
        "import Crosswire\nextension Container { public var url: Factory<String> { promised() } }\npublic let x = Container.shared.url()",
      "AppOne": "import Core\nimport Crosswire\nContainer.shared.url.register { \"\" }\nprint(x)",
      "AppTwo": "import Core\nprint(x)",
    ])
    #expect(findings.map(\.message) == ["nothing in the app 'AppTwo' registers 'url'"])
  }

  /// Takes the example's sole providers away one at a time.
  @Test func theExampleIsSilentUntilAProviderIsRemoved() throws {
    let folder = try Folder(copying: repository / "Examples/Shop")
    #expect(try folder.findings() == [])
    var named: [String] = []
    for path in Files.walk(folder.path / "Sources").files where path.isSwift {
      let original = try Files.text(path)
      for call in ManifestSyntax(original).calls
      where call.calleeName == "register" && call.arguments[label: "in"] == nil {
        try Files.write(
          original.replacingOccurrences(of: call.trimmedDescription, with: "()"), to: path)
        let subjects = Set(
          try folder.findings().filter { $0.hasPrefix("unwired ") }.map {
            String($0.split(separator: " ")[2])
          })
        named.append(subjects.sorted().joined(separator: "+"))
      }
      try Files.write(original, to: path)
    }
    #expect(
      named.sorted() == [
        "Checkout", "Ledger", "Navigator", "OrderFeatureNeeds", "OrderHistory", "OrderStore",
        "OrdersFile", "ShopAPI", "SignInFlow",
      ])
  }
}
