import Testing

@testable import CrosswireTool

/// Code that is wired in an unusual way must get no error, and its oddities must hide none.
@Suite struct ProofTests {
  private static let head: String = """
    import Crosswire
    protocol Ledger {}
    enum K: PromisedKey { typealias Value = any Ledger }
    extension InjectedValues { var ledger: any Ledger { get { self[K.self] } set { self[K.self] = newValue } } }

    """
  private static let wire: String = "Container.shared.register(Ledger.self) { L() }"

  private func outcome(_ code: String) throws -> [String] {
    try check(["App": Self.head + code]).map { "\($0.severity) \($0.rule)" }
  }

  @Test(arguments: [
    "struct Env { static func live() -> Env { \(wire) } }\nlet e: Env = .live()",
    "enum W<T> { static func go() { \(wire) } }\nW<Int>.go()",
    "struct W { static func go() { \(wire) }; init() { type(of: self).go() } }",
    "enum W { static func go() { \(wire) } }\nlet w = W.self\nw.go()",
    "func f<C: Container>(_ c: C) { c.register(Ledger.self) { L() } }\nf(.shared)",
    "protocol P {}\nextension Container: P {}\nextension P { func f() { register(Ledger.self) { L() } } }\nx.f()",
    "@main struct M: DependencyModule { static func register(in c: Container) { \(wire) } }",
    "enum A { enum M: DependencyModule { static func register(in c: Container) { \(wire) } } }\ntypealias Live = A.M",
    "protocol P: DependencyModule {}\nextension P { static func register(in c: Container) { \(wire) } }",
    "struct R { func register(_ t: Any.Type) { \(wire) } }\nr.register(Int.self)",
    "try Container.shared.values.ledger = make()",
    "var make: () -> Container\nstruct U { init() { make().register(Ledger.self) { L() } } }",
    "typealias B<T> = T\nContainer.shared.register(B<Ledger>.self) { L() }",
    "extension Container { static func f() { bootstrap { $0.values.ledger = L() } } }\nContainer.f()",
  ])
  func theseWireAKey(code: String) throws {
    #expect(try outcome("struct S { @Injected(\\.ledger) var x }\n" + code) == [])
  }

  @Test(arguments: [
    ("let slot = Container.shared.books\nslot.register { L() }", []),
    ("Container.shared.books.shared.register { L() }", []),
    ("Container.shared.books.onTest { M() }.register { L() }", []),
    ("func f(_ slot: Factory<any Ledger>) { slot.register { L() } }", ["note unwired"]),
    ("Container.shared[keyPath: path].register(factory: f)", ["note unwired"]),
    ("func f(_ hook: Hook) { hook.register { L() } }", ["error unwired"]),
  ])
  func aFactoryMayBeRegisteredFromAfar(code: String, expected: [String]) throws {
    let need =
      "extension Container { var books: Factory<any Ledger> { promised() } }\n_ = Container.shared.books()\n"
    #expect(try outcome(need + code) == expected)
  }

  @Test(arguments: [
    "extension InjectedValues { mutating func install() { ledger = L() } }",
    "extension InjectedValues { mutating func install() { self.ledger = L() } }",
    "wire { $0.values.ledger = L() }", "Container.shared.values[keyPath: path] = v",
    "struct U { init() { make().register(Ledger.self) { L() } } }",
  ])
  func theseMayWireAKey(code: String) throws {
    #expect(try outcome("struct S { @Injected(\\.ledger) var x }\n" + code) == ["note unwired"])
  }

  @Test func anotherCollectionCalledValuesWiresNoKey() throws {
    #expect(
      try outcome("struct S { @Injected(\\.ledger) var x }\ntable.values[0] = 1") == [
        "error unwired"
      ])
  }

  @Test(arguments: [
    ("typealias Now = () -> Int\nContainer.shared.register(Now.self) { { 1 } }", "error unwired"),
    ("Container.shared.register((() -> Int).self) { { 1 } }", "error unwired"),
    ("Container.shared.register((Int, Int).self) { (1, 1) }", "error unwired"),
    ("typealias B<T> = [T]\nContainer.shared.register(B<Int>.self) { [] }", "error unwired"),
    ("class A { static func register(in c: Container) { \(wire) } }", "error module-never-loaded"),
    ("@main struct M: App { private func f() { \(wire) } }", "error module-never-loaded"),
    ("func f() { \(wire) }\n#Preview { f() }", "error module-never-loaded"),
    ("func f() { \(wire) }\n#if DEBUG\nf()\n#endif", "warning unwired"),
  ])
  func theseHideNoFault(code: String, expected: String) throws {
    #expect(try outcome("struct S { @Injected var x: Ledger }\n" + code) == [expected])
  }

  @Test(arguments: [
    "if let x: any Ledger = Container.shared.resolve() {}",
    "protocol F { func open() -> Container }\nextension Container { var f: Factory<F> { self { x } } }\nstruct S { @Injected(\\.f) var f; func g() -> Ledger { f.open().resolve() } }",
    "mystery.resolve(Ledger.self)",
    "func f(r: some DIResolver) -> Ledger { r.resolve() }",
    "func f<R: DIResolver>(r: R) -> Ledger { r.resolve() }",
    "class A { init(x: Ledger) {} }\nclass B: A {}\n_ = B(x: Container.shared.resolve())",
    "func show(_ x: Int) {}\nstruct S { func show(_ x: Ledger) {}; init() { show(Container.shared.resolve()) } }",
    "func f() { typealias T = Int }\nfunc g() { typealias T = Ledger; _ = Container.shared.resolve(T.self) }",
  ])
  func theseAreNeeds(code: String) throws {
    #expect(try check(["App": Self.head + code]).map(\.subject) == ["Ledger"])
    #expect(try outcome(code + "\n" + Self.wire) == [])
  }

  @Test(arguments: [
    "protocol A { associatedtype M }\nprotocol B: A {}\nextension B { func f() -> M { Container.shared.resolve() } }",
    "extension UIHostingController { func f() -> Content { Container.shared.resolve() } }",
    "class A { struct C {} }\nclass B: A { @Injected var c: C }\nContainer.shared.register(A.C.self) { .init() }",
    "Container.shared.register(TimeInterval.self) { 1 }\n_ = Container.shared.resolve(Double.self)",
    "protocol P {}\nenum J: PromisedKey { static var testValue: any P { M() } }\nextension InjectedValues { var j: J.Value { self[J.self] } }\nstruct S { @Injected(\\.j) var j }\nContainer.shared.register(P.self) { L() }",
    "class A: Container { var s: Factory<Int> { promised() } }\nclass B: Container { var s: Factory<Int> { self { 1 } } }\nfunc f(b: B) { _ = b.s() }",
    "_ = Result { try Container.shared.tryResolve(Ledger.self) }",
    "func f(c: Container) { if c.resolveIfRegistered(Ledger.self) != nil { _ = c.resolve(Ledger.self) } }",
    "struct P: PreviewProvider { static func f() -> Ledger { Container.shared.resolve() } }",
    "func f() { \(wire); _ = Container.shared.resolve(Ledger.self) }\n#Preview { f() }",
    "func mocks(c: Container) { \(wire); c.register(Int.self) { $0.resolve(Ledger.self).n } }",
    "\(wire)\nlet child: Container = .init(parent: .shared)\nchild.register(Ledger.self) { L() }",
    "func f(_ c: Container) { c.register(Ledger.self) { L() } }\n\(wire)\nlet child = Container(parent: .shared)\nf(child)",
    "func a() { \(wire) }\nfunc b() { \(wire) }\nguard x else { a(); exit(0) }\nb()",
  ])
  func theseAreSound(code: String) throws { #expect(try outcome(code) == []) }

  @Test(arguments: [
    ("c.register(Hen.self) { c in func lay() -> Egg { c.resolve() }; return Hen(lay) }", false),
    ("c.register(Hen.self, factory: { Hen() }, teardown: { _ in c.resolve(Egg.self) })", false),
    (
      "struct Lazy { init(_ v: @autoclosure () -> Any) {} }\nc.register(Hen.self) { Hen(Lazy(c.resolve(Egg.self))) }",
      false
    ),
    (
      "class Hen { var n = 0 { didSet { c.resolve(Egg.self) } } }\nc.register(Hen.self) { Hen() }",
      false
    ),
    (
      "class Hen { init(e: Egg? = c.resolve(Egg.self)) {} }\nc.register(Hen.self) { Hen(e: nil) }",
      false
    ),
    ("c.register(Hen.self) { Hen(Box(c.resolve(Egg.self))) }", true),
  ])
  func whatIsPutOffMakesNoCycle(code: String, isCycle: Bool) throws {
    let egg = "let c = Container.shared\nc.register(Egg.self) { Egg(c.resolve(Hen.self)) }\n"
    #expect(try outcome(egg + code) == (isCycle ? ["error dependency-cycle"] : []))
  }

  @Test func aLibrarysWiringCountsOnlyInAnAppThatUsesIt() throws {
    let findings = try check([
      "Reports": """
      import Crosswire
      public enum Reporting: DependencyModule {
        public static func register(in c: Container) {
          c.register(Int.self) { $0.resolve(String.self).count + $0.resolve(Int.self) }
        }
      }
      """, "AppOne": "import Reports", "AppTwo": "import Reports\nload(Reporting.self)",
    ])
    #expect(
      findings.map(\.message).sorted() == [
        "factories in the app 'AppTwo' need each other: Int -> Int",
        "nothing in the app 'AppTwo' registers 'String'",
      ])
  }

  @Test(arguments: [(wire, Severity.note), ("let generated = 1", .error)])
  func excludedSourceMayRegister(code: String, severity: Severity) throws {
    let findings = try check(
      [
        "App":
          "import Core\nimport Crosswire\nimport Generated\nstruct S { @Injected var x: Ledger }",
        "Core": "public protocol Ledger {}", "Generated": "import Core\n" + code,
      ],
      configuration: #"{"exclude": ["Sources/Generated/Generated.swift"]}"#)
    #expect(findings.map(\.severity) == [severity])
  }

  @Test func aBaselineAcceptsAFaultOnlyInItsAppAndAsItWas() throws {
    func findings(_ one: String, _ two: String) throws -> [Finding] {
      let head = "import Core\nimport Crosswire\n"
      return try check([
        "Core": "import Crosswire\npublic protocol Ledger {}\nstruct S { @Injected var x: Ledger }",
        "AppOne": head + one, "AppTwo": head + two,
      ])
    }
    let now = try findings("", Self.wire)
    #expect(now.count == 1 && Baseline(now).compare(with: now).new == [])
    for earlier in [
      try findings(Self.wire, ""), try findings("#if DEBUG\n\(Self.wire)\n#endif", Self.wire),
    ] {
      #expect(earlier.count == 1 && Baseline(earlier).compare(with: now).new == now)
    }
  }

  @Test func theMendForAnInternalTypeSaysWhereItGoes() throws {
    let findings = try check([
      "Services":
        "import Crosswire\nactor Store {}\npublic func wire(in c: Container) {}\nstruct S { @Injected var x: Store }",
      "App": "import Services",
    ])
    #expect(
      findings.flatMap(\.notes).suffix(2) == [
        "add: container.register(Store.self) { Store() }",
        "'Store' is internal, so add that in 'Services', as in 'wire' at Sources/Services/Services.swift:3",
      ])
  }
}
