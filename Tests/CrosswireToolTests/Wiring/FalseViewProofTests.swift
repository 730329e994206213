import Testing

@testable import CrosswireTool

/// Views that may be shown or used without their provider.
@Suite(.ownThreads) struct FalseViewProofTests: ProofSamples {
  private static let editor: String = """
    @Observable class Draft {}
    struct Editor: View {
      @Environment(Draft.self) var draft
      func save() { draft.save() }
      var body: some View { Button("") { save() } }
    }

    """

  @Test(arguments: [
    (
      "struct Home: View { var body: some View { Editor(); Button(\"\") { HOLE } } }", "work()",
      "Editor().save()"
    ),
    (
      "struct Home: View { @Environment(Draft.self) var draft; init() { HOLE }; func load() { draft.load() }; var body: some View { Text(\"\").task { load() } } }",
      "work()", "load()"
    ),
    (
      "struct Home: View { var body: some View { Editor(); Button(\"\") { HOLE } } }", "work()",
      "Popups.shared.present(Editor())"
    ),
    (
      "struct Home: View { @Binding var sheet: AnyView?; var body: some View { Editor().onAppear { HOLE } } }",
      "work()", "sheet = AnyView(Editor())"
    ),
    (
      "struct iPadHome: View { var body: some View { HOLE } }\nstruct Home: View { var body: some View { iPadHome() } }",
      "Editor()", "Profile()"
    ),
    (
      """
      typealias Short = Library.Shelf
      enum Library {}; extension Library { struct Shelf {} }
      extension Short { struct Row: View { var body: some View { HOLE } } }
      struct Home: View { var body: some View { Library.Shelf.Row() } }
      """, "Editor()", "Profile()"
    ),
    (
      """
      enum Tab: CaseIterable { case one; var view: some View { HOLE } }
      struct Home: View { var body: some View { ForEach(Tab.allCases, id: \\.self, content: \\.view) } }
      """, "Editor()", "Profile()"
    ),
    (
      "struct Home: UIViewRepresentable { func makeUIView(context: Context) -> UIView { HOLE } }",
      "UIHostingController(rootView: Editor()).view",
      "UIImageView(image: ImageRenderer(content: Editor()).uiImage)"
    ),
    (
      "struct Home: UIViewRepresentable { func makeUIView(context: Context) -> UIView { let host = UIHostingController(rootView: Editor()); HOLE; return UIView() } }",
      "embed(host)", "UIWindow().rootViewController = host"
    ),
    (
      "struct Home: View { let own: HOLE; var body: some View { Editor().environment(own) } }",
      "Draft", "Draft?"
    ),
    (
      """
      extension View { func detached() -> some View { environment(HOLE) } }
      struct Home: View { var body: some View { Editor().detached() } }
      """, "\\.locale, .current", "\\.self, EnvironmentValues()"
    ),
    (
      "struct Home: View { var body: some View { Text(\"\").HOLE AnyView(Editor())) } }",
      "overlay(", "preference(key: Overlay.self, value:"
    ),
    (
      "struct Home: View { var body: some View { Table(rows) { HOLE(\"\") { Editor() } } } }",
      "Section", "TableColumn"
    ),
    (
      """
      extension View { func wrapped() -> some View { HOLE { self } } }
      struct Home: View { var body: some View { NavigationLink("", destination: Profile()).environmentObject(Account()).wrapped() } }
      """, "VStack", "NavigationStack"
    ),
  ])
  func aViewMustBeShownBelowItsProvider(home: String, sound: String, faulty: String) throws {
    let app = EnvironmentTests.app(showing: "Home().environment(Draft())", with: Self.editor + home)
    try expectProof(of: app, with: sound, not: faulty)
  }

  @Test func aHostOfOnesOwnIsNotGivenTheDelegate() throws {
    let code = """
      class Delegate: NSApplicationDelegate, ObservableObject {
        func applicationDidFinishLaunching(_ note: Notification) { show(NSHostingView(rootView: Menu()HOLE)) }
      }
      struct Menu: View { @EnvironmentObject var delegate: Delegate; var body: some View { Text(delegate.name) } }
      @main struct Shop: App { @NSApplicationDelegateAdaptor var delegate: Delegate; var body: some Scene { WindowGroup { Menu() } } }
      """
    try expectProof(of: code, with: ".environmentObject(self)", not: "")
  }
}
