import Testing

@testable import CrosswireTool

/// Each sample runs with the first filling of its `HOLE`, and stops with the second.
@Suite(.ownThreads) struct FalseErrorTests: ProofSamples {
  @Test(arguments: [
    "_ = state.api ?? container.resolve(API.self)!", "if state.api == nil { use() }",
    "if let api = state.api { print(api) } else { use() }",
  ])
  func aPropertyThatIsAlwaysSetNeedsNoFallback(use: String) throws {
    let code = "final class State { var api: API? = API(); HOLE }\nlet state = State()\n" + use
    #expect(try !hasError(code, ""))
    #expect(try hasError(code, "func drop() { api = nil }"))
  }

  @Test(arguments: [
    ("Parameters", "[String: Any]"), ("[String: Any]", "Parameters"),
    ("Codable", "(Decodable & Encodable)"), ("Completion", "((Int) -> Void)"),
  ])
  func aNameThatWasNotReadMayBeAnAlias(registered: String, asked: String) throws {
    let code =
      "container.register(HOLE.self) { _ in make() }\n_ = container.resolve(\(asked).self)!"
    #expect(try !hasError(code, registered))
    #expect(try hasError(code, "API"))
  }

  @Test func aMethodMayBeNamedInit() throws {
    let code = "struct Tracker { init() {}; static func `init`() { use() } }\n_ = HOLE"
    #expect(try !hasError(code, "Tracker()"))
    #expect(try hasError(code, "Tracker.`init`()"))
  }

  @Test(arguments: [
    "func fill() { all[\"\\(API.self)\", default: []].append(API()) }",
    "func fill() { add(API()); let saved = all; all.removeAll(); all = saved }",
  ])
  func onesOwnContainerMayBeFilledInOtherWays(filling: String) throws {
    let code = """
      final class Locator {
        var all: [String: [Any]] = [:]
        func add<T>(_ value: T) { all["\\(T.self)"] = [value] }
        func get<T>(_ type: T.Type) -> T { all["\\(type)"]!.last as! T }
        HOLE
      }
      let all = Locator(); all.fill(); _ = all.get(API.self)
      """
    #expect(try !hasError(code, filling))
    #expect(try hasError(code, "func fill() {}"))
  }

  @Test(arguments: [
    (
      """
      @main struct Shop: App {
        @HOLE(\\.model) var model
        init() { Container.shared.model.register { Model() } }
        var body: some Scene { WindowGroup { Text("").environmentObject(model) } }
      }
      """, "InjectedObject", "Injected"
    ),
    (
      """
      extension Container { var kept: Factory<Model> { self { fatalError() }.HOLE } }
      Container.shared.kept.register { Model() }
      _ = Container.shared.kept(); Container.shared.reset(); _ = Container.shared.kept()
      """, "singleton", "unique"
    ),
  ])
  func factoryMayResolveLaterOrNotAtAll(code: String, sound: String, faulty: String) throws {
    func hasError(_ filling: String) throws -> Bool {
      let head = """
        import Factory
        final class Model: ObservableObject {}
        extension Container { var model: Factory<Model> { self { fatalError() } } }

        """
      return try severities(head + code, filling).contains(.error)
    }
    #expect(try !hasError(sound) && hasError(faulty))
  }

  @Test func aValueThatIsKeptOutlivesItsFactory() throws {
    let code = """
      final class Locator {
        var makers: [String: () -> Any] = [:]
        var kept: [String: Any] = [:]
        func add<T>(_ make: @escaping () -> T) { makers["\\(T.self)"] = make }
        func get<T>(_ type: T.Type) -> T {
          if let known = kept["\\(type)"] as? T { return known }
          let made = makers["\\(type)"]!() as! T
          kept["\\(type)"] = made
          return made
        }
        func clear() { makers.removeAll(); HOLE }
      }
      let all = Locator(); all.add { API() }; _ = all.get(API.self); all.clear(); _ = all.get(API.self)
      """
    #expect(try !hasError(code, ""))
    #expect(try hasError(code, "kept.removeAll()"))
  }

  @Test(arguments: [
    (
      """
      class Service { func run() { use() } }; final class Stub: Service { override func run() {} }
      container.register(Service.self) { _ in HOLE() }
      container.resolve(Service.self)!.run()
      """, "Stub", "Service"
    ),
    (
      """
      protocol Listener: AnyObject { func didScan() }
      final class Scanner { weak var listener: Listener?; var rules: [() -> Void] = []; func scan() { listener?.didScan(); rules.forEach { $0() } } }
      let scanner = Scanner()
      final class Screen: UIViewController, Listener {
        required init?(coder: NSCoder) { fatalError() }
        override func viewDidLoad() { scanner.listener = self; scanner.rules.append { use() } }
        func didScan() { use() }
      }
      HOLE; scanner.scan()
      """, "work()", "_ = Screen()"
    ),
    (
      "class Home: UIViewController { static func show(_ it: Any) { use() }; func load() { HOLE(self) } }\nHome().load()",
      "show", "Home.show"
    ),
    (
      "class Home { static func make() -> Int { use(); return 1 }; func load(_ count: Int = make()) {} }\nHome().load(HOLE)",
      "1", ""
    ),
    (
      "func log(_ text: @autoclosure () -> Any, isOn: Bool) { if isOn { print(text()) } }\nlog(use(), isOn: HOLE)",
      "false", "true"
    ),
    (
      "protocol Part {}; extension Part { func start() {} }\nstruct Net: Part { func start() { use() } }\nlet part: HOLE = Net(); part.start()",
      "Part", "Net"
    ),
    (
      """
      final class Model: ObservableObject { init(api: API = container.resolve(API.self)!) {} }
      struct Home: View { @StateObject var model = Model(); init() { HOLE }; var body: some View { Text("") } }
      @main struct Shop: App { var body: some Scene { WindowGroup { Home() } } }
      """, "_model = StateObject(wrappedValue: Model(api: API()))", "work()"
    ),
    ("func log(_ text: @autoclosure () -> Any) { HOLE }\nlog(use())", "work()", "print(text())"),
    (
      """
      @propertyWrapper struct Lookup<T> { var wrappedValue: T { container.resolve(T.self)! } }
      class Cart { @Lookup private var source: API; func show() { HOLE } }
      class Feed { var source = 1; func show() { events.sink { owner in print(owner.source) } } }
      Cart().show(); Feed().show()
      """, "work()", "events.sink { owner in print(owner.source) }"
    ),
    (
      """
      struct One<T>: Assembly { let make: (Resolver) -> T; func assemble(container: Container) { container.register(T.self, factory: make) } }
      class Part { let assembly: Assembly; init<T>(_ make: @escaping (Resolver) -> T) { assembly = One(make: make) } }
      class Builder {
        var parts: [Part] = []
        func add(_ part: Part) -> Builder { parts.append(part); return self }
        func build() -> Resolver { Assembler(parts.map { $0.assembly }).resolver }
      }
      _ = Builder().add(Part { _ in HOLE }).build().resolve(API.self)!
      """, "API()", "1"
    ),
    (
      """
      struct One<T>: Assembly { let make: (Resolver) -> T; func assemble(container: Container) { container.register(T.self, factory: make) } }
      _ = Assembler([One { _ in 1 }, One { (all: Resolver) -> String in _ = all.resolve(HOLE.self)!; return "" }]).resolver.resolve(String.self)!
      """, "Int", "API"
    ),
    (
      """
      protocol Session { func restore(then done: () -> Void) }
      class Stored: Session { func restore(then done: () -> Void) { done() } }
      container.autoregister(Session.self, initializer: Stored.init)
      HOLE; container.resolve(Session.self)!.restore { use() }
      """, "wire()", "work()"
    ),
    (
      """
      class Feed { let own = API(); func load() -> () -> API { { [weak self] in HOLE container.resolve(API.self)! } } }
      let feed = Feed(); _ = feed.load()()
      """, "self?.own ??", "self?.log();"
    ),
    (
      """
      struct One<T>: Assembly { let make: () -> T, type: T.Type; func assemble(container: Container) { container.register(type) { _ in make() } } }
      protocol Ledger {}; final class Books: Ledger {}
      _ = Assembler([One(make: { Books() }, type: HOLE.self)]).resolver.resolve(Ledger.self)!
      """, "Ledger", "Books"
    ),
    (
      """
      protocol Ledger {}; final class Books: Ledger {}
      container.register(Books.self) { _ in Books() }.initCompleted { _, _ in }HOLE
      _ = container.resolve(Ledger.self)!
      """, ".implements(Ledger.self)", ""
    ),
    (
      """
      func setUp() { container.register(Int.self) { _ in use(); return 1 }; HOLE }
      if container.resolve(Int.self) == nil { setUp() }
      _ = container.resolve(Int.self)!
      """, "wire()", "work()"
    ),
    (
      """
      struct Parts: Assembly { func assemble(container: Container) { wire() } }
      class Root: Assembler { init() { super.init(container: container); HOLE } }
      _ = Root(); use()
      """, "applyAssembly(Parts())", "work()"
    ),
    (
      """
      struct Parts: Assembly { func assemble(container: Container) { wire() } }
      class Flow: FetchedCoordinator { override func assemblies() -> [Assembly] { [HOLE] }; override func start() { use() } }
      _ = Flow()
      """, "Parts()", ""
    ),
    (
      """
      struct Parts: Assembly { func assemble(container: Container) { wire() } }
      Fetched.load([HOLE]); use()
      """, "Parts()", ""
    ),
    (
      """
      struct Parts: Assembly { func assemble(container: Container) { wire() } }
      struct Feature: FetchedModule { var assemblies: [Assembly] { [HOLE] } }
      Fetched.load(Feature()); use()
      """, "Parts()", ""
    ),
    (
      """
      class Boot { class func go(again: Bool = false) {}; class func start() { go() } }
      class Real: Boot { override class func go(again: Bool) { wire() } }
      HOLE.start(); use()
      """, "Real", "Boot"
    ),
    (
      """
      struct Parts: Assembly { func assemble(container: Container) { wire() } }
      func run() { var all: [Assembly] = []; func add() { HOLE }; add(); _ = Assembler(all); use() }
      run()
      """, "all.append(Parts())", "work()"
    ),
    (
      """
      class Screen {}; class Home: Screen {}
      container.register(HOLE.self) { (_, title: String) in Home() }
      let first: Screen = container ~> (Home.self, "Home")
      """, "Home", "Screen"
    ),
  ])
  func onlyWhatStopsIsAnError(code: String, sound: String, faulty: String) throws {
    #expect(try !hasError(code, sound))
    #expect(try hasError(code, faulty))
  }

  /// The folders of an app that the configuration lists may really be several modules.
  @Test(arguments: [("Local.Store", ""), ("Store", "protocol Store {}")])
  func aTypeOfAnotherFolderIsNeitherProvenNorRefuted(registered: String, namesake: String) throws {
    let folder = try Folder([
      Configuration.fileName:
        #"{"rules": {"unproven": "note"}, "apps": [{"name": "Shop", "sources": ["Sources"]}]}"#,
      "Sources/Local/Store.swift": "protocol Store {}", "Sources/Remote/Store.swift": namesake,
      "Sources/main.swift": """
      import Local
      import Swinject
      let container = Container()
      container.register(\(registered).self) { _ in make() }
      _ = container.resolve(Store.self)!
      """,
    ])
    #expect(try folder.report().findings.map(\.rule) == ["unproven"])
  }

  @Test func aViewThatTwoFoldersDeclareGetsNoError() throws {
    let folder = try Folder([
      Configuration.fileName:
        #"{"rules": {"unproven": "note"}, "apps": [{"name": "Shop", "sources": ["Sources"]}]}"#,
      "Sources/Orders/Row.swift":
        "import SwiftUI\nstruct Row: View { var body: some View { Text(\"\") } }",
      "Sources/Cart/Row.swift": """
      import SwiftUI
      final class Cart: ObservableObject { var count = 0 }
      struct Row: View { @EnvironmentObject var cart: Cart; var body: some View { Text("\\(cart.count)") } }
      """,
      "Sources/Orders/Shop.swift":
        "import SwiftUI\n@main struct Shop: App { var body: some Scene { WindowGroup { Row() } } }",
    ])
    #expect(try folder.report().findings.map(\.rule) == ["unproven"])
  }

  @Test func eachClosureThatMayBeTheFactoryIsFollowed() throws {
    let code = """
      let plain: (Resolver) -> Int = { _ in 1 }
      container.register(Int.self, factory: flag ? plain : { _ in use(); return 2 })
      HOLE; _ = container.resolve(Int.self)!; wire()
      """
    func doubted(_ filling: String) throws -> [String] {
      try check(["App": LaunchTests.head + code.replacingOccurrences(of: "HOLE", with: filling)])
        .map(\.subject)
    }
    #expect(try !doubted("wire()").contains("API"))
    #expect(try doubted("work()").contains("API"))
  }
}
