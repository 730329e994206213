/// Finds the uses that point against the order of extraction, and the least work that ends each.
/// It makes each move as it goes, so later advice counts on the earlier.
struct CutFinder {
  /// With more later pieces behind it than this, a piece moves without them.
  private static let followerLimit: Int = 3

  private(set) var layout: Layout
  private(set) var cuts: [SplitPlan.Cut] = []
  private let monolith: Monolith
  private let root: Path
  private let rank: [Int]
  /// The pieces whose advice covers all that they use.
  private var rewritten: Set<Int> = []

  init(_ layout: Layout, order: [Int], root: Path) {
    self.layout = layout
    self.root = root
    monolith = layout.monolith
    rank = layout.parts.indices.map { order.firstIndex(of: $0) ?? 0 }
    let graph = layout.graph
    for part in order {
      // What moves in may bring uses of its own to cut.
      var handled: Set<Int> = []
      while case let backward = backwardUses(from: part).filter({ !handled.contains($0.used) }),
        let used = backward.first?.used
      {
        handled.insert(used)
        let (uses, home) = (backward.filter { $0.used == used }, self.layout.homes[used])
        let (remedy, advice) = end(uses, of: used, in: part)
        let back = graph.shortestPath(from: home, to: part) ?? [home, part]
        cuts.append(
          SplitPlan.Cut(
            from: name(part), to: name(home), type: monolith[used].title,
            declaredAt: place(used, monolith[used].line),
            references: uses.map { place($0.user, $0.line) }.uniqued { $0 },
            cycle: ([part] + back).map(name), remedy: remedy, advice: advice))
      }
    }
  }

  func isAllowed(_ use: Monolith.Use) -> Bool {
    rank[layout.homes[use.used]] <= rank[layout.homes[use.user]]
  }

  private func backwardUses(from part: Int) -> [Monolith.Use] {
    layout.pieces(in: part).filter { !rewritten.contains($0) }.flatMap {
      monolith.uses[$0].filter { !isAllowed($0) }
    }
  }

  private mutating func end(_ uses: [Monolith.Use], of used: Int, in part: Int) -> (
    SplitPlan.Cut.Remedy, String
  ) {
    // A feature should not become the home of what others need too.
    let isWantedElsewhere = monolith.users[used].contains { layout.homes[$0] != part }
    let commons = layout.part(monolith.isView(used) ? .sharedViews : .shared)
    let mayShare =
      layout.parts[part].kind == .feature && isWantedElsewhere && rank[commons] < rank[part]
    let down = (mayShare ? [commons, part] : [part]).lazy.compactMap { [self] place in
      layout.companions(of: used) { rank[$0] > rank[place] }.map { (place: place, group: $0) }
    }.first
    let home = layout.homes[used]
    let isLoneHelper = !monolith[used].isType && down?.group.count == 1
    if !isLoneHelper, let up = dependents(of: uses.map(\.user), movingFrom: part, to: home),
      layout.lines(of: up) < down.map({ layout.lines(of: $0.group) }) ?? .max
    {
      for piece in up { layout.homes[piece] = home }
      return (.move, "move \(titles(up)) to \(name(home))")
    }
    if let (place, group) = down { return move(group, to: place) }
    if let advice = injection(of: used, into: part) { return (.protocol, advice) }
    // A helper or a value is never injected. It takes along what it needs from its own file.
    var group = [used]
    func later() -> [Int] {
      group.flatMap { monolith.needs[$0] }.filter {
        rank[layout.homes[$0]] > rank[part] && !group.contains($0)
      }.uniqued { $0 }
    }
    while let next = later().first(where: {
      monolith.pieces[$0].file == monolith.pieces[used].file && !monolith[$0].isEntryPoint
        && !monolith.isView($0)
    }) {
      group.append(next)
    }
    let rest = later()
    guard monolith[used].kind != .protocol,
      rest.count > Self.followerLimit
        || rest.contains(where: { monolith.isView($0) || monolith[$0].isEntryPoint })
    else {
      return move(group, to: part)
    }
    rewritten.formUnion(group)
    let start = move(group, to: part).1
    return (
      .move,
      monolith[used].isType
        ? "\(start), and leave what uses \(titles(rest)) behind in an extension"
        : "\(start), and pass in what it takes from \(titles(rest))"
    )
  }

  private mutating func move(_ group: [Int], to part: Int) -> (SplitPlan.Cut.Remedy, String) {
    for piece in group { layout.homes[piece] = part }
    let first = monolith[group[0]]
    let others = group.dropFirst().filter { !first.isType || monolith[$0].type != first.type }
    return (.move, "move it to \(name(part))" + (others.isEmpty ? "" : ", with \(titles(others))"))
  }

  /// The advice for what has to stay where it is.
  private func injection(of used: Int, into part: Int) -> String? {
    let (piece, user) = (monolith[used], name(part))
    if piece.isEntryPoint { return "pass in what \(user) needs from it, since it starts the app" }
    if piece.isType, piece.isView { return "let \(user) take the view from an injected closure" }
    if piece.inherited.contains("NSManagedObject") {
      return "give \(user) plain values instead of this Core Data object"
    }
    if piece.kind == .object { return "declare a protocol for it in \(user), and inject it" }
    guard !piece.isType, let owner = monolith.types[piece.type ?? ""]?.first,
      rank[layout.homes[owner]] > rank[part]
    else { return nil }
    return piece.kind == .helper && piece.title.lastComponent.isCapitalized
      ? "take it out of \(monolith[owner].title), and declare it in \(user)"
      : "it is a part of \(monolith[owner].title), so follow the advice for that"
  }

  /// These pieces and all that must go with them if they move up to `home`; nil if that is no small move.
  private func dependents(of pieces: [Int], movingFrom part: Int, to home: Int) -> [Int]? {
    var group = pieces.uniqued { $0 }
    var index = 0
    while index < group.count {
      let piece = group[index]
      // A helper with no known user may be used in ways that syntax does not show.
      let isUnderstood =
        monolith[piece].isType || monolith[piece].declares.isEmpty || !monolith.users[piece].isEmpty
        || monolith.types[monolith[piece].type ?? ""]?.allSatisfy {
          group.contains($0) || layout.homes[$0] != part
        } == true
      guard isUnderstood, layout.homes[piece] == part,
        layout.origins[monolith.pieces[piece].file] == part,
        Set(group.map { monolith.pieces[$0].file }).count <= 3
      else { return nil }
      group += monolith.users[piece].filter {
        rank[layout.homes[$0]] < rank[home] && !group.contains($0)
      }
      index += 1
    }
    return layout.lines(of: group) * 2 < layout.lines(of: layout.pieces(in: part)) ? group : nil
  }

  private func titles(_ pieces: [Int]) -> String {
    pieces.map { monolith[$0].title }.uniqued { $0 }.sample(3)
  }

  private func name(_ part: Int) -> String { layout.parts[part].name }

  private func place(_ piece: Int, _ line: Int) -> String {
    "\(monolith.path(of: piece).relative(to: root)):\(line)"
  }
}
