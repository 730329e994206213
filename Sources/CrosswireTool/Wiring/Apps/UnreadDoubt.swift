import Foundation

/// What the source that was not read could have done for one app. It reaches only as far as that
/// source could name a dependency.
final class UnreadDoubt {
  /// Where the declarations are that code must see in order to name a dependency. None, if all of
  /// them come from outside the repository.
  struct Name {
    var declarations: [(module: Module, traits: Traits)]
    /// The names by which source may refer to it, or to something that could serve as it.
    let words: [String]
    /// It is registered with Crosswire.
    var isOurs: Bool = false
  }

  /// These plugins check source, or write resources, strings and clients.
  private static let pluginsWithoutWiring: [String] = [
    "crosswire", "lint", "format", "swiftgen", "rswift", "openapi", "protobuf", "grpc", "string",
    "licen",
    "acknowledg", "apollo", "mock", "cuckoo", "prefire", "docc", "localiz", "asset", "secret",
    "version",
  ]
  private static let registeringWords: [String] = [
    "register", "implements", "DependencyKey", "values",
  ]

  private let project: Project
  private let symbols: Symbols
  private let modules: [Module]

  init(modules: [Module], symbols: Symbols) {
    project = symbols.project
    self.symbols = symbols
    self.modules = modules
  }

  /// Whether the app has a fetched dependency, other than its library of injection.
  var hasFetchedCode: Bool { unreadDependencies.contains { !isLibrary($0.declared.name) } }

  private func isLibrary(_ name: String) -> Bool {
    name.hasPrefix("Crosswire")
      || symbols.libraries.dialects.contains { $0.library.modules.contains(name) }
  }

  /// An attribute that the project declares as a type is no macro.
  private lazy var macros: [(file: SourceFile, use: MacroUse)] = modules.flatMap(\.files).flatMap {
    file in
    file.facts.macros.filter {
      symbols.lookUp($0.name, in: Symbols.Context(file: file, owner: "")) == nil
    }.map { (file, $0) }
  }

  /// Each module that has source of its own that was not read, with the cause.
  private lazy var incomplete: [(module: Module, cause: String)] = modules.compactMap { module in
    let excluded = module.excludedFiles.first { path in
      (try? Files.read(path)).map {
        (["Crosswire"] + Self.registeringWords.dropLast()).contains(where: $0.contains(text:))
      } ?? true
    }
    let plugin = module.target.plugins.first { name in
      !Self.pluginsWithoutWiring.contains(where: name.lowercased().contains)
    }
    let cause =
      project.gaps(of: module).first(where: \.mayHoldWiring).map {
        "it may be registered in source that was not read: \($0.cause)"
      }
      ?? excluded.map { "\($0.relative(to: project.root)) is excluded, and may register it" }
      ?? plugin.map { "the build plugin '\($0)' may write a registration for '\(module.name)'" }
    return cause.map { (module, $0) }
  }

  private lazy var damaged: [(file: SourceFile, words: Set<String>)] = modules.flatMap(\.files)
    .compactMap { file in
      file.facts.damage.map { (file, Set($0.words)) }
    }

  private lazy var unreadDependencies: [(user: Module, declared: Target.Dependency)] =
    modules.flatMap { module in
      module.dependencies.filter { $0.declared.unread != nil && $0.declared.isLinked }.map {
        (module, $0.declared)
      }
    }

  /// Why a dependency of this name may be registered after all. `registrars` are the modules outside
  /// the app that do register it.
  func reason(for name: Name, registrars: [Module]) -> String? {
    if let found = incomplete.first(where: { sees(name, from: $0.module) }) { return found.cause }
    if let (file, use) = macros.first(where: { $0.use.words.contains(where: name.words.contains) })
    {
      return
        "the macro '\(use.name)' at \(project.text(of: file.location(use.position))) may write a registration"
    }
    // With no `.self` in the statement, the type may be one that it does not spell.
    if let found = damaged.first(where: { file, words in
      Self.registeringWords.contains { mark in words.contains { $0.contains(mark) } }
        && (words.contains(name.words[0]) || !words.contains("self"))
        && sees(name, from: file.module, orFile: true)
    }) {
      return "\(place(found.file)) does not parse, and may register it"
    }
    return unreadDependencies.first { user, declared in
      switch declared.unread {
      case .fetched: name.declarations.isEmpty && !isLibrary(declared.name)
      case .unrelated: name.declarations.isEmpty && !isLibrary(declared.name) && !name.isOurs
      case .missing:
        name.declarations.allSatisfy {
          $0.traits.contains(.isPublic) && mayLieBelow(user, $0.module)
        }
      case .oneOf(let ids): registrars.contains { ids.contains($0.target.id) }
      case nil: false
      }
    }.map { "it may be registered by '\($0.declared.name)', whose source was not read" }
  }

  /// Why code that nothing seems to call may be called after all.
  func reason(forCalling words: [String], in module: Module) -> String? {
    incomplete.first { reaches(module, from: $0.module) }?.cause
      ?? damaged.first { !$0.words.isDisjoint(with: words) }.map {
        "\(place($0.file)) does not parse, and may call what registers it"
      }
  }

  private func sees(_ name: Name, from module: Module, orFile: Bool = false) -> Bool {
    name.declarations.allSatisfy { home, traits in
      home === module
        ? orFile || !traits.contains(.isPrivate)
        : !traits.isDisjoint(with: [.isPublic, .isPackage]) && reaches(home, from: module)
    }
  }

  private func reaches(_ other: Module, from module: Module) -> Bool {
    !module.target.declaresDependencies || project.linked.reachable(from: [module]).contains(other)
  }

  /// Whether an unknown dependency of `user` could depend on `module` without a cycle.
  private func mayLieBelow(_ user: Module, _ module: Module) -> Bool {
    !module.isApp && !project.linked.reachable(from: [module]).contains(user)
      && (user.package == nil
        || module.package != nil && module.package?.folder != user.package?.folder)
  }

  private func place(_ file: SourceFile) -> String {
    project.text(of: file.location(file.facts.damage?.position ?? .start))
  }
}
