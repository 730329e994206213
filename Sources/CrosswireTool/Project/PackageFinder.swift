import Foundation

/// Finds the packages that belong to a project.
///
/// With a package at the root and no Xcode app, they are that one and all that it depends on by path.
/// Otherwise they are also all packages below the root that lie inside no other. Fixtures and samples
/// within a package are thereby never loaded.
struct PackageFinder {
  static let foreignFolders: Set<String> = [
    "Pods", "Carthage", "DerivedData", "node_modules", "SourcePackages", "Fixtures", "Tests",
    "Examples", "Benchmarks",
  ]

  let root: String
  let loader: ManifestLoader
  let isExcluded: (String) -> Bool

  func find() -> (manifests: [Manifest], problems: [ToolError], missing: [String]) {
    var manifests: [Manifest] = []
    var problems: [ToolError] = []
    var missing: [String] = []
    var seen: Set<String> = []
    var pending =
      (isPackage(root) ? [root] : [])
      + (isPackage(root) && !hasXcodeApp ? [] : packages(below: root))
    while !pending.isEmpty {
      let folders = pending.filter { !isExcluded($0) && seen.insert($0).inserted }
      pending = []
      for (folder, result) in zip(
        folders, folders.parallelMap { [loader] folder in Result { try loader.load(folder) } })
      {
        switch result {
        case .failure(let error): problems.append(ToolError("\(error)"))
        case .success(let manifest) where manifest.targets.isEmpty:
          pending += packages(below: folder)
        case .success(let manifest):
          manifests.append(manifest)
          for path in manifest.dependencies.compactMap(\.path) {
            if Files.exists(path / "Package.swift") {
              pending += isOurLibrary(path) ? [] : [path]
            } else {
              missing.append(path)
            }
          }
        }
      }
    }
    return (manifests.sorted { $0.folder < $1.folder }, problems, missing.uniqued { $0 })
  }

  private func isOurLibrary(_ folder: String) -> Bool {
    Files.exists(folder / "Sources/CCrosswire")
  }

  /// A manifest with no `Package(` is a stub that only hides its folder from Xcode.
  private func isPackage(_ folder: String) -> Bool {
    let file = folder / "Package.swift"
    guard Files.exists(file) else { return false }
    return (try? Files.text(file)).map { $0.contains("Package(") || $0.contains("let package") }
      ?? true
  }

  private func packages(below folder: String) -> [String] {
    var found: [String] = []
    _ = Files.walk(folder) { path in
      guard path != folder else { return false }
      if Self.foreignFolders.contains(path.fileName) || path.fileExtension.hasPrefix("xc")
        || isExcluded(path)
      {
        return true
      }
      guard isPackage(path) else { return false }
      found.append(path.canonicalPath)
      return true
    }
    return found
  }

  /// Beside an Xcode app, a package at the root is often only for tools.
  private var hasXcodeApp: Bool {
    Files.entries(of: root).contains {
      ["xcodeproj", "xcworkspace"].contains($0.fileExtension)
        || ["project.yml", "Project.swift"].contains($0.fileName)
    }
  }
}
