import Testing

@testable import CrosswireTool

/// Whether the container that is asked is the one that was filled, and is still there.
@Suite(.ownThreads) struct ContainerLifeTests: ProofSamples {
  private static let onDemand: String = """
    import Swinject
    final class API {}
    enum DI { HOLE }
    DI.all.register(API.self) { _ in API() }
    _ = DI.all.resolve(API.self)!
    """

  @Test(arguments: [
    "if made == nil { made = Container() }; return made!",
    "if DI.made == nil { DI.made = Container() }; return DI.made!",
    "if let made { return made }; let new = Container(); made = new; return new",
    "if let old = made { return old } else { made = Container(); return made! }",
    "guard let made else { let new = Container(); Self.made = new; return new }; return made",
  ])
  func aGetterMayMakeItOnce(body: String) throws {
    let members = "static var made: Container?; static var all: Container { \(body) }"
    #expect(try severities(Self.onDemand, members) == [])
    #expect(try severities(Self.onDemand, members + "; static func drop() { made = nil }") != [])
    #expect(try severities(Self.onDemand, "weak " + members) != [])
  }

  @Test(arguments: [
    "if made == nil { made = Container(); return Container() }; return made!",
    "if made != nil { made = Container() }; return made ?? Container()",
    "if let made { return made }; return Container()",
    "if let made { return made }; let new = Container(); if Bool.random() { made = new }; return new",
    "if let made { return Container() }; let new = Container(); made = new; return new",
  ])
  func theseMayMakeAnother(body: String) throws {
    let members = "static var made: Container?; static var all: Container { \(body) }"
    #expect(try severities(Self.onDemand, members) != [])
  }

  @Test(arguments: [
    ("let all = Container()", "let all = Container(); kept = all"),
    ("let all = make()", "let all = Screen.shared"),
  ])
  func aWeakVariableNeedsAnotherHolder(alone: String, held: String) throws {
    let code = """
      import Swinject
      final class API {}
      func make() -> Container { Container() }
      final class Screen {
        static let shared = make()
        var kept: Container?
        weak var container: Container?
        func setUp() { HOLE; all.register(API.self) { _ in API() }; container = all }
        func show() { _ = container!.resolve(API.self)! }
      }
      let screen = Screen(); screen.setUp(); screen.show()
      """
    try expectProof(of: code, with: held, not: alone)
  }

  @Test func whatAFactoryRegistersIsThereOnceItsValueIs() throws {
    let code =
      LaunchTests.head + """
        final class Feature { init() { wire() } }
        container.register(Feature.self) { _ in Feature() }
        HOLE
        use()
        """
    let need = "_ = container.resolve(Feature.self)!"
    try expectProof(of: code, with: need, not: "if Bool.random() { \(need) }")
    try expectProof(
      of: code, with: need,
      not: "if Bool.random() { container.register(Feature.self) { _ in make() } }\n" + need)
  }

  @Test func aGetterThatMakesItDoesNotHideAnEarlyNeed() throws {
    let code = """
      import Swinject
      final class API {}
      enum DI { static var made: Container?; static var all: Container { if made == nil { made = Container() }; return made! } }
      _ = DI.all.resolve(API.self)!
      DI.all.register(API.self) { _ in API() }
      """
    #expect(try check(["App": code]).map(\.rule) == [ResolvedTooEarly.id])
  }

  @Test(arguments: [
    "let child = DI(); child.parent = app; HOLE(app); _ = child.get(API.self)",
    "let child = DI(parent: Bool.random() ? app : nil); HOLE(app); _ = child.get(API.self)",
    "let child = DI(parent: app); HOLE(child); _ = [child, app].randomElement()!.get(API.self)",
  ])
  func aParentThatIsNotKnownGivesNoFault(use: String) throws {
    let code = """
      final class API {}
      final class DI {
        var parent: DI?, all: [String: Any] = [:]
        init(parent: DI? = nil) { self.parent = parent }
        func add<T>(_ value: T) { all["\\(T.self)"] = value }
        func find<T>(_ type: T.Type) -> T? { all["\\(type)"] as? T ?? parent?.find(type) }
        func get<T>(_ type: T.Type) -> T { LOOKUP }
      }
      func wire(_ all: DI) { all.add(API()) }
      let app = DI()
      \(use)
      """
    let asking =
      #"if let own = all["\(type)"] { return own as! T }; if let parent { return parent.get(type) }; fatalError()"#
    for lookup in ["find(type)!", asking] {
      let whole = code.replacingOccurrences(of: "LOOKUP", with: lookup)
      #expect(try severities(whole, "wire") == [.note])
      #expect(try severities(whole, "print").contains(.error))
    }
  }

  @Test(arguments: [
    "enum Boot { static var made: API?; static func run() throws -> API { if let made { return made }; let new = API(); made = new; try load(); wire(); return new } }\n_ = try? Boot.run(); _ = try Boot.run(); use()",
    "class Boot { static var isDone = false; func add() {}; func run() { guard !Boot.isDone else { return }; Boot.isDone = true; add() } }\nclass Late: Boot { override func add() { wire() } }\nBoot().run(); Late().run(); use()",
    "enum Boot { static var isDone = false; static func run() { if !isDone { isDone = true } else { use(); return } } }\nBoot.run(); Boot.run(); wire()",
    "enum Boot { static var made: API?; static func run() -> API { use(); if let made { return made }; let new = API(); made = new; return new } }\nwire(); _ = Boot.run(); container.removeAll(); _ = Boot.run()",
  ])
  func aLaterCallMayNotDoWhatTheFirstWould(code: String) throws {
    #expect(try severities(LaunchTests.head + code, "") != [])
  }

  @Test func aResolverThatIsLostSightOfMayBeRegisteredIn() throws {
    let code = """
      import Resolver
      final class API {}
      let all = Resolver(), same = try Result { all }.get()
      HOLE
      _ = all.resolve(API.self)
      """
    #expect(try severities(code, "same.register { API() }") == [.note])
    #expect(try severities(code, "") == [.error])
  }
}
