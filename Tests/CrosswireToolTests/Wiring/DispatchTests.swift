import Testing

@testable import CrosswireTool

/// Which of several declarations a call runs, and when an initializer makes the first values.
@Suite(.ownThreads) struct DispatchTests: ProofSamples {
  /// Swift runs the code at `CHOSEN`, and never that at `OTHER`.
  @Test(arguments: [
    "func go(_ api: API?) { OTHER }\nfunc go(_ api: API) { CHOSEN }\ngo(API())",
    """
    protocol Part { func go() }
    protocol Screen {}
    extension Part { func go() { OTHER } }
    extension Part where Self: Screen { func go() { CHOSEN } }
    struct Home: Part, Screen {}
    Home().go()
    """,
    """
    protocol Part { func go() }
    protocol Screen {}
    extension Part { func go() { CHOSEN } }
    extension Part where Self: Screen { func go() { OTHER } }
    struct Home: Part {}
    Home().go()
    """,
    """
    protocol Part { func go() }
    protocol Screen: Part {}
    extension Part { func go() { OTHER } }
    extension Screen { func go() { CHOSEN } }
    struct Home: Part, Screen {}
    let part: Part = Home(); part.go()
    """,
  ])
  func theMostSpecificDeclarationRuns(code: String) throws {
    func filled(chosen: String, other: String) -> String {
      code.replacingOccurrences(of: "CHOSEN", with: chosen).replacingOccurrences(
        of: "OTHER", with: other)
    }
    #expect(
      try severities(LaunchTests.head + filled(chosen: "wire()", other: "work()") + "\nuse()", "")
        == [])
    #expect(
      try severities(LaunchTests.head + filled(chosen: "work()", other: "wire()") + "\nuse()", "")
        != [])
    #expect(try !hasError(filled(chosen: "work()", other: "use()"), ""))
  }

  @Test(arguments: [
    (
      """
      protocol Part { HOLE }
      extension Part { static func go() { work() } }
      struct Home: Part { static func go() { wire() } }
      let all: [Part.Type] = [Home.self]; all.forEach { $0.go() }; use()
      """, "static func go()", ""
    ),
    (
      """
      @objc protocol Part { @objc optional func go() }
      final class Plain: NSObject, Part {}
      final class Home: NSObject, Part { func go() { wire() } }
      let part: Part = flag ? Plain() : Home(); part.go?(); HOLE; use()
      """, "wire()", "work()"
    ),
    (
      "enum Part: CaseIterable { case home\n#if HOLE\ncase tools\n#endif\n}\nfor part in Part.allCases { if part != .home { wire() } }\nuse()",
      "true", "DEBUG"
    ),
  ])
  func aDeclarationThatMayNotRunProvesNothing(code: String, sound: String, faulty: String) throws {
    try expectProof(of: LaunchTests.head + code, with: sound, not: faulty)
  }

  @Test(arguments: [
    "class Base { let api = container.resolve(API.self)! }\nclass Home: Base { override init() { HOLE; super.init() } }",
    "final class Home { let api = container.resolve(API.self)!; init(tab: Int) {}; convenience init() { HOLE; self.init(tab: 0) } }",
  ])
  func firstValuesComeAfterWhatPrecedesTheDelegation(code: String) throws {
    #expect(try !hasError(code + "\n_ = Home()", "wire()"))
    #expect(try hasError(code + "\n_ = Home()", "work()"))
    #expect(try hasError(code + "\n_ = Home()", "container.removeAll()"))
  }

  @Test(arguments: [
    #"if let type = NSClassFromString("App.Home") as? Part.Type { type.init().go() }"#,
    #"if let type = NSClassFromString("App.Home") as? NSObject.Type { (type.init() as? Part)?.go() }"#,
    "final class Parts { var all: [Part.Type] = []; func go() { for type in all { type.init().go() } } }\nlet parts = Parts(); parts.all.append(Home.self); parts.go()",
    "let type: Base.Type = flag ? Base.self : Home.self; type.init().go()",
    "func start<each Kind: Part>(_ parts: repeat each Kind) { repeat (each parts).go() }\nstart(Base(), Home())",
  ])
  func aTypeInAVariableOrAPackMayBeAnyThatFits(code: String) throws {
    let head = """
      protocol Part { init(); func go() }
      class Base: NSObject, Part { required override init() {}; func go() {} }
      final class Home: Base { override func go() { wire() } }

      """
    #expect(try severities(LaunchTests.head + head + code + "\nuse()", "") == [.note])
  }

  @Test(arguments: ["IKitModule", "KitModule"])
  func aFetchedProtocolWithOneCapitalBeforeItsNameIsNoClass(name: String) throws {
    let code = "final class Home: \(name) { func show(_ options: Int) { use() } }\nhand(Home())"
    #expect(try hasError(code, ""))
  }

  @Test func aGenericOrStaticMethodAnswersNoDelegatesCall() throws {
    let code = """
      final class Home: UIViewController, UITableViewDelegate {
        static func keep<T>(_ value: T) { container.register(T.self) { _ in value } }
        override func viewDidLoad() { use() }
      }
      _ = Home()
      """
    #expect(try hasError(code, ""))
  }

  @Test func aWatchsHostingControllerIsARoot() throws {
    let code = """
      import SwiftUI
      final class Store: ObservableObject { var name = "" }
      struct Page: View { @EnvironmentObject var store: Store; var body: some View { Text(store.name) } }
      class Host: WKHostingController<AnyView> { override var body: AnyView { AnyView(Page()HOLE) } }
      class Delegate: NSObject, WKExtensionDelegate { func applicationDidFinishLaunching() {} }
      """
    #expect(try severities(code, ".environmentObject(Store())") == [])
    #expect(try severities(code, "") == [.error])
  }

  @Test func aFetchedProtocolCallsTheOverrideOfAGenericWitness() throws {
    let code = """
      class Base<Model>: UIViewController, View { func bind(model: Model) {} }
      final class Home: Base<Int> { override func bind(model: Int) { HOLE } }
      _ = Home()
      """
    #expect(try hasError(code, "use()"))
    #expect(try !hasError(code, "wire(); use()"))
  }

  @Test(arguments: [
    "let all: [Step] = [Logs(), Work()]; all.forEach { $0.run() }",
    "func start(_ step: Step) { step.run() }; start(Logs()); start(Work())",
    "func start<T: Step>(_: T.Type) { T().run() }; start(Logs.self); start(Work.self)",
    "Logs().start(); Work().start()",
  ])
  func aKnownObjectChoosesItsOwnMethod(launch: String) throws {
    let code =
      LaunchTests.head + """
        class Step { required init() {}; func run() {}; func start() { run() } }
        final class Logs: Step { override func run() {} }
        final class Work: Step { override func run() { HOLE } }
        \(launch)

        """
    #expect(try severities(code + "use()", "wire()") == [])
    #expect(try severities(code + "wire()", "use()") == [.error])
  }
}
