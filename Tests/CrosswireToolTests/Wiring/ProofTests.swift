import Testing

@testable import CrosswireTool

/// Code that is wired in an unusual way must get no error, and its oddities must hide none.
@Suite(.ownThreads) struct ProofTests {
  private static let head: String = """
    import Crosswire
    protocol Ledger {}
    enum K: PromisedKey { typealias Value = any Ledger }
    extension InjectedValues { var ledger: any Ledger { get { self[K.self] } set { self[K.self] = newValue } } }

    """
  private static let wire: String = "Container.shared.register(Ledger.self) { L() }"
  private static let keyNeed: String = "\nstruct S { @Injected(\\.ledger) var x }\nS().x"

  private func outcome(_ code: String) throws -> [String] {
    try check(["App": Self.head + code]).map { "\($0.severity) \($0.rule)" }
  }

  @Test(arguments: [
    "struct Env { static func live() -> Env { \(wire); return Env() } }\nlet e: Env = .live()",
    "enum W<T> { static func go() { \(wire) } }\nW<Int>.go()",
    "struct W { static func go() { \(wire) }; init() { type(of: self).go() } }\nW()",
    "enum W { static func go() { \(wire) } }\nlet w = W.self\nw.go()",
    "func f<C: Container>(_ c: C) { c.register(Ledger.self) { L() } }\nf(Container.shared)",
    "enum A { enum M: DependencyModule { static func register(in c: Container) { \(wire) } } }\ntypealias Live = A.M\nContainer.shared.load(Live.self)",
    "protocol P: DependencyModule {}\nextension P { static func register(in c: Container) { \(wire) } }\nenum M: P {}\nContainer.shared.load(M.self)",
    "protocol P { func go() }\nstruct A: P { func go() {} }\nstruct B: P { func go() { \(wire) } }\nfor part in [A(), B()] as [P] { part.go() }",
    "protocol P { func go() }\nstruct B: P { func go() { \(wire) } }\nfunc all(more: [P] = []) { for part in [B()] + more { part.go() } }\nall()",
    "try Container.shared.values.ledger = make()",
    "let make: () -> Container = { .shared }\nmake().register(Ledger.self) { L() }",
    "typealias B<T> = T\nContainer.shared.register(B<Ledger>.self) { L() }",
    "extension Container { static func f() { bootstrap { $0.values.ledger = L() } } }\nContainer.f()",
    "extension InjectedValues { mutating func install() { ledger = L() } }\nContainer.shared.values.install()",
    "enum Setup { static let once: Void = { \(wire) }() }\n_ = Setup.once",
    "if flag { \(wire) } else { \(wire) }", "do { defer { \(wire) }; work() }",
    "func f() { defer { \(wire) }; return }\nf()",
    "func onMain(_ work: () -> Void) { DispatchQueue.main.sync(execute: work) }\nonMain { \(wire) }",
  ])
  func theseWireAKey(code: String) throws {
    #expect(try outcome(code + Self.keyNeed) == [])
  }

  @Test(arguments: [
    ("let slot = Container.shared.books\nslot.register { L() }", []),
    ("Container.shared.books.shared.register { L() }", []),
    ("Container.shared.books.onTest { M() }.register { L() }", []),
    (
      "func f(_ slot: Factory<any Ledger>) { slot.register { L() } }\nf(Container.shared.books)", []
    ),
    (
      "func f(_ slot: Factory<any Ledger>) { slot.register { L() } }\nf(mystery)", ["note unproven"]
    ),
    ("Container.shared[keyPath: path].register(factory: f)", ["note unproven"]),
    ("func f(_ hook: Hook) { hook.register { L() } }\nf(x)", ["error unwired"]),
  ])
  func aFactoryMayBeRegisteredFromAfar(code: String, expected: [String]) throws {
    let need =
      "\nextension Container { var books: Factory<any Ledger> { promised() } }\n_ = Container.shared.books()\n"
    #expect(try outcome(code + need) == expected)
  }

  @Test(arguments: [
    "Container.shared.values[keyPath: path] = v", "make().register(Ledger.self) { L() }",
    "if flag { \(wire) }", "DispatchQueue.main.async { \(wire) }", "Task { \(wire) }",
    "func f() { guard flag else { return }; \(wire) }\nf()",
    "func f() throws { try check(); \(wire) }\ntry? f()",
    "struct R { func go() { \(wire) } }\n_ = R()\nmystery.go()",
    "if let _ = setting { \(wire) }", "out: do { if flag { break out }; \(wire) }",
    "func f() throws { \(wire); throw Failure() }\ntry? f()",
    "func f() { lazy var x: Void = { \(wire) }() }\nf()",
    "func go() { \(wire) }\nfunc f() async { async let x: Void = go() }\nawait f()",
    "enum E { case a, b }\nswitch E.a { case .a: if flag { fallthrough }; case .b: \(wire) }",
    "protocol P {}\nextension P { func go() {} }\nstruct A: P { func go() { \(wire) } }\nlet p: P = A()\np.go()",
  ])
  func theseMayWireAKey(code: String) throws {
    #expect(try outcome(code + Self.keyNeed) == ["note unproven"])
  }

  @Test(arguments: [
    "var one: R? = R(); if flag { one = nil }; one?.go()",
    "var one: R? = R(); clear(&one); one?.go()", "weak var one: R? = R(); one?.go()",
    "var all = [R()]; _ = all.popLast(); for one in all { one.go() }",
    "var all: [R] = []; names.forEach { _ in all.append(R()) }; for one in all { one.go() }",
  ])
  func aVariableMayChangeUnseen(code: String) throws {
    let program = "class R { func go() { \(Self.wire) } }\nfunc f() { \(code) }\nf()"
    #expect(try outcome(program + Self.keyNeed) == ["note unproven"])
  }

  @Test func anotherCollectionCalledValuesWiresNoKey() throws {
    #expect(try outcome("table.values[0] = 1" + Self.keyNeed) == ["error unwired"])
  }

  @Test(arguments: [
    ("typealias Now = () -> Int\nContainer.shared.register(Now.self) { { 1 } }", "error unwired"),
    ("Container.shared.register((() -> Int).self) { { 1 } }", "error unwired"),
    ("Container.shared.register((Int, Int).self) { (1, 1) }", "error unwired"),
    ("typealias B<T> = [T]\nContainer.shared.register(B<Int>.self) { [] }", "error unwired"),
    ("class A { static func register(in c: Container) { \(wire) } }", "error module-never-loaded"),
    (
      "struct A { func go() { \(wire) } }\nstruct B { func go() {} }\nB().go()",
      "error module-never-loaded"
    ),
    ("func f() { \(wire) }\n#Preview { f() }", "error module-never-loaded"),
    ("enum Setup { static let once: Void = { \(wire) }() }", "error module-never-loaded"),
    ("func f() { \(wire) }\n#if DEBUG\nf()\n#endif", "error unwired"),
    ("\(wire)\nContainer.shared.unregister(Ledger.self)", "error resolved-too-early"),
  ])
  func theseHideNoFault(code: String, expected: String) throws {
    #expect(try outcome(code + "\nstruct S { @Injected var x: Ledger }\nS().x") == [expected])
  }

  @Test(arguments: [
    "if let x: any Ledger = Container.shared.resolve() {}",
    "func f(r: some DIResolver) -> Ledger { r.resolve() }\nf(r: Container.shared)",
    "func f<R: DIResolver>(r: R) -> Ledger { r.resolve() }\nf(r: Container.shared)",
    "class A { init(x: Ledger) {} }\nclass B: A {}\n_ = B(x: Container.shared.resolve())",
    "func show(_ x: Int) {}\nstruct S { func show(_ x: Ledger) {}; init() { show(Container.shared.resolve()) } }\nS()",
    "func f() { typealias T = Int }\nfunc g() { typealias T = Ledger; _ = Container.shared.resolve(T.self) }\ng()",
    "class Screen: UIViewController { override func viewDidLoad() { Container.shared.resolve(Ledger.self) } }",
    "class Screen: UIViewController { @objc func tap() { Container.shared.resolve(Ledger.self) } }",
  ])
  func theseAreNeeds(code: String) throws {
    #expect(try outcome(code) == ["error unwired"])
    #expect(try outcome(Self.wire + "\n" + code) == [])
  }

  @Test(arguments: [
    "class A { struct C {} }\nclass B: A { @Injected var c: C }\nContainer.shared.register(A.C.self) { .init() }\nB().c",
    "Container.shared.register(TimeInterval.self) { 1 }\n_ = Container.shared.resolve(Double.self)",
    "protocol P {}\nenum J: PromisedKey { static var testValue: any P { M() } }\nextension InjectedValues { var j: J.Value { self[J.self] } }\nstruct S { @Injected(\\.j) var j }\nContainer.shared.register(P.self) { L() }\nS().j",
    "class A: Container { var s: Factory<Int> { promised() } }\nclass B: Container { var s: Factory<Int> { self { 1 } } }\nB().s()",
    "_ = Result { try Container.shared.tryResolve(Ledger.self) }",
    "let c = Container.shared\nif c.resolveIfRegistered(Ledger.self) != nil { _ = c.resolve(Ledger.self) }",
    "struct P: PreviewProvider { static func f() -> Ledger { Container.shared.resolve() } }",
    "\(wire)\nlet child: Container = .init(parent: .shared)\nchild.register(Ledger.self) { L() }\nchild.resolve(Ledger.self)",
    "func a() { \(wire) }\nguard x else { exit(0) }\na()\nContainer.shared.resolve(Ledger.self)",
  ])
  func theseAreSound(code: String) throws { #expect(try outcome(code) == []) }

  @Test func theSystemStartsFromTheEndOfLaunch() throws {
    try expectMarked([
      "App": Self.head + """
        protocol Mailer {}
        @main class Delegate: UIResponder, UIApplicationDelegate {
          let mailer = Container.shared.resolve(Mailer.self) // ! error resolved-too-early Mailer
          func applicationDidBecomeActive(_ app: UIApplication) { Container.shared.resolve(Ledger.self) }
          func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool {
            \(Self.wire)
            Container.shared.register(Mailer.self) { M() }
            return true
          }
        }
        """
    ])
  }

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
    #expect(
      try outcome(egg + code + "\nc.resolve(Egg.self)")
        == (isCycle ? ["error dependency-cycle"] : []))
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
      """, "AppOne": "import Reports",
      "AppTwo":
        "import Crosswire\nimport Reports\nContainer.shared.load(Reporting.self)\nContainer.shared.resolve(Int.self)",
    ])
    #expect(
      findings.map(\.message).sorted() == [
        "factories in the app 'AppTwo' need each other: Int -> Int",
        "nothing in the app 'AppTwo' registers 'String'",
      ])
  }

  @Test(arguments: [("func wire() { \(wire) }", Severity.note), ("let generated = 1", .error)])
  func excludedSourceMayRegister(code: String, severity: Severity) throws {
    let findings = try check(
      [
        "App":
          "import Core\nimport Crosswire\nimport Generated\nwire()\nContainer.shared.resolve(Ledger.self)",
        "Core": "public protocol Ledger {}", "Generated": "import Core\n" + code,
      ],
      configuration:
        #"{"exclude": ["Sources/Generated/Generated.swift"], "rules": {"unproven": "note"}}"#)
    #expect(findings.map(\.severity) == [severity])
  }

  @Test func aBaselineAcceptsAFaultOnlyInItsAppAndAsItWas() throws {
    func findings(_ one: String, _ two: String) throws -> [Finding] {
      let head = "import Core\nimport Crosswire\n"
      return try check([
        "Core":
          "import Crosswire\npublic protocol Ledger {}\npublic struct S { @Injected public var x: Ledger }",
        "AppOne": head + one + "\nS().x", "AppTwo": head + two + "\nS().x",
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
        "import Crosswire\nactor Store {}\npublic func wire(in c: Container) {}\npublic struct S { @Injected var x: Store }",
      "App": "import Services\nwire(in: .shared)\nS().x",
    ])
    #expect(
      findings.flatMap(\.notes).suffix(2) == [
        "add: container.register(Store.self) { Store() }",
        "'Store' is internal, so add that in 'Services', as in 'wire' at Sources/Services/Services.swift:3",
      ])
  }
}
