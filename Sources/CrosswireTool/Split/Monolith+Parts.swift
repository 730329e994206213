extension Monolith {
  /// These only group other folders.
  private static let groupingNames: Set<String> = [
    "Sources", "Source", "Features", "Modules", "Screens", "Scenes", "Tabs", "src",
  ]

  static func parts(of module: Module) -> [Part] {
    let total = module.files.reduce(0) { $0 + $1.facts.lineCount }
    var groups: [(folder: Path, files: [SourceFile])] = []
    var loose: [SourceFile] = []
    func divide(_ folder: Path, _ files: [SourceFile], isTop: Bool) {
      let nested = Dictionary(grouping: files) {
        $0.path.parent == folder
          ? folder : folder / String($0.path.relative(to: folder).prefix { $0 != "/" })
      }
      let isLarge =
        files.reduce(0) { $0 + $1.facts.lineCount } * 10 > total * 6
        && nested.keys.count { $0 != folder } > 1
      guard
        isTop || isLarge || groupingNames.contains(folder.name)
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
    func hasEntryPoint(_ files: [SourceFile]) -> Bool { files.contains(where: \.isEntryPoint) }
    loose += groups.filter { hasEntryPoint($0.files) }.flatMap(\.files)
    groups.removeAll { hasEntryPoint($0.files) }
    func identifier(_ text: String) -> String {
      text.split { !$0.isLetter && !$0.isNumber }.map { $0.prefix(1).uppercased() + $0.dropFirst() }
        .joined()
    }
    let imported = Set(module.files.flatMap(\.facts.imports).map(\.module))
    let parts = groups.map { folder, files in
      let short = identifier(folder.name)
      let isTaken =
        groups.count { identifier($0.folder.name) == short } > 1 || short == module.name
        || imported.contains(short)
      let name = isTaken ? identifier(folder.parent.name) + short : short
      return Part(name: name, folder: folder, files: files, isRemainder: false)
    }
    return parts
      + (loose.isEmpty
        ? [] : [Part(name: module.name, folder: module.folder, files: loose, isRemainder: true)])
  }
}
