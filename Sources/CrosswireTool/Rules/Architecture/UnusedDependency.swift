enum UnusedDependency: Rule {
  static let id: String = "unused-dependency"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      A declared project module that is never imported. Macro, plugin, executable, binary and \
      system targets are left alone.
      """,
    reason: """
      It is built first and rebuilds its dependents for nothing, and it hides imports that are \
      not declared.
      """,
    faulty: """
      .target(name: "Home", dependencies: ["Models", "Legacy"])  // nothing imports Legacy
      """,
    mended: """
      .target(name: "Home", dependencies: ["Models"])
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    // A target with no Swift file may use its dependencies from C, and one that was not read may import them.
    return project.modules.filter {
      !$0.files.isEmpty && $0.target.kind != .plugin
        && !$0.files.contains { $0.flaw != nil && $0.facts.imports.isEmpty }
    }.flatMap { module in
      let imported = Set(project.imported[module])
      let unused = module.dependencies.filter { dependency in
        !dependency.modules.isEmpty
          && dependency.modules.allSatisfy {
            $0.target.kind == .regular && !$0.isApp && !$0.isExternal && !imported.contains($0)
          }
      }
      let kept = project.exported.reachable(
        from: project.declared[module].filter { target in
          !unused.contains { $0.modules.contains(target) }
        })
      return unused.map { dependency in
        let name = dependency.declared.name
        let carried = project.declared.reachable(from: dependency.modules).filter {
          imported.contains($0) && !kept.contains($0)
        }.sorted()
        let entries = carried.map { project.manifestEntry(for: $0, in: module) }.joined(
          separator: ", ")
        return Violation(
          module: module, subject: name, location: module.declaration(of: name),
          message: "'\(module.name)' declares '\(name)' but never imports it",
          notes: [
            carried.isEmpty
              ? "remove it from the dependencies"
              : "it carries \(carried.map(\.name).asList); declare in its place: \(entries)"
          ])
      }
    }
  }
}
