/// What differs between plain and TCA projects. Paths and templates may hold the placeholders
/// `APPNAME`, `FEATURE`, `DOMAIN` and `MODEL`.
protocol Style {
  typealias Templates = [String: [UInt8]]

  /// The views and reducers that the generated code imports, and so must not declare.
  var frameworkTypes: [String] { get }
  /// The manifest, and the files of all modules but the features and clients.
  var skeleton: Templates { get }
  /// Those of an app that the manifest does not declare.
  var appFolders: [String] { get }
  var clientFiles: Templates { get }
  func files(of feature: Scaffold.Feature) -> Templates
  func packages(of feature: Scaffold.Feature) -> [String]
  func testPackages(of feature: Scaffold.Feature) -> [String]
  /// Shows the feature in a parent feature or in `AppCore`.
  func attach(_ feature: Scaffold.Feature, to parent: String, in change: inout Change) throws
  func addAccessor(for client: Scaffold.Client, to services: inout SwiftEdit) throws
}

extension Style {
  func configuration(for name: String) -> Configuration {
    let interface =
      SystemNames.uiFrameworks + ["ComposableArchitecture", "SwiftUINavigation", "UIKitNavigation"]
    let drawing = ["Foundation", "CoreGraphics", "CoreText"] + SystemNames.uiFrameworks
    let lower = ["design", "models", "services"]
    var configuration = Configuration()
    configuration.layers = [
      .init(
        name: "design", modules: ["DesignSystem"], mayImport: [], forbid: ["*"], allow: drawing),
      .init(name: "models", modules: ["Models"], mayImport: [], forbid: interface),
      .init(name: "services", modules: ["Services"], mayImport: ["models"], forbid: interface),
      .init(name: "shared", modules: [], mayImport: lower),
      .init(
        name: "features", modules: ["*Feature"], mayImport: lower + ["shared"], independent: true),
      .init(name: "app", modules: ["AppCore", name]),
    ]
    if !appFolders.isEmpty { configuration.apps = [.init(name: name, sources: appFolders)] }
    configuration.rules = [
      "undeclared-import": "error", "file-naming": "warning", "product-per-module": "warning",
    ]
    return configuration
  }
}
