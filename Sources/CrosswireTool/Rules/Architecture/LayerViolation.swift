enum LayerViolation: Rule {
  static let id: String = "layer-violation"
  static let defaultSeverity: Severity? = .error
  static let explanation: Explanation = Explanation(
    finds: """
      An import that the layers forbid: directly, through a re-export, or through a module \
      that is in no layer.
      """,
    reason: """
      A lower layer that knows a higher one cannot be built, tested or reused without it. A \
      layer may always import itself, and tests are in no layer.
      """,
    faulty: """
      // Models/User.swift, with "mayImport": []
      import Services
      """,
    fixed: """
      // Services/UserClient.swift
      import Models
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    // What an import brings along: what it re-exports, and all that a module in no layer imports.
    let carried = DirectedGraph(
      Dictionary(
        uniqueKeysWithValues: project.allModules.map {
          ($0, project.layer(of: $0) == nil ? project.imported[$0] : project.exported[$0])
        }))
    return project.modules.flatMap { module -> [Violation] in
      guard let layer = project.layer(of: module), let allowed = layer.mayImport else { return [] }
      func isForbidden(_ other: Module) -> Bool {
        project.layer(of: other).map {
          $0.name != layer.name && !allowed.contains(where: $0.name.matches)
        } ?? false
      }
      var routes: [Module: [Module]] = [:]
      for start in project.imported[module] {
        let before = carried.predecessors(from: [start])
        routes[start] = before.keys.filter(isForbidden).sorted().compactMap {
          DirectedGraph.path(to: $0, in: before)
        }.min { $0.count < $1.count }
      }
      return project.imports(of: module).compactMap { site in
        guard let route = site.module.flatMap({ routes[$0] }), let end = route.last,
          let other = project.layer(of: end)
        else { return nil }
        return Violation(
          module: module, subject: end.name, location: site.location,
          message:
            "'\(module.name)' in layer '\(layer.name)' may not import '\(end.name)' in layer '\(other.name)'",
          notes: (route.count > 1 ? ["through \(([module] + route).map(\.name).asPath)"] : [])
            + [
              "in \(Configuration.fileName), \"mayImport\" of '\(layer.name)' is [\(allowed.map(\.quoted).joined(separator: ", "))]",
              "move what it needs to a layer that it may import, or take it through an injected protocol",
            ])
      }
    }
  }
}
