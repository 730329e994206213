enum SplitCommand: Command {
  private enum Format: String, CaseIterable { case text, json, dot, mermaid, svg }

  static let name: String = "split"
  static let operands: String = "MODULE-OR-FOLDER"
  static let summary: String = "Plan the move from one big target to modules."
  static let options: [Option] = [
    Option(name: "--format", value: "FORMAT", help: "text (default), json, dot, mermaid or svg"),
    Option(name: "--output", value: "FILE", help: "write there instead of to standard output"),
  ]

  static func run(_ invocation: Invocation) throws -> Int32 {
    try invocation.requireOperands(1...1)
    let format = try invocation.choice("--format", default: Format.text)
    let (name, root) = (invocation.operands[0], invocation.root)
    func emit(_ module: Module, among packages: [Manifest]) throws -> Int32 {
      guard !module.files.isEmpty else { throw ToolError("'\(name)' has no Swift file") }
      let plan = SplitPlan(Monolith(module), packages: packages, root: root)
      let text =
        switch format {
        case .text: plan.text
        case .json: try JSON.text(plan) + "\n"
        case .dot: plan.picture.dot(withTests: true, withTransitive: true)
        case .mermaid: plan.picture.mermaid(withTests: true, withTransitive: true)
        case .svg: try plan.picture.svg(withTests: true, withTransitive: true)
        }
      try invocation.emit(text)
      return 0
    }

    // A folder needs no package around it.
    let folder = [root / name, name].first(where: Files.isFolder)?.canonicalPath
    guard let folder, !Files.exists(folder / "Package.swift") else {
      return try invocation.withProject { try emit($0.module(named: name), among: $0.manifests) }
    }
    let module = Module(
      index: 0, target: .init(name: folder.fileName, kind: .app), package: nil, folder: folder,
      isExternal: false)
    let paths = invocation.loader.appSources([folder])
    let results = FactsReader(cache: Cache(folder: invocation.loader.cacheFolder / "outside"))
      .facts(of: paths)
    module.files = zip(paths, results).map {
      SourceFile(path: $0, module: module, facts: try? $1.get())
    }
    for case .failure(let problem) in results { invocation.console.error("error: \(problem)\n") }
    let loader = ManifestLoader(cache: Cache(folder: invocation.loader.cacheFolder / "manifests"))
    let packages = PackageFinder(root: root, loader: loader) { _ in false }.find().manifests
    return try emit(module, among: packages)
      + (results.allSatisfy { (try? $0.get()) != nil } ? 0 : 2)
  }
}
