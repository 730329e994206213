/// The candidate modules, and which of them each piece of a monolith lies in.
struct Layout {
  struct Part {
    enum Kind {
      case models, support, feature
      /// It has the entry point and the loose files, and so stays what the target is now.
      case remainder
      /// Modules that no folder stands for yet.
      case core, shared, sharedViews, state
    }

    let name: String
    let folder: Path
    let kind: Kind

    var isNew: Bool { [.core, .shared, .sharedViews, .state].contains(kind) }
    /// What lies here is for one screen or for the app, so nothing else should need it.
    var isHigh: Bool { kind == .feature || kind == .remainder }
  }

  private static let featureGroups: Set<String> = [
    "Features", "Modules", "Screens", "Scenes", "Tabs", "Flows",
  ]
  private static let groups: Set<String> = featureGroups.union([
    "Sources", "Source", "src", "Classes",
  ])
  private static let modelFolders: Set<String> = ["Models", "Model", "Entities", "Domain"]
  private static let appFolders: Set<String> = [
    "Application", "Assemblies", "Assembly", "Composition", "DI",
  ]
  /// These may hold views, but are no features.
  private static let supportFolders: Set<String> = [
    "Base", "Common", "Components", "Core", "CoreData", "DesignSystem", "Extensions", "Helpers",
    "Navigation",
    "Router", "Services", "Shared", "Styles", "Support", "Theme", "UI", "Utilities", "Utils",
    "Views",
  ]

  let monolith: Monolith
  private(set) var parts: [Part] = []
  /// By file, the part that its folder puts it in.
  private(set) var origins: [Int] = []
  /// By piece, its part.
  var homes: [Int] = []

  init(_ monolith: Monolith) {
    self.monolith = monolith
    let module = monolith.module
    let folders = Self.folders(of: monolith)
    var taken = Set(
      module.files.flatMap(\.facts.imports).map(\.module)
        + (module.package?.targets.map(\.name) ?? []))
    taken.formUnion(
      monolith.pieces.flatMap {
        $0.outline.uses.map(\.text) + [$0.outline.title, module.importName]
      })
    // A module that shares a type's name can no longer be used to qualify anything.
    func free(_ wishes: [String]) -> String {
      let numbered = (2...).lazy.map { wishes[wishes.count - 1] + "\($0)" }
      let isFree = { !taken.contains($0) && !SystemNames.isTaken($0) && $0.first?.isLetter == true }
      let name = wishes.first(where: isFree) ?? numbered.first { !taken.contains($0) } ?? ""
      taken.insert(name)
      return name
    }
    let app = Self.identifier(module.name)
    let total = lines(of: Array(monolith.pieces.indices))
    origins = module.files.map { _ in 0 }
    parts = [Part(name: module.name, folder: module.folder, kind: .remainder)]
    for (folder, files) in folders {
      let short = Self.identifier(folder.name)
      let pieces = files.flatMap { monolith.contents[$0] }
      let hasViews = lines(of: pieces.filter(monolith.isView)) * 10 > lines(of: pieces)
      let isFeature =
        (hasViews || Self.featureGroups.contains(folder.parent.name))
        && !Self.supportFolders.contains(short)
      let kind: Part.Kind =
        Self.modelFolders.contains(short) ? .models : isFeature ? .feature : .support
      // A scrap is not worth a module. What others use of it is shared, and the rest stays in the app.
      if kind == .support, lines(of: pieces) < min(150, total / 200) { continue }
      let isTwice = folders.count { Self.identifier($0.folder.name) == short } > 1
      let other = kind == .feature ? short + "Feature" : app + short
      let wishes =
        isTwice
        ? [other, Self.identifier(folder.parent.name) + short]
        : [short, other, app + short + "Kit"]
      for file in files { origins[file] = parts.count }
      parts.append(Part(name: free(wishes), folder: folder, kind: kind))
    }
    let new: [(Part.Kind, String)] = [
      (.core, "Core"), (.shared, "Shared"), (.sharedViews, "SharedUI"), (.state, "State"),
    ]
    for (kind, ending) in new {
      let name = free([app + ending, app + ending + "Kit"])
      parts.append(Part(name: name, folder: module.folder / name, kind: kind))
    }
    homes = monolith.pieces.map { origins[$0.file] }
  }

  func part(_ kind: Part.Kind) -> Int { parts.firstIndex { $0.kind == kind } ?? 0 }

  /// The parts, other than its own and the app, that use a piece.
  func audience(of piece: Int) -> Set<Int> {
    Set(monolith.users[piece].map { homes[$0] }).filter {
      $0 != homes[piece] && parts[$0].kind != .remainder
    }
  }

  /// Which part uses which.
  var graph: DirectedGraph<Int> {
    var edges = Dictionary(uniqueKeysWithValues: parts.indices.map { ($0, [Int]()) })
    for use in monolith.uses.joined() where homes[use.user] != homes[use.used] {
      edges[homes[use.user]]?.append(homes[use.used])
    }
    return DirectedGraph(edges)
  }

  /// A piece and all that must go with it, since they lie where `isOutOfReach`. Nil if that is more
  /// than a small move, or if it would take the app's entry point, shared state or most of a folder.
  func companions(of piece: Int, isOutOfReach: (Int) -> Bool) -> [Int]? {
    var group = [piece]
    var index = 0
    while index < group.count {
      let next = group[index]
      guard Set(group.map { monolith.pieces[$0].file }).count <= 3, !monolith[next].isEntryPoint,
        // Core Data's classes stay with their model.
        !monolith[next].inherited.contains("NSManagedObject")
      else { return nil }
      group += monolith.needs[next].filter { isOutOfReach(homes[$0]) && !group.contains($0) }
      index += 1
    }
    // A type's extensions in its own file go too, where they can.
    for type in group where monolith[type].isType {
      group += monolith.contents[monolith.pieces[type].file].filter { other in
        monolith[other].type == monolith[type].type && !group.contains(other)
          && homes[other] == homes[type]
          && monolith.needs[other].allSatisfy { !isOutOfReach(homes[$0]) || group.contains($0) }
      }
    }
    let takesTheHeart = Set(group.map { homes[$0] }).contains { home in
      parts[home].kind != .remainder
        && lines(of: group.filter { homes[$0] == home }) * 2 > lines(of: pieces(in: home))
    }
    return takesTheHeart || group.dropFirst().contains { monolith[$0].isState } ? nil : group
  }

  func pieces(in part: Int) -> [Int] { homes.indices.filter { homes[$0] == part } }

  func lines(of pieces: [Int]) -> Int { pieces.reduce(0) { $0 + monolith[$1].lineCount } }

  private static func identifier(_ text: String) -> String {
    text.split { !$0.isLetter && !$0.isNumber }.map { $0.prefix(1).uppercased() + $0.dropFirst() }
      .joined()
  }

  /// Those that become modules, each with its files. The other files stay in the target.
  private static func folders(of monolith: Monolith) -> [(folder: Path, files: [Int])] {
    let paths = monolith.module.files.map(\.path)
    func size(_ files: [Int]) -> Int { files.reduce(0) { $0 + monolith.outlines[$1].lineCount } }
    let total = size(Array(paths.indices))
    var found: [(folder: Path, files: [Int])] = []
    func divide(_ folder: Path, _ files: [Int], isTop: Bool) {
      let nested = Dictionary(grouping: files) {
        paths[$0].parent == folder
          ? folder : folder / String(paths[$0].relative(to: folder).prefix { $0 != "/" })
      }
      let isWhole =
        isTop || files.count == paths.count
        || size(files) * 10 > total * 6 && nested.keys.contains { $0 != folder }
      guard isWhole || groups.contains(folder.name) else { return found.append((folder, files)) }
      for (child, inside) in nested.sorted(by: { $0.key < $1.key }) {
        if child != folder {
          divide(child, inside, isTop: false)
        } else if !isWhole {
          found.append((folder, inside))
        }
      }
    }
    let folder = monolith.module.folder
    let top =
      paths.allSatisfy { $0.isInside(folder) } ? folder : Path.commonFolder(of: paths) ?? folder
    divide(top, Array(paths.indices), isTop: true)
    return found.filter { folder, files in
      !appFolders.contains(folder.name)
        && !files.flatMap { monolith.contents[$0] }.contains { monolith[$0].isEntryPoint }
    }
  }
}
