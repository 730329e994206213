import Testing

@testable import CrosswireTool

/// Ways that only a flag or a case leads to.
@Suite(.ownThreads) struct ChoiceTests: ProofSamples {
  @Test(arguments: [
    (
      """
      class Screen { let isLive: Bool; init(isLive: Bool) { self.isLive = isLive }; func show() { if isLive { use() } } }
      Screen(isLive: HOLE).show()
      """, "false", "true"
    ),
    (
      """
      enum Features { static var syncs = false }
      func sync() { guard isOnline, Features.syncs else { return }; use() }
      HOLE; sync()
      """, "print(Features.syncs)", "Features.syncs.toggle()"
    ),
    (
      """
      class Screen { var isOffline = true; func show() { if isOffline || isBusy { work() } else { use() } } }
      let screen = Screen(); screen.isOffline = HOLE; screen.show()
      """, "true", "probe()"
    ),
    (
      """
      class Home { var user: User?; func show() { if user != nil { use() }; if let user { use() } } }
      let home = Home(); home.user = HOLE; home.show()
      """, "nil", "User()"
    ),
    (
      """
      enum Route { case home, pay(Int) }
      class Router { var routes: [Route] = []; func flush() { for it in routes { switch it { case .home: break; case .pay: use() } } } }
      let router = Router(); router.routes.append(HOLE); router.flush()
      """, ".home", ".pay(1)"
    ),
    ("enum API { static let version = HOLE }\nif API.version < 2 { use() }", "2", "1"),
    (
      "enum Config { enum Store { static let version = HOLE } }\nif Config.Store.version == 1 { use() }",
      "2", "1"
    ),
    (
      "let count = 1\nextension HOLE { func show() { if count == 2 { use() } } }\nstruct Row {}\nRow().show(); [1].show()",
      "Row", "Array"
    ),
    ("let version: HOLE = 2\nif version < 1 { use() }", "Int", "Version"),
    (
      "func main() {\nHOLE\nif level == 1 { use() } }\nmain()", "let level = 2",
      "#if DEBUG\nlet level = 1\n#else\nlet level = 2\n#endif"
    ),
    ("let retries = HOLE\nswitch retries { case 0: break; default: use() }", "0", "3"),
    ("func main() { HOLE count = 0; if count > 0 { use() } }\nmain()", "let", "var"),
    ("switch 1 { case 1: HOLE; case 2: use(); default: break }", "break", "fallthrough"),
    (
      """
      enum Mode: HOLE { case mock, live }
      struct Screen { var mode = Mode.mock; func show() { if mode == .live { use() } } }
      Screen().show()
      """, "Equatable", "String"
    ),
  ])
  func aWayThatNoFlagOrCaseLeadsToHasNoError(code: String, sound: String, faulty: String) throws {
    #expect(try !hasError(code, sound))
    #expect(try hasError(code, faulty))
  }

  @Test(arguments: [
    ("var on = false", "Toggle(isOn: $model.on)", "model.on"),
    ("var on = false", "model.on <- map", "model.on"),
    ("var on = false", "(model.on, count) = load()", "model.on"),
    ("var on: Bool?", "model.on = false", "model.on != nil"),
    ("var error: Error?", "do { try load() } catch { model.error = error }", "model.error != nil"),
    ("var user: User?", "model.user = session.user", "let user = model.user"),
    ("var user: User?", "work()", "let user = session.user"),
    ("enum Status { case on, off }", "work()", "case .on = camera.status"),
  ])
  func aFlagMayBeSetInOtherWays(property: String, setting: String, condition: String) throws {
    let code =
      "class Model { \(property) }\nlet model = Model()\n\(setting)\nif \(condition) { use() }"
    #expect(try hasError(code, ""))
  }

  @Test(arguments: [
    "@Model class Note", "@objcMembers class Note", "class Note: UIWindowSceneDelegate",
  ])
  func theSystemMaySetAFlag(owner: String) throws {
    #expect(try hasError("\(owner) { var on = false }\nif Note().on { use() }", ""))
  }

  @Test(arguments: [(".edit", false), (".profile", true)])
  func aSheetShowsOnlyTheCasesThatAreChosen(chosen: String, isError: Bool) throws {
    let home = """
      enum Sheet: Identifiable { case edit, profile }
      struct Home: View {
        @State var sheet: Sheet?
        var body: some View {
          Button("") { sheet = \(chosen) }
            .sheet(item: $sheet) { switch $0 { case .edit: Text(""); case .profile: Profile() } }
        }
      }
      """
    let findings = try check(["App": EnvironmentTests.app(showing: "Home()", with: home)])
    #expect(findings.map(\.severity) == [isError ? .error : .note])
  }

  @Test(arguments: [
    ("func run() { let later = { use() }; HOLE }\nrun()", "hand(later)"),
    ("final class Row { var onTap = { use() }; func tap() { HOLE } }\nRow().tap()", "onTap()"),
    (
      """
      final class Row { let onTap: () -> Void; init(onTap: @escaping () -> Void) { self.onTap = onTap }; func tap() { HOLE } }
      Row { use() }.tap()
      """, "hand(onTap)"
    ),
  ])
  func aClosureThatNothingReadsGetsNoError(code: String, read: String) throws {
    #expect(try !hasError(code, "work()"))
    #expect(try hasError(code, read))
  }
}
