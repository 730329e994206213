import Testing

@testable import CrosswireTool

/// Code that Swift runs, or skips, though no call says so. Each sample has that code at its `HOLE`.
@Suite(.ownThreads) struct ImplicitCodeTests: ProofSamples {
  private static let steps: String =
    "protocol Step { func run() }; struct Work: Step { func run() { HOLE } }\n"

  @Test(arguments: [
    "enum Log { static var level: Void = HOLE }\nLog.level = ()",
    "struct Box { var count: Int { get { 1 } set { HOLE } } }\nfunc bump(_ count: inout Int) {}\nvar box = Box(); bump(&box.count)",
    "struct Box { var all: [Int] { get { [] } set { HOLE } } }\nvar box = Box(); box.all.append(1)",
    "struct Box { var all: [Int: Int] { get { [:] } set { HOLE } } }\nvar box = Box(); box.all[1] = 1",
    "struct Box { var isOn: Bool { get { true } set { HOLE } } }\nvar box = Box(); box.isOn.toggle()",
    "struct Box { subscript(id: Int) -> Int { get { 1 } set { HOLE } } }\nvar box = Box(); box[1] += 1",
    "@propertyWrapper struct Watched { var wrappedValue: Int { get { 0 } set { HOLE } } }\nfunc go() { @Watched var count: Int; count = 1; work() }; go()",
    "class Base { init() {}; convenience init(id: Int) { self.init() } }\nclass Sub: Base { override init() { super.init(); HOLE } }\n_ = Sub(id: 1)",
  ])
  func thisRuns(code: String) throws {
    try expectThatItMayRun(code)
    #expect(try hasError(code, "use()"))
  }

  @Test(arguments: [
    "struct Size { var width = 0 }; struct Box { var size: Size { get { Size() } set { HOLE } } }\nvar box = Box(); box.size.width = 1",
    "struct Size { mutating func grow() {} }; struct Box { var size: Size { get { Size() } set { HOLE } } }\nvar box = Box(); box.size.grow()",
  ])
  func aChangeToAStructMayRunTheSetter(code: String) throws { try expectThatItMayRun(code) }

  private func expectThatItMayRun(_ code: String) throws {
    try expectProof(
      of: LaunchTests.head + code + "\nwire()", with: "{ wire(); use() }()", not: "use()")
    #expect(try !hasError(code + "\nuse()", "wire()"))
  }

  @Test(arguments: [
    "class Base { init?() { if Bool.random() { return nil } } }\nclass Sub: Base { override init?() { super.init(); HOLE } }\n_ = Sub()",
    "struct Part { init?(id: Int) { if Bool.random() { return nil } }; init?() { self.init(id: 1); HOLE } }\n_ = Part()",
    "class Base { init() { HOLE }; init(name: String) {}; convenience init(id: Int) { self.init() } }\nclass Sub: Base { override init() { super.init(name: \"\") }; override init(name: String) { super.init(name: name) } }\n_ = Sub(id: 1)",
    "struct Box { lazy var first: Void = HOLE }\nvar box = Box(first: ()); _ = box.first",
    "final class Part { func run() { HOLE } }\nfunc go() { weak var part = Part(); part?.run() }; go()",
    "@propertyWrapper struct Later { var wrappedValue: Void; init(wrappedValue: @autoclosure () -> Void) { self.wrappedValue = () } }\nstruct Box { @Later var first: Void = HOLE }\n_ = Box()",
    "final class Boot { var isDone = false; func run() { guard !isDone else { return }; isDone = true; HOLE } }\nlet boot = Boot(); boot[keyPath: \\.isDone] = true; boot.run()",
    "struct Size { var width: Int { get { 1 } nonmutating set {} } }; struct Box { var size: Size { get { Size() } set { HOLE } } }\nBox().size.width = 1",
    steps
      + "enum All { static var steps: [Step] = [Work()] }\nAll.steps.removeSubrange(0..<1); for step in All.steps { step.run() }",
    steps
      + "enum All { static var steps: [Step] = [Work()] }\nfunc clear(_ all: inout [Step]) { all = [] }\nclear(&All.steps); for step in All.steps { step.run() }",
    "protocol Step { func run() }; struct Box<T> {}; extension Box: Step where T == Int { func run() { HOLE } }\n(Box<String>() as? Step)?.run()",
  ])
  func thisMayNotRun(code: String) throws {
    #expect(try severities(LaunchTests.head + code + "\nuse()", "wire()") != [])
    #expect(try !hasError(code + "\nwire()", "use()"))
  }

  @Test(arguments: ["&&", "??", "==", "~="]) func anOperatorOfTheAppsOwnRuns(name: String) throws {
    let code =
      "struct Rule {}; func \(name) (one: Rule, other: Rule) -> Bool { HOLE; return true }\n_ = Rule() \(name) Rule(); wire()"
    let head = LaunchTests.head.replacing(
      "let container = Container()",
      with: "enum DI { static let all = Container() }; var container: Container { DI.all }")
    try expectProof(of: head + code, with: "wire(); use()", not: "use()")
  }

  @Test func anOperatorMaySkipItsOperand() throws {
    let code = "struct Rule {}; func + (one: Rule, other: HOLE) {}\nRule() + wire(); use()"
    try expectProof(of: LaunchTests.head + code, with: "Void", not: "@autoclosure () -> Void")
  }

  @Test(arguments: [
    "enum DI { @TaskLocal static var all = container }\nDI.$all.withValue(HOLE) { _ = DI.all.resolve(API.self)! }",
    "func go() { var pair = (container, 1); pair.0 = HOLE; let (all, _) = pair; _ = all.resolve(API.self)! }; go()",
  ])
  func anotherContainerMayTakeItsPlace(code: String) throws {
    try expectProof(of: LaunchTests.head + "wire()\n" + code, with: "container", not: "Container()")
  }

  @Test(arguments: [
    steps
      + "final class Other { var all: Int { get { 1 } set {} } }\nfunc go() { var all: [Step] = []; all.append(Work()); for step in all { step.run() } }; go()",
    "class Base { init(id: Int) { HOLE }; convenience init() { self.init(id: 1) } }\nfinal class Sub: Base { override init(id: Int) { use(); super.init(id: id) } }\n_ = Base(); _ = Sub()",
  ])
  func aNamesakeDoesNotTakeItsPlace(code: String) throws {
    try expectProof(of: LaunchTests.head + code + "\nuse()", with: "wire()", not: "print(1)")
  }
}
