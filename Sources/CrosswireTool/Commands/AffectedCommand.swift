import Foundation

enum AffectedCommand: Command {
  private enum Format: String, CaseIterable { case text, json, filter }

  static let name: String = "affected"
  static let operands: String = "FILE..."
  static let summary: String =
    "List the modules and test targets that a change to these files reaches."
  static let options: [Option] = [
    Option(
      name: "--format", value: "FORMAT",
      help: "text (default), json, or filter: an argument for 'swift test --filter'")
  ]

  private struct Report: Encodable {
    let version = 1
    let modules: [String]
    let tests: [String]
  }

  static func run(_ invocation: Invocation) throws -> Int32 {
    let format = try invocation.choice("--format", default: Format.text)
    return try invocation.withProject { project in
      let changed = invocation.operands.flatMap { file in
        let modules = modules(holding: file, in: project)
        if modules.isEmpty { invocation.console.error("note: \(file) belongs to no module\n") }
        return modules
      }
      let reached = project.uses.reversed.reachable(from: changed).filter { !$0.isExternal }
        .sorted()
      let tests = reached.filter(\.isTest)
      let report = Report(
        modules: reached.filter { !$0.isTest }.map(\.name), tests: tests.map(\.name))
      switch format {
      case .json: invocation.console.print([try JSON.text(report)])
      case .text:
        invocation.console.print(
          ["Modules (\(report.modules.count)):"] + report.modules.map { "  \($0)" } + [
            "Tests (\(tests.count)):"
          ] + report.tests.map { "  \($0)" })
      // A test's id starts with its module. With none, the pattern matches no test.
      case .filter:
        invocation.console.print(["^(\(tests.map(\.importName).joined(separator: "|")))\\."])
      }
      return 0
    }
  }

  /// The file may be gone, and its path may be relative to the project or to the current folder.
  private static func modules(holding file: String, in project: Project) -> [Module] {
    let (inProject, here) = ((project.root / file).normalizedPath, file.canonicalPath)
    let paths =
      Files.exists(inProject) ? [inProject] : Files.exists(here) ? [here] : [inProject, here]
    return paths.flatMap { modules(at: $0, in: project) }
  }

  private static func modules(at path: String, in project: Project) -> [Module] {
    if ["Package.swift", "Package.resolved"].contains(path.fileName)
      || path.fileName.hasPrefix("Package@")
    {
      return project.allModules.filter { $0.package?.folder == path.parentFolder.canonicalPath }
    }
    let real = path.canonicalPath
    return project.allModules.filter { module in
      guard module.package != nil else {
        return module.target.sources?.contains {
          path.isInside(project.root / $0) || path.matches(project.root / $0)
        } == true
      }
      let isExcluded = module.target.exclude?.contains { path.isInside(module.folder / $0) } == true
      return
        (real.isInside(module.folder) || path.isInside(module.folder)
        || module.folder.isInside(path)) && !isExcluded
        || module.files.contains {
          $0.path.fileName == path.fileName && $0.path.canonicalPath == real
        }
    }
  }
}
