/// Which dialects a project, and each of its files, is written in.
final class Libraries {
  /// Those that some module uses.
  private(set) var dialects: [any Dialect] = []
  /// The modules that import one, themselves or through others.
  private(set) var wiredModules: Set<Module> = []

  private let project: Project
  /// A library's own source, where the repository has a copy of it.
  private var ownFiles: Set<SourceFile> = []
  private var users: [(direct: Set<Module>, all: Set<Module>, exporters: Set<Module>)] = []
  private var byFile: [SourceFile: [any Dialect]] = [:]
  /// The names that import each library. A team's own module may bear one of its names.
  private var importNames: [Set<String>] = []

  init(_ project: Project, knowing known: [any Dialect]) {
    self.project = project
    ownFiles = Set(project.allModules.filter { $0.package?.isCrosswire == true }.flatMap(\.files))
    for dialect in known {
      let library = dialect.library
      let namesakes = project.allModules.filter { library.modules.contains($0.importName) }
      let copies = project.allModules.flatMap(\.files).filter {
        $0.path.name == library.name + ".swift"
      }
      project.readInFull(namesakes.flatMap(\.files).filter { !ownFiles.contains($0) } + copies)
      func isOwn(_ file: SourceFile) -> Bool {
        ownFiles.contains(file)
          || file.facts.types.contains { $0.path == library.marker && $0.kind != .extension }
      }
      let isHere = namesakes.contains { $0.files.contains(where: isOwn) }
      let names = library.modules.subtracting(isHere ? [] : namesakes.map(\.importName))
      let pasted = copies.filter(isOwn)
      ownFiles.formUnion(pasted + (isHere ? namesakes.flatMap(\.files) : []))
      func importers(where matches: (ImportFact) -> Bool) -> [Module] {
        pasted.map(\.module)
          + project.allModules.filter { module in
            project.imports(of: module).contains {
              names.contains($0.fact.module) && matches($0.fact) && !ownFiles.contains($0.file)
            }
          }
      }
      let direct = importers { _ in true }
      guard !direct.isEmpty else { continue }
      let all = project.imported.reversed.reachable(from: direct)
      dialects.append(dialect)
      importNames.append(names)
      users.append(
        (
          Set(direct), all,
          project.exported.reversed.reachable(from: importers(where: \.isExported))
        ))
      wiredModules.formUnion(all)
    }
  }

  private(set) lazy var vocabulary: Vocabulary =
    dialects.map(\.library.vocabulary).reduce(Vocabulary()) { $0.merging($1) }

  /// Those to read, without a library's own. Tests wire no app, but may name an implementation.
  private(set) lazy var files: [SourceFile] = {
    let withTests = dialects.contains { $0.library.isOurs }
    return project.allModules.filter { withTests || !$0.isTest }.flatMap(\.files).filter {
      !ownFiles.contains($0)
    }
  }()

  func isLibrary(_ file: SourceFile) -> Bool { ownFiles.contains(file) }

  /// Those that it imports first, then those of its module, then those that its module reaches.
  func dialects(of file: SourceFile) -> [any Dialect] {
    if let known = byFile[file] { return known }
    let ranks = dialects.indices.compactMap { index -> (rank: Int, index: Int)? in
      guard users[index].all.contains(file.module) else { return nil }
      return (
        sees(index, from: file) ? 0 : users[index].direct.contains(file.module) ? 1 : 2, index
      )
    }
    let found = ranks.sorted { $0 < $1 }.map { dialects[$0.index] }
    byFile[file] = found
    return found
  }

  /// Whether a file can name the library's types: it imports it, itself or through a re-export.
  func file(_ file: SourceFile, sees library: Library) -> Bool {
    dialects.firstIndex { $0.library.name == library.name }.map { sees($0, from: file) } ?? false
  }

  /// The id of a library's type, by a name that may have its module before it.
  func type(named name: String, in file: SourceFile) -> String? {
    guard typeNames.contains(name.lastComponent) else { return nil }
    let module = name.contains(".") ? String(name.prefix { $0 != "." }) : nil
    return dialects(of: file).lazy.map(\.library).compactMap { library in
      library.types[name]
        ?? module.flatMap {
          library.modules.contains($0) ? library.types[String(name.dropFirst($0.count + 1))] : nil
        }
    }.first
  }

  private lazy var typeNames: Set<String> = Set(
    dialects.flatMap(\.library.types.keys).map(\.lastComponent))

  private func sees(_ index: Int, from file: SourceFile) -> Bool {
    users[index].exporters.contains(file.module)
      || file.facts.imports.contains { importNames[index].contains($0.module) }
      || !users[index].exporters.isEmpty
        && project.imports(of: file.module).contains {
          $0.file === file && $0.module.map(users[index].exporters.contains) == true
        }
  }
}
