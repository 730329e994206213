import Foundation

/// A project's modules and how they depend on and import each other.
final class Project {
  struct Import {
    let file: SourceFile
    let fact: ImportFact
    /// Nil for a module that is not the project's.
    let module: Module?

    var location: Location { file.location(fact.position) }
  }

  /// What lies around the modules.
  struct Surroundings {
    var manifests: [Manifest] = []
    /// What could not be read, apart from what one module lacks.
    var gaps: [Gap] = []
    /// The Swift files in the project's folder, whether or not a target compiles them.
    var swiftFiles: [Path] = []
  }

  /// A project's module of one of these names is not what an unrelated target imports by it.
  static let systemModules: Set<String> = [
    "Accessibility", "Accounts", "Charts", "Combine", "Compression", "Contacts", "Foundation",
    "Intents", "Messages", "Network", "Observation", "Photos", "Security", "Social", "Speech",
    "Synchronization", "System", "Testing", "Translation", "Vision",
  ]

  let root: Path
  let configuration: Configuration
  /// With those outside the project that it depends on.
  let allModules: [Module]
  let surroundings: Surroundings

  let reader: FactsReader
  private let byImportName: [String: [Module]]
  private var declarations: [Path: ManifestSyntax] = [:]

  init(
    root: Path, configuration: Configuration, modules: [Module], surroundings: Surroundings,
    reader: FactsReader
  ) {
    self.root = root
    self.configuration = configuration
    allModules = modules
    self.surroundings = surroundings
    self.reader = reader
    byImportName = modules.reduce(into: [:]) { result, module in
      for name in module.target.importNames { result[name, default: []].append(module) }
    }
  }

  private(set) lazy var modules: [Module] = allModules.filter { !$0.isExternal }

  var cacheFolder: Path { reader.cacheFolder }

  /// Parses the rest of these files. Most matter only for their imports, so loading stops there.
  func readInFull(_ files: [SourceFile]) {
    SourceFile.read(files, depth: .whole, with: reader)
  }

  /// What each module depends on, links or embeds.
  private(set) lazy var declared: DirectedGraph<Module> = graph {
    $0.dependencies.flatMap(\.modules)
  }

  private(set) lazy var imported: DirectedGraph<Module> = graph {
    imports(of: $0).compactMap(\.module)
  }

  /// What each module declares or imports.
  private(set) lazy var uses: DirectedGraph<Module> = graph { declared[$0] + imported[$0] }

  /// What each module brings into an app: all that it links or imports.
  private(set) lazy var linked: DirectedGraph<Module> = graph { module in
    // The import of a disabled dependency stands under an `#if` for its trait.
    let disabled = module.dependencies.filter(\.declared.isDisabled).flatMap(\.modules)
    return module.dependencies.filter(\.declared.isLinked).flatMap(\.modules).filter {
      !$0.isApp && $0.target.kind != .macro && $0.target.kind != .plugin
    } + imported[module].filter { !disabled.contains($0) }
  }

  private(set) lazy var exported: DirectedGraph<Module> = graph {
    imports(of: $0).filter(\.fact.isExported).compactMap(\.module)
  }

  private lazy var allImports: [[Import]] = allModules.map { module in
    var known: [String: Module?] = [:]
    return module.files.flatMap { file in
      file.facts.imports.map { fact in
        let target = known[fact.module] ?? self.module(importedAs: fact.module, by: module)
        known[fact.module] = target
        return Import(file: file, fact: fact, module: target)
      }
    }
  }

  private lazy var layers: [Configuration.Layer?] = allModules.map {
    $0.isTest || $0.isExternal ? nil : configuration.layer(of: $0.name)
  }

  func imports(of module: Module) -> [Import] { allImports[module.index] }

  func firstImport(of target: Module, in module: Module) -> Import? {
    imports(of: module).first { $0.module === target }
  }

  /// Tests are in no layer.
  func layer(of module: Module) -> Configuration.Layer? { layers[module.index] }

  func module(named name: String) throws -> Module {
    // Of several with one name, the largest is the likeliest to be meant.
    if let module = modules.filter({ $0.name == name }).max(by: { $0.files.count < $1.files.count })
      ?? modules.first(where: { $0.target.importNames.contains(name) })
      ?? modules.first(where: { $0.name == name + "Feature" })
    {
      return module
    }
    throw ToolError("there is no module '\(name)'\(name.suggestion(among: modules.map(\.name)))")
  }

  /// Where a module is declared, or one of its dependencies.
  func declaration(of module: Module, dependency: String = "") -> Location {
    let path = module.target.declaredIn
    let syntax =
      declarations[path] ?? (path.isSwift ? (try? Files.text(path)).map(ManifestSyntax.init) : nil)
    declarations[path] = syntax
    return Location(
      path: path, position: syntax?.position(of: module.name, dependency: dependency) ?? .start,
      ignoredRules: syntax?.ignoredRules ?? [:])
  }

  func text(of location: Location) -> String {
    "\(location.path.relative(to: root)):\(location.position.line)"
  }

  private func graph(_ edges: (Module) -> [Module]) -> DirectedGraph<Module> {
    DirectedGraph(Dictionary(uniqueKeysWithValues: allModules.map { ($0, edges($0)) }))
  }

  private func module(importedAs name: String, by importer: Module) -> Module? {
    for dependency in importer.dependencies {
      guard let own = dependency.declared.aliases.first(where: { $0.value == name })?.key else {
        continue
      }
      return declared.reachable(from: dependency.modules).sorted().first { $0.importName == own }
    }
    guard let candidates = byImportName[name]?.filter({ $0 !== importer }), !candidates.isEmpty
    else { return nil }
    // An app embeds extensions that it cannot import, and they often bear a framework's name.
    let importable = candidates.filter { importer.isTest || $0.target.kind != .app }
    if let direct = declared[importer].first(where: importable.contains) { return direct }
    if importer.target.importNames.contains(name)
      || importer.dependencies.contains(where: { $0.modules.isEmpty && $0.declared.name == name })
    {
      return nil
    }
    if let sibling = importable.first(where: {
      importer.package != nil && $0.package?.folder == importer.package?.folder
    }) {
      return sibling
    }
    let reachable = declared.reachable(from: [importer])
    if let indirect = importable.first(where: reachable.contains) { return indirect }
    // A target that declares nothing may mean any module.
    guard !Self.systemModules.contains(name) || !importer.target.declaresDependencies else {
      return nil
    }
    let others = importable.filter { other in
      !other.isTest && other.target.kind != .executable
        && (other.package != nil || importer.package == nil)
    }
    guard others.count > 1 else { return others.first }
    // Such an import works because the same build makes that module for some other target.
    let built = declared.reachable(from: Array(declared.reversed.reachable(from: [importer])))
    return others.first(where: built.contains) ?? others.first
  }

  /// What the configuration names, and the project lacks.
  var warnings: [String] {
    let names = modules.map(\.name)
    let patterns =
      (configuration.layers ?? []).flatMap(\.modules)
      + (configuration.children ?? [:]).flatMap { [$0.key] + $0.value }.sorted()
    let unmatched = patterns.uniqued { $0 }.filter { pattern in
      !names.contains { $0.matches(pattern) }
    }
    let libraries = (configuration.containers ?? []).map(\.module)
    let imports = libraries.isEmpty ? [] : Set(allImports.joined().map(\.fact.module))
    return unmatched.map {
      "\(Configuration.fileName): '\($0)' matches no module\($0.contains("*") ? "" : $0.suggestion(among: names))"
    }
      + libraries.filter { !imports.contains($0) && !names.contains($0) }.map {
        "\(Configuration.fileName): nothing imports '\($0)', which \"containers\" names\($0.suggestion(among: imports))"
      }
  }
}
