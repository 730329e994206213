import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct WeaveTests {
  @Test func eachSpelling() throws {
    try expectMarked([
      "App": """
      import WeaveDI
      protocol A {}; protocol B {}; protocol C {}; protocol D {}; protocol E {}; protocol F {}; struct G {}
      struct Clock: InjectedKey { static let liveValue = Clock() }
      extension DIContainer { var d: D? { resolve(D.self) } }
      await DIContainer.bootstrap { $0.register(A.self) { Live() } }
      UnifiedDI.bootstrap { di in di.register { Live() as B } }
      _ = DI.register(C.self) { Live() }
      _ = UnifiedDI.register(\\.d) { Live() }
      WeaveDI.register { G() }
      struct S {
        @Injected var a: A
        @Injected var clock: Clock
        @Injected var e: E // ! error unwired E
        let b = UnifiedDI.requireResolve(B.self)
        let c = WeaveDI.Container.shared.resolve(C.self)!
        let g = UnifiedDI.requireResolve(G.self)
        let f = UnifiedDI.resolve(F.self) // ! warning unwired-optional F
        let h = UnifiedDI.resolve(E.self, default: Live())
        let i = UnifiedDI.requireResolve(F.self) // ! error unwired F
      }
      let s = S()
      print(s.a, s.clock, s.e)
      """
    ])
  }

  @Test func anEnvironmentRegistersWhatItLists() throws {
    try expectMarked([
      "App": """
      import WeaveDI
      struct A {}; struct B {}
      DependencyEnvironment.production { A() }.configure()
      _ = UnifiedDI.requireResolve(A.self)
      _ = UnifiedDI.requireResolve(B.self) // ! error unwired B
      """
    ])
  }
}
