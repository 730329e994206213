enum UndeclaredImport: Rule {
  static let id: String = "undeclared-import"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      An import of a project module that is neither a direct dependency nor re-exported by \
      one. An Xcode target may also import what its dependencies depend on.
      """,
    reason: """
      It compiles only while something else happens to build that module first, so it breaks \
      in clean builds and when another target drops its own dependency.
      """,
    faulty: """
      .target(name: "Home", dependencies: ["Services"])  // Home.swift: import Models
      """,
    mended: """
      .target(name: "Home", dependencies: ["Models", "Services"])
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    lazy var forbidden = Set(
      (LayerViolation.check(analysis) + FeatureIsolation.check(analysis)
        + ForbiddenImport.check(analysis)).map { project.text(of: $0.location) })
    return project.modules.flatMap { module in
      project.undeclaredImports(of: module).map { site, target in
        let route = project.declared.shortestPath(from: module, to: target)
        let mend =
          if project.declared.shortestPath(from: target, to: module) != nil {
            "remove the import; '\(target.name)' depends on '\(module.name)', so declaring it would make a cycle"
          } else if forbidden.contains(project.text(of: site.location)) {
            "remove the import, which \(Configuration.fileName) forbids"
          } else if module.package == nil {
            "in Xcode, select the target '\(module.name)', and add '\(target.name)' under General > Frameworks and Libraries"
          } else {
            "in \(project.text(of: project.declaration(of: module))), add to the dependencies: \(project.manifestEntry(for: target, in: module))"
          }
        return Violation(
          module: module, subject: target.name, location: site.location,
          message: "'\(module.name)' imports '\(target.name)' without declaring it",
          notes: (route.map { ["it is reached only through \($0.map(\.name).asPath)"] } ?? []) + [
            mend
          ])
      }
    }
  }
}

extension Project {
  /// The first import of each.
  func undeclaredImports(of module: Module) -> [(site: Import, target: Module)] {
    guard module.target.declaresDependencies, module.target.kind != .plugin else { return [] }
    // Outside a package it is usual to import whatever a dependency brings along.
    let available = (module.package == nil ? uses : exported).reachable(from: declared[module])
    return imports(of: module).compactMap { site in site.module.map { (site, $0) } }
      .filter { !available.contains($0.target) && !$0.target.isExternal }.uniqued(by: \.target)
  }

  /// What a manifest must say for `module` to depend on `target`.
  func manifestEntry(for target: Module, in module: Module) -> String {
    guard let own = module.package, let other = target.package, own.folder != other.folder else {
      return target.name.quoted
    }
    let products = other.products.filter { $0.targets.contains(target.name) }
    let product = products.min { $0.targets.count < $1.targets.count }
    let entry =
      ".product(name: \((product?.name ?? target.name).quoted), package: \(other.folder.name.quoted))"
    let lacks =
      (product == nil ? ["a product for it in \(other.file.relative(to: root))"] : [])
      + (own.dependencies.contains { $0.path == other.folder }
        ? [] : [".package(path: \(other.folder.relative(to: own.folder).quoted))"])
    return lacks.isEmpty ? entry : "\(entry), which needs \(lacks.joined(separator: " and "))"
  }
}
