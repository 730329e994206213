import Foundation
import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct EnvironmentTests {
  static let router: String = """
    enum Route {
      case home, profile
      static func next() -> Route { isSignedIn ? .profile : .home }
      func screen() -> some View { switch self { case .home: Text(""); case .profile: Profile() } }
    }

    """

  /// Each shows `Profile` with no provider above it.
  static let ways: [(view: String, more: String)] = [
    ("Profile()", ""), ("AnyView(VStack { Text(\"\"); Profile().padding() })", ""),
    ("Text(\"\").environmentObject(Account()).sheet(isPresented: $on) { Profile() }", ""),
    (
      "Card { Profile() }",
      "struct Card<C: View>: View { @ViewBuilder let content: () -> C; var body: some View { content() } }"
    ),
    (
      "Card(content: { Profile() })",
      "struct Card<C: View>: View { let content: C; init(content: () -> C) { self.content = content() }; var body: some View { content } }"
    ),
    (
      "Route.profile.screen()",
      "enum Route { case home, profile; func screen() -> some View { switch self { case .home: Text(\"\"); case .profile: Profile() } } }"
    ),
    (
      "Profile().framed()",
      "extension View { func framed() -> some View { padding().border(.red) } }"
    ),
    (
      "Text(\"\").withProfile()",
      "extension View { func withProfile() -> some View { sheet(isPresented: on) { Profile() } } }"
    ),
    (
      "Profile().modifier(Frame())",
      "struct Frame: ViewModifier { func body(content: Content) -> some View { content.padding() } }"
    ),
    (
      "Home()",
      "struct Home: View { @State private var on = false; var body: some View { Toggle(\"\", isOn: $on); if on { Profile() } } }"
    ),
    ("Pages()", router + "struct Pages: View { var body: some View { Route.next().screen() } }"),
    (
      "Card { Profile() }",
      "struct Card<C: View>: View { @ViewBuilder var content: C; @State var on = false; var body: some View { content } }"
    ),
    (
      "Home(user: load())",
      "struct Home: View { let user: User?; var body: some View { if let user { Profile() } } }"
    ),
    ("Page()", "typealias Page = Profile"),
    (
      "Home()",
      "enum Sheet: View { case one; var body: some View { Profile() } }\nstruct Home: View { @State var sheet: Sheet?; var body: some View { Button(\"\") { sheet = pick() }.sheet(item: $sheet) { $0 } } }"
    ),
    (
      "Tabs()",
      "class Tab: UIHostingController<Profile> { init() { super.init(rootView: Profile()) } }\nstruct Tabs: UIViewControllerRepresentable { func makeUIViewController(context: Context) -> Tab { Tab() } }"
    ),
    ("Flow { Profile() }", "struct Flow: Layout {}"),
    ("Flow { Profile() }", "struct Flow: Layout { var spacing: CGFloat = 1 }"),
    (
      "Card { Profile() }",
      "struct Card<C: View>: View { let side: () -> C; var body: some View { HStack { inner } }; var inner: some View { VStack { side() } } }"
    ),
    (
      "Home()",
      "struct Home: View { let page: Profile; init() { page = Profile() }; var body: some View { VStack { page } } }"
    ),
    (
      "NavigationLink(to: Profile())",
      "extension NavigationLink { init(to page: Destination) { self.init(destination: page) { Text(\"\") } } }"
    ),
    ("Profile().fetched.size(1)", ""),
    // The app's own names are those of SwiftUI's modifiers.
    ("Profile().id(1)", "extension UIUserInterfaceStyle { var id: Self { self } }"),
    ("Profile().frame(width: 1)", "extension NSTextView { var frame: CGRect { .zero } }"),
    (
      "Home().padding(.top, 1)",
      "struct Home: View { var padding = 8.0; var body: some View { Profile() } }"
    ),
    (
      "Profile().padding(.large)",
      "enum Size { case large }\nextension View { func padding(_ size: Size) -> some View { padding(size.points) } }"
    ),
    (
      "Profile().font(.large)",
      "enum Size { case large }\nextension View { func font(_ size: Size) -> some View { modifier(Sized()) } }\nstruct Sized: ViewModifier { func body(content: Content) -> some View { content.font(.body) } }"
    ),
    (
      "Text(\"\").menu(post: Post())",
      "struct Post {}\nextension View { func menu(post: Post) -> some View { menu { Profile() } }; func menu(reply: Post) -> some View { self } }"
    ),
    ("Profile().environmentObject(Cart())", "class Cart: ObservableObject {}"),
  ]

  static func app(showing view: String, with more: String = "") -> String {
    """
    import SwiftUI
    class Account: ObservableObject { static let shared = Account() }
    struct Profile: View { @EnvironmentObject var account: Account; var body: some View { Text(account.name) } }
    @main struct Shop: App { var body: some Scene { WindowGroup { \(view) } } }
    \(more)
    """
  }

  private func outcome(_ view: String, _ more: String = "") throws -> [String] {
    try check(["App": Self.app(showing: view, with: more)]).map { "\($0.severity) \($0.rule)" }
  }

  @Test func theAdviceForAMenuNamesItsView() throws {
    let menus =
      "struct Menus: Commands { var body: some Commands { CommandMenu(\"\") { Profile() } } }"
    let app = Self.app(showing: "Text(\"\") }.commands { Menus()", with: menus)
    #expect(text(try check(["App": app])).contains("note: after 'Profile' at"))
  }

  @Test func theWholeMessage() throws {
    let home = "struct Home: View { var body: some View { Profile() } }"
    #expect(
      text(try check(["App": Self.app(showing: "Home()", with: home)])) == """
        Sources/App/App.swift:3:24: error: nothing provides 'Account' to 'Profile' in the app 'App' [missing-environment]
        note: shown through Shop -> WindowGroup -> Home -> Profile, from Sources/App/App.swift:4
        note: after 'Home' at Sources/App/App.swift:4, add: .environmentObject(account)

        """)
  }

  @Test(arguments: [("configuration.delegateClass = Scenes.self", true), ("", false)])
  func aSceneDelegateOfAnotherModuleIsProvidedIfTheAppNamesIt(line: String, isProvided: Bool) throws
  {
    let app = """
      import Design
      import SwiftUI
      class Delegate: UIApplicationDelegate {
        func application(_ app: UIApplication, configurationForConnecting session: Session) { \(line) }
      }
      struct Size: View { @Environment(Scenes.self) var scenes; var body: some View { Text("") } }
      @main struct Shop: App {
        @UIApplicationDelegateAdaptor(Delegate.self) var delegate
        var body: some Scene { WindowGroup { Size() } }
      }
      """
    let design = "public class Scenes: UIWindowSceneDelegate {}"
    #expect(try check(["App": app, "Design": design]).isEmpty == isProvided)
  }

  @Test(arguments: [
    ("@State var on = false", "on = true", true), ("@State var on = false", "on.toggle()", true),
    ("@State var on = false", "open($on)", true), ("@State var on = true", "", true),
    ("@AppStorage(\"on\") var on = false", "", true), ("@State var on = false", "", false),
    ("@State var on = false", "on = false", false),
    ("@State var on = false", "\n#if false\non = true\n#endif\n", false),
  ])
  func aSheetIsShownOnlyIfItsFlagMayBeSet(flag: String, action: String, isShown: Bool) throws {
    let home = """
      struct Home: View {
        \(flag)
        var body: some View { Button("") { \(action) }.sheet(isPresented: $on) { Profile() } }
      }
      """
    #expect(
      try outcome("Home()", home) == [isShown ? "error missing-environment" : "note unproven"])
  }

  @Test func theAdviceNamesAVariableAsSwiftDoes() throws {
    let more =
      "class AIService: ObservableObject {}\nstruct Chat: View { @Environment(AIService.self) var ai; var body: some View { Text(\"\") } }"
    let findings = try check(["App": Self.app(showing: "Chat()", with: more)])
    #expect(text(findings).contains("add: .environment(aiService)"))
  }

  @Test(arguments: [
    "extension EnvironmentValues { @Entry var services: Resolver = wired }",
    "struct Key: EnvironmentKey { static let defaultValue: Resolver = wired }\nextension EnvironmentValues { var services: Resolver { self[Key.self] } }",
  ])
  func aContainerMayBeTheDefaultOfAKey(key: String) throws {
    let more = """
      import Swinject
      let wired = Container { $0.register(Ledger.self) { _ in Live() } }
      struct Home: View {
        @Environment(\\.services) var services
        var body: some View { Button("") { _ = services.resolve(Ledger.self)! } }
      }
      \(key)
      """
    #expect(try outcome("Home()", more).allSatisfy { $0 == "note unproven" })
  }

  @Test func aBindingReadsItsObject() throws {
    let editor =
      "struct Editor: View { @EnvironmentObject var user: Account; var body: some View { VStack { TextField(\"\", text: $user.name) } } }"
    #expect(try outcome("Editor()", editor) == ["error missing-environment"])
  }

  @Test func aReadThatWasNotFollowedIsNoProof() throws {
    let editor =
      "struct Editor: View { @EnvironmentObject var user: Account; var body: some View { Text(\"\") }; func save() { user.save() } }"
    #expect(try outcome("Editor()", editor) == ["note unproven"])
  }

  @Test(arguments: [(".environmentObject(Account())", []), ("", ["note unproven"])])
  func aProviderStaysAroundAViewThatIsHandedAway(provider: String, expected: [String]) throws {
    let home =
      "struct Home: View { var body: some View { Button(\"\") { _ = open(Profile()\(provider)) } } }"
    #expect(try outcome("Home()", home) == expected)
  }

  @Test func aModifierThatIsNotKnownMayProvideAnything() throws {
    let more =
      "struct Signed: ViewModifier { func body(content: Content) -> some View { content.environmentObject(Account()) } }"
    #expect(try outcome("Profile().modifier(Signed().concat(Other()))", more) == ["note unproven"])
  }

  @Test func aContextMenusPreviewMayInheritNothing() throws {
    func outcome(_ preview: String) throws -> [String] {
      try self.outcome(
        "Text(\"\").contextMenu { Profile() } preview: { \(preview) }.environmentObject(Account())")
    }
    #expect(try outcome("Profile()") == ["note unproven"])
    #expect(try outcome("Profile().environmentObject(Account())") == [])
  }

  @Test func onlyAnAppsScenesAreGivenTheDelegates() throws {
    let code = """
      import SwiftUI
      struct Size: View { @EnvironmentObject var delegate: Delegate; var body: some View { Text(delegate.name) } }
      @main class Delegate: UIApplicationDelegate, ObservableObject {
        func application(_ app: UIApplication, didFinishLaunchingWithOptions options: Options?) {
          show(UIHostingController(rootView: Size()))
        }
      }
      """
    #expect(try check(["App": code]).map(\.rule) == ["missing-environment"])
  }

  @Test(arguments: ways.indices) func eachWayNeedsAProviderAboveIt(index: Int) throws {
    let (view, more) = Self.ways[index]
    #expect(try outcome(view, more) == ["error missing-environment"])
    #expect(try outcome(view + ".environmentObject(Account.shared)", more) == [])
  }

  @Test(arguments: [
    (
      "Profile().signedIn()",
      "extension View { func signedIn() -> some View { environmentObject(Account()) } }"
    ),
    (
      "Profile().styled()",
      "extension View { func styled() -> some View { signedIn().padding() }; func signedIn() -> some View { environmentObject(Account()) } }"
    ),
    (
      "Profile().modifier(SignedIn())",
      "struct SignedIn: ViewModifier { @StateObject var account = Account(); func body(content: Content) -> some View { content.environmentObject(account) } }"
    ),
    (
      "NavigationStack { NavigationLink(destination: Text(\"\")) { Profile() }.environmentObject(Account()) }",
      ""
    ),
    (
      "ForEach(Array(all.enumerated())) { _, one in Profile().environmentObject(one) }",
      "let all: [Account] = load()"
    ),
    ("Profile().environmentObject(Model().account)", "struct Model { let account = Account() }"),
    (
      "Home(isPlain: true)",
      "struct Home: View { let isPlain: Bool; var body: some View { if !isPlain { Profile() } } }"
    ),
    ("Profile().environmentObject(Account())", "#Preview { Profile() }"),
    (
      "Profile().with(Account())",
      "extension View { func with<T: ObservableObject>(_ object: T) -> some View { environmentObject(object) } }"
    ),
    (
      "ModifiedContent(content: Profile(), modifier: SignedIn())",
      "struct SignedIn: ViewModifier { func body(content: Content) -> some View { content.environmentObject(Account()) } }"
    ),
    (
      "Profile().backport.pad().environmentObject(Account()); Text(\"\").backport.pad()",
      "struct Backport<C> { let content: C; func pad() -> some View { content.padding() } }\nextension View { var backport: Backport<Self> { Backport(content: self) } }"
    ),
    (
      "Quiet()",
      "struct Quiet: View { @EnvironmentObject var account: Account; var body: some View { Text(\"\") } }"
    ),
    (
      "Maybe()",
      "struct Maybe: View { @Environment(Account.self) var account: Account?; var body: some View { Text(\"\") } }"
    ),
    (
      "Size()",
      "class Scenes: UIWindowSceneDelegate {}\nstruct Size: View { @Environment(Scenes.self) var scenes; var body: some View { Text(\"\") } }"
    ),
  ])
  func theseAreProven(view: String, more: String) throws { #expect(try outcome(view, more) == []) }

  @Test(arguments: [
    ("Profile().environmentObject(mystery())", ""),
    ("NavigationStack { NavigationLink(\"\") { Profile() }.environmentObject(Account()) }", ""),
    (
      "Home()",
      "struct Name: View { @Environment(Account.self) var account; var body: some View { Text(\"\") } }\nstruct Home: View { @State var account: Account?; var body: some View { Name().environment(account) } }"
    ),
    (
      "ForEach(Array([Tab.profile].prefix(9))) { Text($0.title).tag($0) }",
      "enum Tab: View { case profile; var title: String { \"\" }; var body: some View { Profile() } }"
    ),
    (
      "Home(user: load()); Home(user: load()).environmentObject(Account())",
      "struct Home: View { let user: User?; var body: some View { if let user { Profile() } } }"
    ),
    ("List().navigationDestination(for: Link.self) { _ in Profile() }", "struct Link: Hashable {}"),
    ("Route.next().screen(); Route.next().screen().environmentObject(Account())", router),
    (
      "NavigationStack { NavigationLink(destination: Profile()) {}.environmentObject(Account()) }",
      ""
    ),
    (
      "NavigationStack { List().navigationDestination(isPresented: $on) { Profile() }.environmentObject(Account()) }",
      ""
    ),
    (
      "Row(); Row().environmentObject(Account())",
      "extension EnvironmentValues { @Entry var isRich: Bool = false }\nstruct Row: View { @Environment(\\.isRich) var isRich; var body: some View { if isRich { Profile() } } }"
    ),
    (
      "Table().environmentObject(Account())",
      "struct Table: UIViewRepresentable { func makeUIView(context: Context) -> UIView { makeTable() } }\nfunc makeTable() -> UIView { UITableView(source: Source()) }\nclass Source: UITableViewDataSource { func tableView(_ table: UITableView) { cell.content = UIHostingConfiguration { Profile() } } }"
    ),
  ])
  func theseAreUnproven(view: String, more: String) throws {
    #expect(try outcome(view, more) == ["note unproven"])
  }

  @Test(arguments: [
    "UIHostingController(rootView: Profile())", "ImageRenderer(content: Profile())",
    "let root = Profile(); NSHostingView(rootView: root)", "Host(rootView: Profile())",
  ])
  func aHostStartsWithNothing(code: String) throws {
    let more = """
      class Host: UIHostingController<Profile> {}
      struct Home: View { var body: some View { Button("") { \(code) } } }
      """
    #expect(
      try outcome("Home().environmentObject(Account())", more) == ["error missing-environment"])
  }

  @Test(arguments: [("Shop.main()", "error missing-environment"), ("start()", "note unproven")])
  func anAppMayBeStartedByOtherCode(code: String, expected: String) throws {
    let app = Self.app(showing: "Profile()").replacingOccurrences(of: "@main ", with: "")
    let findings = try check(["App": app + "@main enum Start { static func main() { \(code) } }"])
    #expect(findings.map { "\($0.severity) \($0.rule)" } == [expected])
  }

  @Test(arguments: [("", ["error missing-environment"]), (".environmentObject(Account())", [])])
  func aViewMayComeFromAContainer(provider: String, expected: [String]) throws {
    let more =
      "import Swinject\nlet container = Container { $0.register(Profile.self) { _ in Profile() } }"
    #expect(try outcome("container.resolve(Profile.self)!" + provider, more) == expected)
  }

  @Test(arguments: [
    "struct Home: View { @EnvironmentObject var account: Account; init() { print(account.name) }; var body: some View { Text(\"\") } }",
    "class Model { @EnvironmentObject var account: Account; func title() -> String { account.name } }\nstruct Home: View { let model = Model(); var body: some View { Text(model.title()) } }",
  ])
  func onlyAViewThatIsShownIsFilled(more: String) throws {
    #expect(
      try outcome("Home().environmentObject(Account())", more) == ["error missing-environment"])
  }

  @Test func aModifierServesEachCallerApart() throws {
    let more = "extension View { func framed() -> some View { padding() } }"
    #expect(
      try outcome("Profile().framed().environmentObject(Account()); Text(\"\").framed()", more)
        == [])
  }

  @Test(arguments: ["environmentObject(Account())", "signedIn()"])
  func whyAndTheGraphShowTheViews(provider: String) throws {
    let home = """
      struct Home: View { var body: some View { Profile() } }
      extension View { func signedIn() -> some View { environmentObject(Account()) } }
      """
    let folder = try Folder([
      Configuration.fileName: #"{"apps": [{"name": "Shop", "sources": ["App"]}]}"#,
      "App/Shop.swift": Self.app(showing: "Home().\(provider)", with: home),
    ])
    #expect(try folder.report().coverage.apps.map(\.environment?.proven) == [1])
    #expect(folder.run("why", "Shop", "Account").output.contains("Home -> Profile"))
    let graph = folder.run("graph", "--wiring", "--format", "mermaid").output
    #expect(["WindowGroup", "Home", "Profile", "Account"].allSatisfy(graph.contains), "\(graph)")
  }
}
