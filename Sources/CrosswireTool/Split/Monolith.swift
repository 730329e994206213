/// A big target as pieces of code that use each other. Files and pieces go by their indices.
struct Monolith {
  struct Piece {
    let outline: Outline.Piece
    let file: Int
  }

  struct Use {
    let user: Int
    let used: Int
    let line: Int
  }

  /// Extensions often declare these, but a use of one most often means the system's.
  private static let systemMembers: Set<String> = [
    "allCases", "backgroundColor", "debugDescription", "errorDescription", "isEmpty",
    "localizedDescription", "rawValue", "timeInterval",
  ]

  let module: Module
  let outlines: [Outline]
  let pieces: [Piece]
  /// The pieces of each file.
  let contents: [[Int]]
  /// The top-level types that are not private.
  let types: [String: [Int]]
  /// By piece, the places where it uses another.
  private(set) var uses: [[Use]] = []
  /// By piece, those that it uses and those that use it.
  private(set) var needs: [[Int]] = []
  private(set) var users: [[Int]] = []
  /// By piece, those that it may use: syntax cannot always tell whose member a name is.
  private(set) var doubts: [Set<Int>] = []

  private var declared: [String: [(piece: Int, labels: [String]?)]] = [:]
  private let memberNames: Set<String>
  /// By file, the capitalized names in it.
  private let typeNames: [Set<String>]

  init(_ module: Module) {
    self.module = module
    outlines = module.files.parallelMap {
      Outline(
        $0.failure == nil ? (try? Files.text($0.path)) ?? "" : "",
        isMain: $0.path.name == "main.swift")
    }
    let pieces = outlines.enumerated().flatMap { file, outline in
      outline.pieces.map { Piece(outline: $0, file: file) }
    }
    self.pieces = pieces
    contents = pieces.indices.reduce(into: outlines.map { _ in [] }) {
      $0[pieces[$1].file].append($1)
    }
    types = Dictionary(
      grouping: pieces.indices.filter {
        pieces[$0].outline.isType && !pieces[$0].outline.isPrivate
      },
      by: { pieces[$0].outline.title })
    memberNames = Self.systemMembers.union(pieces.flatMap(\.outline.members))
    typeNames = outlines.map {
      Set($0.pieces.flatMap { $0.uses.map(\.text) + [$0.title] }.filter(\.isCapitalized))
    }
    for index in pieces.indices {
      for name in self[index].declares {
        declared[name.text, default: []].append((index, name.labels))
      }
    }
    users = pieces.map { _ in [] }
    for index in pieces.indices {
      var (sure, unsure) = (Set<Int>(), Set<Int>())
      uses.append([])
      for name in self[index].uses {
        guard let (found, isSure) = resolve(name, in: index) else { continue }
        if isSure {
          sure.formUnion(found)
          uses[index] += found.map { Use(user: index, used: $0, line: name.line) }
        } else {
          unsure.formUnion(found)
        }
      }
      needs.append(sure.sorted())
      doubts.append(unsure)
      for used in sure { users[used].append(index) }
    }
  }

  subscript(piece: Int) -> Outline.Piece { pieces[piece].outline }

  /// Whether a piece is a view, or extends one.
  func isView(_ piece: Int) -> Bool {
    let type = self[piece].type ?? ""
    return self[piece].isView || type == "View" || types[type]?.contains { self[$0].isView } == true
  }

  func path(of piece: Int) -> Path { module.files[pieces[piece].file].path }

  /// The other pieces that a name may mean.
  private func resolve(_ name: Outline.Name, in user: Int) -> (pieces: [Int], isSure: Bool)? {
    guard let namesakes = declared[name.text] else { return nil }
    let candidates = namesakes.filter { piece, labels in
      (!self[piece].isPrivate || pieces[piece].file == pieces[user].file)
        && Self.fits(name.labels, labels)
    }.map(\.piece)
    func result(_ found: [Int], isSure: Bool) -> ([Int], Bool) {
      let near = found.filter { pieces[$0].file == pieces[user].file }
      return isSure && !near.isEmpty
        ? (near.filter { $0 != user }, true)
        : (found.filter { $0 != user }, isSure && Set(found.map { pieces[$0].file }).count == 1)
    }
    let isGlobal = { self[$0].isType || self[$0].type == nil }
    let added = candidates.filter { !isGlobal($0) }
    guard name.text.first.map({ $0.isLetter || $0 == "_" }) == true else {
      // Only an operator that the target itself declares is surely not the standard library's.
      let isCustom = namesakes.contains { $0.labels == nil }
      return isCustom
        ? (candidates.filter { $0 != user }, true)
        : result(candidates.filter { isOperand(of: $0, knownTo: user) }, isSure: false)
    }
    let scope: String? =
      if case .type(let type) = name.base { type } else {
        name.base == .none ? self[user].type : nil
      }
    if name.base == .none, self[user].locals.contains(name.text),
      name.labels == nil || name.text.isCapitalized
    {
      return result(candidates, isSure: false)
    }
    if let scope {
      let own = added.filter { self[$0].type == scope }
      let isInBody = types[scope]?.contains { self[$0].members.contains(name.text) } == true
      let isForeign = types[scope] == nil && (name.text == "init" || name.base == .none)
      if !own.isEmpty || name.text == "init" {
        return result(own, isSure: !isInBody && (!isForeign || Self.isDistinctive(name)))
      }
      if isInBody, name.labels == nil || name.text.isCapitalized { return nil }
    }
    let globals = candidates.filter(isGlobal)
    if name.base == .none, !globals.isEmpty {
      return result(
        globals,
        isSure: name.text.isCapitalized || !memberNames.contains(name.text)
          || !self[user].members.contains(name.text) && name.labels != nil)
    }
    let isSure =
      !name.text.isCapitalized && !memberNames.contains(name.text) && Self.isDistinctive(name)
      && added.allSatisfy { isWithinReach($0, of: user, through: name.base) }
    return result(added, isSure: isSure)
  }

  /// Whether there is reason to think that `user` has a value of the type that `member` extends.
  private func isWithinReach(_ member: Int, of user: Int, through base: Outline.Name.Base) -> Bool {
    guard self[member].kind != .conformance, let type = self[member].type else { return false }
    guard let declaration = types[type]?.first else {
      if case .type = base { return false }
      return true
    }
    return self[declaration].kind == .protocol || typeNames[pieces[user].file].contains(type)
  }

  /// Whether a piece names a type that an overload of a standard operator is for.
  private func isOperand(of overload: Int, knownTo user: Int) -> Bool {
    let type = self[overload].type ?? self[overload].uses.first { $0.text.isCapitalized }?.text
    return self[user].uses.contains { $0.text == type }
  }

  /// A plain word such as `count` is too likely to be a member of a system type.
  private static func isDistinctive(_ name: Outline.Name) -> Bool {
    name.text.dropFirst().contains(where: \.isUppercase)
      || name.labels?.contains { $0 != "_" } == true
  }

  /// A call may leave out arguments that have defaults.
  private static func fits(_ call: [String]?, _ parameters: [String]?) -> Bool {
    guard let call, var rest = parameters?[...] else { return true }
    for label in call {
      if let index = rest.firstIndex(of: label) {
        rest = rest[(index + (label == "_" ? 0 : 1))...]
      } else {
        return false
      }
    }
    return true
  }
}
