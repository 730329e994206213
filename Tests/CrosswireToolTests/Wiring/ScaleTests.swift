import Testing

@testable import CrosswireTool

/// Code on which the interpreter's work could outgrow the source.
@Suite(.ownThreads) struct ScaleTests {
  @Test func overloadsThatCallEachOtherAreNotFollowedInEveryOrder() throws {
    let overloads = (0..<7).map { index in
      """
      struct Reply\(index)<Body> {}
      extension Client {
        func send<Body>(_ body: Body) -> Reply\(index)<Body> {
          Task {
            _ = container.resolve(Session.self)!
            let _: Reply0<Body> = send(body)
          }
          return Reply\(index)()
        }
      }
      """
    }
    let folder = try Folder([
      ".crosswire.json": #"{"apps": [{"name": "App", "sources": ["App"]}]}"#,
      "App/Client.swift": "import Swinject\n" + overloads.joined(separator: "\n"),
      "App/main.swift": """
      import Swinject
      final class Session {}
      struct Client {}
      let container = Container()
      container.register(Session.self) { _ in Session() }
      let _: Reply1<Int> = Client().send(1)
      """,
    ])
    let app = try #require(Analysis(try folder.project()).apps.first)
    #expect(app.program.interpreter.procedures.count < 1000)
    #expect(!app.judgements.isEmpty && app.judgements.allSatisfy(\.isProven))
  }

  @Test func theLimitAddsNoNeedInsideAContainer() throws {
    let folder = try Folder([
      ".crosswire.json": #"{"apps": [{"name": "App", "sources": ["App"]}]}"#,
      "App/Container.swift": """
      final class Container {
        var parent: Container?
        private var all: [String: Any] = [:]
        func register<T>(_ value: T) { all[String(describing: T.self)] = value }
        func resolve<T>(_ type: T.Type) -> T? {
          all[String(describing: type)] as? T ?? parent?.resolve(type)
        }
        func resolve<T>(_ type: T.Type) throws -> T {
          guard let value = resolve(type) else { throw Missing() }
          return value
        }
      }
      """,
      "App/main.swift": """
      final class Session {}
      let container = Container()
      container.register(Session())
      let session: Session = try! container.resolve(Session.self)
      """,
    ])
    let app = try #require(Analysis(try folder.project()).apps.first)
    #expect(app.findings.counts == (needs: 1, proven: 1, defaulted: 0))
  }

  @Test func eachOfManyWrappersKeepsItsNeed() throws {
    let properties = (0..<450).map { "@Wired var api\($0): API" }
    let folder = try Folder([
      ".crosswire.json": #"{"apps": [{"name": "App", "sources": ["App"]}]}"#,
      "App/main.swift": """
      import Swinject
      final class API {}
      protocol Fillable { func fill(from resolver: Resolver) }
      @propertyWrapper final class Wired<T>: Fillable {
        var wrappedValue: T!
        func fill(from resolver: Resolver) { wrappedValue = resolver.resolve(T.self)! }
      }
      final class Model { \(properties.joined(separator: "!\n"))! }
      let container = Container()
      container.register(API.self) { _ in API() }
      for child in Mirror(reflecting: Model()).children { (child.value as? Fillable)?.fill(from: container) }
      """,
    ])
    let app = try #require(Analysis(try folder.project()).apps.first)
    #expect(app.findings.counts == (needs: 450, proven: 450, defaulted: 0))
  }

  @Test func aContainerThatIsAskedLastKeepsAllItsRegistrations() throws {
    let services = (0..<550).map { "struct S\($0) {}; all.add(S\($0)())" }
    let code = """
      final class DI {
        var all: [String: Any] = [:]
        func add<T>(_ value: T) { all["\\(T.self)"] = value }
        func get<T>(_ type: T.Type) -> T { all["\\(type)"] as! T }
      }
      let all = DI()
      \(services.joined(separator: "\n"))
      _ = all.get(S549.self); _ = all.get(Int.self)
      """
    #expect(try check(["App": code]).map(\.subject) == ["Int"])
  }

  @Test(arguments: [
    "_ = Assembler(all.map { $0.init() }, container: container)",
    "all.forEach { $0.init().assemble(container: container) }",
  ])
  func hundredsOfAssembliesAreFollowedInOrder(loading: String) throws {
    let numbers = 0..<250
    let parts = numbers.map {
      "struct S\($0) {}; struct P\($0): Part { func assemble(container: Container) { container.register(S\($0).self) { _ in S\($0)() } } }"
    }
    let code = """
      import Swinject
      protocol Part: Assembly { init() }
      \(parts.joined(separator: "\n"))
      let container = Container(), all: [Part.Type] = [\(numbers.dropLast().map { "P\($0).self" }.joined(separator: ", "))]
      \(loading)
      _ = container.resolve(S248.self)!; _ = container.resolve(S249.self)!
      """
    #expect(try check(["App": code]).map { "\($0.severity) \($0.subject)" } == ["error S249"])
  }

  @Test func aHelperThatAsksLaterIsFollowedAtEachCall() throws {
    let calls = (0..<120).map {
      "struct S\($0) {}; container.register(S\($0).self) { _ in S\($0)() }; show(S\($0).self)"
    }
    let code = """
      func show<T>(_ type: T.Type) { DispatchQueue.main.async { _ = container.resolve(type)! } }
      \(calls.joined(separator: "\n"))
      show(Int.self); wire(); use()
      """
    #expect(try check(["App": LaunchTests.head + code]).map(\.subject) == ["Int"])
  }

  @Test func aViewThatIsGuessedByNameDoesNotSpreadThroughData() throws {
    let views = (0..<30).map {
      "struct Icon\($0): View { @EnvironmentObject var account: Account; var body: some View { Text(\"\") } }; enum Kind\($0) { case one; var id: some View { Icon\($0)() } }"
    }
    let folder = try Folder([
      ".crosswire.json": #"{"apps": [{"name": "App", "sources": ["App"]}]}"#,
      "App/App.swift": views.joined(separator: "\n") + """

        struct Row { let id: String; let tags: [String] }
        @main struct Shop: App {
          var body: some Scene { WindowGroup { Text(Row(id: remote.id, tags: [remote.id]).id) } }
        }
        """,
    ])
    let app = try #require(Analysis(try folder.project()).apps.first)
    let objects = app.program.interpreter.objects.values
    #expect(objects.contains { $0.decl.name == "Icon0" })
    #expect(objects.allSatisfy { !$0.holdsViews })
  }

  @Test func theUsesOfAWrapperViewPastTheLimitAreOnlyInDoubt() throws {
    let screens = (0..<410).map {
      """
      final class M\($0): ObservableObject {}
      struct V\($0): View { @EnvironmentObject var model: M\($0); var body: some View { Text(model.name) } }
      struct S\($0): View { var body: some View { Card { V\($0)() }.environmentObject(M\($0)()) } }
      """
    }
    let card =
      "struct Card<C: View>: View { let content: () -> C; var body: some View { content() } }"
    let app = EnvironmentTests.app(
      showing: (0..<410).map { "S\($0)()" }.joined(separator: "; "),
      with: (screens + [card]).joined(separator: "\n"))
    #expect(try check(["App": app]).map(\.severity) == Array(repeating: .note, count: 10))
  }
}
