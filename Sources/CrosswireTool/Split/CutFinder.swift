/// Finds the uses that point against the order of extraction, and the least work that ends each.
struct CutFinder {
  private static let movableFiles: Int = 3

  private let monolith: Monolith
  private let root: Path
  private let rank: [Int: Int]
  private let usesByFile: [ObjectIdentifier: [Monolith.Use]]
  /// Which part uses which.
  let graph: DirectedGraph<Int>

  init(_ monolith: Monolith, order: [Int], root: Path) {
    self.monolith = monolith
    self.root = root
    rank = Dictionary(uniqueKeysWithValues: zip(order, order.indices))
    usesByFile = Dictionary(grouping: monolith.uses) { ObjectIdentifier($0.file) }
    graph = DirectedGraph(
      Dictionary(grouping: monolith.uses.filter(\.isCrossing), by: \.part).mapValues {
        $0.map(\.declaration.part)
      })
  }

  func mayUse(_ used: Int, from user: Int) -> Bool { rank[used] ?? 0 <= rank[user] ?? 0 }

  /// With the part that each moved declaration goes to.
  func find() -> (cuts: [SplitPlan.Cut], destinations: [String: Int]) {
    let backward = monolith.uses.filter { !mayUse($0.declaration.part, from: $0.part) }
    var cuts: [SplitPlan.Cut] = []
    var destinations: [String: Int] = [:]
    for (name, uses) in Dictionary(grouping: backward, by: \.declaration.name) {
      let declaration = uses[0].declaration
      let first = uses.map(\.part).reduce(uses[0].part) { mayUse($0, from: $1) ? $0 : $1 }
      let moved = companions(of: declaration.file, movingTo: first)
      for (part, uses) in Dictionary(grouping: uses, by: \.part) {
        let mend = mend(uses, of: declaration, first: first, moving: moved)
        if mend.movesDeclaration { destinations[name] = first }
        let back = graph.shortestPath(from: declaration.part, to: part) ?? [declaration.part]
        cuts.append(
          SplitPlan.Cut(
            from: self.name(part), to: self.name(declaration.part), type: name,
            declaredAt: place(declaration.file, declaration.position.line),
            references: uses.map { place($0.file, line(of: $0)) }.uniqued { $0 },
            cycle: ([part] + back).map(self.name), remedy: mend.remedy, advice: mend.advice))
      }
    }
    return (cuts.sorted { ($0.from, $0.to, $0.type) < ($1.from, $1.to, $1.type) }, destinations)
  }

  private func mend(
    _ uses: [Monolith.Use], of declaration: Monolith.Declaration, first: Int,
    moving moved: [SourceFile]?
  ) -> (remedy: SplitPlan.Cut.Remedy, advice: String, movesDeclaration: Bool) {
    func lines(_ files: [SourceFile]) -> Int { files.reduce(0) { $0 + $1.facts.lineCount } }
    func names(_ files: some Sequence<SourceFile>) -> String {
      files.map(\.path.name).joined(separator: " and ")
    }
    let (users, user) = (uses.map(\.file).uniqued(by: ObjectIdentifier.init), name(uses[0].part))
    let leavesSome = monolith.parts[uses[0].part].files.contains { file in
      usesByFile[ObjectIdentifier(file)]?.allSatisfy { mayUse($0.declaration.part, from: $0.part) }
        ?? true
    }
    if leavesSome, canMove(users, to: declaration.part), lines(users) < moved.map(lines) ?? .max {
      return (.move, "move \(names(users)) to \(name(declaration.part))", false)
    }
    let isLight = [.enum, .protocol, .alias].contains(declaration.type?.kind)
    if let moved, moved.count == 1 || !isLight {
      return (
        .move,
        "move it to \(name(first))" + (moved.count > 1 ? ", with \(names(moved.dropFirst()))" : ""),
        true
      )
    }
    guard let type = declaration.type else {
      return (.protocol, "let \(user) reach it through an injected protocol or closure", false)
    }
    if isLight {
      return (
        .move,
        "move its declaration to \(name(first)), and leave what needs later modules behind in an extension",
        true
      )
    }
    return type.inherited.contains("View")
      ? (.protocol, "let \(user) take the view from an injected protocol or closure", false)
      : (.protocol, "declare a protocol for it in \(user), and inject it", false)
  }

  /// The files that must go along if one moves down to `part`; nil if they are more than a few, or
  /// all that a module has.
  private func companions(of file: SourceFile, movingTo part: Int) -> [SourceFile]? {
    var files = [file]
    var index = 0
    while index < files.count, files.count <= Self.movableFiles {
      let needed = (usesByFile[ObjectIdentifier(files[index])] ?? []).map(\.declaration).filter {
        !mayUse($0.part, from: part)
      }
      files = (files + needed.map(\.file)).uniqued(by: ObjectIdentifier.init)
      index += 1
    }
    let emptiesAPart = monolith.parts.contains { part in
      !part.isRemainder && part.files.allSatisfy { own in files.contains { $0 === own } }
    }
    return files.count <= Self.movableFiles && !emptiesAPart
      && !files.contains(where: \.isEntryPoint) ? files : nil
  }

  /// Whether a few files can move up to `part`, with nothing below it left needing them.
  private func canMove(_ files: [SourceFile], to part: Int) -> Bool {
    func isMoved(_ file: SourceFile) -> Bool { files.contains { $0 === file } }
    return files.count <= Self.movableFiles
      && !monolith.uses.contains {
        isMoved($0.declaration.file) && !isMoved($0.file) && !mayUse(part, from: $0.part)
      }
  }

  private func line(of use: Monolith.Use) -> Int {
    guard use.declaration.type == nil, let text = try? Files.text(use.file.path) else {
      return use.position.line
    }
    let found = text.lines.dropFirst(use.position.line - 1).firstIndex {
      $0.contains(use.declaration.name.lastComponent)
    }
    return found.map { $0 + 1 } ?? use.position.line
  }

  private func name(_ part: Int) -> String { monolith.parts[part].name }

  private func place(_ file: SourceFile, _ line: Int) -> String {
    "\(file.path.relative(to: root)):\(line)"
  }
}
