import Testing

@testable import CrosswireTool

/// Registrations in a library's container that may not have run, or may not serve.
@Suite(.ownThreads) struct FalseProofTests: ProofSamples {
  @Test(arguments: [
    ("func run() { defer { use() }; HOLE; wire() }\nrun()", "work()", "if flag { return }"),
    (
      """
      final class Session { HOLE var user = "" { didSet { use() } }; init() { user = "guest" } }
      let session = Session(); wire(); session.user = "ada"
      """, "", "@Published"
    ),
    (
      """
      final class Session { var user = "" { didSet { use() } }; init() { HOLE } }
      let session = Session(); wire(); session.user = "ada"
      """, #"user = "guest""#, #"defer { user = "guest" }"#
    ),
    (
      """
      final class Model: ObservableObject { let api = container.resolve(API.self)!; func start() { use() } }
      @main struct Shop: App { @StateObject var model = Model(); init() { HOLE }; var body: some Scene { WindowGroup { Text("") } } }
      """, "wire(); _ = model", "_ = model; wire()"
    ),
    (
      """
      @main class Delegate: UIResponder, UIApplicationDelegate {
        HOLE func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { wire(); return true }
        func applicationDidBecomeActive(_ app: UIApplication) { use() }
      }
      """, "", "private"
    ),
    (
      "func run() {\n#if DEBUG\ndefer { container.removeAll() }\n#endif\nwire(); use() }\nrun(); HOLE",
      "work()", "use()"
    ),
    (
      "func run() { var own = Container(); defer { _ = own.resolve(API.self)! }; HOLE; own = container }\nwire(); run()",
      "work()", "if flag { return }"
    ),
    (
      "enum Logout { static let once: Void = { container.removeAll(); HOLE }() }\nwire(); _ = Logout.once; use()",
      "wire()", "work()"
    ),
    (
      """
      enum Logout { static var isDone = false; static func run() { guard !isDone else { return }; isDone = true; HOLE } }
      wire(); Logout.run(); use()
      """, "work()", "container.removeAll()"
    ),
    (
      "func run() { wire(); defer { use() }; container.removeAll(); HOLE; wire() }\nrun()",
      "work()", "if flag { return }"
    ),
    (
      "func run() throws { wire(); defer { use() }; container.removeAll(); HOLE; wire() }\ntry? run()",
      "work()", "try load()"
    ),
    (
      "func run() { HOLE; if flag { return }; work() }\nrun(); use()", "defer { wire() }",
      "if other { return }; defer { wire() }"
    ),
    (
      """
      final class Holder { static var shared: Holder!; var own = Container(); init() { own.register(API.self) { _ in API() } } }
      Holder.shared = Holder(); HOLE; _ = Holder.shared.own.resolve(API.self)!
      """, "work()", "Holder.shared = nil"
    ),
    (
      """
      final class Link { static var last: Link?; var next: Link? = Link.last; func go() { use() } }
      HOLE; Link.last = Link(); Link.last?.next?.go()
      """, "wire()", "work()"
    ),
    (
      "func run() { var own = Container(); own.register(API.self) { _ in API() }; HOLE; _ = own.resolve(API.self)! }\nrun()",
      "work()", "renew(&own)"
    ),
    (
      """
      struct Full: Assembly { func assemble(container: Container) { container.register(API.self) { _ in API() } } }
      struct Bare: Assembly { func assemble(container: Container) { container.register(Int.self) { _ in 1 } } }
      func make(_ all: [Assembly]) -> Resolver { Assembler(all).resolver }
      func run() { let first = make([HOLE]), second = make([Full()]); _ = first.resolve(API.self)! }
      run()
      """, "Bare(), Full()", "Bare()"
    ),
    (
      """
      protocol Boot { func go() }; extension Boot { func go() {} }
      class Base: Boot { HOLE }
      class Real: Base { func go() { wire() } }
      let boot: Boot = Real(); boot.go(); use()
      """, "func go() {}", ""
    ),
    (
      """
      protocol Boot { func go(_ mode: Int) }; extension Boot { func go(_ mode: Int) {} }
      struct Real: Boot { func go(_ mode: HOLE) { wire() } }
      let boot: Boot = Real(); boot.go(1); use()
      """, "Int", "Int, again: Bool = false"
    ),
    (
      """
      protocol Boot { func go(_ mode: Int) }; extension Boot { func go(_ mode: Int) {} }
      struct Real: Boot { func go(_ mode: HOLE) { wire() } }
      let boot: Boot = Real(); boot.go(1); use()
      """, "Int", "Int?"
    ),
    (
      """
      protocol Boot { func go() }; extension Boot { func go() {} }
      struct Real: Boot { func go() HOLE { wire() } }
      let boot: Boot = Real(); boot.go(); use()
      """, "", "async"
    ),
    (
      """
      let child = Container()
      HOLE.register(API.self) { _ in API() }
      guard let api = child.resolve(API.self) ?? container.resolve(API.self) else { fatalError() }
      use()
      """, "container", "child"
    ),
    (
      "class Boot { lazy var done: Int = { wire(); return 1 }() }\nlet boot = Boot(); HOLE; _ = boot.done; use()",
      "work()", "boot.done = 2"
    ),
    (
      """
      class Boot { func go(again: Bool = false) { wire() } }
      class Idle: Boot { override func go(again: Bool) {} }
      let boot: Boot = HOLE(); boot.go(); use()
      """, "Boot", "Idle"
    ),
    (
      "func renew() throws { HOLE; try load(); wire() }\nwire(); try? renew(); use()", "work()",
      "container.removeAll()"
    ),
    (
      """
      enum Session { static var own: Container? }
      func open() { let own = Container(); own.register(API.self) { _ in API() }; Session.own = own }
      open(); HOLE; _ = Session.own!.resolve(API.self)!
      """, "work()", "Session.own = nil"
    ),
    (
      """
      struct Full: Assembly { func assemble(container: Container) { container.register(API.self) { _ in API() } } }
      struct Bare: Assembly { func assemble(container: Container) {} }
      func run() { var all: [Assembly] = plugins() + [HOLE]; if flag { all.append(Full()) }; _ = Assembler(all).resolver.resolve(API.self)! }
      run()
      """, "Full()", "Bare()"
    ),
    (
      """
      protocol Step { func go() }
      struct Real: Step { func go() { container.register(API.self) { _ in API() } } }
      struct Other: Step { func go() { container.register(Int.self) { _ in 1 } } }
      struct All: Step { private var steps: [Step]; init(_ steps: [Step]) { self.steps = steps }; func go() { steps.forEach { $0.go() } } }
      _ = All([Real()]); All([Other(), HOLE]).go(); use()
      """, "Real()", "Other()"
    ),
    (
      """
      enum Services {
        static var made: Container?
        static var shared: Container { if made == nil { made = make() }; return made! }
        static func make() -> Container { let own = Container(); HOLE; return own }
      }
      class Cart { static let shared = Cart(); let api = Services.shared.resolve(API.self)! }
      _ = Cart.shared
      """, "own.register(API.self) { _ in API() }",
      "if flag { own.register(API.self) { _ in API() } }"
    ),
    (
      "func renew() throws { HOLE; try load(); wire() }\nwire(); Task { try renew() }; use()",
      "work()",
      "container.removeAll()"
    ),
    ("container.HOLE(API.self, factory: { _ in API() }); use()", "_register", "other"),
    (
      "func run() { if ProcessInfo.processInfo.environment[\"HOLE\"] != nil { return }; wire() }\nrun(); use()",
      "XCInjectBundleInto", "DEMO"
    ),
    ("HOLE { wire() }\nuse()", "DispatchQueue.main.sync", "Cloud.shared.sync"),
    ("HOLE { wire() }\nuse()", "queue.sync(flags: .barrier)", "queue.async(flags: .barrier)"),
    ("wire(); rows.filter { _ in HOLE }; use()", "use()", "container.removeAll()"),
    (
      """
      protocol Step { func go() }
      struct Real: Step { func go() { wire() } }; struct Idle: Step { func go() {} }
      final class Boot { HOLE step: Step = Real(); func mute() { step = Idle() } }
      let boot = Boot(); boot.mute(); boot.step.go(); use()
      """, "let", "var"
    ),
    (
      """
      protocol Step { func go() }
      struct First: Step { func go() { container.register(API.self) { _ in API() } } }; struct Idle: Step { func go() {} }
      struct Next: Step { let before: Step; init(after: Step) { before = after }; func go() { before.go() } }
      _ = Next(after: First()); Next(after: HOLE).go(); use()
      """, "First()", "Idle()"
    ),
    (
      "class Job: Operation { override func main() { use() } }\nHOLE; Job().start(); wire()",
      "wire()", "work()"
    ),
    (
      """
      func first() { guard let number = container.resolve(Int.self) else { return }; container.register(Bool.self) { _ in true } }
      func second() { if let flag = container.resolve(Bool.self)HOLE { wire() } }
      container.register(Int.self) { _ in 1 }
      first(); second(); use()
      """, "", ", flag"
    ),
    (
      """
      @main class Delegate: UIApplicationDelegate {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { wire(); return true }
        func application(_ app: UIApplication, HOLE coder: NSCoder) -> Bool { use(); return true }
      }
      """, "shouldSaveSecureApplicationState", "shouldRestoreSecureApplicationState"
    ),
    (
      """
      @main class Delegate: UIApplicationDelegate, UNUserNotificationCenterDelegate {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { HOLE; return true }
        func userNotificationCenter(_ center: Center, didReceive response: Response) { use() }
      }
      class Scenes: UIWindowSceneDelegate { func scene(_ scene: UIScene, willConnectTo session: Session) { wire() } }
      """, "wire()", "work()"
    ),
    (
      "final class Boot { func go() { wire() }; func later() -> () -> Void { { [HOLE self] in self?.go() } } }\nBoot().later()(); use()",
      "", "weak"
    ),
    (
      "final class Boot { func later() -> () -> Void { { [HOLE self] in guard let self else { return }; wire() } } }\nBoot().later()(); use()",
      "", "weak"
    ),
    (
      "var own = Container(), other = Container()\nown.register(API.self) { _ in API() }; HOLE; _ = own.resolve(API.self)!",
      "work()", "swap(&own, &other)"
    ),
    (
      """
      class Flow { let own = Container(); func wire() { own.register(API.self) { _ in API() } }; func run() { _ = own.resolve(API.self)! } }
      var flows: [Flow] = []
      func add() { flows.append(Flow()) }
      HOLE { add() }
      let first: Flow = flows[0], last: Flow = flows[flows.count - 1]
      first.wire(); last.run()
      """, "do", "for _ in 0..<2"
    ),
    (
      "func name() -> String { wire(); return \"\" }\nHOLE; use()", "print(name())",
      "logger.debug(name())"
    ),
    (
      "func name() -> String { wire(); return \"\" }\nHOLE; use()", "_ = names[name()]",
      "_ = names[0, default: name()]"
    ),
    (
      """
      struct Row: Decodable { init(from decoder: Decoder) throws { use() } }
      struct Page: Decodable { let rows: [Row] }
      HOLE; _ = try JSONDecoder().decode([Page].self, from: data); wire()
      """, "wire()", "work()"
    ),
    (
      "class Badge: UIView { override func layoutSubviews() { use() } }\nHOLE; Badge().layoutIfNeeded(); wire()",
      "wire()", "work()"
    ),
    ("container.register(API.self) { _ in HOLE }; use()", "API()", "fatalError()"),
    (
      """
      class Home: UIViewController { let api = container.resolve(API.self)! }
      @main class Delegate: UIApplicationDelegate {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool {
          HOLE; window?.rootViewController = storyboard.instantiateInitialViewController(); wire()
        }
      }
      """, "wire()", "work()"
    ),
    (
      """
      @main class Delegate: UIApplicationDelegate {
        func applicationDidFinishLaunching(_ app: UIApplication) { wire() }
        func application(_ app: UIApplication, HOLE options: Options?) -> Bool { true }
        func applicationDidBecomeActive(_ app: UIApplication) { use() }
      }
      """, "willFinishLaunchingWithOptions", "didFinishLaunchingWithOptions"
    ),
  ])
  func aRegistrationMustHaveRun(code: String, sound: String, faulty: String) throws {
    try expectProof(of: LaunchTests.head + code, with: sound, not: faulty)
  }

  @Test func resolverForwardsOnlyToWhatHasNoName() throws {
    let code = """
      import Resolver
      protocol Ledger {}; final class Books: Ledger {}
      Resolver.register(HOLE) { Books() }.resolveProperties { _, _ in }.implements(Ledger.self)
      _ = Resolver.resolve(Ledger.self)
      """
    try expectProof(of: code, with: "", not: "name: \"main\"")
  }

  @Test(arguments: [
    "Container.shared.manager.pop(); use()", "Container.$shared.withValue(Container()) { use() }",
  ])
  func factorysRegistrationsCanBeSetAside(faulty: String) throws {
    let code = """
      import Factory
      final class User {}
      extension Container { var user: Factory<User> { self { fatalError() } } }
      func use() { _ = Container.shared.user() }
      Container.shared.user.register { User() }
      HOLE
      """
    try expectProof(of: code, with: "use()", not: faulty)
  }

  @Test func aForcedFactoryMustNotGiveNil() throws {
    let code = """
      import Factory
      final class User {}
      enum Session { static var user: User? }
      extension Container { var user: Factory<User?> { self { HOLE } } }
      _ = Container.shared.user()!
      """
    try expectProof(of: code, with: "User()", not: "Session.user")
  }

  @Test(arguments: [
    "class Screen: UIViewController, View { func bind(reactor: Model) { use() } }",
    "class Screen: ChartsController { @IBAction func tapped() { use() } }",
  ])
  func aFetchedPackageMayLeadTheSystemHere(screen: String) throws {
    #expect(try severities(LaunchTests.head + screen, "") == [.error])
  }

  @Test func aHookThatResolvesBeforeItRegisters() throws {
    let code = """
      import Resolver
      final class API {}; final class Model { @Injected var api: API }
      func wire() { Resolver.register { API() } }
      extension Resolver: ResolverRegistering { static func registerAllServices() { HOLE } }
      let api: API = Resolver.resolve()
      """
    try expectProof(of: code, with: "wire(); _ = Model()", not: "_ = Model(); wire()")
  }

  @Test(arguments: [
    (
      "@main class Delegate: UIResponder, UIApplicationDelegate { func application(HOLE app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { wire(); return true } }",
      "_", "application"
    ),
    (
      """
      class Delegate: NSObject, UIApplicationDelegate { func applicationDidFinishLaunching(_ app: UIApplication) { wire() } }
      @main struct Shop: App { HOLE var delegate: Delegate?; var body: some Scene { WindowGroup { Text("").onAppear { use() } } } }
      """, "@UIApplicationDelegateAdaptor", ""
    ),
  ])
  func aLaunchCallbackThatTheSystemDoesNotCall(code: String, sound: String, faulty: String) throws {
    let screen = "\nclass Screen: UIViewController { @IBAction func tap() { use() } }"
    try expectProof(of: LaunchTests.head + code + screen, with: sound, not: faulty)
  }

  @Test(arguments: [
    (
      """
      protocol Tabs: RemoteScreens {}
      final class Home: Tabs { func make(params: Int) { use() } }
      let tabs: Tabs = Home()
      HOLE
      """, "wire(); tabs.make(params: 1)", "tabs.make(params: 1); wire()"
    ),
    (
      "wire(); container.autoregister(HOLE.self, initializer: HOLE.init)\n_ = container.resolve(HOLE.self)!",
      "JSONDecoder", "RemoteLogin"
    ),
  ])
  func whatAFetchedPackageDeclares(code: String, sound: String, faulty: String) throws {
    try expectProof(of: "import Remote\n" + LaunchTests.head + code, with: sound, not: faulty)
  }

  @Test(arguments: [
    #"if name != "A" { wire() }"#, #"switch name { case "A": break; default: wire() }"#,
  ])
  func aTeamsTypeMayCompareItsLiteralsInAnyWay(branch: String) throws {
    let code = """
      struct Name: ExpressibleByStringLiteral, Equatable {
        let text: String
        init(stringLiteral: String) { text = stringLiteral.lowercased() }
      }
      let name: HOLE = "a"
      \(branch); use()
      """
    try expectProof(of: LaunchTests.head + code, with: "String", not: "Name")
  }

  @Test(arguments: ["T == Int", "T: Counting"])
  func aLiveValueMayBeConditional(condition: String) throws {
    let code = """
      import Dependencies
      protocol Counting {}
      extension Int: Counting {}
      enum Key<T>: TestDependencyKey { static var testValue: Int { 0 } }
      extension Key: DependencyKey where \(condition) { static var liveValue: Int { 1 } }
      struct Screen { @Dependency(Key<HOLE>.self) var count }
      _ = Screen().count
      """
    try expectProof(of: code, with: "Int", not: "String")
  }

  @Test func aGenericFunctionMakesAFactoryForEachType() throws {
    let code = """
      import FactoryKit
      extension Container { func store<T>(_ type: T.Type) -> Factory<T?> { promised() } }
      Container.shared.store(Int.self).register { 1 }
      _ = Container.shared.store(String.self)()!
      """
    #expect(try check(["App": code]).map(\.rule) == [Unproven.id])
  }

  @Test func anInitializerThatWasNotReadIsNamedAsTheCause() throws {
    let code = """
      wire(); container.autoregister(Login.self, initializer: Login.init)
      _ = container.resolve(Login.self)!
      """
    let notes = try check(["App": "import Remote\n" + LaunchTests.head + code]).flatMap(\.notes)
    #expect(notes.contains { "\($0)".contains("the parameters of its initializer") })
  }
}
