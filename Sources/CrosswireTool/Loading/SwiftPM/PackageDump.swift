import Foundation

/// What `swift package dump-package` prints.
struct PackageDump: Decodable {
  private struct Entry: Decodable {
    let name: String
    let type: Target.Kind
    let path: String?
    let sources: [String]?
    let exclude: [String]?
    let resources: Tree?
    /// SwiftPM encodes an enum's case as a key, and its values as a mixed array.
    let dependencies: Tree
    let pluginUsages: Tree?
    let settings: Tree?
  }

  private let name: String
  private let targets: [Entry]
  private let products: [Manifest.Product]
  private let dependencies: Tree
  private let platforms: Tree?
  private let toolsVersion: Tree
  private let swiftLanguageVersions: Tree?

  /// `texts` are the package's manifests, of which SwiftPM has chosen one.
  func manifest(in folder: Path, texts: [(file: Path, text: String)]) -> Manifest {
    let version = toolsVersion["_version"].string ?? ""
    let mode = LanguageMode(version: swiftLanguageVersions?.strings.max() ?? version)
    let packages = dependencies.list.flatMap(\.fields.values).map { $0[0] }.map { package in
      Manifest.PackageDependency(
        names: [package["identity"], package["nameForTargetDependencyResolutionOnly"]].compactMap {
          $0.string?.lowercased()
        }, path: package["path"].string.map { Path($0).canonical })
    }
    let inForce = texts.last { Self.toolsVersion(of: $0.text) == Self.numbers(version) }
    return Manifest(
      name: name, folder: folder, targets: targets.map { entry($0, mode: mode) },
      products: products,
      dependencies: packages, platforms: platforms?.list.compactMap { $0["platformName"].string },
      fileName: inForce?.file.name)
  }

  private func entry(_ target: Entry, mode: LanguageMode) -> Manifest.Entry {
    let ownMode = target.settings?.list.compactMap { $0["kind"]["swiftLanguageMode"]["_0"].string }
      .last
    return Manifest.Entry(
      name: target.name, kind: target.type, path: target.path, sources: target.sources,
      exclude: target.exclude, resources: target.resources?.list.compactMap { $0["path"].string },
      dependencies: target.dependencies.list.flatMap(\.fields).compactMap(Self.dependency),
      plugins: target.pluginUsages?.list.compactMap { $0["plugin"][0].string },
      languageMode: ownMode.map(LanguageMode.init(version:)) ?? mode)
  }

  private static func dependency(kind: String, values: Tree) -> Manifest.Dependency? {
    guard let kind = Manifest.Dependency.Kind(rawValue: kind), let name = values[0].string else {
      return nil
    }
    let isProduct = kind == .product
    return Manifest.Dependency(
      kind: kind, name: name, package: isProduct ? values[1].string : nil,
      platforms: values[isProduct ? 3 : 1]["platformNames"].strings,
      aliases: isProduct ? values[2].fields.compactMapValues(\.string) : nil)
  }

  private static func toolsVersion(of text: String) -> [Int]? {
    text.range(of: "swift-tools-version", options: .caseInsensitive).map {
      numbers(
        String(text[$0.upperBound...].drop { !$0.isNumber }.prefix { $0.isNumber || $0 == "." }))
    }
  }

  private static func numbers(_ version: String) -> [Int] {
    Array((version.split(separator: ".").compactMap { Int($0) } + [0, 0]).prefix(3))
  }
}
