import Foundation
import PackagePlugin

/// SwiftPM's graph, as the tool takes it.
enum PackageGraph {
  /// The local packages, and those fetched ones that could hold wiring.
  static func packages(from root: Package) -> [Package] {
    var all: [Package] = []
    var usesCrosswire: [String: Bool] = [:]
    func visit(_ package: Package) -> Bool {
      if let known = usesCrosswire[package.id] { return known }
      let isCrosswire =
        package.targets.contains { $0.name == "CCrosswire" } && package.id != root.id
      let uses = package.dependencies.map { visit($0.package) }.contains(true) || isCrosswire
      usesCrosswire[package.id] = uses
      if !isCrosswire, uses || !package.origin.isFetched { all.append(package) }
      return uses
    }
    _ = visit(root)
    return all
  }

  /// In the form of the tool's `Manifest`.
  static func describe(_ package: Package, among known: [Package]) -> [String: Any] {
    func path(_ package: Package) -> String { package.directoryURL.resolvingSymlinksInPath().path }
    // SwiftPM makes a target of each snippet, which no manifest declares.
    let targets = package.targets.filter { $0.sourceModule?.kind != .snippet }.map {
      target -> [String: Any] in
      let files = target.sourceModule?.sourceFiles.map { $0 } ?? []
      let dependencies = target.dependencies.compactMap { dependency -> [String: Any]? in
        switch dependency {
        case .target(let other): return ["kind": "target", "name": other.name]
        case .product(let product):
          // One that was left out does not use Crosswire, so the tool need not allow for that.
          let owner = known.first { $0.products.contains { $0.id == product.id } }
          return owner.map { ["kind": "product", "name": product.name, "package": $0.id] } ?? [
            "kind": "unrelated", "name": product.name,
          ]
        @unknown default: return nil
        }
      }
      let kind: String =
        switch target.sourceModule?.kind {
        case .generic: "regular"
        case .executable: "executable"
        case .test: "test"
        case .macro: "macro"
        default: target is SystemLibraryTarget ? "system" : "binary"
        }
      func paths(_ type: FileType) -> [String] {
        files.filter { $0.type == type }.map { $0.url.path.resolving(package) }
      }
      // A plugin is not told a target's language mode, but few older packages choose Swift 6.
      let mode: Any = package.toolsVersion.major < 6 ? "v5" : NSNull()
      return [
        "languageMode": mode, "name": target.name, "kind": kind,
        "path": target.directoryURL.path.resolving(package),
        "sources": paths(.source),
        "resources": paths(.resource), "dependencies": dependencies,
      ]
    }
    return [
      "name": package.displayName, "folder": path(package), "targets": targets,
      "products": package.products.map { ["name": $0.name, "targets": $0.targets.map(\.name)] },
      "dependencies": package.dependencies.filter { dependency in
        known.contains { $0.id == dependency.package.id }
      }
      .map { ["names": [$0.package.id.lowercased()], "path": path($0.package)] },
    ]
  }
}

extension PackageOrigin {
  fileprivate var isFetched: Bool {
    switch self {
    case .root, .local: false
    default: true
    }
  }
}

extension String {
  /// With the links in the package's own path resolved, as the tool has it.
  fileprivate func resolving(_ package: Package) -> String {
    let folder = package.directoryURL.path
    return hasPrefix(folder)
      ? package.directoryURL.resolvingSymlinksInPath().path + dropFirst(folder.count) : self
  }
}
