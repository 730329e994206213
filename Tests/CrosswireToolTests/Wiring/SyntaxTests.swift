import Testing

@testable import CrosswireTool

/// Code that Swift runs, or skips, without a plain call or branch.
@Suite(.ownThreads) struct SyntaxTests: ProofSamples {
  @Test(arguments: [
    "struct Name: ExpressibleByStringLiteral { init(stringLiteral: String) { use() } }; let name: Name = \"a\"",
    "@dynamicCallable struct Bridge { func dynamicallyCall(withArguments: [Int]) { use() } }; Bridge()(1)",
    "@resultBuilder enum Sum { static func buildBlock(_ all: Int...) -> Int { use(); return 0 } }",
    "class Base { init() { use() } }; class Sub: Base { let day: Date; init(at: Int) { day = Date.init() } }; _ = Sub(at: 1)",
    "class Base { var size = 0 { didSet { use() } } }; class Sub: Base { override var size: Int { didSet { work() } } }; Sub().size = 1",
    "class Meter { var size: Int { get { 1 } set { use() } } }; Meter().size += 1",
    "func count() { var size = 0 { didSet { use() } }; size = 1 }; count()",
    "func text() -> String { use(); return \"\" }; precondition(flag, text())",
  ])
  func itMayRunBeforeTheWiring(code: String) throws {
    let head = """
      import Resolver
      final class API {}
      func use() { _ = Resolver.resolve(API.self) }

      """
    #expect(try severities(head + code + "\nResolver.register { API() }", "") != [])
  }

  @Test(arguments: [
    ("HOLE = size()", "counter!", "counter?"),
    ("HOLE += size()", "meter.size", "meter?.size"),
    ("HOLE = size()", "sizes[0]", "sizes?[0]"),
    (
      "HOLE", "if size() > 0 {}",
      "switch flag { case true: break; case false where size() > 0: break }"
    ),
    ("switch Mode.live { case HOLE: break; default: wire() }", ".mock", ".usual"),
    (
      "let all: HOLE<Mode> = [.live, .mock]; for mode in all { if mode == .live { wire() } else { use() } }",
      "Array", "Set"
    ),
    ("for name in [\"a\"] HOLE { wire() }", "", "where flag"),
    ("switch \"a\" { case HOLE: wire(); default: break }", "\"a\"", "\"b\""),
    (
      "let mode: Mode? = HOLE; switch mode { case .some(let it): wire(); case .none: break }",
      ".live", "saved"
    ),
    ("let off = !HOLE; if !off { wire() }", "true", "flag"),
    (
      "switch Mode.live {\n#if HOLE\ncase .live: wire()\n#else\ncase .live: work()\n#endif\n}",
      "true", "DEBUG"
    ),
  ])
  func theWiringMayBeSkipped(code: String, sound: String, faulty: String) throws {
    let declarations = """
      enum Mode { case live, mock; static let usual = Mode.live }
      func size() -> Int { wire(); return 1 }

      """
    try expectProof(
      of: LaunchTests.head + declarations + "func start() {\n\(code)\n}\nstart(); use()",
      with: sound, not: faulty)
  }

  @Test(arguments: [
    ("let clear = HOLE; clear(); use()", "container.removeAll"),
    ("let pair = (all: container, count: 1); HOLE; use()", "pair.all.removeAll()"),
    (
      "let isWired = container.resolve(API.self) != nil; HOLE; if isWired { use() }",
      "container.removeAll()"
    ),
    ("queue.async { use() }; HOLE", "container.removeAll()"),
  ])
  func aRemovalIsSeen(code: String, removal: String) throws {
    try expectProof(
      of: LaunchTests.head + "func start() { wire(); \(code) }\nstart()", with: "work()",
      not: removal)
  }

  @Test(arguments: [("false", "flag"), ("container.resolve(API.self) != nil", "true")])
  func aLoopsConditionGuardsItsBody(sound: String, faulty: String) throws {
    #expect(try !hasError("while HOLE { use() }", sound))
    #expect(try hasError("while HOLE { use() }", faulty))
    #expect(try hasError("repeat { use() } while HOLE", "false"))
  }

  @Test func theExtensionsOfAnAliasAreNoFurtherMeaningsOfIt() throws {
    let folder = try Folder([
      Configuration.fileName: #"{"apps": [{"name": "Mail", "sources": ["App"]}]}"#,
      "App/main.swift": "import Core\ntypealias Thread = Core.Thread\n"
        + String(repeating: "extension Thread {}\n", count: 5) + LaunchTests.head + "wire(); use()",
    ])
    #expect(folder.run("check").output.contains("1 of 1 need proven"))
  }

  @Test func aCompositionIsTheSameTypeWithoutWhatItsPartsInherit() throws {
    let code = """
      protocol Reading {}; protocol Store: HOLE {}; struct Disk: Store, Reading {}
      container.register((Reading & Store).self) { _ in Disk() }
      wire(); _ = container.resolve(Store.self)!
      """
    try expectProof(of: LaunchTests.head + code, with: "Reading", not: "Sendable")
  }

  @Test(arguments: [
    """
    container.register(Feed.self) { _ in Feed() }; _ = container.resolve(Feed.self)!
    container.register(Feed.self) { _ in use(); return Feed() }; wire()
    """,
    """
    let child = Container(parent: container); child.register(Feed.self) { _ in Feed() }
    container.register(Feed.self) { _ in use(); return Feed() }; _ = child.resolve(Feed.self)!
    """,
  ])
  func aFactoryThatAnotherStandsInForHasNoError(code: String) throws {
    #expect(try !hasError("struct Feed {}\n" + code, ""))
  }

  @Test(arguments: ["let action = #selector\n  (Screen.close)", "let text = \"(\" // {\n/* ( */"])
  func thisParses(code: String) throws {
    #expect(try severities(LaunchTests.head + code + "\nwire(); use()", "") == [])
  }

  @Test func unsafelyUnwrappedForces() throws {
    let code = "HOLE; _ = container.resolve(API.self).unsafelyUnwrapped"
    #expect(try hasError(code, "work()") && !hasError(code, "wire()"))
  }

  @Test(arguments: [
    ("switch 1 { case 1: HOLE; case 2: wire(); default: break }; use()", "fallthrough", "break"),
    (
      "wire(); switch count { case 1: HOLE; fallthrough; case 2: use(); default: break }", "work()",
      "container.removeAll()"
    ),
  ])
  func aCaseFallsThrough(code: String, sound: String, faulty: String) throws {
    try expectProof(of: LaunchTests.head + code, with: sound, not: faulty)
  }
}
