/// A target, or an app from the configuration. Only `ProjectLoader` changes it.
final class Module: @unchecked Sendable {
  struct Dependency {
    let declared: Manifest.Dependency
    /// What it makes available; empty if it lies in a package that was not read.
    let modules: [Module]
  }

  let index: Int
  let target: Manifest.Target
  let package: Manifest?
  let folder: String
  /// It lies outside the project, so it is read for wiring but not judged.
  let isExternal: Bool
  /// What `import` calls it.
  var importName: String
  var files: [SourceFile] = []
  /// The Swift files that the configuration says to leave unread.
  var excludedFiles: [String] = []
  /// The names of its resources, with and without their endings.
  var resources: Set<String> = []
  var hasResources: Bool = false
  var dependencies: [Dependency] = []
  var manifestFacts: FileFacts?

  init(index: Int, target: Manifest.Target, package: Manifest?, folder: String, isExternal: Bool) {
    self.index = index
    self.target = target
    self.package = package
    self.folder = folder
    self.isExternal = isExternal
    let identifier = String(target.name.map { $0.isLetter || $0.isNumber ? $0 : "_" })
    importName = identifier.first?.isNumber == true ? "_" + identifier : identifier
  }

  var name: String { target.name }
  var isTest: Bool { target.kind == .test }

  /// Before tools version 5.4, a `main.swift` made a target executable.
  var isApp: Bool {
    target.kind == .app || target.kind == .executable
      || target.kind == .regular && files.contains { $0.path.hasSuffix("/main.swift") }
  }

  /// Where its manifest declares it, or one of its dependencies.
  func declaration(of dependency: String = "") -> Location {
    let positions = manifestFacts?.targets[name]
    return Location(
      path: package?.file ?? folder / Configuration.fileName,
      position: positions?[dependency] ?? positions?[""] ?? .start,
      ignoredRules: manifestFacts?.ignoredRules ?? [:])
  }
}

extension Module: Hashable, Comparable {
  static func == (one: Module, other: Module) -> Bool { one === other }
  static func < (one: Module, other: Module) -> Bool { one.index < other.index }
  func hash(into hasher: inout Hasher) { hasher.combine(index) }
}

/// A file as part of one module. Apps that share a file each have their own.
final class SourceFile: @unchecked Sendable {
  let path: String
  unowned let module: Module
  let facts: FileFacts
  /// Why its facts may be incomplete.
  let flaw: String?

  init(path: String, module: Module, facts: FileFacts?) {
    self.path = path
    self.module = module
    self.facts = facts ?? FileFacts()
    flaw =
      facts == nil
      ? "could not be read" : facts?.syntaxError.map { "does not parse (line \($0.line))" }
  }

  var isEntryPoint: Bool {
    path.fileName == "main.swift" || facts.types.contains { $0.traits.contains(.isMain) }
  }

  func location(_ position: Position) -> Location {
    Location(path: path, position: position, ignoredRules: facts.ignoredRules)
  }
}

struct Location {
  let path: String
  let position: Position
  let ignoredRules: [Int: [String]]
}
