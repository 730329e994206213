/// A command-line app wired with Crosswire.
struct PlainStyle: Style {
  let frameworkTypes: [String] = []

  func skeleton(name: String, library: LibrarySource) -> [String: String] {
    let package = library.name.swiftLiteral
    return [
      "Package.swift": CommonTemplates.manifest(
        name: name, platforms: ".iOS(.v17), .macOS(.v14)",
        products: [".executable(name: \(name.quoted), targets: [\(name.quoted)])"],
        packages: [library.entry],
        constants: [
          "let crosswire = Target.Dependency.product(name: \"Crosswire\", package: \(package))",
          "let crosswireTesting = Target.Dependency.product(name: \"CrosswireTesting\", package: \(package))",
        ],
        targets: [
          Scaffold.target(
            "executableTarget", name, ["\"AppCore\"", "\"Services\"", "crosswire"],
            extra: "plugins: [.plugin(name: \"CrosswireCheck\", package: \(package))]"),
          Scaffold.target("target", "AppCore", ["\"DesignSystem\""]),
          Scaffold.target("target", "Services", ["\"Models\"", "crosswire"]),
        ]),
      Configuration.fileName: String(
        CommonTemplates.configuration(composition: ["AppCore", name], apps: nil).text.dropLast()),
      "Sources/\(name)/main.swift": """
      import AppCore
      import Crosswire
      import Services

      registerServices(in: Container.shared)
      print(try await AppView().render().joined(separator: "\\n"))
      """,
      "Sources/AppCore/AppView.swift": """
      import DesignSystem

      public struct AppView: Screen {
        public let title: String = \(name.quoted)

        public init() {}

        public var children: [any Screen] { [] }
      }
      """,
      "Sources/DesignSystem/Screen.swift": """
      /// Something that the app shows, as lines of text.
      public protocol Screen: Sendable {
        var title: String { get }
        var children: [any Screen] { get }
        func lines() async throws -> [String]
      }

      extension Screen {
        public func lines() async throws -> [String] { [] }

        public func render() async throws -> [String] {
          var body = try await lines()
          for child in children { body += try await child.render() }
          return [title] + body.map { Spacing.indent + $0 }
        }
      }
      """,
      "Sources/DesignSystem/Theme.swift": """
      public enum Spacing {
        public static let indent: String = "  "
      }

      /// Terminal colors.
      public enum Color: Int, Sendable {
        case accent = 36
        case warning = 33

        public func paint(_ text: String) -> String { "\\u{1B}[\\(rawValue)m\\(text)\\u{1B}[0m" }
      }
      """,
      "Sources/Services/Services.swift": """
      import Crosswire

      public func registerServices(in container: Container) {
      }

      extension InjectedValues {
      }
      """,
    ]
  }

  func packages(of feature: Scaffold.Feature) -> [String] { feature.isStub ? [] : ["crosswire"] }

  func testPackages(of feature: Scaffold.Feature) -> [String] {
    feature.isStub ? [] : ["crosswire", "crosswireTesting"]
  }

  func files(of feature: Scaffold.Feature) -> [String: String] {
    let (name, module) = (feature.name, feature.module)
    let view = """
      import DesignSystem

      public struct \(name)View: Screen {
        public let title: String = "\(name)"
      \(feature.isStub ? "" : "  private let model = \(name)Model()\n")
        public init() {}

        public var children: [any Screen] { [] }

        public func lines() async throws -> [String] {
          \(feature.isStub ? "[\"Coming soon\"]" : "try await model.load().map(\\.title)")
        }
      }
      """
    let (viewPath, testPath) = (
      "Sources/\(module)/\(name)View.swift", "Tests/\(module)Tests/\(module)Tests.swift"
    )
    guard !feature.isStub else {
      let test = """
        \(CommonTemplates.imports([module, "Testing"]))

        @Test("\(name) shows a placeholder") func showsAPlaceholder() async throws {
          #expect(try await \(name)View().lines() == ["Coming soon"])
        }
        """
      return [viewPath: view, testPath: test]
    }
    return [
      viewPath: view,
      "Sources/\(module)/\(name)Model.swift": """
      import Crosswire
      import Models
      import Services

      struct \(name)Model: Sendable {
        @Injected(\\.itemsClient) private var client

        func load() async throws -> [Item] {
          try await client.fetch().sorted { $0.title < $1.title }
        }
      }
      """,
      testPath: """
      \(CommonTemplates.imports(["Crosswire", "CrosswireTesting", module, "Models", "Services", "Testing"]))

      @Test("\(name) lists items by title", .freshContainer)
      func listsItemsByTitle() async throws {
        Container.shared.values.itemsClient.fetch = { [Item(id: 1, title: "B"), Item(id: 2, title: "A")] }
        #expect(try await \(name)View().lines() == ["A", "B"])
      }
      """,
    ]
  }

  func attach(_ feature: Scaffold.Feature, to parent: String, in change: inout Change) throws {
    try change.editSwift(
      "Sources/\(parent)/\(parent == "AppCore" ? "App" : parent.dropping("Feature"))View.swift"
    ) { view in
      view.addImport(feature.module)
      try view.addToArray("children", "\(feature.name)View()")
    }
  }

  func files(of service: Scaffold.Client) -> [String: String] {
    let (client, model) = (service.name, service.model)
    return [
      "\(service.database).swift": CommonTemplates.database(service),
      "\(client).swift": """
      import Models

      public struct \(client): Sendable {
        public var fetch: @Sendable () async throws -> [\(model)]
        public var save: @Sendable (\(model)) async throws -> Void
      }
      """,
      "\(client)+Live.swift": """
      import Crosswire

      extension \(client): InjectedKey {
        public static var liveValue: \(client) {
          let database = Container.shared.resolve(\(service.database).self)
          return \(client)(
            fetch: { await database.items },
            save: { await database.save($0) }
          )
        }
      }
      """,
      "\(client)+Mock.swift": """
      import Crosswire
      import Models

      extension \(client) {
        public static var testValue: \(client) {
          \(client)(
            fetch: unstubbed("\(client).fetch"),
            save: unstubbed("\(client).save")
          )
        }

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
      of: "registerServices",
      "container.register(\(service.database).self) { \(service.database)() }")
    try services.addToBody(
      of: "InjectedValues",
      "public var \(client.asProperty): \(client) {\n  get { self[\(client).self] }\n  set { self[\(client).self] = newValue }\n}"
    )
  }
}
