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
    mended: """
      .target(name: "Home", dependencies: ["Models"])
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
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
          module: module, subject: name,
          location: project.declaration(of: module, dependency: name),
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
