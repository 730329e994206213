import Testing

@testable import CrosswireTool

/// Which later code an override still covers.
@Suite(.ownThreads) struct OverrideScopeTests: ProofSamples {
  private static let head: String = """
    import Dependencies
    struct Client: TestDependencyKey { static let testValue = Client() }
    final class Model { @Dependency(Client.self) var client; func load() { _ = client } }

    """

  @Test(arguments: [
    "Task.detached { Model().load() }", "DispatchQueue.main.async { Model().load() }",
    "events.sink { _ in Model().load() }",
  ])
  func onlyATaskInheritsIt(deferred: String) throws {
    let code = Self.head + "withDependencies { $0[Client.self] = Client() } operation: { HOLE }"
    try expectProof(of: code, with: "Task { Model().load() }", not: deferred)
  }

  @Test func oneThatAHelperMakesEndsInTheSameWay() throws {
    let code = """
      func fill(_ values: inout DependencyValues) { values[Client.self] = Client() }
      withDependencies { fill(&$0) } operation: { HOLE { Model().load() } }
      """
    try expectProof(of: Self.head + code, with: "Task", not: "Task.detached")
  }

  @Test(arguments: ["$0 = .live", "$0 = DependencyValues()"])
  func otherValuesTakeItAway(change: String) throws {
    let code = """
      withDependencies { $0[Client.self] = Client() } operation: {
        withDependencies { HOLE } operation: { Model().load() }
      }
      """
    try expectProof(of: Self.head + code, with: "$0.uuid = .incrementing", not: change)
  }

  @Test func anObjectKeepsTheOneThatItWasMadeUnder() throws {
    let code = """
      class Screen: UIViewController {
        @Dependency(Client.self) var client
        @objc func tap() { HOLE }
      }
      withDependencies { $0[Client.self] = Client() } operation: { show(Screen()) }
      """
    try expectProof(of: Self.head + code, with: "_ = client", not: "Model().load()")
  }

  @Test func anObjectPassesItOnToThoseThatItMakes() throws {
    let code = """
      final class Parent { @Dependency(Client.self) var client; func tap() { HOLE.load() } }
      let parent = withDependencies { $0[Client.self] = Client() } operation: { Parent() }
      parent.tap()
      """
    #expect(
      try !severities(Self.head + code, "withDependencies(from: self) { Model() }").contains(.error)
    )
    #expect(try severities(Self.head + code, "Model()").contains(.error))
  }
}
