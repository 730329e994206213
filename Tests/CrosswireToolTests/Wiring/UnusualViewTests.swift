import Testing

@testable import CrosswireTool

/// Views and providers that are not written in SwiftUI's usual way.
@Suite(.ownThreads) struct UnusualViewTests {
  private func outcome(_ view: String, _ more: String = "") throws -> [String] {
    try check(["App": EnvironmentTests.app(showing: view, with: more)]).map { "\($0.severity)" }
  }

  @Test(arguments: [
    "struct Home: VersionedView { var inner: some View { Profile() }; var body: some View { inner } }",
    """
    struct Home: PlatformRepresentable { func makeUIView(context: Context) -> UIView { UIHostingController(rootView: Profile()).view } }
    """,
    """
    @propertyWrapper struct Name: DynamicProperty { @EnvironmentObject var account: Account; var wrappedValue: String { account.name } }
    struct Home: View { @Name var name; var body: some View { Text(name) } }
    """,
    """
    struct Row<Model: ObservableObject>: View { @EnvironmentObject var model: Model; var body: some View { Text(model.name) } }
    struct Home: View { var body: some View { Row<Account>() } }
    """,
  ])
  func theseNeedAProviderAbove(home: String) throws {
    #expect(try outcome("Home()", home) == ["error"])
    #expect(try outcome("Home().environmentObject(Account())", home) == [])
  }

  @Test(arguments: [
    "struct Home: View, Tracked { var inner: some View { Profile() }; var body: some View { inner.environmentObject(Account()) } }",
    """
    struct With<Model: ObservableObject, Content: View>: View {
      let model: Model, content: () -> Content
      var body: some View { content().environmentObject(model) }
    }
    struct Home: View { var body: some View { With(model: Account()) { Profile() } } }
    """,
  ])
  func theseProvideItThemselves(home: String) throws { #expect(try outcome("Home()", home) == []) }

  @Test(arguments: [("true", [String]()), ("DEBUG", ["error"])])
  func aProviderMayLieUnderADirectiveInAChain(condition: String, expected: [String]) throws {
    let view = "Profile()\n#if \(condition)\n.environmentObject(Account())\n#endif\n.padding()"
    #expect(try outcome(view) == expected)
  }

  @Test(arguments: [
    "struct Home: View { var next: Profile? = Profile(); var body: some View { if let next { next } } }",
    "struct Home: View { @State var next: Profile?; var body: some View { next; Button(\"\") { next = Profile() } } }",
  ])
  func keepingAViewDoesNotReadItsEnvironment(home: String) throws {
    #expect(try outcome("Home().environmentObject(Account())", home) == [])
  }

  @Test(arguments: [
    (
      """
      protocol Maker { func make() -> AnyView }
      struct Full: Maker { func make() -> AnyView { AnyView(Profile()) } }
      struct Blank: Maker { func make() -> AnyView { AnyView(Text("")) } }
      struct Home: View { let maker: Maker; var body: some View { maker.make() } }
      """, "maker: Blank()", "maker: Full()"
    ),
    (
      "struct Home: View { var rows: [Int] = []; var body: some View { ForEach(rows) { _ in Profile() } } }",
      "", "rows: load()"
    ),
    (
      """
      extension EnvironmentValues { @Entry var isFull = false }
      struct Inner: View { @Environment(\\.isFull) var isFull; var body: some View { if isFull { Profile() } } }
      struct Home: View { var isFull = false; var body: some View { Inner().environment(\\.isFull, isFull) } }
      """, "", "isFull: true"
    ),
  ])
  func whatAViewIsGivenMayKeepItFromTheNeed(home: String, without: String, with: String) throws {
    let both = "VStack { Home(\(without)); Home(\(with)).environmentObject(Account()) }"
    #expect(try !outcome(both, home).contains("error"))
    #expect(try outcome("Home(\(with))", home) == ["error"])
  }

  @Test func focusProvidesNothing() throws {
    #expect(try outcome("Profile().focusedObject(Account())") == ["error"])
  }

  @Test(arguments: [
    ("field.addSubview(host.view)", [String]()), ("field.inputAccessoryView = host.view", ["note"]),
  ])
  func aHostInheritsOnlyInsideItsRepresentable(placing: String, expected: [String]) throws {
    let home = """
      struct Home: UIViewRepresentable {
        func makeUIView(context: Context) -> UIView {
          let field = UITextField(), host = UIHostingController(rootView: Profile())
          \(placing)
          return field
        }
      }
      """
    #expect(try outcome("Home().environmentObject(Account())", home) == expected)
  }

  @Test(arguments: [("content.environmentObject(Account())", [String]()), ("content", ["error"])])
  func aHostMayWrapItsRootInAViewOfItsOwn(body: String, expected: [String]) throws {
    let host = """
      class Host<Content: View>: UIHostingController<Host.Wrapper> {
        init(showing view: Content) { super.init(rootView: .init(content: view)) }
        struct Wrapper: View { let content: Content; var body: some View { \(body) } }
      }
      """
    #expect(try outcome("Button(\"\") { show(Host(showing: Profile())) }", host) == expected)
  }

  @Test func aTypeHidesItsNamesakeOnlyInTheBuildsThatHaveIt() throws {
    let pane = """
      #if DEBUG
      struct ImageRenderer: View { init(content: Profile) {}; var body: some View { Text("") } }
      #endif
      """
    #expect(
      try outcome(
        "Button(\"\") { _ = ImageRenderer(content: Profile()) }.environmentObject(Account())", pane)
        == ["error"])
  }

  @Test func anObjectUnderAKeyIsNotProvidedByItsType() throws {
    #expect(try outcome("Profile().environment(\\.account, Account())") == ["error"])
  }

  @Test(arguments: [
    "Profile().apply { $0.environmentObject(Account()) }", "Profile().inject(Account())",
    "Router(model: Account()) { Profile() }",
    "Profile().transformEnvironment(\\.self) { fill(&$0) }",
    "models.reduce(AnyView(Profile())) { AnyView($0.environmentObject($1)) }",
    "Profile().environment(Account())",
    "if #available(iOS 15, *) { Text(\"\") } else { Profile() }",
    "Table(rows) { row in UIHostingConfiguration { Profile() }.margins(.all, 0) }",
    "Button(\"\") {}.environmentObject(Account()).buttonStyle(Named())",
  ])
  func theseMayProvideIt(view: String) throws {
    let style =
      "struct Named: ButtonStyle { func makeBody(configuration: Configuration) -> some View { Profile() } }"
    #expect(try outcome(view, style) == ["note"])
  }

  @Test(arguments: [
    "class Old: UIViewController { override func viewDidLoad() { addChild(UIHostingController(rootView: Profile())) } }\nstruct Home: View { var body: some View { Text(\"\") } }",
    """
    class Cell: UITableViewCell { func fill() { contentConfiguration = UIHostingConfiguration { Profile() } } }
    struct Rows: UIViewRepresentable { func updateUIView(_ table: UITableView) { (table.cell as? Cell)?.fill() } }
    struct Home: View { var body: some View { Rows().environmentObject(Account()) } }
    """,
    """
    struct Home: View {
      let steps: [any View] = [Spinner(), Profile()]
      @State var account: Account?
      var body: some View { if let account { AnyView(steps[step]).environmentObject(account) } else { AnyView(steps[step]) } }
    }
    """,
  ])
  func theseAreNotSureToLackIt(home: String) throws {
    #expect(try outcome("Home()", home) == ["note"])
  }

  @Test func aFactoryGivesAProviderItsType() throws {
    let more = """
      import Factory
      extension Container { var account: Factory<Account> { Factory(self) { Account() }.scope(.singleton) } }
      """
    #expect(try outcome("Profile().environmentObject(Container.shared.account())", more) == [])
  }

  @Test func aFetchedTypeMayBeProvidedByItsPackage() throws {
    let home =
      "struct Home: View { @EnvironmentObject var link: RemoteLink; var body: some View { Text(link.name) } }"
    let findings = try check(["App": EnvironmentTests.app(showing: "Home()", with: home)])
    #expect(text(findings).contains("but the package that declares it may"))
  }

  @Test func aBindingsPropertyGivesAProviderItsType() throws {
    let home = """
      class Picks: ObservableObject { @Published var chosen: Account? }
      struct Home: View {
        @StateObject var picks = Picks()
        var body: some View { Text("").sheet(item: $picks.chosen) { Profile().environmentObject($0) } }
      }
      func pick(_ picks: Picks) { picks.chosen = Account() }
      """
    #expect(try outcome("Home()", home) == [])
  }

  @Test func aModifierThatIsAlsoUsedBelowAProviderCastsNoDoubt() throws {
    let more = """
      extension View { func boxed() -> some View { padding() } }
      struct Home: View { let isOpen: Bool; var body: some View { VStack { if isOpen { Profile() } }.boxed() } }
      """
    let view = "Home(isOpen: load()); Profile().boxed().environmentObject(Account())"
    #expect(try outcome(view, more) == ["error"])
  }

  /// Views that spread through data would also be copied from object to object without end.
  @Test func aPropertyOfPlainDataHoldsNoView() throws {
    let page = "struct Page { let name: String; init(_ frame: Frame) { name = frame.name } }"
    #expect(try outcome("Text(Page(Frame(Profile().padding())).name)", page) == ["note"])
  }

  @Test(arguments: [
    ("Button(\"\") { model.save() }", Severity.note), ("Text(model.title)", .error),
  ])
  func aPictureRunsNoAction(content: String, severity: Severity) throws {
    let code = """
      final class Model: ObservableObject {}
      struct Row: View { @EnvironmentObject var model: Model; var body: some View { \(content) } }
      @main struct Shop: App {
        var body: some Scene { WindowGroup { Button("") { share(ImageRenderer(content: Row())) } } }
      }
      """
    #expect(try check(["App": "import SwiftUI\n" + code]).map(\.severity) == [severity])
  }

  @Test func aTypeThatIsNotKnownIsNamedAsTheCause() throws {
    let home = """
      final class Flow: Coordinating {}
      struct Home: View { @EnvironmentObject var router: Flow.Router; var body: some View { Text(router.name) } }
      """
    let output = text(try check(["App": EnvironmentTests.app(showing: "Home()", with: home)]))
    #expect(
      output.contains("provides 'router'") && output.contains("its type cannot be worked out"))
  }

  @Test(arguments: ["where Content == Profile { init()", "{ init() where Content == Profile"])
  func aViewMayBeNamedByAConstraint(head: String) throws {
    let loader = """
      struct Loader<Content: View>: View { let make: () -> Content; var body: some View { make() } }
      extension Loader \(head) { self.init(make: Content.init) } }
      """
    #expect(try outcome("Loader()", loader) == ["error"])
    #expect(try outcome("Loader().environmentObject(Account())", loader) == [])
  }

  @Test(arguments: [("Flow().start()", ["error"]), ("_ = Flow()", ["note"])])
  func aHostIsEmbeddedOnlyIfJustARepresentableLeadsToIt(launch: String, expected: [String]) throws {
    let flow = """
      final class Flow { func start() { present(UIHostingController(rootView: Profile())) } }
      struct Slider: UIViewRepresentable { func makeUIView(context: Context) -> UIView { Flow().start(); return UIView() } }
      """
    #expect(try outcome("Slider().onAppear { \(launch) }", flow) == expected)
  }

  @Test(arguments: [
    ("Main", "macosx", "error"), ("Main", "iphoneos", "note"), ("Other", "macosx", "note"),
  ])
  func aConditionMayBeForAnotherAppUnlessThatIsAPort(main: String, sdk: String, expected: String)
    throws
  {
    let other = FixtureTarget(
      name: "Other", files: ["\(main).swift", "Views.swift"],
      settings: "SDKROOT = \(sdk); SWIFT_VERSION = 5.0;")
    let folder = try Folder([
      "App.xcodeproj/project.pbxproj": pbxproj([
        .init(name: "Phone", files: ["Main.swift", "Views.swift"]), other,
      ]),
      "Main.swift":
        "@main struct Main: App { var body: some Scene { WindowGroup { Home(isPro: load()) } } }",
      "Other.swift":
        "@main struct Main: App { var body: some Scene { WindowGroup { Text(\"\") } } }",
      "Views.swift": """
      final class Account: ObservableObject {}
      struct Profile: View { @EnvironmentObject var account: Account; var body: some View { Text(account.name) } }
      struct Home: View { let isPro: Bool; var body: some View { if isPro { Profile() } } }
      """,
      Configuration.fileName: listingUnproven,
    ])
    #expect(Set(try folder.report().findings.map { "\($0.severity)" }) == [expected])
  }

  @Test func aLazyHostThatARepresentableShowsMayInherit() throws {
    let pager = """
      final class Pager: UIViewController {
        static let shared = Pager()
        override func viewDidLoad() { addChild(UIHostingController(rootView: Profile())) }
      }
      struct Pages: UIViewControllerRepresentable { func makeUIViewController(context: Context) -> Pager { Pager.shared } }
      """
    #expect(try outcome("Pages(); Button(\"\") { Pager.shared.next() }", pager) == ["note"])
  }

  @Test func aDoubtNamesItsPlace() throws {
    let home =
      "struct Home: View { var body: some View {\nProfile().environment(\\.self, saved) } }"
    let app = EnvironmentTests.app(showing: "Home()", with: home)
    let line = try #require(app.lines.firstIndex { $0.contains("saved") }) + 1
    let note = try #require(try check(["App": app]).first?.notes.last)
    #expect(note.hasPrefix("'environment' is given a whole environment"))
    #expect(note.hasSuffix("see Sources/App/App.swift:\(line)"))
  }

  @Test(arguments: [
    ("Screens.add(Profile.self)", ["note"]), ("#route(Profile)", ["note"]), ("work()", []),
  ])
  func aViewThatIsNamedButNotSeenToBeShownIsInDoubt(code: String, expected: [String]) throws {
    let start =
      "struct Start: View { var body: some View { Text(\"\") }; @Environment(Theme.self) var theme: Theme? }"
    #expect(try outcome("Start().onAppear { \(code) }", start) == expected)
  }

  @Test(arguments: [
    ("Button(\"\") { host.rootView = AnyView(Profile()) }", "error"),
    (
      "Text(\"\").onAppear { keep(Profile()); show(UIHostingController(rootView: load())) }", "note"
    ),
    (
      "Modal(AnyView(Text(\"\"))).view; Button(\"\") { show(UIHostingController(rootView: Modal(AnyView(Profile())).view)) }",
      "error"
    ),
  ])
  func aHostDoesNotInherit(body: String, expected: String) throws {
    let home = """
      final class Modal { var view: AnyView; init(_ view: AnyView) { self.view = view } }
      struct Home: View { var body: some View { \(body) } }
      """
    #expect(try outcome("Home().environmentObject(Account())", home) == [expected])
  }
}
