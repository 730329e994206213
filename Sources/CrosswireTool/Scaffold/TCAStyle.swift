/// An iOS app built on The Composable Architecture. Crosswire only guards its boundaries.
struct TCAStyle: Style {
  let frameworkTypes: [String] = [
    "AnyView", "BindingReducer", "ContentUnavailableView", "EmptyReducer", "EmptyView",
    "EquatableView", "HSplitView", "NavigationSplitView", "NavigationView", "ProgressView",
    "ScrollView", "SubscriptionView", "TabView", "TimelineView", "TupleView", "VSplitView",
  ]

  func skeleton(name: String, library: LibrarySource) -> [String: String] {
    func product(_ constant: String, _ name: String, _ package: String) -> String {
      "let \(constant) = Target.Dependency.product(\n  name: \"\(name)\", package: \"\(package)\")"
    }
    let versions = [
      ("swift-composable-architecture", "1.25.0"), ("swift-dependencies", "1.4.0"),
      ("swift-navigation", "2.7.0"),
    ]
    let app = Configuration.App(name: name, sources: ["App"])
    return [
      "Package.swift": CommonTemplates.manifest(
        name: name, platforms: ".iOS(.v17), .macOS(.v14)", products: [],
        packages: [library.entry]
          + versions.map {
            ".package(url: \"https://github.com/pointfreeco/\($0)\", from: \"\($1)\")"
          },
        constants: [
          product("tca", "ComposableArchitecture", "swift-composable-architecture"),
          product("dependencies", "Dependencies", "swift-dependencies"),
          product("dependenciesMacros", "DependenciesMacros", "swift-dependencies"),
          product("navigation", "SwiftUINavigation", "swift-navigation"),
        ],
        targets: [
          Scaffold.target(
            "target", "AppCore", ["\"DesignSystem\"", "tca", "navigation"],
            extra:
              "plugins: [.plugin(name: \"CrosswireCheck\", package: \(library.name.swiftLiteral))]"),
          Scaffold.target(
            "target", "Services", ["\"Models\"", "dependencies", "dependenciesMacros"]),
        ]),
      Configuration.fileName: String(
        CommonTemplates.configuration(composition: ["AppCore", name], apps: [app]).text.dropLast()),
      "App/Main.swift": """
      // Add this file to an iOS app target in Xcode, and link the AppCore library.
      import AppCore
      import SwiftUI

      @main
      struct Main: App {
        var body: some Scene {
          WindowGroup { AppView() }
        }
      }
      """,
      "Sources/AppCore/AppReducer.swift": Self.emptyReducer("App"),
      "Sources/AppCore/AppView.swift": """
      import ComposableArchitecture
      import DesignSystem
      import SwiftUI
      import SwiftUINavigation

      public struct AppView: View {
        @State private var store = Store(initialState: AppReducer.State()) { AppReducer() }

        public init() {}

        public var body: some View {
          TabView {
          }
          .tint(Palette.accent)
        }
      }
      """,
      "Sources/DesignSystem/Theme.swift": """
      import SwiftUI

      public enum Palette {
        public static let accent: Color = .indigo
      }

      public enum Spacing {
        public static let small: CGFloat = 8
        public static let large: CGFloat = 16
      }
      """,
      "Sources/Services/Services.swift": "import Dependencies\n\nextension DependencyValues {\n}",
    ]
  }

  func packages(of feature: Scaffold.Feature) -> [String] { ["tca"] }

  func testPackages(of feature: Scaffold.Feature) -> [String] { ["tca"] }

  private static func emptyReducer(_ name: String) -> String {
    """
    import ComposableArchitecture

    @Reducer
    public struct \(name)Reducer {
      @ObservableState
      public struct State: Equatable {
        public init() {}
      }

      public enum Action {
        case appeared
      }

      public init() {}

      public var body: some ReducerOf<Self> {
        EmptyReducer()
      }
    }
    """
  }

  func files(of feature: Scaffold.Feature) -> [String: String] {
    let (name, module) = (feature.name, feature.module)
    let content =
      feature.isStub
      ? "Text(\"Coming soon\")"
      : "ForEach(store.items) { Text($0.title) }\n      if let failure = store.failure { Text(failure) }"
    let view = """
      import ComposableArchitecture
      import DesignSystem
      \(feature.isStub ? "" : "import Models\n")import SwiftUI

      public struct \(name)View: View {
        private let store: StoreOf<\(name)Reducer>

        public init(store: StoreOf<\(name)Reducer>) { self.store = store }

        public var body: some View {
          VStack(spacing: Spacing.small) {
            \(content)
          }
          .task { await store.send(.appeared).finish() }
        }
      }
      """
    let reducer = """
      import ComposableArchitecture
      import Models
      import Services

      @Reducer
      public struct \(name)Reducer {
        @ObservableState
        public struct State: Equatable {
          public init() {}

          public var items: [Item] = []
          public var failure: String?
        }

        public enum Action {
          case appeared
          case itemsLoaded([Item])
          case loadingFailed(String)
        }

        @Dependency(\\.itemsClient) private var client

        public init() {}

        public var body: some ReducerOf<Self> {
          Reduce { state, action in
            switch action {
            case .appeared:
              return .run { [client] send in
                await send(.itemsLoaded(try await client.fetch()))
              } catch: { error, send in
                await send(.loadingFailed(String(describing: error)))
              }
            case .loadingFailed(let message):
              state.failure = message
              return .none
            case .itemsLoaded(let items):
              state.items = items
              return .none
            default:  // The actions of child features.
              return .none
            }
          }
        }
      }
      """
    let scenario =
      feature.isStub
      ? "let store = TestStore(initialState: \(name)Reducer.State()) { \(name)Reducer() }\n  await store.send(.appeared)"
      : """
      let items = [Item(id: 1, title: "A")]
        let store = TestStore(initialState: \(name)Reducer.State()) {
          \(name)Reducer()
        } withDependencies: {
          $0.itemsClient.fetch = { items }
        }
        await store.send(.appeared)
        await store.receive(\\.itemsLoaded) { $0.items = items }
      """
    let imports = CommonTemplates.imports(
      ["ComposableArchitecture", module, "Testing"]
        + (feature.isStub ? [] : ["Models", "Services"]))
    return [
      "Sources/\(module)/\(name)View.swift": view,
      "Sources/\(module)/\(name)Reducer.swift": feature.isStub ? Self.emptyReducer(name) : reducer,
      "Tests/\(module)Tests/\(module)Tests.swift":
        "\(imports)\n\n@MainActor @Test func appearing() async {\n  \(scenario)\n}",
    ]
  }

  func attach(_ feature: Scaffold.Feature, to parent: String, in change: inout Change) throws {
    let stem = "Sources/\(parent)/\(parent == "AppCore" ? "App" : parent.dropping("Feature"))"
    // The templates' own names must not be declared twice.
    let property =
      ["items", "failure", "appeared", "itemsLoaded", "loadingFailed"].contains(feature.property)
      ? feature.module.asProperty : feature.property
    let (reducer, scope) = (
      feature.name + "Reducer", "state: \\.\(property), action: \\.\(property)"
    )
    try change.editSwift(stem + "Reducer.swift") { file in
      file.addImport(feature.module)
      try file.addToBody(of: "State", "public var \(property): \(reducer).State = .init()")
      try file.addToBody(of: "Action", "case \(property)(\(reducer).Action)")
      try file.addToReducerBody("Scope(\(scope)) { \(reducer)() }")
    }
    try change.editSwift(stem + "View.swift") { file in
      let view = "\(feature.name)View(store: store.scope(\(scope)))"
      file.addImport(feature.module)
      if parent == "AppCore" {
        try file.addToClosure(of: "TabView", "\(view)\n  .tabItem { Text(\"\(feature.name)\") }")
      } else {
        try file.addToClosure(of: "VStack", view)
      }
    }
  }

  func files(of service: Scaffold.Client) -> [String: String] {
    let (client, model) = (service.name, service.model)
    return [
      "\(service.database).swift": CommonTemplates.database(service),
      "\(client).swift": """
      import DependenciesMacros
      import Models

      @DependencyClient
      public struct \(client): Sendable {
        public var fetch: @Sendable () async throws -> [\(model)]
        public var save: @Sendable (\(model)) async throws -> Void
      }
      """,
      "\(client)+Live.swift": """
      import Dependencies

      extension \(client): DependencyKey {
        public static var liveValue: \(client) {
          let database = \(service.database)()
          return \(client)(
            fetch: { await database.items },
            save: { await database.save($0) }
          )
        }
      }
      """,
      "\(client)+Mock.swift": """
      import Dependencies
      import Models

      extension \(client): TestDependencyKey {
        /// Each closure fails the test until it is overridden.
        public static var testValue: \(client) { \(client)() }

        public static var previewValue: \(client) {
          \(client)(fetch: { [\(model)(id: 1, title: "Preview")] }, save: { _ in })
        }
      }
      """,
    ]
  }

  func addAccessor(for service: Scaffold.Client, to services: inout SwiftEdit) throws {
    let client = service.name
    try services.addToBody(
      of: "DependencyValues",
      "public var \(client.asProperty): \(client) {\n  get { self[\(client).self] }\n  set { self[\(client).self] = newValue }\n}"
    )
  }
}
