enum FeatureIsolation: Rule {
  static let id: String = "feature-isolation"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      In an `independent` layer, an import of a sibling that is not one of the module's \
      `children`.
      """,
    reason: """
      Features that import each other build, test and ship as one.
      """,
    faulty: """
      // HomeFeature/HomeView.swift
      import SettingsFeature
      """,
    fixed: """
      // HomeFeature/HomeView.swift; the protocol lies in a lower layer, and the app registers it
      @Injected var settings: any SettingsScreen

      // Or in .crosswire.json, if Settings is a part of Home
      "children": {"HomeFeature": ["SettingsFeature"]}
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    return project.modules.flatMap { module -> [Violation] in
      guard let layer = project.layer(of: module), layer.independent == true else { return [] }
      return project.imports(of: module).compactMap { site in
        guard let imported = site.module,
          !project.configuration.isChild(imported.name, of: module.name)
        else { return nil }
        let carried = [imported] + project.exported.reachable(from: [imported]).sorted()
        let sibling = carried.first {
          $0 !== module && project.layer(of: $0)?.name == layer.name
            && !project.configuration.isChild($0.name, of: module.name)
        }
        guard let sibling else { return nil }
        return Violation(
          module: module, subject: sibling.name, location: site.location,
          message: "'\(module.name)' may not import its sibling '\(sibling.name)'",
          notes: (sibling === imported ? [] : ["'\(imported.name)' re-exports it"])
            + [
              "in \(Configuration.fileName), the layer '\(layer.name)' is \"independent\"",
              "talk through a protocol or an event, or add to \"children\": \(module.name.quoted): [\(sibling.name.quoted)]",
            ])
      }
    }
  }
}
