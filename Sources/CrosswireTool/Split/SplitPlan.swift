/// The steps from one target to many. Its fields are those of the JSON output.
struct SplitPlan: Encodable {
  struct Candidate: Encodable {
    let name: String
    let folder: String
    let files: Int
    let lines: Int
    let isRemainder: Bool
    /// The candidates that it needs once the cuts are made.
    let dependencies: [String]
    let imports: [String]
    let makePublic: [String]
    let manifestEntry: String
  }

  /// The uses of one declaration that point against the order.
  struct Cut: Encodable {
    enum Remedy: String, Encodable { case move, `protocol` }

    let from: String
    let to: String
    let type: String
    let declaredAt: String
    let references: [String]
    let cycle: [String]
    let remedy: Remedy
    let advice: String
  }

  let version: Int = 1
  /// In the order to extract them.
  let modules: [Candidate]
  let cuts: [Cut]

  /// `packages` are those whose products the new modules may need.
  init(_ monolith: Monolith, packages: [Manifest], root: Path) {
    let (parts, order) = (monolith.parts, monolith.order)
    let finder = CutFinder(monolith, order: order, root: root)
    let (cuts, destinations) = finder.find()
    func home(_ use: Monolith.Use) -> Int {
      destinations[use.declaration.name] ?? use.declaration.part
    }
    let kept = monolith.uses.filter {
      home($0) != $0.part && finder.mayUse(home($0), from: $0.part)
    }
    let shared = Dictionary(grouping: kept.filter { !$0.declaration.isPublic }, by: home)
    let needed = Dictionary(grouping: kept, by: \.part).mapValues { Set($0.map(home)).sorted() }
    self.cuts = cuts
    modules = order.map { index in
      let part = parts[index]
      let dependencies = (needed[index] ?? []).map { parts[$0].name }
      let imports = Set(part.files.flatMap(\.facts.imports).map(\.module)).sorted()
      let entries =
        dependencies.map(\.quoted)
        + imports.compactMap { Self.entry(for: $0, in: monolith.module, packages) }.uniqued { $0 }
      let kind = part.isRemainder && monolith.module.isApp ? "executableTarget" : "target"
      let usesBundle = part.files.contains { !$0.facts.bundleUses.isEmpty }
      let resources = usesBundle ? ", resources: [.process(\"Resources\")]" : ""
      return Candidate(
        name: part.name, folder: part.folder.relative(to: root), files: part.files.count,
        lines: part.files.reduce(0) { $0 + $1.facts.lineCount },
        isRemainder: part.isRemainder, dependencies: dependencies, imports: imports,
        makePublic: Set((shared[index] ?? []).map(\.declaration.name)).sorted(),
        manifestEntry:
          ".\(kind)(name: \(part.name.quoted), dependencies: [\(entries.joined(separator: ", "))]\(resources))"
      )
    }
  }

  /// Nil for a module that no manifest names, such as one of the system's.
  private static func entry(for imported: String, in module: Module, _ packages: [Manifest])
    -> String?
  {
    let own = module.dependencies.first {
      module.package != nil && $0.modules.contains { $0.importName == imported }
    }
    .map {
      Manifest.Dependency(kind: .byName, name: $0.declared.name, package: $0.declared.package)
    }
    let sibling = module.package?.targets.first { $0.name == imported }.map {
      Manifest.Dependency(kind: .target, name: $0.name)
    }
    let local = packages.lazy.compactMap { package in
      package.products.first { $0.targets.contains(imported) }.map {
        Manifest.Dependency(kind: .product, name: $0.name, package: package.folder.name)
      }
    }
    let fetched = ((module.package.map { [$0] } ?? []) + packages).flatMap(\.targets).flatMap(
      \.dependencies
    )
    .filter { $0.name == imported }
    return (own ?? sibling ?? local.first ?? fetched.first).map { dependency in
      dependency.package.map { ".product(name: \(dependency.name.quoted), package: \($0.quoted))" }
        ?? dependency.name.quoted
    }
  }

  var text: String {
    var lines = ["Modules, in the order to extract them"]
    for (step, module) in modules.enumerated() {
      let uses =
        module.dependencies.isEmpty ? "" : "; uses \(module.dependencies.joined(separator: ", "))"
      lines.append(
        "  \(step + 1). \(module.name)\(module.isRemainder ? " (what remains)" : ""): \(module.folder), \(module.files.counted("file")), \(module.lines.counted("line"))\(uses)"
      )
    }
    lines += [
      "",
      cuts.isEmpty
        ? "There is no cycle."
        : "Cycles: \(cuts.flatMap(\.references).count.counted("reference")) to cut",
    ]
    for (index, cut) in cuts.enumerated() {
      if index == 0 || cuts[index - 1].cycle != cut.cycle { lines.append("  " + cut.cycle.asPath) }
      lines +=
        ["    \(cut.type) (\(cut.declaredAt)): \(cut.advice)"]
        + cut.references.prefix(5).map { "      \($0)" }
      if cut.references.count > 5 { lines.append("      and \(cut.references.count - 5) more") }
    }
    let shared = modules.filter { !$0.makePublic.isEmpty }
    if !shared.isEmpty {
      lines +=
        ["", "To make public, with the initializers and members that others use"]
        + shared.map { "  \($0.name): \($0.makePublic.joined(separator: ", "))" }
    }
    lines +=
      ["", "Manifest entries, once each folder is at Sources/<name>"]
      + modules.map { "  \($0.manifestEntry)," }
    return
      (lines + [
        "",
        "This counts uses of types and of uniquely named helpers. The compiler will show the rest.\n",
      ]).joined(separator: "\n")
  }

  var picture: Picture {
    var picture = Picture()
    picture.nodes = modules.map {
      Picture.Node(name: $0.name, kind: $0.isRemainder ? "app" : "regular")
    }
    for (from, module) in modules.enumerated() {
      for (to, other) in modules.enumerated() {
        let wrong = cuts.filter { $0.from == module.name && $0.to == other.name }
        if !wrong.isEmpty {
          picture.edges.append(
            .init(
              from: from, to: to, label: "cut \(wrong.flatMap(\.references).count)",
              violations: wrong.map(\.type)))
        } else if module.dependencies.contains(other.name) {
          picture.edges.append(.init(from: from, to: to))
        }
      }
    }
    return picture
  }
}
