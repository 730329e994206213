import Testing

@testable import CrosswireTool

@Suite struct LifetimeRuleTests {
  @Test func captiveDependency() throws {
    try expectMarked([
      "App": """
      import Crosswire
      struct Cart {}; struct Total {}; struct Badge {}; struct Log {}; struct Trace {}; struct User {}; struct Menu {}; struct Step {}
      class Late { @Injected var cart: Cart }
      extension Container {
        var draft: Factory<Int> { self { 1 }.scope(.session) }
        var saver: Factory<Int> { self { self.draft() }.singleton } // ! error captive-dependency saver
      }
      let c = Container.shared
      c.register(Cart.self, scope: .session) { Cart() }
      c.register(Total.self) { Total($0.resolve(Cart.self)) }
      c.register(Badge.self, lifetime: .singleton) { Badge($0.resolve(Total.self)) } // ! error captive-dependency Badge
      c.register(Late.self, lifetime: .singleton) { Late() }
      c.register(Step.self, scope: .graph) { Step() }
      c.register(Menu.self, lifetime: .singleton) { Menu($0.resolve(Step.self)) }
      c.register(Trace.self, scope: .request) { Trace($0.resolve(Cart.self)) }
      c.register(User.self, scope: .session) { User($0.resolve(Trace.self)) } // ! error captive-dependency User
      c.open(.session)
      try await c.withScope(.request) { _ = $0.resolve(Log.self) } // ! error unwired Log
      """
    ])
  }

  @Test func mainActorFactory() throws {
    try expectMarked([
      "App": """
      import Crosswire
      @MainActor class Router {}; @MainActor class Menu {}; @MainActor class Tabs {}
      @MainActor class Free { nonisolated init() {} }
      extension Container {
        var a: Factory<Menu> { self { Menu() } } // ! note main-actor-factory a
        var b: Factory<Menu> { self { Menu() }.mainActor }
      }
      Container.shared.register(Router.self) { Router() } // ! warning main-actor-factory Router
      Container.shared.register(Menu.self, using: Menu.init) // ! note main-actor-factory Menu
      Container.shared.register(Tabs.self, isolation: .mainActor) { Tabs() }
      Container.shared.register(Free.self) { Free() }
      Task.detached { _ = Container.shared.resolve(Router.self) }
      Task.detached { await MainActor.run { _ = Container.shared.resolve(Menu.self) } }
      """
    ])
  }

  @Test func ignoredDouble() throws {
    try expectMarked([
      "App": """
      import Crosswire
      protocol Ledger {}; struct Fake: Ledger { static let shared: any Ledger = Fake() }; struct Box<T> {}
      typealias Books = any Ledger
      enum A: PromisedKey {
        typealias Value = any Ledger
        static let testValue = Fake() // ! warning ignored-double A
      }
      enum B: PromisedKey { typealias Value = (any Ledger)? }
      extension B { static var previewValue: Fake { Fake() } } // ! warning ignored-double B
      enum C: PromisedKey {
        typealias Value = any Ledger
        static let testValue: Value = Fake()
        static var previewValue: Books { Fake() }
      }
      enum D: PromisedKey { static let testValue = Fake() }
      enum E: PromisedKey { typealias Value = Box<Int>; static let testValue = Box(1) }
      enum F: PromisedKey { typealias Value = any Ledger; static let testValue = Fake() }
      extension F: InjectedKey { static var liveValue: any Ledger { Fake() } }
      enum G: PromisedKey { typealias Value = any Ledger; static let testValue = Fake.shared }
      enum H: PromisedKey { typealias Value = any Ledger; static let testValue = Fake() as any Ledger }
      enum I: PromisedKey { typealias Value = any Ledger; static let testValue = makeLedger() }
      func makeLedger() -> any Ledger { Fake() }
      struct Port { init?(_: Int) { nil } }
      enum J: PromisedKey { typealias Value = Port?; static let testValue = Port(1) }
      """
    ])
  }

  @Test func unusedRegistration() throws {
    let types =
      "public protocol A {}; public protocol B {}; public protocol C {}; public protocol D {}; public struct E {}; public struct F {}"
    let configuration = #"{"rules": {"unused-registration": "note"}}"#
    let wiring = """
      import Core
      import Resolver
      Resolver.register { x as A }
      Resolver.register { x as B }
      Resolver.register { E() }.implements(C.self)
      let a: A = Resolver.resolve(), c: C = Resolver.resolve()

      """
    let tests = "import Core\nimport Resolver\nlet b: B = Resolver.resolve()"
    let unused = ["Resolver.register { F() }", ".implements(D.self)"]
    try expectMarked(
      [
        "Core": types, "AppTests": tests,
        "App": wiring + unused.joined()
          + " // ! note unused-registration F // ! note unused-registration D",
      ],
      configuration: configuration)
    try expectMarked(
      ["Core": types, "App": wiring + unused.joined() + "\nshow(Resolver.resolve())"],
      configuration: configuration)
  }

  @Test(arguments: [
    (
      "enum A: DependencyModule { static let requires: [any DependencyModule.Type] = [A.self] }\nc.load(A.self)",
      ["dependency-cycle"]
    ),
    (
      "enum A: DependencyModule { static let requires: [any DependencyModule.Type] = [A.self] }", []
    ),
    (
      "enum A: DependencyModule { static func register(in c: Container) { c.register(L.self) { L() } } }\nc.isLoaded(A.self)\nc.resolve(L.self)",
      ["module-never-loaded"]
    ),
    ("func f() throws -> L { try c.tryResolve() }\nfunc g() throws { try f() }\ntry? g()", []),
    ("func f() throws -> L { try c.tryResolve() }\ntry? f()\ntry! f()", ["unwired"]),
    (
      "c.register(L.self, argument: Int.self) { _, _ in L() }\nc.resolve(L.self, argument: \"7\")",
      ["unwired"]
    ),
    (
      "protocol P {}\nc.register(L.self, argument: P.self) { _, _ in L() }\nc.register(L.self, argument: Int.self) { _, _ in L() }\nc.resolve(L.self, argument: L())",
      []
    ),
    ("c.register(L.self, name: \"caf\\u{E9}\") { L() }\nc.resolve(L.self, name: #\"café\"#)", []),
    (
      "struct S { var n = 1 }\nclass K { convenience init(n: Int = 1) { self.init() } }\nc.register(S.self, using: S.init)\nc.register(K.self, using: K.init)",
      []
    ),
    ("struct S { init() throws { try c.tryResolve(L.self) } }\ndo { try S() } catch {}", []),
    ("do { try [1].forEach { _ in try c.tryResolve(L.self) } } catch {}", []),
    ("do { Task { try await c.resolveAsync(L.self) } } catch {}", ["unwired"]),
    ("c.register(L.self, name: .none) { L() }\nc.resolve(L.self)", []),
    ("#if os(watchOS) || os(Windows)\nc.resolve(L.self)\n#endif", []),
    ("#if os(macOS)\nc.resolve(L.self)\n#endif", ["unwired"]),
    ("c.register(L.self) { c in (try? c.tryResolve(L.self)) ?? L() }", []),
    ("c.register(L.self) { c in c.afterBuilding(L()) { _ = c.resolve(L.self) } }", []),
    ("if c.isRegistered(L.self) { c.resolve(L.self) }", []),
    ("c.unregister(L.self)\nstruct V { @InjectedModel var model: L }", ["unwired"]),
    (
      "final class P: Container { static let shared = P(); var l: Factory<L> { promised() }; func autoRegister() { l.register { L() } } }\nstruct S { @Injected(\\P.l) var l }",
      []
    ),
    (
      "final class P: Container { var l: Factory<L> { promised() } }\nstruct S { @Injected(\\P.l) var l }",
      ["unwired"]
    ),
  ])
  func whatRunsAndWhatFails(code: String, rules: [String]) throws {
    #expect(
      try check(["App": "import Crosswire\nstruct L {}\nlet c = Container.shared\n" + code]).map(
        \.rule) == rules)
  }
}
