/// A package as its manifest declares it. The build plugin writes the same form from SwiftPM's graph.
struct Manifest: Codable, Sendable {
  struct Target: Codable, Sendable {
    enum Kind: String, Codable {
      case regular, executable, test, macro, plugin, binary, system, app
    }

    let name: String
    let kind: Kind
    var path: String?
    var sources: [String]?
    var exclude: [String]?
    var resources: [String]?
    var dependencies: [Dependency] = []
    var usesPlugins: Bool?
  }

  struct Dependency: Codable, Sendable {
    enum Kind: String, Codable {
      case target, product, byName
      /// A product that is known to hold no wiring.
      case unrelated
    }

    let kind: Kind
    let name: String
    var package: String?
  }

  struct Product: Codable, Sendable {
    let name: String
    let targets: [String]
  }

  struct PackageDependency: Codable, Sendable {
    /// The names that `package:` may use, in lower case.
    let names: [String]
    /// Nil for one that is not a folder on this machine.
    let path: String?
  }

  let name: String
  let folder: String
  var targets: [Target] = []
  var products: [Product] = []
  var dependencies: [PackageDependency] = []

  var file: String { folder / "Package.swift" }

  /// The library's own sources are not an app's wiring.
  var isCrosswire: Bool {
    products.contains { $0.name == "Crosswire" } && targets.contains { $0.name == "CCrosswire" }
  }
}
