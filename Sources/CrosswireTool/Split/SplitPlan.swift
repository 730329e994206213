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

  /// The uses of one type that point against the order.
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

  init(_ monolith: Monolith, root: String) {
    let (parts, order) = (monolith.parts, monolith.order)
    let rank = Dictionary(uniqueKeysWithValues: zip(order, order.indices))
    func home(_ use: Monolith.Use) -> Int { monolith.declarations[use.type]?.part ?? use.part }
    func isForward(_ use: Monolith.Use, from part: Int) -> Bool {
      rank[home(use)] ?? 0 <= rank[part] ?? 0
    }
    func place(_ file: SourceFile, _ position: Position) -> String {
      "\(file.path.relative(to: root)):\(position.line)"
    }
    let crossing = monolith.uses.filter { home($0) != $0.part }
    let graph = DirectedGraph(Dictionary(grouping: crossing, by: \.part).mapValues { $0.map(home) })
    let usesByFile = Dictionary(grouping: monolith.uses) { ObjectIdentifier($0.file) }

    /// The files that must go along if a type moves to `part`; nil if they are more than a few.
    func companions(of type: Monolith.Declaration, movingTo part: Int) -> [SourceFile]? {
      var files = [type.file]
      var index = 0
      while index < files.count, files.count <= 3 {
        let needed = (usesByFile[ObjectIdentifier(files[index])] ?? []).filter {
          !isForward($0, from: part)
        }.compactMap { monolith.declarations[$0.type]?.file }
        files = (files + needed).uniqued(by: ObjectIdentifier.init)
        index += 1
      }
      return files.count <= 3
        && !files.contains { $0.facts.types.contains { $0.traits.contains(.isMain) } } ? files : nil
    }

    let backward = Dictionary(
      grouping: crossing.filter { !isForward($0, from: $0.part) }, by: \.type)
    cuts = backward.flatMap { name, uses -> [Cut] in
      guard let type = monolith.declarations[name],
        let first = uses.map(\.part).min(by: { rank[$0] ?? 0 < rank[$1] ?? 0 })
      else { return [] }
      let moved = companions(of: type, movingTo: first)
      let isData = [.enum, .protocol, .alias].contains(type.fact.kind)
      return Dictionary(grouping: uses, by: \.part).map { part, uses in
        let others = (moved ?? []).dropFirst().map(\.path.fileName)
        let advice =
          moved != nil
          ? "move it to \(parts[first].name)"
            + (others.isEmpty ? "" : ", with \(others.joined(separator: " and "))")
          : isData
            ? "move its declaration to \(parts[first].name), and leave what needs later modules behind in an extension"
            : type.fact.inherited.contains("View")
              ? "let \(parts[part].name) take the view from an injected protocol or closure"
              : "declare a protocol for it in \(parts[part].name), and inject it"
        return Cut(
          from: parts[part].name, to: parts[type.part].name, type: name,
          declaredAt: place(type.file, type.fact.position),
          references: uses.map { place($0.file, $0.mention.position) }.uniqued { $0 },
          cycle: ([part] + (graph.shortestPath(from: type.part, to: part) ?? [type.part])).map {
            parts[$0].name
          },
          remedy: moved != nil || isData ? .move : .protocol, advice: advice)
      }
    }.sorted { ($0.from, $0.to, $0.type) < ($1.from, $1.to, $1.type) }

    let moved = Set(cuts.filter { $0.remedy == .move }.map(\.type))
    modules = order.map { index in
      let part = parts[index]
      let dependencies = graph[index].filter { rank[$0] ?? 0 < rank[index] ?? 0 }.map {
        parts[$0].name
      }
      let imports = Set(part.files.flatMap(\.facts.imports).map(\.module)).sorted()
      let inherited = monolith.module.dependencies.filter {
        imports.contains($0.declared.name)
          || $0.modules.contains { imports.contains($0.importName) }
      }
      let entries =
        dependencies.map(\.quoted)
        + inherited.map { dependency in
          let declared = dependency.declared
          return declared.package.map {
            ".product(name: \(declared.name.quoted), package: \($0.quoted))"
          } ?? declared.name.quoted
        }
      let shared = crossing.filter {
        home($0) == index && (isForward($0, from: $0.part) || moved.contains($0.type))
      }.map(\.type)
      let kind = part.isRemainder && monolith.module.isApp ? "executableTarget" : "target"
      return Candidate(
        name: part.name, folder: part.folder.relative(to: root), files: part.files.count,
        lines: part.files.reduce(0) { $0 + $1.facts.lineCount },
        isRemainder: part.isRemainder, dependencies: dependencies, imports: imports,
        makePublic: Set(shared).filter {
          monolith.declarations[$0]?.fact.traits.contains(.isPublic) == false
        }.sorted(),
        manifestEntry:
          ".\(kind)(name: \(part.name.quoted), dependencies: [\(entries.joined(separator: ", "))])")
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
        "Only uses of types count. The compiler will show those of global functions and of extensions' members.\n",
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
