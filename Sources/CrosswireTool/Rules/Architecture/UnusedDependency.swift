enum UnusedDependency: Rule {
  static let id: String = "unused-dependency"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      A declared project module that is never imported. Macro, plugin, executable, binary and \
      system targets are left alone, and so is a link that brings an app a registration. Xcode \
      targets are not judged, since they often link what they do not import.
      """,
    reason: """
      It is built first and rebuilds its dependents for nothing, and it hides imports that are \
      not declared.
      """,
    faulty: """
      .target(name: "Home", dependencies: ["Models", "Legacy"])  // nothing imports Legacy
      """,
    fixed: """
      .target(name: "Home", dependencies: ["Models"])
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    let removing = Removing(analysis)
    // A target with no Swift file may use its dependencies from C, and one that was not read may import them.
    return project.modules.filter {
      $0.package != nil && !$0.files.isEmpty && $0.target.kind != .plugin
        && !project.gaps(of: $0).contains(where: \.mayHoldWiring)
    }.flatMap { module in
      let imported = Set(project.imported[module])
      let unused = module.dependencies.filter { dependency in
        !dependency.modules.isEmpty
          && dependency.modules.allSatisfy {
            $0.target.kind == .regular && !$0.isApp && !$0.isExternal && !imported.contains($0)
          } && !analysis.apps.contains { $0.isWired(through: dependency.modules, of: module) }
      }
      return unused.uniqued(by: \.declared.name).compactMap { dependency -> Violation? in
        let name = dependency.declared.name
        let location = project.declaration(of: module, dependency: name)
        // One that a comment keeps still carries what it depends on.
        guard location.ignoredRules[location.position.line]?.contains(id) != true else {
          return nil
        }
        let fix = removing.fix(for: dependency, of: module, unused: unused)
        return Violation(
          module: module, subject: name, location: location,
          message: "'\(module.name)' declares '\(name)' but never imports it",
          notes: project.advice(for: fix, about: module), fix: fix)
      }
    }
  }
}
