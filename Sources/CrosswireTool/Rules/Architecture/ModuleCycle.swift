enum ModuleCycle: Rule {
  static let id: String = "module-cycle"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      Modules that depend on or import each other.
      """,
    reason: """
      None of them can be built first. An undeclared import can hide such a cycle until the \
      next clean build.
      """,
    faulty: """
      // Orders.swift
      import Users

      // Users.swift
      import Orders
      """,
    fixed: """
      // Orders.swift
      import Users

      // Users.swift
      @Injected var history: any OrderHistory  // a protocol that Users declares
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    return project.uses.cycles.filter { !$0.path[0].isExternal }.map { path, members in
      let steps = zip(path, path.dropFirst()).map { from, to in
        (from: from, to: to, site: project.firstImport(of: to, in: from)?.location)
      }
      let others = members.filter { !path.contains($0) }.map(\.name)
      return Violation(
        module: path[0], subject: path[1].name,
        location: steps[0].site ?? project.declaration(of: path[0], dependency: path[1].name),
        message: "modules depend on each other: \(path.map(\.name).asPath)",
        notes: steps.map {
          "'\($0.from.name)' \($0.site == nil ? "declares" : "imports") '\($0.to.name)' at \(project.text(of: $0.site ?? project.declaration(of: $0.from, dependency: $0.to.name)))"
        }
          + (others.isEmpty ? [] : ["further cycles run through \(others.asList)"])
          + [
            "move what they share to a module below them, or let one take the other through an injected protocol"
          ])
    }
  }
}
