import Foundation

/// Layers and apps that a project meets as it is, and what would make them stricter.
struct Proposal {
  private enum Role: String, CaseIterable {
    case foundation, services, ui, features, composition
  }

  private static let uiFrameworks = ["SwiftUI", "UIKit", "AppKit"]

  private(set) var configuration = Configuration()
  private var advice: [String] = []

  init(for project: Project, reader: FactsReader) {
    configuration.apps = Self.apps(in: project, reader: reader)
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
          "Take '\(other)' out of \"mayImport\" of '\(role)', once these are gone: \(culprits.sample())"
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
            "Forbid every UI framework in '\(role)', once these stop importing one: \(culprits.sample())"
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
            "Move the features that three or more others import to a layer below: \(shared.sample())"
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
        : "Fix \(undeclared.counted("undeclared import")) or accept them with 'check --write-baseline', then make the rule an error"
    )
  }

  var summary: [String] {
    (configuration.layers ?? []).map { "  layer \($0.name): \($0.modules.count.counted("module"))" }
      + (configuration.apps ?? []).map { "  app \($0.name): \($0.sources.joined(separator: ", "))" }
      + ["To tighten:"] + advice.map { "  - \($0)" }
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
  private static func apps(in project: Project, reader: FactsReader) -> [Configuration.App] {
    // Beside an Xcode project, what no target compiles is a leftover.
    guard !project.modules.contains(where: { $0.package == nil }) else { return [] }
    let folders = Set(project.allModules.map(\.folder).filter { $0 != project.root })
    let read = project.filesRead
    let paths = project.surroundings.swiftFiles.filter { path in
      !read.contains(path)
        && !path.lineage.prefix { $0 != project.root }.contains {
          folders.contains($0) || Survey.sideFolders.contains($0.name.lowercased())
        }
    }
    let facts = reader.facts(of: paths.map { FactsReader.Request(path: $0) }, depth: .whole)
    let mains = paths.filter { path in
      path.name == "main.swift"
        || (try? facts[FactsReader.Request(path: path)]?.get())?.types.contains {
          $0.traits.contains(.isMain)
        } == true
    }
    let homes = mains.map { main in
      main.lineage.prefix { folder in
        folder != project.root && mains.count { $0.isInside(folder) } == 1
          && !folders.contains { $0.isInside(folder) }
      }.reduce(main) { $1 }
    }
    return homes.map { home in
      let (name, path) = (home.name.dropping(".swift"), home.relative(to: project.root))
      let isTaken =
        project.modules.contains { $0.name == name }
        || homes.count { $0.name == home.name } > 1
      return Configuration.App(
        name: isTaken ? (path == name ? name + " app" : path) : name, sources: [path])
    }
  }
}
