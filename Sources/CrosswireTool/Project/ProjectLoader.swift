import Foundation

/// Reads a project from the disk: its configuration, manifests and sources.
struct ProjectLoader {
  /// SwiftPM bundles these without being told to.
  private static let automaticResources: Set<String> = [
    "xcassets", "xcstrings", "lproj", "xib", "nib", "storyboard", "xcdatamodel", "xcdatamodeld",
    "xcmappingmodel", "metal",
    "mlmodel", "mlpackage", "rkassets",
  ]

  let root: String
  let cacheFolder: String
  /// The packages, if they are known already.
  var manifests: [Manifest]?
  var progress: (String) -> Void = { _ in }

  func load(configuration given: Configuration? = nil) throws -> Project {
    guard Files.isFolder(root) else { throw ToolError("\(root): there is no such folder") }
    let configuration = try given ?? Configuration.load(in: root)
    let isExcluded = { (path: String) in
      configuration.exclude != nil && configuration.excludes(path.relative(to: root))
    }
    progress("Loading manifests")
    var (manifests, problems, missing) =
      manifests.map { ($0, [], []) }
      ?? PackageFinder(
        root: root, loader: ManifestLoader(cache: Cache(folder: cacheFolder / "manifests")),
        isExcluded: isExcluded
      ).find()
    if manifests.isEmpty, configuration.apps?.isEmpty ?? true {
      throw problems.first
        ?? ToolError(
          "\(root): there is no Package.swift with targets here or below; pass --package-path")
    }
    manifests.removeAll { $0.isCrosswire && $0.folder != root }

    var modules: [Module] = []
    var sources: [[String]] = []
    let targets = manifests.flatMap { package in package.targets.map { (package, $0) } }.sorted {
      $0.1.name < $1.1.name
    }
    for (package, target) in targets {
      let isExternal =
        !package.folder.isInside(root) || package.folder.relative(to: root).hasPrefix(".build/")
      let folder = Self.folder(of: target, in: package)
      guard !(isExternal && target.kind == .test), !isExcluded(folder) else { continue }
      modules.append(
        Module(
          index: modules.count, target: target, package: package, folder: folder,
          isExternal: isExternal))
    }
    sources = modules.parallelMap(Self.scan)
    let inPackages = Set(sources.joined())
    for app in configuration.apps ?? [] {
      let target = Manifest.Target(name: app.name, kind: .app, sources: app.sources)
      let files = appSources(app.sources).filter { !inPackages.contains($0) }
      modules.append(
        Module(index: modules.count, target: target, package: nil, folder: root, isExternal: false))
      sources.append(files)
    }
    for module in modules {
      module.excludedFiles = sources[module.index].filter(isExcluded)
      sources[module.index].removeAll(where: isExcluded)
    }

    let paths = (sources.joined() + manifests.map(\.file)).uniqued { $0 }
    progress("Reading \(paths.count.counted("file"))")
    var facts: [String: FileFacts] = [:]
    for (path, result) in zip(
      paths, FactsReader(cache: Cache(folder: cacheFolder / "files")).facts(of: paths))
    {
      switch result {
      case .success(let read): facts[path] = read
      case .failure(let problem): problems.append(problem)
      }
    }
    for (module, paths) in zip(modules, sources) {
      module.files = paths.map { SourceFile(path: $0, module: module, facts: facts[$0]) }
      module.manifestFacts = module.package.flatMap { facts[$0.file] }
    }
    Self.link(modules, manifests)
    progress("")
    return Project(
      root: root, configuration: configuration, manifests: manifests, modules: modules,
      problems: problems, missingPackages: missing)
  }

  private static func folder(of target: Manifest.Target, in package: Manifest) -> String {
    if let path = target.path { return (package.folder / path).normalizedPath }
    let usual = ["Sources", "Source", "src", "srcs"]
    let parents =
      (target.kind == .test ? ["Tests"] + usual : target.kind == .plugin ? ["Plugins"] : usual).map
    { package.folder / $0 }
    if let own = parents.map({ $0 / target.name }).first(where: Files.isFolder) { return own }
    // The only target of its kind may have the parent folder to itself.
    let isAlone =
      package.targets.count {
        ($0.kind == .test) == (target.kind == .test) && $0.kind != .binary && $0.kind != .plugin
      } == 1
    return (isAlone ? parents.first(where: Files.isFolder) : nil) ?? parents[0] / target.name
  }

  /// Notes the module's resources and import name, and returns its Swift files.
  private static func scan(_ module: Module) -> [String] {
    guard module.target.kind != .binary else { return [] }
    func paths(_ relative: [String]?) -> [String] {
      (relative ?? []).map { (module.folder / $0).normalizedPath }
    }
    let (excluded, declared, sources) = (
      paths(module.target.exclude), paths(module.target.resources), paths(module.target.sources)
    )
    let all = Files.walk(module.folder) { path in
      excluded.contains(path) || path.hasSuffix(".docc") || path == module.package?.file
    }
    let bundled =
      declared
      + all.filter { !$0.hasSuffix(".swift") && automaticResources.contains($0.fileExtension) }
    module.hasResources = !bundled.isEmpty
    for path in bundled.flatMap({ Files.walk($0) }) {
      module.resources.formUnion([path.fileName, (path.fileName as NSString).deletingPathExtension])
    }
    if let map = all.first(where: { $0.hasSuffix("/module.modulemap") }),
      let text = try? Files.text(map)
    {
      let words = text.lines.lazy.map { $0.split { $0.isWhitespace || $0 == "{" } }.first {
        $0.prefix(2).contains("module") && $0.first?.hasPrefix("/") == false
      }
      if let name = words?.drop(while: { $0 != "module" }).dropFirst().first {
        module.importName = String(name)
      }
    }
    let listed = Set(sources)
    return all.filter { path in
      path.hasSuffix(".swift") && !declared.contains(where: path.isInside)
        && (module.target.sources == nil || listed.contains(path)
          || sources.contains(where: path.isInside))
    }
  }

  func appSources(_ patterns: [String]) -> [String] {
    patterns.flatMap { pattern in
      let full = (root / pattern).normalizedPath
      let start = full.contains("*") ? String(full.prefix { $0 != "*" } + "_").parentFolder : full
      let globs = [full, full.replacingOccurrences(of: "**/", with: "")].flatMap {
        [$0, $0 + "/*"]
      }
      return Files.walk(start) { $0.fileExtension.hasPrefix("xc") }.filter { path in
        path.hasSuffix(".swift") && path.fileName != "Package.swift"
          && globs.contains(where: path.matches)
      }
    }.uniqued { $0 }
  }

  private static func link(_ modules: [Module], _ manifests: [Manifest]) {
    let packages = Dictionary(manifests.map { ($0.folder, $0) }) { first, _ in first }
    let byPackage = Dictionary(grouping: modules) { $0.package?.folder }.mapValues {
      Dictionary($0.map { ($0.name, $0) }) { first, _ in first }
    }
    for module in modules {
      guard let package = module.package else { continue }
      module.dependencies = module.target.dependencies.map { declared in
        if declared.kind == .unrelated { return Module.Dependency(declared: declared, modules: []) }
        if declared.kind != .product, let sibling = byPackage[package.folder]?[declared.name] {
          return Module.Dependency(declared: declared, modules: [sibling])
        }
        let provided = package.dependencies.lazy.compactMap { dependency -> [Module]? in
          guard let other = dependency.path.flatMap({ packages[$0] }),
            declared.package.map({
              (dependency.names + [other.name.lowercased()]).contains($0.lowercased())
            }) ?? true
          else { return nil }
          return other.products.first { $0.name == declared.name }?.targets.compactMap {
            byPackage[other.folder]?[$0]
          }
        }
        return Module.Dependency(declared: declared, modules: provided.first ?? [])
      }
    }
  }
}
