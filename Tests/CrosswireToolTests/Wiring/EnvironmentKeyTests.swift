import Testing

@testable import CrosswireTool

/// A container that views get through `@Environment(\.key)`.
@Suite(.ownThreads) struct EnvironmentKeyTests {
  private static let written: String = """
    struct Key: EnvironmentKey { static let defaultValue: Resolver = Container() }
    extension EnvironmentValues {
      var resolver: Resolver { get { self[Key.self] } set { self[Key.self] = newValue } }
      var services: Resolver { get { self[Key.self] } set { self[Key.self] = newValue } }
    }
    """

  private func severities(_ scenes: String, key: String = written, _ more: String = "") throws
    -> [Severity]
  {
    let code = """
      struct Home: View {
        @Environment(\\.resolver) var resolver
        var body: some View { Text("\\(resolver.resolve(API.self)!)") }
      }
      @main struct Shop: App { init() { wire() }; var body: some Scene { \(scenes) } }
      \(key)
      \(more)
      """
    return try check(["App": LaunchTests.head + code]).map(\.severity)
  }

  @Test(arguments: [
    written, "extension EnvironmentValues { @Entry var resolver: Resolver = Container() }",
  ])
  func theDefaultCountsOnlyWhereNothingProvidesTheKey(key: String) throws {
    let provided = "WindowGroup { Home().environment(\\.resolver, container) }"
    #expect(try severities(provided, key: key) == [])
    #expect(try severities("WindowGroup { Home() }", key: key) == [.error])
    #expect(try severities(provided + "; Settings { Home() }", key: key) == [.note])
  }

  @Test func theProvidedContainerMustHaveIt() throws {
    #expect(
      try severities("WindowGroup { Home().environment(\\.resolver, Container()) }") == [.error])
  }

  @Test(arguments: [("\\.locale, .current", true), ("\\.services.own, Container()", false)])
  func aPartOfTheValueMayBeReplaced(provided: String, isProven: Bool) throws {
    let code = """
      struct Services { var own: Container }
      extension EnvironmentValues { @Entry var services: Services = Services(own: container) }
      struct Home: View {
        @Environment(\\.services) var services
        var body: some View { Text("\\(services.own.resolve(API.self)!)") }
      }
      @main struct Shop: App {
        init() { wire() }
        var body: some Scene { WindowGroup { Home().environment(\(provided)) } }
      }
      """
    #expect(try check(["App": LaunchTests.head + code]).isEmpty == isProven)
  }

  @Test func twoAccessorsOfOneKeyShareItsValue() throws {
    #expect(try severities("WindowGroup { Home().environment(\\.services, container) }") == [])
  }

  @Test(arguments: [
    "transformEnvironment(\\.resolver) { $0 = container }",
    "transformEnvironment(\\.self) { $0.resolver = container }",
    "transformEnvironment(\\.self) { $0[Key.self] = container }",
  ])
  func anotherWayToSetItIsADoubt(modifier: String) throws {
    #expect(try severities("WindowGroup { Home().\(modifier) }") == [.note])
  }

  @Test(arguments: ["Resolver! = nil", "Resolver = { fatalError() }()"])
  func aDefaultThatIsNoContainerProvesNothing(declared: String) throws {
    let key = "extension EnvironmentValues { @Entry var resolver: \(declared) }"
    let provided = "WindowGroup { Home().environment(\\.resolver, container) }"
    #expect(try severities(provided, key: key) == [])
    #expect(try severities(provided + "; Settings { Home() }", key: key) == [.note])
  }

  @Test func whatAnotherAccessorReadsMayHaveBeenProvided() throws {
    let derived = """
      extension EnvironmentValues { var api: API { resolver.resolve(API.self)! } }
      struct Row: View { @Environment(\\.api) var api; var body: some View { Text("\\(api)") } }
      """
    #expect(
      try severities("WindowGroup { Row().environment(\\.resolver, container) }", derived) == [
        .note
      ])
  }

  @Test func aViewsInitializerGetsTheDefault() throws {
    let early = """
      struct Early: View {
        @Environment(\\.resolver) var resolver
        init() { _ = resolver.resolve(API.self)! }
        var body: some View { Text("") }
      }
      """
    #expect(
      try severities("WindowGroup { Early().environment(\\.resolver, container) }", early) == [
        .note
      ])
  }
}
