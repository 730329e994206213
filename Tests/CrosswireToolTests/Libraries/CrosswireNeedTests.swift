import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct CrosswireNeedTests {
  @Test func whatAQuestionGuardsIsNoError() throws {
    try expectMarked([
      "App": """
      import Crosswire
      protocol A {}; protocol B {}; protocol C {}; protocol D {}; protocol E {}; protocol F {}; protocol G {}; protocol H {}; protocol I {}; protocol J {}; protocol K {}
      struct Funnel {}; struct Uploader { let d: any D }
      extension Container {
        var a: Factory<any A> { promised() }
        var e: Factory<any E> { promised() }
      }
      enum BKey: PromisedKey { typealias Value = any B }
      extension InjectedValues { var b: any B { self[BKey.self] } }
      func launch(_ c: Container) {
        if c.a.isRegistered { c.a().go() }
        if c.isRegistered(key: BKey.self) { c.values.b.go() }
        if c.isRegistered(D.self) { c.register(Uploader.self, using: Uploader.init) } // ! note unproven D
        if c.isRegistered(E.self) { c.e().go() }
        if !c.isRegistered(I.self) { log() }
        if isOn { c.resolve(I.self) } // ! error unwired I
        guard c.isRegistered(C.self) else { return }
        c.resolve(C.self)
      }
      struct Screen {
        @Injected var f: any F
        @Injected var j: any J
        func show() { if Container.shared.resolveIfRegistered(J.self) != nil { j.go() } }
        func chat() { if Container.shared.isLoaded(Chat.self) { Container.shared.resolve(K.self) } } // ! note unproven K
        var hasG: Bool { Container.shared.isRegistered(G.self) }
        func appear() {
          if Container.shared.isRegistered(F.self) { f.go() }
          if hasG { Container.shared.resolve(G.self) }
        }
      }
      enum Chat: DependencyModule {
        static func register(in c: Container) { c.register(K.self) { Live() }; c.register(G.self) { Live() } }
      }
      launch(.shared)
      print(Container.shared.isRegistered(URL.self))
      Container.shared.resolve(URL.self) // ! error unwired URL
      Screen().appear(); Screen().chat(); Screen().show()
      """
    ])
  }

  @Test func anArgumentIsProvenOnlyIfItFits() throws {
    try expectMarked([
      "App": """
      import Crosswire
      protocol Shape {}; struct Square: Shape {}; struct Stone {}; struct A {}; struct B {}; struct C {}
      let c = Container.shared
      c.register(A.self, argument: Shape.self) { _, _ in A() }
      c.register(B.self, argument: Int64?.self) { _, _ in B() }
      c.register(C.self, argument: Int.self) { _, _ in C() }
      c.resolve(A.self, argument: Square())
      c.resolve(A.self, argument: Stone()) // ! error unwired A
      c.resolve(B.self, argument: Int64(7))
      c.resolve(B.self, argument: 7) // ! error unwired B
      let maybe: Int? = nil
      if let sure = maybe { c.resolve(C.self, argument: sure) }
      c.resolve(C.self, argument: mystery()) // ! note unproven C
      """
    ])
  }

  @Test func aSubclasssFactoryIsSeenInAFileThatNamesNoContainer() throws {
    try expectMarked([
      "Pay":
        "import Crosswire\npublic class Payments: Container { public static let shared = Payments(); public var fee: Factory<Int> { promised() } }",
      "App": "import Pay\nprint(Payments.shared.fee()) // ! error unwired fee",
    ])
  }

  @Test(arguments: [("", Severity.error), ("Container.shared.open(.session)", nil)])
  func aScopedValueNeedsItsScopeOpened(opening: String, severity: Severity?) throws {
    let app = """
      import Crosswire
      struct Basket {}
      extension ContainerScope { static let session = ContainerScope("session") }
      Container.shared.register(Basket.self, scope: .session) { Basket() }
      \(opening)
      _ = Container.shared.resolve(Basket.self)
      """
    #expect(try check(["App": app]).first?.severity == severity)
  }
}
