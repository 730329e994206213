/// A few whole files that much of the target uses and that need nothing else in it. Every name that
/// might mean a declaration elsewhere counts here, so that the step builds as it is.
struct FirstStep {
  private static let fileLimit: Int = 12
  private static let lineLimit: Int = 600
  /// A file that uses these depends on the target's resources or on what Xcode generates for it.
  private static let tiedNames: Set<String> = [
    "Bundle", "Color", "Image", "LocalizedStringKey", "LocalizedStringResource", "NSColor",
    "NSImage",
    "NSLocalizedString", "NSManagedObject", "Text", "UIColor", "UIImage",
  ]

  let part: Int
  let files: [Int]

  /// Moves the files, unless they are a whole folder. Nil if everything is tangled.
  init?(taking layout: inout Layout) {
    let (monolith, graph) = (layout.monolith, layout.graph)
    let cyclic = Set(graph.cycles.flatMap(\.members))
    // A folder that is in no cycle makes a good module as it is.
    let loose = Set(
      monolith.contents.indices.filter { file in
        let origin = layout.origins[file]
        return (cyclic.contains(origin) || layout.parts[origin].isHigh)
          && Self.isPortable(file, in: monolith)
      })
    let audiences = monolith.contents.map { Set($0.flatMap(layout.audience)).count }
    func gather(usedBy least: Int) -> Set<Int> {
      var chosen: Set<Int> = []
      for file in loose.sorted(by: { (audiences[$1], $0) < (audiences[$0], $1) })
      where audiences[file] >= least {
        guard let grown = Self.closure(of: chosen.union([file]), within: loose, in: monolith),
          grown.count <= Self.fileLimit,
          grown.reduce(0, { $0 + monolith.outlines[$1].lineCount }) <= Self.lineLimit
        else { continue }
        chosen = grown
      }
      return chosen
    }
    let leaves = Dictionary(grouping: layout.origins.indices) { layout.origins[$0] }.filter {
      part, files in
      layout.parts[part].kind != .remainder
        && Self.closure(of: Set(files), within: Set(files), in: monolith) != nil
    }
    let leaf = leaves.min { ($0.value.count, $0.key) < ($1.value.count, $1.key) }
    var chosen = gather(usedBy: 2)
    if chosen.isEmpty, leaf.map({ $0.value.count > Self.fileLimit }) ?? true {
      chosen = gather(usedBy: 1)
    }
    if !chosen.isEmpty {
      (part, files) = (layout.part(.core), chosen.sorted())
    } else if let leaf {
      (part, files) = leaf
    } else {
      return nil
    }
    for piece in files.flatMap({ monolith.contents[$0] }) { layout.homes[piece] = part }
  }

  private static func isPortable(_ file: Int, in monolith: Monolith) -> Bool {
    let imports = monolith.module.files[file].facts.imports.map(\.module)
    return imports.allSatisfy { SystemNames.isModule($0) && $0 != "CoreData" }
      && monolith.contents[file].allSatisfy { index in
        let piece = monolith[index]
        return !piece.isEntryPoint && !piece.isView && !piece.isState
          && !piece.uses.contains { tiedNames.contains($0.text) || $0.labels?.first == "localized" }
      }
  }

  /// These files and all that they may need; nil if that leads outside `allowed`.
  private static func closure(of files: Set<Int>, within allowed: Set<Int>, in monolith: Monolith)
    -> Set<Int>?
  {
    var files = files
    while true {
      let pieces = files.flatMap { monolith.contents[$0] }
      let names = Set(pieces.flatMap { monolith[$0].uses.map(\.text) + [monolith[$0].title] })
      // What extends one of the target's own types is out of reach for code that has no such value.
      func isAtHand(_ type: String?) -> Bool {
        type.flatMap { monolith.types[$0] }?.contains { files.contains(monolith.pieces[$0].file) }
          ?? true
      }
      let doubts = pieces.flatMap { monolith.doubts[$0] }.filter {
        monolith[$0].isType ? false : isAtHand(monolith[$0].type)
      }
      let conformances = monolith.pieces.indices.filter { index in
        let piece = monolith.pieces[index].outline
        guard piece.kind == .conformance, let type = piece.type, names.contains(type) else {
          return false
        }
        return piece.inherited.contains {
          monolith.types[type] == nil ? names.contains($0) : isAtHand($0)
        }
      }
      let needed =
        pieces.flatMap { monolith.needs[$0] } + doubts + conformances
        + names.flatMap { name in monolith.types[name].flatMap { $0.count > 1 ? $0 : nil } ?? [] }
      let grown = files.union(needed.map { monolith.pieces[$0].file })
      guard grown.isSubset(of: allowed) else { return nil }
      if grown == files { return files }
      files = grown
    }
  }
}
