/// Layers that a project meets as it is, and what would make them stricter.
struct Proposal {
  var configuration: Configuration = Configuration()
  private var advice: [String] = []
  private let roles: Roles
  private let project: Project

  init(for project: Project) {
    self.project = project
    roles = Roles(of: project)
    let present = Role.allCases.filter(roles.role.values.contains)
    configuration.layers = present.map { layer($0, among: present) }
    for (module, named, cause) in roles.lifted.prefix(5) {
      advice.append(
        "'\(module)' can move down to '\(named.rawValue)' once it stops importing '\(cause)'.")
    }
    let undeclared = project.modules.flatMap(project.undeclaredImports).count
    if undeclared > 0 {
      advice.append(
        "Declare \(undeclared.counted("undeclared import")) with 'check --fix', then set \"undeclared-import\" to \"error\"."
      )
    } else {
      configuration.rules = [UndeclaredImport.id: "error"]
    }
    let total = project.filesRead.count
    if let large = project.modules.first(where: {
      !$0.isTest && $0.files.count > 50 && $0.files.count * 2 > total
    }) {
      advice.append(
        "Most of the code is in '\(large.name)'; 'split \(large.name)' plans modules for it.")
    }
  }

  private func members(of role: Role) -> [String] {
    roles.role.filter { $0.value == role }.keys.sorted()
  }

  private mutating func layer(_ role: Role, among present: [Role]) -> Configuration.Layer {
    let members = members(of: role)
    var layer = Configuration.Layer(name: role.rawValue, modules: patterns(for: members))
    let used = Set(members.flatMap { roles.imports[$0] }.compactMap { roles.role[$0] })
    // A design system needs no data, and an implementation no screens, unless they use them today.
    let unwanted: [Role] =
      role == .design
      ? [.models, .services] : role == .implementations ? [.design, .shared, .features] : []
    if role != .testSupport {
      layer.mayImport = present.filter {
        $0 < role && (used.contains($0) || !unwanted.contains($0))
      }.map(\.rawValue)
    }
    if [.foundation, .models, .services, .implementations].contains(role) {
      let culprits = members.filter { roles.imports($0, anyOf: SystemNames.uiFrameworks) }
      let unused = SystemNames.uiFrameworks.filter { name in
        !culprits.contains { roles.imports($0, anyOf: [name]) }
      }
      if unused.contains("SwiftUI") || unused.contains("UIKit") { layer.forbid = unused }
      if !culprits.isEmpty, role == .models || role == .services {
        advice.append(
          "Forbid every UI framework in '\(role.rawValue)' once these stop importing one: \(culprits.sample())."
        )
      }
    }
    guard role == .features || role == .implementations else { return layer }
    layer.independent = true
    for name in members {
      let children = roles.imports[name].filter(members.contains)
      if !children.isEmpty {
        configuration.children = (configuration.children ?? [:]).merging([name: children]) { $1 }
      }
    }
    let shared = members.filter { roles.users[$0].count(where: members.contains) > 2 }
    if !shared.isEmpty {
      advice.append(
        "Three or more of their siblings import these, so consider a layer below '\(role.rawValue)' for them: \(shared.sample())."
      )
    }
    return layer
  }

  /// With a pattern where an ending marks the layer, so that new modules fall into it. A module of
  /// another layer that has the ending is named there, which outranks a pattern.
  private func patterns(for members: [String]) -> [String] {
    let endings = [
      "Feature", "Client", "Service", "Middleware", "Models", "Interface", "Live", "Impl", "Mocks",
      "Preview",
    ].filter { ending in
      let own = members.count { $0.hasSuffix(ending) }
      return own >= 3 && own * 3 >= roles.role.keys.count { $0.hasSuffix(ending) } * 2
    }
    return endings.map { "*" + $0 } + members.filter { !endings.contains(where: $0.hasSuffix) }
  }

  var summary: [String] {
    var lines = ["Layers, from the top:"]
    for role in Role.allCases.reversed() where !members(of: role).isEmpty {
      lines.append(
        "  \(role.rawValue) (\(members(of: role).count)): \(members(of: role).sample(4))")
    }
    let pairs = roles.interface.keys.sorted().map { "\($0) for \(roles.interface[$0] ?? "")" }
    if !pairs.isEmpty { lines.append("Implementations of an interface: \(pairs.sample(4)).") }
    let features = members(of: .features)
    let alone = features.count { configuration.children?[$0] == nil }
    if features.count > 1 {
      lines.append(
        alone == features.count
          ? "No feature imports another."
          : "\(alone) of \(features.count) features import no other; \"children\" lists what the rest import."
      )
    }
    let apps = project.modules.filter(\.isApp).map(\.name) + (configuration.apps ?? []).map(\.name)
    lines.append(apps.isEmpty ? "No app was found." : "Apps: \(apps.sample(20)).")
    return lines + (advice.isEmpty ? [] : ["Next:"] + advice.map { "  - \($0)" })
  }
}
