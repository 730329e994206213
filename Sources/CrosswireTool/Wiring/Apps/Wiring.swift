/// Follows a project's apps, each once, and the modules that no app links.
final class Wiring {
  let project: Project
  let libraries: Libraries
  /// For each file, the apps that compile or link it.
  private var users: [Path: Set<Module>] = [:]

  init(_ project: Project) {
    self.project = project
    libraries = Libraries(project)
    for app in project.modules.filter(\.isApp) {
      for file in project.linked.reachable(from: [app]).flatMap(\.files) {
        users[file.path, default: []].insert(app)
      }
    }
  }

  /// Those of the modules that use injection. One that is no app has only unused code.
  func wirings(of apps: [Module]) -> [AppWiring] {
    let linked = apps.map { ($0, project.linked.reachable(from: [$0])) }
    project.readInFull(Set(linked.flatMap(\.1)).flatMap(\.files).filter(\.facts.mayInject))
    let wired = linked.filter {
      !libraries.used(by: $1).isEmpty || $1.contains { $0.files.contains(where: \.injects) }
    }
    project.readInFull(Set(wired.flatMap(\.1)).flatMap(\.files).filter { !libraries.isLibrary($0) })
    var known: [[AnyHashable]: AppWiring.Findings] = [:]
    let found = wired.map { app, modules in
      let identity = wired.count > 1 ? identity(of: app, linking: modules) : []
      let findings = known.value(for: identity, or: findings(of: app, linking: modules))
      return AppWiring(app, findings, in: project)
    }
    // The largest takes longest, so it must not start last.
    _ = known.values.sorted { $0.program.units.count > $1.program.units.count }.parallelMap {
      $0.follow()
    }
    return found
  }

  /// The code that none of the apps links, as one program.
  func rest(besides apps: [AppWiring]) -> AppWiring.Findings? {
    let left = Set(project.modules.filter { !$0.isTest && !$0.isApp }).subtracting(
      apps.flatMap(\.program.modules))
    let modules = project.linked.reachable(
      from: left.filter { !libraries.used(by: [$0]).isEmpty }.sorted())
    guard !modules.isEmpty else { return nil }
    project.readInFull(modules.flatMap(\.files).filter { !libraries.isLibrary($0) })
    let rest = findings(of: nil, linking: modules)
    _ = [rest.program].parallelMap { $0.follow() }
    return rest
  }

  private func findings(of app: Module?, linking modules: Set<Module>) -> AppWiring.Findings {
    let app = app?.isApp == true ? app : nil
    return AppWiring.Findings(
      Program(app: app, modules: modules, users: users, project, libraries), in: project)
  }

  /// Equal for the apps that compile the same code in the same way, as the brands of one app do.
  private func identity(of app: Module, linking modules: Set<Module>) -> [AnyHashable] {
    let target = app.target
    let flags = Set(target.builds.values.flatMap { $0.flags.on.union($0.flags.varying) }).sorted()
      .filter { flag in
        app.files.contains { $0.facts.mentions(flag) }
      }
    let settings = BuildConfiguration.allCases.flatMap { configuration -> [AnyHashable] in
      [
        (flags + [""]).map { app.isSet($0, in: configuration) },
        target.builds[configuration]?.linkerFlags,
        app.files.map { $0.isCompiled(in: configuration) },
      ]
    }
    return settings + [
      app.files.map(\.path), app.files.map(\.platforms), app.excludedFiles,
      modules.subtracting([app]), flags,
      target.deployment.platforms, target.deployment.certainty, target.plugins,
      target.gaps.map(\.cause), target.firstClasses, target.archivedClasses, target.sceneClasses,
      target.dependencies.map(\.name),
      app.files.contains { $0.facts.mentions(app.importName) } ? app.importName : "",
    ]
  }
}

extension SourceFile {
  /// It reads SwiftUI's environment, or declares what may be a container.
  fileprivate var injects: Bool {
    guard facts.mayInject else { return false }
    let members = facts.members.map(\.node)
    let attributes = members.compactMap { $0[.attribute] }
    if attributes.contains(where: { $0.text == "EnvironmentObject" || $0.readsEnvironmentType }) {
      return true
    }
    guard members.contains(where: { $0[.genericParameter] != nil }) else { return false }
    let aliases = facts.skeleton.root.dictionaryAliases
    return members.contains {
      $0.kind == .variable && $0[.block] == nil && $0.isDictionary(orAnyOf: aliases)
    }
  }
}
