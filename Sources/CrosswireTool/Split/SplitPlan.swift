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
    /// No folder stands for it yet.
    let isNew: Bool
    /// What it gets from other folders, apart from the cuts.
    let receives: [Move]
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

  struct Move: Encodable {
    let name: String
    let declaredAt: String
    /// How many other candidates use it.
    let users: Int
  }

  struct State: Encodable {
    let name: String
    let declaredAt: String
    let module: String
    let usedBy: [String]
  }

  struct Start: Encodable {
    let module: String
    let files: [String]
    let lines: Int
    let makePublic: [String]
    /// The other targets that compile some of these files, and so will need the module.
    let alsoCompiledBy: [String]
    let isInXcode: Bool
  }

  let version: Int = 1
  let target: String
  let firstStep: Start?
  let appState: [State]
  /// In the order to extract them.
  let modules: [Candidate]
  let cuts: [Cut]

  init(_ monolith: Monolith, in project: Project) {
    let (root, module) = (project.root, monolith.module)
    var gathered = Layout(monolith)
    let start = FirstStep(taking: &gathered)
    gathered.keepHubsInTheApp()
    let state = gathered.gatherState()
    gathered.gatherShared()
    let order = gathered.order(startingWith: start?.part)
    let finder = CutFinder(gathered, order: order, root: root)
    let (layout, parts) = (finder.layout, gathered.parts)
    let homes = layout.homes
    // A use that is only possible needs no cut, but it costs nothing to allow for one of an earlier helper.
    let possible = homes.indices.flatMap { user in
      monolith.doubts[user].filter { used in
        !parts[homes[used]].isHigh && !monolith[used].isType && !monolith[used].isPrivate
          && (homes[used] == start?.part || monolith.types[monolith[used].type ?? ""] == nil)
      }.map { Monolith.Use(user: user, used: $0, line: 0) }
    }
    let kept = (monolith.uses.joined() + possible).filter {
      homes[$0.user] != homes[$0.used] && finder.isAllowed($0)
    }
    let exposed = Dictionary(grouping: kept.map(\.used).filter { !monolith[$0].isPublic }) {
      homes[$0]
    }
    func makePublic(_ part: Int) -> [String] {
      Set((exposed[part] ?? []).map { monolith[$0].title }).sorted()
    }
    func place(_ piece: Int) -> String {
      "\(monolith.path(of: piece).relative(to: root)):\(monolith[piece].line)"
    }
    // A file counts for the module that gets its largest piece.
    let files = Dictionary(grouping: monolith.contents.indices) { file in
      monolith.contents[file].max { monolith[$0].lineCount < monolith[$1].lineCount }.map {
        homes[$0]
      } ?? layout.origins[file]
    }
    func lines(_ files: [Int]) -> Int { files.reduce(0) { $0 + monolith.outlines[$1].lineCount } }

    target = module.name
    cuts = finder.cuts
    firstStep = start.map { start in
      let paths = Set(start.files.map { module.files[$0].path })
      let others = project.modules.filter {
        $0.name != module.name && $0.files.contains { paths.contains($0.path) }
      }
      return Start(
        module: parts[start.part].name, files: paths.sorted().map { $0.relative(to: root) },
        lines: lines(start.files),
        makePublic: makePublic(start.part), alsoCompiledBy: others.map(\.name),
        isInXcode: module.package == nil)
    }
    appState = state.map { piece in
      State(
        name: monolith[piece].title, declaredAt: place(piece), module: parts[homes[piece]].name,
        usedBy: layout.audience(of: piece).map { parts[$0].name }.sorted())
    }.sorted { ($1.usedBy.count, $0.name) < ($0.usedBy.count, $1.name) }
    let named = Set(cuts.flatMap { [$0.from, $0.to] })
    modules = order.filter {
      homes.contains($0) || files[$0] != nil || named.contains(parts[$0].name)
    }.map { index in
      let (part, pieces) = (parts[index], layout.pieces(in: index))
      let used = Set(kept.filter { homes[$0.user] == index }.map { homes[$0.used] })
      let dependencies = order.filter(used.contains).map { parts[$0].name }
      let sources = Set(pieces.map { monolith.pieces[$0].file } + (files[index] ?? []))
      let imports = Set(sources.flatMap { module.files[$0].facts.imports }.map(\.module)).sorted()
      let entries =
        dependencies.map(\.swiftLiteral)
        + imports.compactMap { Self.entry(for: $0, in: module, project.surroundings.manifests) }
        .uniqued { $0 }
      let isApp = part.kind == .remainder && module.isApp
      let usesBundle = sources.contains { !module.files[$0].facts.bundleUses.isEmpty }
      let resources = usesBundle ? ", resources: [.process(\"Resources\")]" : ""
      let received = homes.indices.filter {
        gathered.homes[$0] == index && layout.origins[monolith.pieces[$0].file] != index
      }
      let types = Set(received.filter { monolith[$0].isType }.map { monolith[$0].type })
      return Candidate(
        name: part.name, folder: part.folder.relative(to: root), files: files[index]?.count ?? 0,
        lines: lines(files[index] ?? []), isRemainder: part.kind == .remainder,
        dependencies: dependencies,
        imports: imports, makePublic: makePublic(index),
        manifestEntry:
          ".\(isApp ? "executableTarget" : "target")(name: \(part.name.swiftLiteral), dependencies: [\(entries.joined(separator: ", "))]\(resources))",
        isNew: part.isNew,
        receives: received.filter { monolith[$0].isType || !types.contains(monolith[$0].type) }.map
        {
          Move(
            name: monolith[$0].title, declaredAt: place($0), users: layout.audience(of: $0).count)
        })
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
    return (own ?? sibling ?? local.first ?? fetched.first)?.source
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
