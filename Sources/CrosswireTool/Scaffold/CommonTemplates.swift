/// What both styles share.
enum CommonTemplates {
  static func manifest(
    name: String, platforms: String, products: [String], packages: [String], constants: [String],
    targets: [String]
  ) -> String {
    func list(_ items: [String]) -> String {
      items.map { "\($0),".lines.map { "    \($0)" }.joined(separator: "\n") }.joined(
        separator: "\n")
    }
    let libraries = ["AppCore", "DesignSystem", "Models", "Services"].map {
      ".library(name: \"\($0)\", targets: [\"\($0)\"])"
    }
    return """
      // swift-tools-version: 6.2
      import PackageDescription

      \(constants.joined(separator: "\n"))

      let package = Package(
        name: \(name.quoted),
        platforms: [\(platforms)],
        products: [
      \(list(products + libraries))
        ],
        dependencies: [
      \(list(packages))
        ],
        targets: [
      \(list(targets + [".target(name: \"DesignSystem\")", ".target(name: \"Models\")"]))
        ]
      )
      """
  }

  static func configuration(composition: [String], apps: [Configuration.App]?) -> Configuration {
    let forbidden = ["SwiftUI", "UIKit", "ComposableArchitecture"]
    return Configuration(
      layers: [
        .init(name: "design", modules: ["DesignSystem"], mayImport: []),
        .init(name: "models", modules: ["Models"], mayImport: [], forbid: forbidden),
        .init(name: "services", modules: ["Services"], mayImport: ["models"], forbid: forbidden),
        .init(name: "shared", modules: [], mayImport: ["design", "models", "services"]),
        .init(
          name: "features", modules: ["*Feature"],
          mayImport: ["design", "models", "services", "shared"], independent: true),
        .init(name: "app", modules: composition),
      ], apps: apps,
      rules: [
        "undeclared-import": "error", "file-naming": "warning", "product-per-module": "warning",
      ])
  }

  static func model(_ client: Scaffold.Client) -> String {
    """
    public struct \(client.model): Codable, Equatable, Identifiable, Sendable {
      public let id: Int
      public var title: String

      public init(id: Int, title: String) {
        self.id = id
        self.title = title
      }
    }
    """
  }

  static func database(_ client: Scaffold.Client) -> String {
    """
    import Models

    actor \(client.database) {
      private(set) var items: [\(client.model)] = [\(client.model)(id: 1, title: "A first item")]

      func save(_ item: \(client.model)) {
        items = items.filter { $0.id != item.id } + [item]
      }
    }
    """
  }

  static func imports(_ modules: [String]) -> String {
    modules.sorted().map { "import \($0)" }.joined(separator: "\n")
  }
}
