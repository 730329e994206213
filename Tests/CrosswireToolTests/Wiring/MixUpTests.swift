import Testing

@testable import CrosswireTool

/// A call may have several targets, of which the app runs each only with its own container or provider.
@Suite(.ownThreads) struct MixUpTests {
  /// `first` needs an `A`, and `second` a `B`.
  private static let steps: [String] = [
    """
    struct Job { let run: (Container) -> Void }
    func first(_ c: Container) { Job { _ = $0.resolve(A.self)! }.run(c) }
    func second(_ c: Container) { Job { _ = $0.resolve(B.self)! }.run(c) }
    """,
    """
    protocol Step { func run(_ c: Container) }
    struct X: Step { func run(_ c: Container) { _ = c.resolve(A.self)! } }
    struct Y: Step { func run(_ c: Container) { _ = c.resolve(B.self)! } }
    final class Runner { let step: Step; init(_ step: Step) { self.step = step }; func go(_ c: Container) { step.run(c) } }
    func first(_ c: Container) { Runner(X()).go(c) }
    func second(_ c: Container) { Runner(Y()).go(c) }
    """,
    """
    var isFirst = true
    func run(_ c: Container) { if isFirst { _ = c.resolve(A.self)! } else { _ = c.resolve(B.self)! } }
    func first(_ c: Container) { run(c); isFirst = false }
    func second(_ c: Container) { run(c) }
    """,
  ]

  private func errors(_ code: String) throws -> [String] {
    try check(["App": code]).filter { $0.severity == .error }.map(\.subject)
  }

  @Test(arguments: steps) func aNeedIsAnErrorOnlyIfNoneOfItsContainersHasIt(steps: String) throws {
    let app = """
      import Swinject
      final class A {}; final class B {}
      \(steps)
      let one = Container(), two = Container()
      two.register(B.self) { _ in B() }

      """
    let run = "first(one); second(two)"
    #expect(try errors(app + "one.register(A.self) { _ in A() }; " + run) == [])
    #expect(try errors(app + run) == ["A"])
  }

  @Test(arguments: ["use(one); use(two)", "if isOn { use(one) } else { use(two) }"])
  func whatIsCalledWithEachContainerMustBeInEach(calls: String) throws {
    let app = """
      import Swinject
      final class A {}
      func use(_ c: Container) { _ = c.resolve(A.self)! }
      func start(_ isOn: Bool) {
        let one = Container(), two = Container()
        one.register(A.self) { _ in A() }
        \(calls)
      }
      func launch(_ isReady: Bool) { if isReady { start(load()) } }
      launch(load())
      """
    #expect(try errors(app) == ["A"])
  }

  @Test(arguments: [
    ("Box { AnyView(Profile()) }.make()", "Box { AnyView(Text(\"\")) }.make()"),
    (
      "Group(content: Box { AnyView(Profile()) }.make)",
      "Group(content: Box { AnyView(Home()) }.make)"
    ),
    ("Holder(Own()).screen.make()", "Holder(Other()).screen.make()"),
    ("all[\"own\"]!()", "all[\"other\"]!()"),
  ])
  func aViewIsAnErrorOnlyIfNoneOfItsPlacesHasAProvider(own: String, other: String) throws {
    let more = """
      struct Home: View { var body: some View { Text("") } }
      struct Box { let make: () -> AnyView }
      protocol Screen { func make() -> AnyView }
      struct Own: Screen { func make() -> AnyView { AnyView(Profile()) } }
      struct Other: Screen { func make() -> AnyView { AnyView(Home()) } }
      final class Holder { let screen: Screen; init(_ screen: Screen) { self.screen = screen } }
      let all: [String: () -> AnyView] = ["own": { AnyView(Profile()) }, "other": { AnyView(Home()) }]
      """
    func app(_ provider: String) -> String {
      EnvironmentTests.app(showing: "\(own)\(provider); \(other)", with: more)
    }
    #expect(try errors(app(".environmentObject(Account())")) == [])
    #expect(try errors(app("")) == ["Account"])
  }

  @Test(arguments: [
    "struct Job { let work: () -> Void }\nfunc pick() -> Job { flag ? Job { wire() } : Job { print(1) } }\npick().work()",
    """
    final class Job { let work: () -> Void; init(_ work: @escaping () -> Void) { self.work = work }; func go() { _ = container; work() } }
    let first = Job { wire() }; Job { print(1) }.go()
    """,
    "struct Plan { let all: [() -> Void] }\nfunc pick() -> Plan { flag ? Plan(all: [{ wire() }]) : Plan(all: []) }\nfor step in pick().all { step() }",
    "struct Host { let own: Container? }\nfunc pick() -> Host { flag ? Host(own: container) : Host(own: nil) }\npick().own?.register(API.self) { _ in API() }",
  ])
  func whatAnotherObjectHoldsProvesNothing(code: String) throws {
    let app = LaunchTests.head + code + "\nuse()"
    #expect(try check(["App": app]).map(\.severity) == [.note])
  }
}
