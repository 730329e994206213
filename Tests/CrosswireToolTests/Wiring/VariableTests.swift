import Testing

@testable import CrosswireTool

/// A variable may not have the value that it was first given.
@Suite(.ownThreads) struct VariableTests: ProofSamples {
  private static let head: String =
    LaunchTests.head + """
      protocol Setup { func run() }
      struct Live: Setup { func run() { wire() } }
      struct Idle: Setup { func run() {} }
      func replace(_ setup: inout Setup) { setup = Idle() }

      """

  @Test(arguments: [
    ("var setup: Setup = Live(); HOLE; setup.run()", "work()", "if flag { setup = Idle() }"),
    ("var setup: Setup = Live(); HOLE; setup.run()", "work()", "replace(&setup)"),
    (
      "var setup: Setup = Live(); HOLE; setup.run()", "work()",
      "let undo = { setup = Idle() }; undo()"
    ),
    (
      "var setup: Setup = Idle(); let undo = { HOLE }; setup = Live(); undo(); setup.run()",
      "work()",
      "setup = Idle()"
    ),
    (
      "let setup: Setup; if flag { setup = Live() } else { setup = HOLE }; setup.run()", "Live()",
      "Idle()"
    ),
    ("var step = { wire() }; let run = { step() }; HOLE; run()", "work()", "step = {}"),
    (
      "var setup: Setup = Live(), count = 0; HOLE; setup.run()", "work()",
      "(setup, count) = (Idle(), 1)"
    ),
    ("var step = { wire() }; HOLE; step()", "work()", "swap(&step, &other)"),
    ("var setup: Live? = HOLE; setup?.run()", "Live()", "flag ? Live() : nil"),
    (
      "var target: Container?HOLE; target?.register(API.self) { _ in API() }", " = container",
      "; if flag { target = container }"
    ),
    (
      "var all: [Setup] = [Live()]; HOLE; for setup in all { setup.run() }", "work()",
      "all.replaceSubrange(0..<1, with: [Live()])"
    ),
    ("guard HOLE on = Optional(true) else { return }; change(&on); if on { wire() }", "let", "var"),
    ("HOLE (on, count) = (true, 1); on.toggle(); if on { wire() }", "let", "var"),
    ("switch true { case HOLE on: on.toggle(); if on { wire() } }", "let", "var"),
  ])
  func aLocalMayHaveChanged(code: String, sound: String, faulty: String) throws {
    try expectProof(
      of: Self.head + "func start() { \(code); use() }\nstart()", with: sound, not: faulty)
  }

  @Test func aLaterTurnOfALoopSeesWhatAnEarlierOneAssigned() throws {
    let code = """
      func start() {
        var setup: Setup = Live()
        for _ in tries { container.removeAll(); setup.run(); use(); HOLE }
      }
      start()
      """
    try expectProof(of: Self.head + code, with: "work()", not: "setup = Idle()")
  }

  @Test func aPropertyThatIsLentMayBeReplaced() throws {
    let code = "enum App { static var setup: Setup = Live() }\nHOLE; App.setup.run(); use()"
    try expectProof(of: Self.head + code, with: "work()", not: "replace(&App.setup)")
  }

  @Test(arguments: [
    "var size: Int { use(); return 1 }", "lazy var size: Int = { use(); return 1 }()",
  ])
  func aLocalsCodeRunsWhenItIsRead(declaration: String) throws {
    let code = "func start() { wire(); \(declaration); HOLE; print(size) }\nstart()"
    try expectProof(of: Self.head + code, with: "work()", not: "container.removeAll()")
  }

  @Test(arguments: [
    "func start() { var setup: Setup = Idle(); let pick = { (new: Live) in _ = container; setup = new }; pick(Live()); setup.run() }; start()",
    "func start(_ some: Any) { switch some { case let live as Live: live.run(); default: break } }; start(Live())",
    "struct Boot { init(stage: Int) { wire() } }; fetched(.init(stage: 1))",
  ])
  func thisMayRegister(code: String) throws {
    #expect(try severities(Self.head + code + "\nuse()", "") == [.note])
  }

  @Test(arguments: [
    "final class Box: NSObject { func run() { HOLE } }; _ = Box().then { $0.run() }",
    "struct Own: Setup { func run() { HOLE } }; let all: [[Setup]] = [[Idle()], [Own()]]; for setup in all.joined() { setup.run() }",
    "func start() { let lacks = !container.hasAnyRegistration(of: API.self); if lacks { HOLE } }; start()",
  ])
  func thisSurelyRegisters(code: String) throws {
    try expectProof(of: Self.head + code + "\nuse()", with: "wire()", not: "work()")
  }

  @Test func aStaticTextThatNothingChangesIsKnown() throws {
    let code = """
      enum Names { static var live = "live" }
      container.register(API.self, name: Names.live) { _ in API() }
      HOLE; _ = container.resolve(API.self, name: Names.live)!; wire()
      """
    try expectProof(
      of: LaunchTests.head + code + "; use()", with: "work()", not: "Names.live += \"!\"")
  }

  @Test(arguments: ["static var live: String? = \"live\"", "@objc static var live = \"live\""])
  func thisTextMayChangeUnseen(declaration: String) throws {
    let code = """
      final class Names: NSObject { \(declaration) }
      container.register(API.self, name: "other") { _ in API() }
      _ = container.resolve(API.self, name: Names.live)!; wire(); use()
      """
    #expect(try severities(LaunchTests.head + code, "") == [.note])
  }
}
