import Foundation

/// Layers and apps that a project meets as it is, and what would make them stricter.
struct Proposal {
  private enum Role: String, CaseIterable {
    case foundation, services, ui, features, composition
  }

  private static let uiFrameworks = ["SwiftUI", "UIKit", "AppKit"]

  private(set) var configuration = Configuration()
  private var advice: [String] = []

  init(for project: Project, loader: ProjectLoader) {
    configuration.apps = Self.apps(in: project, loader: loader)
    let modules = project.modules.filter { !$0.isTest && $0.target.kind != .plugin }
    let roles = Self.roles(of: modules, in: project)
    configuration.layers = []
    for (rank, role) in Role.allCases.enumerated() {
      let members = modules.filter { roles[$0] == role }
      guard !members.isEmpty else { continue }
      let edges = members.flatMap { module in
        project.exported.reachable(from: project.imported[module]).sorted().map {
          (from: module, to: $0)
        }
      }
      let used = Set(edges.compactMap { roles[$0.to] })
      let lower = Role.allCases.prefix(rank).filter(roles.values.contains)
      let higher = Role.allCases.dropFirst(rank + 1).filter(used.contains)
      var layer = Configuration.Layer(
        name: role.rawValue, modules: members.map(\.name).uniqued { $0 },
        mayImport: (lower + higher).map(\.rawValue))
      for other in higher {
        let culprits = edges.filter { roles[$0.to] == other }.map {
          "\($0.from.name) -> \($0.to.name)"
        }
        advice.append(
          "Take '\(other)' out of \"mayImport\" of '\(role)', once these are gone: \(Self.sample(culprits))"
        )
      }
      if rank < 2 {
        let seen =
          (members
          + edges.map(\.to).filter {
            !project.exported.reversed[$0].isEmpty
              || project.imports(of: $0).contains(where: \.fact.isExported)
          })
          .flatMap { module in
            project.imports(of: module).filter { members.contains(module) || $0.fact.isExported }
          }
        layer.forbid = Self.uiFrameworks.filter { name in !seen.contains { $0.fact.module == name }
        }
        let culprits = seen.filter { Self.uiFrameworks.contains($0.fact.module) }.map(
          \.file.module.name
        ).uniqued { $0 }
        if !culprits.isEmpty {
          advice.append(
            "Forbid every UI framework in '\(role)', once these stop importing one: \(Self.sample(culprits))"
          )
        }
      }
      if role == .features {
        layer.independent = true
        let siblings = edges.filter { roles[$0.to] == role && $0.to !== $0.from }
        configuration.children = Dictionary(grouping: siblings, by: \.from.name).mapValues {
          $0.map(\.to.name).uniqued { $0 }
        }
        let shared = Dictionary(grouping: siblings, by: \.to.name).filter { $0.value.count > 2 }
          .keys.sorted()
        if !shared.isEmpty {
          advice.append(
            "Move the features that three or more others import to a layer below: \(Self.sample(shared))"
          )
        }
      }
      configuration.layers?.append(layer)
    }
    if modules.count == 1 {
      advice.append("There is one module; 'split \(modules[0].name)' plans more")
    }
    let undeclared = project.modules.flatMap(project.undeclaredImports).count
    advice.append(
      undeclared == 0
        ? "No import is undeclared; keep it so with \"rules\": {\"undeclared-import\": \"error\"}"
        : "Mend \(undeclared.counted("undeclared import")) or accept them with 'check --write-baseline', then make the rule an error"
    )
  }

  var summary: [String] {
    (configuration.layers ?? []).map { "  layer \($0.name): \($0.modules.count.counted("module"))" }
      + (configuration.apps ?? []).map { "  app \($0.name): \($0.sources.joined(separator: ", "))" }
      + ["To tighten:"] + advice.map { "  - \($0)" }
  }

  private static func sample(_ items: [String]) -> String {
    items.prefix(5).joined(separator: ", ")
      + (items.count > 5 ? " and \(items.count - 5) more" : "")
  }

  /// A module's name or folder says most; otherwise it goes with the highest role that it imports.
  private static func roles(of modules: [Module], in project: Project) -> [Module: Role] {
    var roles: [Module: Role] = [:]
    let order = Role.allCases
    for module in project.imported.components.joined() where modules.contains(module) {
      let (name, below) = (module.name, project.imported[module].compactMap { roles[$0] })
      let isUI = project.imports(of: module).contains { uiFrameworks.contains($0.fact.module) }
      let highest = order.last(where: below.contains) ?? .foundation
      func ends(_ endings: String...) -> Bool { endings.contains(where: name.hasSuffix) }
      roles[module] =
        if module.isApp || ["AppFeature", "AppCore", "DI"].contains(name) || highest == .composition
        {
          .composition
        } else if ends("Feature") || module.folder.relative(to: project.root).contains("Features/")
          || highest == .features
        {
          .features
        } else if ends("Models", "Model", "Entities") {
          .foundation
        } else if ends(
          "Client", "Service", "Services", "Live", "Database", "Networking", "Middleware", "Store")
        {
          .services
        } else if isUI {
          below.contains(.services) && below.contains(.ui)
            && project.imported.reversed[module].count(where: { !$0.isTest }) < 3 ? .features : .ui
        } else {
          highest
        }
    }
    return roles
  }

  /// Each `@main` outside the packages, with the largest folder that holds no other.
  private static func apps(in project: Project, loader: ProjectLoader) -> [Configuration.App] {
    let folders = Set(project.allModules.filter { $0.target.sources == nil }.map(\.folder))
    let inPackages = Set(project.allModules.flatMap(\.files).map(\.path))
    let paths = Files.walk(project.root) { path in
      folders.contains(path) || PackageFinder.foreignFolders.contains(path.fileName)
        || path.fileExtension.hasPrefix("xc")
        || path != project.root && Files.exists(path / "Sources")
          && Files.exists(path / "Package.swift")
    }.filter {
      $0.hasSuffix(".swift") && $0.fileName != "Package.swift" && !inPackages.contains($0)
    }
    let facts = FactsReader(cache: Cache(folder: loader.cacheFolder / "outside")).facts(of: paths)
    let mains = zip(paths, facts).filter {
      $0.fileName == "main.swift"
        || (try? $1.get())?.types.contains { $0.traits.contains(.isMain) } == true
    }.map(\.0)
    let homes = mains.map { main in
      sequence(first: main) { $0.parentFolder }.prefix { folder in
        folder != project.root && mains.count { $0.isInside(folder) } == 1
          && !folders.contains { $0.isInside(folder) }
      }.reduce(main) { $1 }
    }
    return homes.map { home in
      let (name, path) = (home.fileName.dropping(".swift"), home.relative(to: project.root))
      let isTaken =
        project.modules.contains { $0.name == name }
        || homes.count { $0.fileName == home.fileName } > 1
      return Configuration.App(
        name: isTaken ? (path == name ? name + " app" : path) : name, sources: [path])
    }
  }
}
