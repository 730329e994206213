import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct FactoryTests {
  @Test(arguments: [("", ["module-never-loaded"]), ("wire()", [])])
  func twoModulesMayDeclareOneFactory(setup: String, rules: [String]) throws {
    let findings = try check([
      "Domain": """
      import Factory
      public protocol Store {}
      extension Container { var store: Factory<Store?> { self { nil } } }
      public func show() { print(Container.shared.store()!) }
      """,
      "Data": """
      import Domain
      import Factory
      struct Disk: Store {}
      extension Container { var store: Factory<Store?> { self { Disk() } } }
      public func wire() { Container.shared.store.register { Disk() } }
      """,
      "App": "import Data\nimport Domain\n\(setup)\nshow()",
    ])
    #expect(findings.map(\.rule) == rules)
  }

  @Test(arguments: ["Factory", "FactoryKit", "CrosswireFactory"])
  func promisesAndCycles(module: String) throws {
    // Factory's own promises stop a debug build.
    let broken = module == "CrosswireFactory" ? "warning unwired-optional" : "error unwired"
    try expectMarked([
      "App": """
      import \(module)
      final class Services: SharedContainer { static let shared = Services(); var ads: Factory<Ads?> { promised() } }
      extension Container {
        var ledger: Factory<Ledger?> { promised() }
        var mailer: Factory<Mailer?> { self { nil }.singleton }
        var store: Factory<Store> { Factory(self) { fatalError() } }
        var feed: Factory<Feed?> { promised() }
        var news: Factory<News?> { promised() }
        var hen: Factory<Hen> { self { Hen(self.egg()) } }
        var egg: Factory<Egg> { self { Egg() } }
        var cat: Factory<Cat> { self { Cat() } }
      }
      class Egg { @Injected(\\.hen) var hen } // ! error dependency-cycle egg
      class Cat { @LazyInjected(\\.cat) var cat }
      extension Container: AutoRegistering { func autoRegister() { feed.cached.register { RSS() }; news { Wire() } } }
      struct S {
        @Injected(\\.ledger) var a // ! \(broken) ledger
        @LazyInjected(\\.store) var b // ! error unwired store
        @Injected(\\.feed) var c
        @Injected(\\.news) var d
        let e = resolve(\\Services.ads) // ! \(broken) ads
        let f = Container.shared.mailer()! // ! error unwired mailer
      }
      print(S().b, Container.shared.hen(), Container.shared.cat())
      """
    ])
  }

  @Test func aDefaultMayTrapThroughAHelper() throws {
    try expectMarked([
      "App": """
      import Factory
      func missing<T>() -> T { fatalError() }
      extension Container { var store: Factory<Store> { self { missing() } } }
      _ = Container.shared.store() // ! error unwired store
      """
    ])
  }

  @Test(arguments: ["resolveOnMainActor()", "resolveOnGlobalActor(MainActor.shared)"])
  func aResolveOnAnActorIsANeed(call: String) throws {
    try expectMarked([
      "App": """
      import FactoryKit
      extension Container { var store: Factory<Store> { self { fatalError() } } }
      _ = Container.shared.store.\(call) // ! error unwired store
      """
    ])
  }

  @Test func ourTwoSpellingsShareTheirFactories() throws {
    try expectMarked([
      "Old":
        "import CrosswireFactory\nextension Container { public var ads: Factory<Ads?> { promised() } }\npublic struct Banner { @Injected(\\.ads) var x }",
      "New":
        "import Crosswire\nextension Container { public var url: Factory<String> { promised() } }",
      "Both":
        "import CrosswireFactory\nimport New\npublic struct Page { @LazyInjected(\\.url) public var x } // ! error unwired url",
      "App":
        "import Both\nimport Crosswire\nimport Old\nContainer.shared.ads.register { Ads() }\nprint(Banner(), Page().x)",
    ])
  }

  @Test(arguments: [
    ("Container.shared.manager.reset()", false),
    ("Container.shared.manager.reset(scope: .cached)", true),
    ("Container.shared.reset(options: .scope)", true),
    ("Container.shared.store.reset(.scope)", true),
    ("Container.shared.store.reset()", false),
  ])
  func aResetMayKeepRegistrations(reset: String, isProven: Bool) throws {
    let code = """
      import Factory
      extension Container { var store: Factory<Store> { self { fatalError() } } }
      Container.shared.store.register { Store() }
      \(reset)
      Container.shared.store()
      """
    #expect(try check(["App": code]).isEmpty == isProven)
  }

  @Test func aFactoryMayComeFromAHelperOrAStaticProperty() throws {
    try expectMarked([
      "App": """
      import Factory
      extension Container {
        func required<T>(key: StaticString = #function) -> Factory<T> { Factory(self, key: key) { fatalError() } }
        var store: Factory<Store> { required() }
        var feed: Factory<Feed> { required() }
        static let news = Factory<News> { fatalError() }
      }
      struct Page { @Injected(Container.news) var news } // ! error unwired news
      Container.shared.store.register { Store() }
      print(Container.shared.store(), Page())
      Container.shared.feed() // ! error unwired feed
      """
    ])
  }
}
