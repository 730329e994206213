/// A target with its files read and its dependencies found. Only loading changes it.
final class Module: @unchecked Sendable {
  struct Dependency {
    let declared: Target.Dependency
    /// What it makes available; empty if it lies in a package that was not read.
    let modules: [Module]
  }

  let index: Int
  var target: Target
  /// It lies outside the project, so it is read for wiring but not judged.
  let isExternal: Bool
  var files: [SourceFile] = []
  /// The Swift files that the configuration says to leave unread.
  var excludedFiles: [Path] = []
  var dependencies: [Dependency] = []

  init(index: Int, target: Target, isExternal: Bool = false) {
    self.index = index
    self.target = target
    self.isExternal = isExternal
  }

  var name: String { target.name }
  var importName: String { target.importNames[0] }
  var folder: Path { target.folder }
  var package: Manifest? { target.package }
  var isTest: Bool { target.kind == .test }
  var isApp: Bool { target.kind == .app || target.kind == .executable }
}

extension Module: Hashable, Comparable {
  static func == (one: Module, other: Module) -> Bool { one === other }
  static func < (one: Module, other: Module) -> Bool { one.index < other.index }
  func hash(into hasher: inout Hasher) { hasher.combine(index) }
}

/// A file as part of one module. Targets that share a file each have their own.
final class SourceFile: @unchecked Sendable {
  let path: Path
  unowned let module: Module
  /// Those that its target compiles it for.
  let platforms: Platforms
  private let exclusions: [BuildConfiguration: Bool]
  /// No more than the imports, until `Project.readInFull` has had the file.
  private(set) var facts: FileFacts = FileFacts()
  private(set) var failure: FileError?

  init(_ source: Target.Source, module: Module) {
    path = source.path
    platforms = source.platforms
    exclusions = source.exclusions
    self.module = module
  }

  /// Nil if some of Xcode's configurations of that kind compile it and others do not.
  func isCompiled(in configuration: BuildConfiguration) -> Bool? {
    guard let isAlwaysExcluded = exclusions[configuration] else { return true }
    return isAlwaysExcluded ? false : nil
  }

  func location(_ position: Position) -> Location {
    Location(path: path, position: position, ignoredRules: facts.ignoredRules)
  }

  private var request: FactsReader.Request {
    FactsReader.Request(path: path, languageMode: module.target.languageMode ?? .v6)
  }

  static func read(_ files: [SourceFile], depth: FactsReader.Depth, with reader: FactsReader) {
    let unread = files.filter { !$0.facts.isWhole && $0.failure == nil }
    guard !unread.isEmpty else { return }
    let results = reader.facts(of: unread.map(\.request), depth: depth)
    for file in unread {
      switch results[file.request] {
      case .success(let facts): file.facts = facts
      case .failure(let failure): file.failure = failure
      case nil: break
      }
    }
  }
}

extension SourceFile: Hashable {
  static func == (one: SourceFile, other: SourceFile) -> Bool { one === other }
  func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

struct Location {
  let path: Path
  let position: Position
  var ignoredRules: [Int: [String]] = [:]
}
