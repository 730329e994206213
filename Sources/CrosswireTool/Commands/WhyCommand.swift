enum WhyCommand: Command {
  static let name: String = "why"
  static let operands: String = "A B"
  static let summary: String = "Show the shortest import paths from module A to module B."
  static let options: [Option] = []

  private static let pathLimit = 10

  static func run(_ invocation: Invocation) throws -> Int32 {
    try invocation.requireOperands(2...2)
    return try invocation.withProject { project in
      let (start, goal) = (
        try project.module(named: invocation.operands[0]), invocation.operands[1]
      )
      // B may be a framework or another package's module, which has only its name.
      let isForeign =
        !project.modules.contains { $0.name == goal }
        && project.modules.contains { project.imports(of: $0).contains { $0.fact.module == goal } }
      let end = isForeign ? nil : try project.module(named: goal)
      guard end !== start else { throw ToolError("A and B are the same module") }
      func isGoal(_ site: Project.Import) -> Bool {
        end.map { site.module === $0 } ?? (site.fact.module == goal)
      }

      var paths: [[Project.Import]] = []
      var level: [Module: [[Project.Import]]] = [start: [[]]]
      var seen: Set = [start]
      while paths.isEmpty, !level.isEmpty {
        var next: [Module: [[Project.Import]]] = [:]
        for (module, routes) in level.sorted(by: { $0.key < $1.key }) {
          for site in project.imports(of: module).uniqued(by: \.fact.module) {
            let longer = routes.prefix(pathLimit + 1).map { $0 + [site] }
            if isGoal(site) {
              paths += longer
            } else if let target = site.module, !seen.contains(target) {
              next[target, default: []] += longer
            }
          }
        }
        seen.formUnion(next.keys)
        level = next
      }
      guard !paths.isEmpty else {
        let declared = end.flatMap { project.declared.shortestPath(from: start, to: $0) }
        invocation.console.print(
          ["'\(start.name)' does not import '\(goal)', directly or through others."]
            + (declared.map {
              ["The manifests still make it a dependency: \($0.map(\.name).asPath)"]
            } ?? []))
        return 0
      }
      for path in paths.prefix(pathLimit) {
        let names = [start.name] + path.map { $0.module?.name ?? $0.fact.module }
        invocation.console.print(
          [names.asPath]
            + path.map { "  \(project.text(of: $0.location)): import \($0.fact.module)" })
      }
      if paths.count > pathLimit {
        invocation.console.print(["There are more paths of this length."])
      }
      return 0
    }
  }
}
