import Testing

@testable import CrosswireTool

/// What runs during launch, and in which order.
@Suite(.ownThreads) struct LaunchTests {
  static let head: String = """
    import Swinject
    final class API {}
    let container = Container()
    func wire() { container.register(API.self) { _ in API() } }
    func use() { _ = container.resolve(API.self)! }

    """

  private func outcome(_ code: String) throws -> [String] {
    try check(["App": Self.head + code]).map { "\($0.severity) \($0.rule)" }
  }

  private func outcome(launch: String, _ more: String) throws -> [String] {
    try outcome(
      """
      @main class Delegate: UIResponder, UIApplicationDelegate {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool {
          \(launch)
          return true
        }
      }
      \(more)
      """)
  }

  /// Each surely calls `work`.
  @Test(arguments: [
    (
      "_ = Sub(a: 1)",
      "class Base { init() { work() } }\nclass Sub: Base { init(a: Int) { super.init() } }"
    ),
    ("_ = Sub(a: 1)", "class Base { init() { work() } }\nclass Sub: Base { init(a: Int) {} }"),
    (
      "_ = Part()", "class Part { init(a: Int) { work() }; convenience init() { self.init(a: 1) } }"
    ),
    (
      "queue.sync(label: \"\")",
      "let queue = DispatchQueue()\nextension DispatchQueue { func sync(label: String) { sync { work() } } }"
    ),
    ("let setup = Setup(); setup()", "struct Setup { func callAsFunction() { work() } }"),
    (
      "let all: [Part.Type] = [Net.self]; all.forEach { _ = $0.init() }",
      "protocol Part { init() }\nstruct Net: Part { init() { work() } }"
    ),
    (
      "[one, two, three, four].forEach { $0(container) }",
      """
      func one(_ all: Container) { all.register(Int.self) { _ in 1 } }
      func two(_ all: Container) { all.register(Bool.self) { _ in true } }
      func three(_ all: Container) { all.register(String.self) { _ in "" } }
      func four(_ all: Container) { all.register(Double.self) { _ in 1 }; work() }
      """
    ),
    ("_ = [Row()].map(\\.size)", "struct Row { var size: Int { work(); return 1 } }"),
    ("if NSClassFromString(\"XCTestCase\") == nil { work() }", ""),
  ])
  func theseRunInOrder(launch: String, more: String) throws {
    func outcome(_ work: String, then rest: String) throws -> [String] {
      try self.outcome(launch: launch + "\n" + rest, more + "\nfunc work() { \(work) }")
    }
    #expect(try outcome("wire()", then: "use()") == [])
    #expect(try outcome("use()", then: "wire()") == ["error resolved-too-early"])
  }

  @Test(arguments: [
    "static var all: Container { if made == nil { made = build() }; return made! }",
    "static var all: Container { let all = made ?? build(); made = all; return all }",
  ])
  func aContainerMayBeMadeOnDemand(property: String) throws {
    let more = """
      enum Services {
        static var made: Container?
        \(property)
        static func build() -> Container { Container { $0.register(API.self) { _ in API() } } }
      }
      """
    #expect(
      try !outcome(launch: "_ = Services.all.resolve(API.self)!", more).contains {
        $0.hasPrefix("error")
      })
  }

  @Test(arguments: [
    "application(_ app: NSApplication, didDecodeRestorableState coder: NSCoder)",
    "applicationOpenUntitledFile(_ app: NSApplication)",
  ])
  func appKitMayCallBeforeLaunchHasFinished(method: String) throws {
    let code = """
      @main class Delegate: NSApplicationDelegate {
        func applicationDidFinishLaunching(_ note: Notification) { wire() }
        func \(method) { use() }
      }
      """
    #expect(try outcome(code) == ["note unproven"])
  }

  @Test func aDecoderMakesItsValueAtOnce() throws {
    let row = "struct Row: Decodable { init(from decoder: Decoder) throws { use() } }"
    let decode = "_ = try? JSONDecoder().decode(Row.self, from: data)"
    #expect(try outcome(launch: "\(decode); wire()", row) == ["note unproven"])
    #expect(try outcome(launch: "wire(); \(decode)", row) == [])
  }

  @Test func aViewMayLoadOnceItsControllerIsMade() throws {
    let screen = "class Screen: UIViewController { override func viewDidLoad() { use() } }"
    #expect(try outcome(launch: "show(Screen()); wire()", screen) == ["note unproven"])
    #expect(try outcome(launch: "wire(); show(Screen())", screen) == [])
  }

  @Test(arguments: [
    """
    @main class Delegate: UIApplicationDelegate { func application(_ app: UIApplication, performFetchWithCompletionHandler done: Done) { use() } }
    class Scenes: UIWindowSceneDelegate { func scene(_ scene: UIScene, willConnectTo session: Session, options: Options) { wire() } }
    """,
    """
    @main class Delegate: NSApplicationDelegate {
      func applicationDidFinishLaunching(_ note: Notification) { wire() }
      func application(_ app: NSApplication, open urls: [URL]) { use() }
    }
    """,
    """
    @main class Delegate: UIApplicationDelegate {}
    class Scenes: UIWindowSceneDelegate { func scene(_ scene: UIScene, willConnectTo session: Session, options: Options) { wire() } }
    class Car: CPTemplateApplicationSceneDelegate { func templateApplicationScene(_ scene: Scene, didConnect controller: Controller) { use() } }
    """,
  ])
  func theDelegateMayBeCalledEarly(code: String) throws {
    #expect(try outcome(code) == ["note unproven"])
  }

  @Test(arguments: [
    ("@UIApplicationDelegateAdaptor(Delegate.self) var delegate", true), ("", false),
  ])
  func anAppHasOnlyTheDelegateThatItNames(adaptor: String, isProven: Bool) throws {
    let code = """
      class Delegate: NSObject, UIApplicationDelegate {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { wire(); return true }
      }
      @main struct Shop: App {
        \(adaptor)
        var body: some Scene { WindowGroup { Button("") { use() } } }
      }
      """
    #expect(try outcome(code).isEmpty == isProven)
  }

  /// The system may launch the app in the background for each of these.
  @Test(arguments: [
    (
      "let tracker = Tracker()",
      "class Tracker: NSObject, CLLocationManagerDelegate { func locationManager(_ manager: Manager) { use() } }"
    ),
    ("", "struct Refresh: AppIntent { func perform() { use() } }"),
  ])
  func aScenesWiringServesNothingThatRunsWithoutIt(property: String, more: String) throws {
    func outcome(inApp: String, inScene: String) throws -> [String] {
      try self.outcome(
        """
        @main class Delegate: UIApplicationDelegate {
          \(property)
          func applicationDidFinishLaunching(_ app: UIApplication) { \(inApp) }
        }
        class Scenes: UIWindowSceneDelegate {
          let screen = Screen()
          func scene(_ scene: UIScene, willConnectTo session: Session) { \(inScene) }
        }
        class Screen: NSObject { @objc func tapped() { _ = container.resolve(API.self)! } }
        \(more)
        """)
    }
    #expect(try outcome(inApp: "wire()", inScene: "") == [])
    #expect(try outcome(inApp: "", inScene: "wire()") == ["note unproven"])
  }

  @Test(arguments: [
    ("window = UIWindow(); window?.tintColor = .red", true),
    ("let new = UIWindow(); self.window = new", true),
    ("window = UIWindow(); hide()", false), ("window = UIWindow(); window = other", false),
    ("window = Window(file: name)", false),
  ])
  func aPropertyThatWasJustSetIsNotNil(setup: String, isProven: Bool) throws {
    let code = """
      class Window { init?(file: String) {} }
      class Scenes: UIWindowSceneDelegate {
        var window: UIWindow?
        func hide() { window = nil }
        func scene(_ scene: UIScene, willConnectTo session: Session) { \(setup); guard let window else { return }; wire() }
        func sceneDidBecomeActive(_ scene: UIScene) { use() }
      }
      """
    #expect(try outcome(launch: "", code).isEmpty == isProven)
  }

  @Test(arguments: [
    ("", "wireIfShown()", true), ("func hide() { root = nil }", "wireIfShown()", false),
    ("func hide(_ it: Scenes) { it.root = nil }", "wireIfShown()", false),
    ("", "Scenes().wireIfShown()", false), ("", "reset(&root); wireIfShown()", false),
    ("", "_ = root.take(); wireIfShown()", false),
    ("", "(root, count) = (nil, 1); wireIfShown()", false),
  ])
  func aPropertyThatIsSetOnceStaysSet(member: String, call: String, isProven: Bool) throws {
    let code = """
      class Scenes: UIWindowSceneDelegate {
        private var root: UINavigationController?
        \(member)
        func scene(_ scene: UIScene, willConnectTo session: Session) {
          let made = UINavigationController()
          root = made
          style()
          \(call)
        }
        func wireIfShown() { guard let root else { return }; wire() }
        func sceneDidBecomeActive(_ scene: UIScene) { use() }
      }
      class Other { var root: Int?; func clear() { root = nil } }
      """
    #expect(try outcome(launch: "", code).isEmpty == isProven)
  }

  @Test func aMethodThatSetsAPropertyMayCallItself() throws {
    let code = """
      final class Step {}
      final class Flow { private var step: Step?; func go() { step = Step(); container.register(API.self) { _ in API() }; if isMore { go() } } }
      """
    #expect(try outcome(launch: "Flow().go(); use()", code) == [])
  }

  @Test func codeMayLookWhetherItHasYetToRegister() throws {
    let launch = "if container.resolve(API.self) == nil { wire() }"
    #expect(try outcome(launch: launch, "") == [])
  }

  @Test(arguments: [
    "guard let scene = scene as? UIWindowScene else { return }; wire()",
    "if scene is UIWindowScene { wire() }",
  ])
  func aWindowScenesDelegateIsGivenOne(setup: String) throws {
    let scenes = """
      class Scenes: UIWindowSceneDelegate {
        func scene(_ scene: UIScene, willConnectTo session: Session, options: Options) { \(setup) }
        func sceneDidBecomeActive(_ scene: UIScene) { use() }
      }
      """
    #expect(try outcome(launch: "", scenes) == [])
  }

  @Test func theDelegateMayInheritFromAFetchedOne() throws {
    let code = """
      @main class Delegate: FlutterAppDelegate {
        override func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) -> Bool { wire() }
        override func applicationDidBecomeActive(_ app: UIApplication) { use() }
      }
      """
    #expect(try outcome(code) == [])
  }

  @Test(arguments: [
    "class Hook: NSObject { @objc static func didLoad() { wire() } }",
    "extension UIApplication { override open var next: UIResponder? { wire(); return super.next } }",
  ])
  func objectiveCMayRegisterBeforeLaunch(hook: String) throws {
    #expect(try outcome(launch: "use()", hook) == ["note unproven"])
  }

  @Test func aStoryboardMakesItsControllerAtOnce() throws {
    let screen = "class Screen: UIViewController { let api = container.resolve(API.self)! }"
    let make = "show(storyboard.instantiateInitialViewController() as! Screen)"
    #expect(try outcome(launch: "\(make); wire()", screen) == ["note unproven"])
    #expect(try outcome(launch: "wire(); \(make)", screen) == [])
  }

  @Test(arguments: [
    ("UIViewController", "", "error module-never-loaded"), ("NSObject", "", "note unproven"),
    ("UIViewController", "required init?(coder: NSCoder) { fatalError() }", "note unproven"),
  ])
  func theSystemMakesOnlyWhatItCan(parent: String, member: String, expected: String) throws {
    let code = "class Screen: \(parent) { let loaded: Void = use(); \(member) }"
    #expect(try outcome(launch: "", code) == [expected])
  }

  @Test(arguments: [
    ("guard !isDone else { return }; isDone = true; wire()", "ensure()", true),
    ("if isDone { return }; wire(); isDone = true", "ensure()", true),
    ("if !isDone { wire(); isDone = true }", "ensure()", true),
    ("if !isDone { wire(); isDone = true }", "isDone = flag; ensure()", false),
    ("if !isDone { wire(); isDone = true }", "ensure(); container.removeAll(); ensure()", false),
    ("if isDone { return }; isDone = true; inner(); wire()", "ensure()", false),
  ])
  func aFlagMayLetTheSetupRunOnce(body: String, launch: String, isProven: Bool) throws {
    let more = """
      var isDone = false
      func ensure() { \(body) }
      func inner() { ensure(); use() }
      """
    #expect(try outcome(launch: launch + "; use()", more).isEmpty == isProven)
  }

  /// Each runs `work` without naming the member that has it.
  @Test(arguments: [
    ("Part().count += 1", "class Part { var count = 0 { didSet { work() } } }"),
    ("Part().rows.append(1)", "class Part { var rows: [Int] = [] { didSet { work() } } }"),
    (
      "_ = Part().size",
      "struct Part { subscript(dynamicMember name: String) -> Int { work(); return 1 } }"
    ),
    (
      "_ = Part().size",
      """
      struct Inner { var size: Int { work(); return 1 } }
      struct Part { subscript<T>(dynamicMember path: KeyPath<Inner, T>) -> T { Inner()[keyPath: path] } }
      """
    ),
    ("let go = Part.go; go(Part())()", "class Part { func go() { work() } }"),
    (
      "print(Part())",
      "struct Part: CustomStringConvertible { var description: String { work(); return name } }"
    ),
    ("_ = Part()", "class Part { deinit { work() } }"),
  ])
  func theLanguageMayCallIt(launch: String, more: String) throws {
    #expect(try outcome(launch: launch + "; wire()", more + "\nfunc work() { use() }") != [])
    #expect(
      try !outcome(launch: launch + "; use()", more + "\nfunc work() { wire() }").contains {
        $0.hasPrefix("error")
      })
  }

  @Test(arguments: [("", "note unproven"), ("holder.part = Live()", "error module-never-loaded")])
  func aProtocolsOnlyConformerRunsOnlyIfItIsMade(line: String, expected: String) throws {
    let more = """
      protocol Part { func go() }
      class Live: Part { func go() { use() } }
      class Holder { var part: Part? }
      """
    #expect(
      try outcome(launch: "let holder = Holder()\n\(line)\nholder.part?.go()", more) == [expected])
  }

  @Test(arguments: [
    (
      "lazy var api: API = get()",
      "let screen = Screen(); screen.api = API(); screen.api"
    ),
    ("@Lazy var api: API", "let screen = Screen(); screen.api = API(); screen.api"),
    ("init(api: API? = nil) { keep(api ?? get()) }", "Screen(api: API())"),
  ])
  func aValueThatIsGivenIsNotResolved(member: String, launch: String) throws {
    let more = """
      func get<T>() -> T { container.resolve(T.self)! }
      class Screen { \(member) }
      @propertyWrapper struct Lazy<T> { lazy var wrappedValue: T = get() }
      """
    #expect(
      try !outcome(launch: launch + "; wire(); use()", more).contains { $0.hasPrefix("error") })
    #expect(
      try outcome(launch: "Screen().api; wire(); use()", more) == ["error resolved-too-early"])
  }

  @Test func aPropertyOfAFetchedTypeIsNoMethodOfItsName() throws {
    let code = """
      class Screen: UIViewController { required init?(coder: NSCoder) { fatalError() }; override func viewDidLoad() { use() } }
      class Home: UIViewController { override func viewDidLoad() { rx.viewDidLoad.bind(to: log) } }
      """
    #expect(try outcome(launch: "show(Home())", code) == ["note unproven"])
  }

  @Test func aPreconditionStopsTheApp() throws {
    #expect(
      try outcome(launch: "precondition(container.resolve(API.self) != nil); wire(); use()", "")
        == [
          "error resolved-too-early"
        ])
  }

  @Test func flavoursOfOneAppShareTheirStoryboards() throws {
    let folder = try Folder([
      Configuration.fileName:
        #"{"apps": [{"name": "Free", "sources": ["App"]}, {"name": "Pro", "sources": ["App"]}]}"#,
      "App/App.swift": Self.head + """
        @main class Delegate: UIApplicationDelegate {}
        class Screen: UIViewController { override func viewDidLoad() { use() } }
        """,
    ])
    #expect(try folder.report().findings.filter { $0.severity == .error }.count == 2)
  }
}
