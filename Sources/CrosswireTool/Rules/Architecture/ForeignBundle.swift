enum ForeignBundle: Rule {
  static let id: String = "foreign-bundle"
  static let defaultSeverity: Severity? = .warning
  static let explanation: Explanation = Explanation(
    finds: """
      `Bundle.module` in a target with no resources, or a resource asked of it that another \
      target owns.
      """,
    reason: """
      `Bundle.module` is the bundle of the target that it is written in, so the look-up fails.
      """,
    faulty: """
      // Networking, while Models owns the file
      Bundle.module.url(forResource: "catalogue", withExtension: "json")
      """,
    fixed: """
      ModelsBundle.bundle.url(forResource: "catalogue", withExtension: "json")
      """)

  static func check(_ analysis: Analysis) -> [Violation] {
    let project = analysis.project
    // A build plugin may make resources, and a module may declare a `Bundle.module` of its own.
    let custom = project.allModules.filter {
      $0.files.contains {
        $0.facts.members.contains { $0.name == "module" && $0.owner.lastComponent == "Bundle" }
      }
    }
    // With and without their endings.
    lazy var resources = project.allModules.map { module in
      Set(
        (module.target.resources ?? []).flatMap { Files.walk($0).entries }.flatMap {
          [$0.path.name, $0.path.stem]
        })
    }
    return project.modules.filter { $0.target.resources != nil && $0.target.plugins.isEmpty }
      .flatMap {
        module in
        module.files.flatMap { file in
          file.facts.bundleUses.compactMap { use in
            let resource = use.resource.map { Path($0).name }
            let owner = resource.flatMap { name in
              resources[module.index].contains(name)
                ? nil : project.modules.first { !$0.isTest && resources[$0.index].contains(name) }
            }
            guard owner != nil || module.target.resources?.isEmpty == true,
              !custom.contains(where: { $0 === module || project.imported[module].contains($0) })
            else { return nil }
            guard let owner, let resource else {
              return Violation(
                module: module, subject: module.name, location: file.location(use.position),
                message: "'\(module.name)' uses 'Bundle.module' but has no resources",
                notes: [
                  "declare its resources in the manifest, or use the bundle of the module that owns them"
                ])
            }
            return Violation(
              module: module, subject: owner.name, location: file.location(use.position),
              message:
                "'\(resource)' belongs to '\(owner.name)', so it is not in the bundle of '\(module.name)'",
              notes: [
                "use '\(owner.importName)Bundle.bundle'; if there is none, add to '\(owner.name)': import Foundation; public enum \(owner.importName)Bundle { public static var bundle: Bundle { .module } }"
              ])
          }
        }
      }
  }
}
