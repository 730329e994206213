enum ForbiddenImport: Rule {
  static let id: String = "forbidden-import"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      An import on a layer's `forbid` list, directly or through a re-export, unless the \
      layer's `allow` list has it.
      """,
    reason: """
      It keeps frameworks out of layers that must not need them, such as SwiftUI out of the \
      models.
      """,
    faulty: """
      // Models/User.swift, with "forbid": ["SwiftUI"]
      import SwiftUI
      """,
    fixed: """
      // DesignSystem/User+Color.swift
      import Models
      import SwiftUI
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    return project.modules.flatMap { module -> [Violation] in
      guard let layer = project.layer(of: module), let patterns = layer.forbid, !patterns.isEmpty
      else { return [] }
      func isForbidden(_ name: String) -> Bool {
        // To forbid everything is not to forbid the layer's own modules.
        let isOwn = project.configuration.layer(of: name)?.name == layer.name
        return patterns.contains { name.matches($0) && !(isOwn && $0 == "*") }
          && layer.allow?.contains(where: name.matches) != true
      }
      return project.imports(of: module).compactMap { site in
        let carriers = site.module.map { project.exported.reachable(from: [$0]).sorted() } ?? []
        let names =
          [site.fact.module]
          + carriers.flatMap {
            project.imports(of: $0).filter(\.fact.isExported).map(\.fact.module)
          }
        guard let name = names.first(where: isForbidden) else { return nil }
        return Violation(
          module: module, subject: name, location: site.location,
          message: "'\(module.name)' in layer '\(layer.name)' may not import '\(name)'",
          notes: (name == site.fact.module ? [] : ["'\(site.fact.module)' re-exports it"])
            + [
              "in \(Configuration.fileName), \"forbid\" of '\(layer.name)' covers it; move the code that needs it to another layer"
            ])
      }
    }
  }
}
