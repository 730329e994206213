/// A big target as folders that use each other's types.
struct Monolith {
  struct Part {
    let name: String
    let folder: String
    let files: [SourceFile]
    /// It has the entry point or the loose files, and so stays what the target is now.
    let isRemainder: Bool
  }

  struct Declaration {
    let fact: TypeFact
    let file: SourceFile
    let part: Int
  }

  struct Use {
    let type: String
    let part: Int
    let file: SourceFile
    let mention: Mention
  }

  /// These only group other folders.
  private static let groupingNames: Set<String> = [
    "Sources", "Source", "Features", "Modules", "Screens", "Scenes", "Tabs", "src",
  ]

  let module: Module
  let parts: [Part]
  private(set) var declarations: [String: Declaration] = [:]
  /// Of types that another file declares.
  private(set) var uses: [Use] = []

  init(_ module: Module) {
    self.module = module
    parts = Self.parts(of: module)
    var ambiguous: Set<String> = []
    for (part, files) in parts.map(\.files).enumerated() {
      for file in files {
        for fact in file.facts.types
        where fact.owner.isEmpty && fact.kind != .extension && !fact.traits.contains(.isPrivate) {
          if declarations.updateValue(
            Declaration(fact: fact, file: file, part: part), forKey: fact.path
          ).map({ $0.part != part }) == true {
            ambiguous.insert(fact.path)
          }
        }
      }
    }
    for name in ambiguous { declarations[name] = nil }
    let names = Set(declarations.keys.map { $0[...] })
    for (part, files) in parts.map(\.files).enumerated() {
      for file in files {
        // A nested, private or generic name of the file's own hides the top-level one.
        let own = Set(
          file.facts.types.filter { $0.kind != .extension }.map { $0.path.lastComponent[...] })
        uses += file.facts.mentions { names.contains($0) && !own.contains($0) }.map {
          Use(type: $0.name, part: part, file: file, mention: $0)
        }
      }
    }
  }

  private static func parts(of module: Module) -> [Part] {
    let total = module.files.reduce(0) { $0 + $1.facts.lineCount }
    var groups: [(folder: String, files: [SourceFile])] = []
    var loose: [SourceFile] = []
    func divide(_ folder: String, _ files: [SourceFile], isTop: Bool) {
      let nested = Dictionary(grouping: files) {
        $0.path.parentFolder == folder
          ? folder : folder / String($0.path.relative(to: folder).prefix { $0 != "/" })
      }
      let isLarge =
        files.reduce(0) { $0 + $1.facts.lineCount } * 10 > total * 6
        && nested.keys.count { $0 != folder } > 1
      guard
        isTop || isLarge || groupingNames.contains(folder.fileName)
          || files.count == module.files.count
      else { return groups.append((folder, files)) }
      for (child, inside) in nested.sorted(by: { $0.key < $1.key }) {
        if child != folder {
          divide(child, inside, isTop: false)
        } else if isTop || isLarge {
          loose += inside
        } else {
          groups.append((folder, inside))
        }
      }
    }
    divide(module.folder, module.files, isTop: true)
    func hasEntryPoint(_ files: [SourceFile]) -> Bool {
      files.contains {
        $0.path.fileName == "main.swift" || $0.facts.types.contains { $0.traits.contains(.isMain) }
      }
    }
    loose += groups.filter { hasEntryPoint($0.files) }.flatMap(\.files)
    groups.removeAll { hasEntryPoint($0.files) }
    func identifier(_ text: String) -> String {
      text.split { !$0.isLetter && !$0.isNumber }.map { $0.prefix(1).uppercased() + $0.dropFirst() }
        .joined()
    }
    let imported = Set(module.files.flatMap(\.facts.imports).map(\.module))
    let parts = groups.map { folder, files in
      let short = identifier(folder.fileName)
      let isTaken =
        groups.count { identifier($0.folder.fileName) == short } > 1 || short == module.name
        || imported.contains(short)
      let name = isTaken ? identifier(folder.parentFolder.fileName) + short : short
      return Part(name: name, folder: folder, files: files, isRemainder: false)
    }
    return parts
      + (loose.isEmpty
        ? [] : [Part(name: module.name, folder: module.folder, files: loose, isRemainder: true)])
  }

  /// The parts, each after those that it uses, in the order that leaves the fewest references
  /// pointing the wrong way. The remainder is last.
  var order: [Int] {
    var weights = Array(repeating: Array(repeating: 0, count: parts.count), count: parts.count)
    for use in uses {
      if let home = declarations[use.type]?.part, home != use.part { weights[use.part][home] += 1 }
    }
    let movable = parts.indices.filter { !parts[$0].isRemainder }
    let graph = DirectedGraph(
      Dictionary(
        uniqueKeysWithValues: movable.map { part in (part, movable.filter { weights[part][$0] > 0 })
        }))
    let heights = graph.heights
    let components = graph.components.sorted {
      (heights[$0[0]] ?? 0, $0[0]) < (heights[$1[0]] ?? 0, $1[0])
    }
    return components.flatMap { Self.untangle($0, weights) }
      + parts.indices.filter { parts[$0].isRemainder }
  }

  /// The best order is NP-hard to find, so this moves one part at a time for as long as that helps.
  private static func untangle(_ component: [Int], _ weights: [[Int]]) -> [Int] {
    func balance(_ part: Int) -> Int {
      component.reduce(0) { $0 + weights[part][$1] - weights[$1][part] }
    }
    var order = component.sorted { (balance($0), $0) < (balance($1), $1) }
    var isImproved = true
    while isImproved {
      isImproved = false
      for part in component {
        guard let current = order.firstIndex(of: part) else { continue }
        order.remove(at: current)
        let costs = order.reduce(into: [0]) { costs, other in
          costs.append(costs[costs.count - 1] + weights[other][part] - weights[part][other])
        }
        let best = costs.indices.min { costs[$0] < costs[$1] } ?? current
        if costs[best] < costs[current] { isImproved = true }
        order.insert(part, at: costs[best] < costs[current] ? best : current)
      }
    }
    return order
  }
}
