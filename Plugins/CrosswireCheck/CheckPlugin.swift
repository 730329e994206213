import Foundation
import PackagePlugin

/// Runs `swift-crosswire check` before the target builds, whenever a source that it reads has changed.
@main
struct CheckPlugin: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
    let (work, root) = (context.pluginWorkDirectoryURL, context.package.directoryURL)
    let tool = try ToolBuilder(context).build()
    let packages = Self.packages(from: context.package)
    // A Swift file, because any other output would be bundled into the app as a resource.
    let stamp = work.appending(path: "CrosswireChecked.swift")
    let input = work.appending(path: "project.json")

    let folders = packages.flatMap(\.targets).compactMap(\.sourceModule)
    let sources = folders.flatMap { $0.sourceFiles.map(\.url) }
    let settings = [".crosswire.json", ".crosswire-baseline.json"].map { root.appending(path: $0) }
      .filter { FileManager.default.fileExists(atPath: $0.path) }
    let inputs =
      sources.filter { $0.pathExtension == "swift" } + settings
      + packages.map { $0.directoryURL.appending(path: "Package.swift") }
    // A file that is not there cannot be an input, but its folder changes when it appears.
    let awaited = settings.contains { $0.lastPathComponent == ".crosswire.json" } ? [] : [root]
    // The list of files is part of the input, so that removing one runs the check again.
    let description: [String: Any] = [
      "target": target.name, "stamp": stamp.path,
      "packages": packages.map { Self.describe($0, among: packages) },
      "files": (sources + settings).map(\.path),
    ]
    let data = try JSONSerialization.data(withJSONObject: description, options: .sortedKeys)
    if (try? Data(contentsOf: input)) != data { try data.write(to: input) }

    return [
      .buildCommand(
        displayName: "Crosswire: checking \(target.name)", executable: tool,
        arguments: [
          "check", "--package-path", root.path, "--plugin-input", input.path, "--cache-path",
          work.appending(path: "cache").path,
        ],
        inputFiles: inputs + awaited + [input], outputFiles: [stamp])
    ]
  }

  /// The local packages, and those fetched ones that could hold wiring.
  private static func packages(from root: Package) -> [Package] {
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
  private static func describe(_ package: Package, among known: [Package]) -> [String: Any] {
    func path(_ package: Package) -> String { package.directoryURL.resolvingSymlinksInPath().path }
    let targets = package.targets.map { target -> [String: Any] in
      let files = target.sourceModule?.sourceFiles.map { $0 } ?? []
      let dependencies = target.dependencies.compactMap { dependency -> [String: Any]? in
        switch dependency {
        case .target(let other): return ["kind": "target", "name": other.name]
        case .product(let product):
          // One that was left out holds no wiring, so the tool need not allow for it.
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
        case .executable, .snippet: "executable"
        case .test: "test"
        case .macro: "macro"
        default: target is SystemLibraryTarget ? "system" : "binary"
        }
      func paths(_ type: FileType) -> [String] {
        files.filter { $0.type == type }.map { $0.url.path.resolving(package) }
      }
      return [
        "name": target.name, "kind": kind, "path": target.directoryURL.path.resolving(package),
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
