import Foundation
import Testing

@testable import CrosswireTool

@Suite struct SplitTests {
  @Test func splitPlansOrderCutsAndManifest() throws {
    let folder = try Folder([
      "App/Main.swift": "@main struct Main { let screen = Screen() }",
      "App/Core/Log.swift": "struct Log { let theme: Theme }",
      "App/Data/Store.swift": "class Store { let log: Log, again: Log, screen: Screen }",
      "App/UI/Theme.swift": "enum Theme {}",
      "App/UI/Screen.swift": "class Screen { let a: Store, b: Store, c: Log, d: Log, main: Main? }",
    ])
    #expect(
      folder.run("split", "App").output == """
        Modules, in the order to extract them
          1. Core: App/Core, 1 file, 1 line
          2. Data: App/Data, 1 file, 1 line; uses Core
          3. UI: App/UI, 2 files, 2 lines; uses Core, Data
          4. App (what remains): App, 1 file, 1 line; uses UI

        Cycles: 3 references to cut
          Core -> UI -> Core
            Theme (App/UI/Theme.swift:1): move it to Core
              App/Core/Log.swift:1
          Data -> UI -> Data
            Screen (App/UI/Screen.swift:1): declare a protocol for it in Data, and inject it
              App/Data/Store.swift:1
          UI -> App -> UI
            Main (App/Main.swift:1): declare a protocol for it in UI, and inject it
              App/UI/Screen.swift:1

        To make public, with the initializers and members that others use
          Core: Log
          Data: Store
          UI: Screen

        Manifest entries, once each folder is at Sources/<name>
          .target(name: "Core", dependencies: []),
          .target(name: "Data", dependencies: ["Core"]),
          .target(name: "UI", dependencies: ["Core", "Data"]),
          .executableTarget(name: "App", dependencies: ["UI"]),

        This counts uses of types and of uniquely named helpers. The compiler will show the rest.

        """)
    #expect(folder.run("split", "App", "--format", "dot").output.contains("label=\"cut 1\""))
  }

  @Test func modelsStayBelowFeaturesAndNoMoveEmptiesAModule() throws {
    let folder = try Folder([
      "App/main.swift": "Settings(); log()\n",
      "App/Models/Note.swift": "struct Note { let theme: Theme, store: Store }\n",
      "App/Storage/Store.swift": "class Store { let note: Note }\n",
      "App/Utils/Log.swift": "struct Log {}\n",
      "App/Features/Settings/Settings.swift":
        "enum Theme {}\nstruct Settings { let store: Store, bundle = Bundle.module }\n",
    ])
    let output = folder.run("split", "App").output
    for expected in [
      "1. Models: App/Models, 1 file, 1 line\n", "3. Utils", "4. Settings",
      "Theme (App/Features/Settings/Settings.swift:1): move its declaration to Models",
      "Store (App/Storage/Store.swift:1): declare a protocol for it in Models",
      #"name: "Settings", dependencies: ["Storage"], resources: [.process("Resources")])"#,
    ] { #expect(output.contains(expected)) }
  }

  @Test func helpersCountAUserMayMoveAndLocalPackagesAreNamed() throws {
    let folder = try Folder([
      "Kit/Package.swift": manifest(
        products: ".library(name: \"Kit\", targets: [\"Kit\"])", ".target(name: \"Kit\")"),
      "App/main.swift": "Router().open()",
      "App/Router/Router.swift": """
      struct Router { let a: Page, b: Page, c: Page, d: Page, e: Page }
      extension View { func withRouter() { Router() }; func refresh() {} }
      extension Table: Source { func numberOfRows() {} }
      struct Route {}
      """,
      "App/Pages/Page.swift": """
      import Kit
      struct Page {
        var body: some View {
          Text().refresh().numberOfRows()
            .withRouter()
        }
      }
      """,
      "App/Pages/Title.swift": "struct Title {}",
      "App/Pages/Link.swift": "struct Link { let route: Route }",
    ])
    let output = folder.run("split", "App").output
    #expect(
      output.contains(
        """
            Route (App/Router/Router.swift:4): move Link.swift to Router
              App/Pages/Link.swift:1
            View.withRouter (App/Router/Router.swift:2): move Page.swift to Router
              App/Pages/Page.swift:5

        """), "\(output)")
    #expect(output.contains("2 references to cut"))
    #expect(
      output.contains(
        #".target(name: "Pages", dependencies: [.product(name: "Kit", package: "Kit")])"#))
  }
}
