import Testing

@testable import CrosswireTool

/// Whether a registration has run yet, where that turns on more than the order of two calls.
@Suite(.ownThreads) struct OrderTests {
  private func findings(_ code: String, _ filling: String) throws -> [Finding] {
    try check(["App": LaunchTests.head + code.replacingOccurrences(of: "HOLE", with: filling)])
  }

  private func rules(_ code: String, _ filling: String) throws -> [String] {
    try findings(code, filling).map(\.rule)
  }

  @Test(arguments: [
    ("Assembler!", "Assembler([Parts()])", "DI.all.resolver.resolve(API.self)!"),
    ("Assembler?", "Assembler([Parts()])", "DI.all!.resolver.resolve(API.self)!"),
    ("Container?", "Container { Parts().assemble(container: $0) }", "(DI.all?.resolve(API.self))!"),
    ("Graph!", "Graph()", "DI.all.assembler.resolver.resolve(API.self)!"),
  ])
  func aContainerThatIsSetLate(type: String, made: String, need: String) throws {
    let code = """
      struct Parts: Assembly { func assemble(container: Container) { container.register(API.self) { _ in API() } } }
      final class Graph { let assembler = Assembler([Parts()]), outer: Graph?; init() { outer = nil } }
      enum DI { static var all: \(type); static func start() { all = \(made) } }
      HOLE { DI.start() }
      _ = \(need)
      """
    #expect(try rules(code, "do") == [])
    #expect(try rules(code, "if flag") == [Unproven.id])
    #expect(try rules(code, "Task") != [])
  }

  @Test func aContainerThatIsMadeOnDemand() throws {
    let code = """
      enum DI {
        static var own: Container!
        static func get() -> API {
          if own == nil { own = Container(); HOLE }
          return own.resolve(API.self)!
        }
      }
      _ = DI.get()
      """
    #expect(try rules(code, "own.register(API.self) { _ in API() }") == [])
    #expect(try rules(code, "work()").contains(ModuleNeverLoaded.id))
  }

  @Test(arguments: [
    "Task { HOLE }", "class Screen: UIViewController { @IBAction func tap() { HOLE } }",
  ])
  func codeThatRunsLaterHasItsOwnOrder(code: String) throws {
    #expect(try rules(code, "wire(); use()") == [])
    #expect(try rules(code, "use(); wire()") == [ResolvedTooEarly.id])
    // Something else may have registered it before, or the need may wait for a later run.
    #expect(try rules(code + "\nTask { wire() }", "use(); wire()") == [Unproven.id])
    #expect(try rules(code, "if flag { use() }; wire()") == [Unproven.id])
    #expect(try rules(code, "container.resolve(API.self)?.stop(); wire()") == [Unproven.id])
  }

  @Test func aViewIsMadeBeforeItAppears() throws {
    let code = """
      struct Home: View { let api = container.resolve(API.self)!; var body: some View { Text("") } }
      @main struct Shop: App { var body: some Scene { WindowGroup { HOLE.onAppear { wire() } } } }
      """
    #expect(try rules(code, "Home()") == [ResolvedTooEarly.id])
    #expect(try rules(code, "Group { if isReady { Home() } }") == [Unproven.id])
    #expect(try rules(code, "Text(\"\").sheet(isPresented: $isOn) { Home() }") == [Unproven.id])
  }

  @Test func anAppHasNoDelegateWithoutAnAdaptor() throws {
    let code = """
      class Delegate: NSObject, UIApplicationDelegate {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { wire(); return true }
      }
      @main struct Shop: App { HOLE var delegate: Delegate?; var body: some Scene { WindowGroup { Text("").onAppear { use() } } } }
      """
    #expect(try rules(code, "@UIApplicationDelegateAdaptor") == [])
    #expect(
      try rules(code + "\ntypealias Adaptor = UIApplicationDelegateAdaptor", "@Adaptor") == [])
    #expect(try rules(code, "") == [ModuleNeverLoaded.id])
  }

  @Test func aSetupThatThrowsOnlyIfALookupFails() throws {
    let code = """
      struct Missing: Error {}
      func get<T>(_ type: T.Type) throws -> T { guard let it = container.resolve(type) else { throw Missing() }; return it }
      func first() throws { container.register(Int.self) { _ in 1 }; _ = try get(Int.self); HOLE }
      do { try first(); wire() } catch { print(error) }
      use()
      """
    #expect(try rules(code, "work()") == [])
    for other in [
      "try work()", "if flag { throw Missing() }", "_ = try Remote(get(Int.self))",
      "for try await row in rows {}",
    ] {
      #expect(try rules(code, other) == [Unproven.id])
    }
    #expect(try rules(code, "_ = try get(Bool.self)").contains(Unproven.id))
  }

  @Test func whatComesBeforeTheFirstTryHasRun() throws {
    let code = "do { HOLE } catch { print(error) }\nuse()"
    #expect(try rules(code, "wire(); try work()") == [])
    #expect(try rules(code, "try work(); wire()") == [Unproven.id])
  }

  @Test func aConstantThatEachBuildSetsChoosesTheRegistrations() throws {
    let code = """
      enum Mode { case live, mock }
      func start(_ mode: Mode) { if mode == .live { wire() } }
      func launch() {
        let mode: Mode
        #if false
        mode = .mock
        #else
        HOLE
        #endif
        start(mode); use()
      }
      launch()
      """
    #expect(try rules(code, "mode = .live") == [])
    #expect(try rules(code, "mode = .mock") == [ModuleNeverLoaded.id])
    #expect(try rules(code, "if flag { mode = .live } else { mode = .mock }") == [Unproven.id])
  }

  @Test func aStaticCannotBeReadWhileItIsMade() throws {
    let code = """
      final class Feed { let api = DI.shared.own.resolve(API.self)! }
      final class DI {
        static let shared = DI()
        let own = Container()
        init() { own.register(API.self) { _ in API() }; HOLE }
      }
      _ = DI.shared.own.resolve(Feed.self)!
      """
    #expect(try rules(code, "own.register(Feed.self) { _ in Feed() }") == [])
    let eager = try findings(code, "let feed = Feed(); own.register(Feed.self) { _ in feed }")
    #expect(eager.map(\.rule) == [ResolvedTooEarly.id])
    #expect(text(eager).contains("while 'DI.shared' is still being made"))
  }

  @Test func aStaticContainerThatIsReplaced() throws {
    let code = """
      final class Locator {
        static var main = Locator()
        private var all: [ObjectIdentifier: Any] = [:]
        func add<T>(_ value: T) { all[ObjectIdentifier(T.self)] = value }
        func get<T>(_ type: T.Type) -> T { all[ObjectIdentifier(type)] as! T }
      }
      func install() { let own = Locator(); own.add(API()); Locator.main = own }
      func ask() { _ = Locator.main.get(API.self) }
      wire(); HOLE
      """
    #expect(try rules(code, "install(); ask()") == [])
    for other in [
      "ask(); install()", "if flag { install() }; ask()",
      "install(); Locator.main = Locator(); ask()",
      "let early = Locator.main; install(); _ = early.get(API.self)",
    ] { #expect(try rules(code, other) != []) }
  }

  @Test(arguments: [
    "if let old = session { _ = old.resolve(API.self)! }", "_ = session?.resolve(API.self)!",
  ])
  func anOptionalContainerIsNotAskedUntilItExists(closing: String) throws {
    let code = """
      var session: Container?
      func logIn() { HOLE; let new = Container(); new.register(API.self) { _ in API() }; session = new }
      wire(); Task { logIn() }
      """
    #expect(try findings(code, closing).allSatisfy { $0.severity != .error })
  }

  @Test(arguments: [
    ("init() { _model = StateObject(wrappedValue: Model()) }", "Detail()"),
    ("", "Detail(model: Model())"),
  ])
  func aStateObjectIsMadeOnlyWhenItsViewIsShown(initializer: String, made: String) throws {
    let code = """
      final class Model: ObservableObject { let api = container.resolve(API.self)! }
      struct Detail: View { @StateObject var model: Model; \(initializer); var body: some View { Text("") } }
      @main struct Shop: App { var body: some Scene { WindowGroup { NavigationLink(destination: HOLE).onAppear { wire() } } } }
      """
    #expect(try rules(code, made).contains(Unproven.id))
  }

  @Test func aMethodOfAClassThatNothingMakesHasNoError() throws {
    let code = """
      final class Flow { init() { wire() }; func start() { use() } }
      container.resolve(Flow.self)!.start()
      """
    let errors = try findings(code, "").filter { $0.severity == .error }
    #expect(errors.map(\.subject) == ["Flow"])
  }

  @Test func toNameABundleMakesNoController() throws {
    let code = """
      class Screen: UIViewController { let api = container.resolve(API.self)! }
      @main class Delegate: UIApplicationDelegate {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { _ = HOLE(for: Screen.self); return true }
      }
      class Scenes: UIWindowSceneDelegate { func scene(_ scene: UIScene, willConnectTo session: Session) { wire(); _ = Screen() } }
      """
    #expect(try rules(code, "Bundle") == [])
    #expect(try rules(code, "Router") == [Unproven.id])
  }

  @Test func theReasonNamesTheWayAndWhatMaySkipTheRegistration() throws {
    let code = """
      func setUp() { guard flag else { return }; wire() }
      func open() { use() }
      setUp(); open()
      """
    let reason = "may not have run on the way open -> use; 'setUp' may end without it"
    #expect(try text(findings(code, "")).contains(reason))
  }

  @Test(arguments: [
    ("init()", [ResolvedTooEarly.id], []), ("init?()", [Unproven.id], [Unproven.id]),
  ])
  func aPropertyThatWasJustSetIsNotNil(initializer: String, early: [String], wired: [String]) throws
  {
    let code = """
      final class Flow { \(initializer) {}; func show() { use() }; func start() { wire() } }
      final class Launcher { var flow: Flow?; func go() { flow = Flow(); HOLE } }
      Launcher().go()
      """
    #expect(try rules(code, "flow?.show(); wire()") == early)
    #expect(try rules(code, "flow?.start(); use()") == wired)
    #expect(try rules(code, "if let flow = flow { flow.start() }; use()") == wired)
  }

  @Test func toRaiseAnExceptionStopsTheApp() throws {
    let code = "if container.resolve(API.self) == nil { HOLE(name: .generic).raise() }"
    #expect(try rules(code, "NSException").contains(ModuleNeverLoaded.id))
    #expect(try findings(code, "Alarm").allSatisfy { $0.severity != .error })
  }
}
