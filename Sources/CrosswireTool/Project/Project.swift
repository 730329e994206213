/// A project's modules and how they depend on and import each other.
final class Project {
  struct Import {
    let file: SourceFile
    let fact: ImportFact
    /// Nil for a module that is not the project's.
    let module: Module?

    var location: Location { file.location(fact.position) }
  }

  /// A project's module of one of these names is not what another package imports by it.
  private static let systemModules: Set<String> = [
    "Accessibility", "Accounts", "Charts", "Combine", "Compression", "Contacts", "Foundation",
    "Intents", "Messages", "Network",
    "Observation", "Photos", "Security", "Social", "Speech", "Synchronization", "System", "Testing",
    "Translation", "Vision",
  ]

  let root: String
  let configuration: Configuration
  let manifests: [Manifest]
  /// With those outside the project that it depends on.
  let allModules: [Module]
  /// What could not be read.
  let problems: [ToolError]
  /// The folders of path dependencies that are not there.
  let missingPackages: [String]

  private let byImportName: [String: [Module]]

  init(
    root: String, configuration: Configuration, manifests: [Manifest], modules: [Module],
    problems: [ToolError], missingPackages: [String]
  ) {
    self.root = root
    self.configuration = configuration
    self.manifests = manifests
    allModules = modules
    self.problems = problems
    self.missingPackages = missingPackages
    byImportName = Dictionary(grouping: modules.filter { $0.target.kind != .app }, by: \.importName)
  }

  private(set) lazy var modules: [Module] = allModules.filter { !$0.isExternal }

  private(set) lazy var declared: DirectedGraph<Module> = graph {
    $0.dependencies.flatMap(\.modules)
  }

  private(set) lazy var imported: DirectedGraph<Module> = graph {
    imports(of: $0).compactMap(\.module)
  }

  /// What each module declares or imports.
  private(set) lazy var uses: DirectedGraph<Module> = graph { declared[$0] + imported[$0] }

  private(set) lazy var exported: DirectedGraph<Module> = graph {
    imports(of: $0).filter(\.fact.isExported).compactMap(\.module)
  }

  private lazy var allImports: [[Import]] = allModules.map { module in
    var known: [String: Module?] = [:]
    return module.files.flatMap { file in
      file.facts.imports.filter { $0.module != module.importName || module.package == nil }.map {
        fact in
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
    if let module = modules.first(where: { $0.name == name })
      ?? modules.first(where: { $0.importName == name })
      ?? modules.first(where: { $0.name == name + "Feature" })
    {
      return module
    }
    throw ToolError("there is no module '\(name)'\(name.suggestion(among: modules.map(\.name)))")
  }

  func text(of location: Location) -> String {
    "\(location.path.relative(to: root)):\(location.position.line)"
  }

  private func graph(_ edges: (Module) -> [Module]) -> DirectedGraph<Module> {
    DirectedGraph(Dictionary(uniqueKeysWithValues: allModules.map { ($0, edges($0)) }))
  }

  private func module(importedAs name: String, by importer: Module) -> Module? {
    guard let candidates = byImportName[name] else { return nil }
    if let direct = declared[importer].first(where: candidates.contains) { return direct }
    if importer.dependencies.contains(where: { $0.modules.isEmpty && $0.declared.name == name }) {
      return nil
    }
    if let sibling = candidates.first(where: { $0.package?.folder == importer.package?.folder }) {
      return sibling
    }
    let reachable = declared.reachable(from: [importer])
    if let indirect = candidates.first(where: reachable.contains) { return indirect }
    return Self.systemModules.contains(name) && importer.package != nil
      ? nil : candidates.first { !$0.isTest && !$0.isApp }
  }

  /// What the configuration or a manifest names, and the project lacks.
  var warnings: [String] {
    let names = modules.map(\.name)
    let patterns =
      (configuration.layers ?? []).flatMap(\.modules)
      + (configuration.children ?? [:]).flatMap { [$0.key] + $0.value }.sorted()
    let unmatched = patterns.uniqued { $0 }.filter { pattern in
      !names.contains { $0.matches(pattern) }
    }
    return unmatched.map {
      "\(Configuration.fileName): '\($0)' matches no module\($0.contains("*") ? "" : $0.suggestion(among: names))"
    }
      + modules.filter { $0.target.kind == .app && $0.files.isEmpty }.map {
        "\(Configuration.fileName): the app '\($0.name)' has no Swift file"
      }
      + missingPackages.map {
        "\($0.relative(to: root)): a manifest depends on this package, which is not there"
      }
      + modules.flatMap(\.files).filter { $0.facts.syntaxError != nil }.map {
        "\($0.path.relative(to: root)): \($0.flaw ?? "")"
      }
  }
}
