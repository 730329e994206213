import Foundation

/// What a module is for, from the lowest layer to the highest.
enum Role: String, CaseIterable, Comparable {
  case foundation, models, services, design, shared, features, implementations, apps
  case testSupport = "test support"

  static func < (one: Role, other: Role) -> Bool {
    allCases.prefix { $0 != other }.contains(one)
  }
}

/// Gives each module a role, such that none imports one of a higher role. Modules go by their names
/// here, as they do in the configuration.
struct Roles {
  private static let interfaceEndings: [String] = [
    "Interface", "Interfaces", "API", "Api", "Protocol", "Protocols", "Contract", "Contracts",
  ]
  private static let implementationEndings: [String] = ["Live", "Impl", "Implementation"]
  private static let endings: [(role: Role, endings: [String])] = [
    (.features, ["Feature", "Features", "Screen", "Scene", "Flow"]),
    (
      .design,
      [
        "DesignSystem", "Design", "Styleguide", "StyleGuide", "Styling", "Styles", "Theme",
        "Theming", "UIComponents", "UIHelpers", "UIExtensions", "Compound",
      ]
    ),
    (.models, ["Models", "Model", "Entities", "Ontology"]),
    (
      .services,
      [
        "Client", "Clients", "Service", "Services", "Database", "Networking", "Network",
        "Middleware", "Store", "Storage", "Repository", "Provider", "Manager", "Persistence",
        "Analytics",
      ] + interfaceEndings + implementationEndings
    ),
  ]
  private static let testEndings: [String] = [
    "Mock", "Mocks", "Fakes", "Fixtures", "Testing", "TestingCore", "TestCore", "TestHelpers",
    "TestSupport",
    "TestUtils", "TestUtilities",
  ]

  /// Each name's imports, with what those re-export.
  let imports: DirectedGraph<String>
  let users: DirectedGraph<String>
  private(set) var role: [String: Role] = [:]
  /// The interface of each implementation.
  private(set) var interface: [String: String] = [:]
  /// The modules that lie higher than their names say, each with the import that is to blame.
  private(set) var lifted: [(module: String, named: Role, by: String)] = []

  private let project: Project
  private let modules: [String: [Module]]

  init(of project: Project) {
    self.project = project
    let modules = Dictionary(
      grouping: project.modules.filter { !$0.isTest && $0.target.kind != .plugin }, by: \.name)
    self.modules = modules
    imports = DirectedGraph(
      modules.mapValues { same in
        project.exported.reachable(from: same.flatMap { project.imported[$0] }).map(\.name)
          .filter { modules[$0] != nil && $0 != same[0].name }
      })
    users = imports.reversed
    for name in modules.keys { interface[name] = findInterface(of: name) }
    let groups = imports.components
    // From the top down: what names and users say. Then from the bottom up: what imports demand.
    var named: [String: Role] = [:]
    var ceiling: [String: Role] = [:]
    for name in groups.reversed().joined() {
      ceiling[name] = users[name].compactMap { named[$0] ?? ceiling[$0] }.min()
      named[name] = namedRole(of: name, users: users[name].map { named[$0] })
      // One low module that imports a design module is out of place; with several, that module is.
      let low = users.reachable(from: users[name]).count { named[$0] ?? .apps < .design }
      if named[name] == .design, low > 2 { named[name] = nil }
    }
    for group in groups {
      let own = group.map { named[$0] ?? guessedRole(of: $0, below: ceiling[$0] ?? .apps) }
      let highest = (own + group.flatMap { imports[$0] }.compactMap { role[$0] }).max()
      for name in group { role[name] = highest }
      for name in group {
        guard let said = named[name], said < .features, said != highest,
          let cause = imports[name].first(where: { role[$0] == highest })
        else { continue }
        lifted.append((name, said, cause))
      }
    }
  }

  func imports(_ name: String, anyOf frameworks: [String]) -> Bool {
    (modules[name] ?? []).contains { module in
      let exports = project.exported.reachable(from: project.imported[module]).flatMap {
        project.imports(of: $0).filter(\.fact.isExported)
      }
      return (project.imports(of: module) + exports).contains {
        frameworks.contains($0.fact.module)
      }
    }
  }

  private func says(_ name: String, anyOf words: [String]) -> Bool {
    (modules[name] ?? []).lazy.flatMap(\.files).contains { file in
      (try? Files.read(file.path)).map { words.contains(where: $0.contains(text:)) } == true
    }
  }

  /// Many modules import SwiftUI only for a binding or an animation.
  private func hasUI(_ name: String) -> Bool {
    imports(name, anyOf: SystemNames.uiFrameworks)
      && says(
        name,
        anyOf: ["some View", ": View", "ViewController", "UIView", "NSView", "Color(", "Font"])
  }

  /// `XLive` implements `X` or `XClient`, `X` implements `XInterface`, and `XFileClient` `XClient`.
  private func findInterface(of name: String) -> String? {
    guard !Self.testEndings.contains(where: name.hasSuffix) else { return nil }
    let stem = Self.implementationEndings.reduce(name) { $0.dropping($1) }
    let candidates =
      Self.interfaceEndings.map { stem + $0 }
      + (stem == name ? [] : [stem, stem + "Client", stem + "Service"])
    return candidates.first(where: imports[name].contains)
      ?? imports[name].first { other in
        ["Client", "Service"].contains {
          other.hasSuffix($0) && name.hasSuffix($0) && name.hasPrefix(other.dropping($0))
        }
      }
  }

  /// `users` has the named role of each module that imports it.
  private func namedRole(of name: String, users: [Role?]) -> Role? {
    let same = modules[name] ?? []
    if same.contains(where: \.isApp) { return .apps }
    if users.allSatisfy({ $0 == .testSupport }),
      Self.testEndings.contains(where: name.hasSuffix)
        || imports(name, anyOf: ["XCTest", "Testing"])
    {
      return .testSupport
    }
    let isOnlyWired = users.allSatisfy { $0 ?? .foundation >= .implementations }
    let wires =
      imports[name].contains { interface[$0] != nil } && !hasUI(name) && !name.hasSuffix("Feature")
    if isOnlyWired,
      ["AppFeature", "AppCore", "DI", "Composition"].contains(name)
        || wires && interface[name] == nil
    {
      return .apps
    }
    if interface[name] != nil, hasUI(name), !name.hasSuffix("Live") { return .features }
    if interface[name] != nil, isOnlyWired { return .implementations }
    return Self.endings.first { $0.endings.contains(where: name.hasSuffix) }?.role
  }

  /// For a module whose name says nothing. Those that it imports have their roles already.
  private func guessedRole(of name: String, below ceiling: Role) -> Role {
    let below = imports[name].compactMap { role[$0] }.max() ?? .foundation
    let folders = (modules[name] ?? []).flatMap {
      Path($0.folder.relative(to: project.root)).components
    }
    let isFiled = folders.contains("Features")
    // What the models, the services or the design system import is no screen, whatever it imports.
    guard ceiling > .design, isFiled || hasUI(name) else {
      let serves = below == .models || says(name, anyOf: ["DependencyKey", "InjectedKey"])
      return serves && ceiling >= .services ? .services : below
    }
    let peers = users[name].count { user in modules[user]?.contains(where: \.isApp) != true }
    if below == .foundation, !isFiled, peers > 0 { return .design }
    let isKit = ["Kit", "Core", "UI", "Shared", "Common", "Helpers"].contains(where: name.hasSuffix)
    let isNeededBelow = users[name].contains { isWidelyUsed($0) }
    return peers >= (isKit ? 1 : 3) || isNeededBelow ? .shared : .features
  }

  private func isWidelyUsed(_ name: String) -> Bool {
    !name.hasSuffix("Feature")
      && users[name].count { modules[$0]?.contains(where: \.isApp) != true } >= 3
  }
}
