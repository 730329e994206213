enum WhyCommand: Command {
  static let name: String = "why"
  static let operands: String = "A B"
  static let summary: String =
    "Show the shortest import paths from A to B, or why A needs the dependency B."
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
      if !isForeign, (try? project.module(named: goal)) == nil,
        let lines = needs(of: start, for: goal, in: project)
      {
        invocation.console.print(lines)
        return 0
      }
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

  /// Where a module and those that it links need a dependency, and what gives it. Nil if there is no
  /// dependency of this name.
  private static func needs(of module: Module, for name: String, in project: Project) -> [String]? {
    guard let wiring = Analysis(project).wiring else { return nil }
    let app = AppWiring(module, wiring)
    func isMeant(_ dependency: Dependency) -> Bool {
      [dependency.subject, app.shown(dependency).subject, wiring.slots[dependency]?.property]
        .contains(name)
    }
    guard
      (wiring.needs.map(\.dependency) + wiring.providers.map(\.dependency)).contains(where: isMeant)
    else { return nil }
    let needs = app.needs.filter { isMeant($0.dependency) }
    guard !needs.isEmpty else {
      return ["'\(module.name)' does not need '\(name)', directly or through others."]
    }
    let asked = needs.map(\.dependency).uniqued { $0 }
    let sources =
      asked.flatMap(app.providers(of:)).map { "Registered at \(project.text(of: $0.location))." }
      + asked.compactMap { wiring.slots[$0] }.filter { $0.fallback == .value }.map {
        "Its default is at \(project.text(of: $0.location))."
      }
    return needs.prefix(pathLimit).flatMap {
      [app.path(to: $0.place), "  \(project.text(of: $0.location)): needs \($0.dependency.quoted)"]
    }
      + (needs.count > pathLimit ? ["\(needs.count - pathLimit) more places need it."] : [])
      + (sources.isEmpty
        ? ["Nothing that '\(module.name)' links registers it."] : sources.uniqued { $0 })
  }
}
