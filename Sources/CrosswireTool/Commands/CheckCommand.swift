enum CheckCommand: Command {
  static let name: String = "check"
  static let operands: String = ""
  static let summary: String = "Report wiring and architecture faults."
  static let options: [Option] = [
    Option(name: "--format", value: "FORMAT", help: "text (default), json, sarif or github"),
    Option(name: "--strict", help: "exit with status 1 on warnings too"),
    Option(name: "--write-baseline", help: "accept today's findings in \(Baseline.fileName)"),
    Option(name: "--plugin-input", value: "FILE", help: ""),
  ]

  static func run(_ invocation: Invocation) throws -> Int32 {
    try invocation.requireOperands(0...0)
    let format = try invocation.choice("--format", default: ReportFormat.text)
    let plugin = try invocation["--plugin-input"].map { try JSON.read(PluginInput.self, at: $0) }
    var loader = invocation.loader
    loader.manifests = plugin?.packages
    let status = try invocation.withProject(loader) { project in
      let warnings = project.warnings
      for warning in warnings { invocation.console.error("warning: \(warning)\n") }
      let analysis = Analysis(project, onlyApp: plugin?.target)
      let findings = analysis.findings()
      if analysis.wiring != nil, analysis.apps.isEmpty, invocation.console.isTerminal {
        invocation.console.error(
          "note: no app uses Crosswire, so no wiring was checked; 'init' finds the apps of an Xcode project\n"
        )
      }
      if invocation.has("--write-baseline") {
        return try writeBaseline(findings, of: project, invocation.console)
      }

      var (new, gone) = try Baseline.load(in: project.root).compare(with: findings)
      // An editor finds a file in a build log only by its whole path.
      if plugin != nil {
        for index in new.indices {
          new[index].file = (project.root / new[index].file).normalizedPath
        }
      }
      invocation.console.output(try format.render(new))
      if !gone.isEmpty, plugin == nil, project.problems.isEmpty {
        let lines =
          gone.map { "gone from the baseline: \($0)\n" } + [
            "Run 'check --write-baseline' so that they cannot return.\n"
          ]
        (format == .text ? invocation.console.output : invocation.console.error)(lines.joined())
      }
      if new.isEmpty, format == .text, invocation.console.isTerminal {
        invocation.console.error("No findings in \(project.modules.count.counted("module")).\n")
      }
      let isStrict = invocation.has("--strict")
      return new.contains { $0.severity >= (isStrict ? .warning : .error) }
        || isStrict && !warnings.isEmpty ? 1 : 0
    }
    if let path = invocation["--plugin-input"], status == 0 {
      try plugin?.markAsPassed(inputAt: path, root: invocation.root)
    }
    return status
  }

  private static func writeBaseline(_ findings: [Finding], of project: Project, _ console: Console)
    throws -> Int32
  {
    guard project.problems.isEmpty else {
      throw ToolError("the baseline is unchanged, since part of the project could not be read")
    }
    let baseline = Baseline(findings)
    try Files.write(JSON.text(baseline) + "\n", to: project.root / Baseline.fileName)
    console.print([
      "Recorded \(baseline.findings.count.counted("finding")) in \(Baseline.fileName)."
    ])
    return 0
  }
}
