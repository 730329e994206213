/// A package as its manifest declares it. The build plugin writes the same form from SwiftPM's graph.
struct Manifest: Codable, Sendable {
  struct Entry: Codable, Equatable, Sendable {
    let name: String
    let kind: Target.Kind
    var path: String?
    var sources: [String]?
    var exclude: [String]?
    var resources: [String]?
    var dependencies: [Dependency] = []
    var plugins: [String]?
    var languageMode: LanguageMode?
    /// Nil where the settings are not known, as in a plugin.
    var defines: [Define]?
    /// It has settings for the linker, which pass to whatever links it.
    var hasLinkerSettings: Bool?
  }

  /// A name that `#if` can test, with the condition under which a target has it.
  struct Define: Codable, Equatable, Sendable {
    let name: String
    var configuration: BuildConfiguration?
    var platforms: [String] = []
    var traits: [String] = []
  }

  struct Dependency: Codable, Hashable, Sendable {
    enum Kind: String, Codable {
      case target, product, byName
      /// A product that is known not to use Crosswire.
      case unrelated
    }

    let kind: Kind
    let name: String
    var package: String?
    var platforms: [String]?
    var traits: [String]?
    var aliases: [String: String]?

    var isConditional: Bool { platforms?.isEmpty == false || traits?.isEmpty == false }

    /// As a manifest writes it.
    var source: String {
      let names = (platforms ?? []).map { name in
        "."
          + (Self.platformNames.first { $0.lowercased() == name } ?? "custom(\(name.swiftLiteral))")
      }
      let lists = [("platforms", names), ("traits", (traits ?? []).map(\.swiftLiteral))]
      let arguments = lists.filter { !$1.isEmpty }.map { "\($0): [\($1.joined(separator: ", "))]" }
      let condition =
        isConditional ? ", condition: .when(\(arguments.joined(separator: ", ")))" : ""
      if let package {
        return ".product(name: \(name.swiftLiteral), package: \(package.swiftLiteral)\(condition))"
      }
      return isConditional ? ".byName(name: \(name.swiftLiteral)\(condition))" : name.swiftLiteral
    }

    /// SwiftPM prints platforms in lower case.
    static let platformNames: [String] = [
      "iOS", "macOS", "tvOS", "watchOS", "visionOS", "macCatalyst", "driverKit", "linux", "windows",
      "android", "wasi", "openbsd",
    ]
  }

  struct Product: Codable, Hashable, Sendable {
    let name: String
    let targets: [String]
  }

  struct PackageDependency: Codable, Sendable {
    /// The names that `package:` may use, in lower case.
    let names: [String]
    /// Nil for one that is not a folder on this machine.
    var path: Path?
    /// The traits that it enables there, each with its own traits of which one must be on for that.
    var traits: [String: [String]]?
  }

  let name: String
  let folder: Path
  var targets: [Entry] = []
  var products: [Product] = []
  var dependencies: [PackageDependency] = []
  var platforms: [String]?
  /// Each trait, `default` among them, with the others that it enables.
  var traits: [String: [String]]?
  /// Set if a manifest for one version of Swift is in force.
  var fileName: String?

  var file: Path { folder / (fileName ?? "Package.swift") }

  /// The library's own sources are not an app's wiring.
  var isCrosswire: Bool {
    products.contains { $0.name == "Crosswire" } && targets.contains { $0.name == "CCrosswire" }
  }

  static func isCrosswire(_ folder: Path) -> Bool { Files.exists(folder / "Sources/CCrosswire") }

  static func isManifest(_ file: Path) -> Bool {
    file.name == "Package.swift" || file.isSwift && file.name.hasPrefix("Package@swift-")
  }

  func targetIDs(of product: String) -> [Target.ID]? {
    products.first { $0.name == product }?.targets.map { Target.ID(container: folder, name: $0) }
  }

  var targetIDs: [Target.ID] { targets.map { Target.ID(container: folder, name: $0.name) } }
}
