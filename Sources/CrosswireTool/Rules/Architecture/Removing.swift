/// Works out how a dependency that is never imported can go without anything being lost. Each answer
/// counts on the earlier ones being followed, so two links never go because each backs the other up.
final class Removing {
  private let project: Project
  private let declaring: Declaring
  private let effects: LinkEffects
  /// By module, the names of the dependencies that have been given up.
  private var removed: [Module: Set<String>] = [:]

  init(_ analysis: Analysis) {
    project = analysis.project
    declaring = Declaring(analysis)
    effects = LinkEffects(analysis.project)
  }

  private lazy var users: DirectedGraph<Module> = project.uses.reversed

  /// `unused` are all that the module never imports.
  func fix(for dependency: Module.Dependency, of module: Module, unused: [Module.Dependency]) -> Fix
  {
    let name = dependency.declared.name
    removed[module, default: []].insert(name)
    let fix = steps(for: dependency, of: module, unused: unused)
    if case .byHand = fix { removed[module]?.remove(name) }
    return fix
  }

  private func steps(
    for dependency: Module.Dependency, of module: Module, unused: [Module.Dependency]
  )
    -> Fix
  {
    let (name, carried) = (
      dependency.declared.name, project.uses.reachable(from: dependency.modules)
    )
    let stillDeclared = project.exported.reachable(
      from: project.declared[module].filter { target in
        !unused.contains { $0.modules.contains(target) }
      })
    let lost = carried.subtracting(reach(of: module))
    // What it re-exports counts as declared, so it has to be declared in its place.
    let exported = project.exported.reachable(from: dependency.modules).subtracting(stillDeclared)
    var needs = project.imported[module].filter(exported.contains).map {
      (user: module, target: $0)
    }
    var steps = [
      Fix.Step(
        package: module.target.id.container, action: .removeDependency(name, target: module.name))
    ]
    let above = lost.isEmpty ? [] : users.reachable(from: [module]).sorted()
    for user in above {
      let left = reach(of: user)
      let gone = lost.subtracting(left)
      guard !gone.isEmpty else { continue }
      needs += project.imported[user].filter(gone.contains).map { (user, $0) }
      let kept = left.union(
        project.uses.reachable(from: project.imported[user].filter(gone.contains)))
      if user.isApp || user === module && !above.contains(where: \.isApp),
        let effect = effects.first(in: gone.subtracting(kept), direct: dependency.modules)
      {
        return .byHand(
          "'\(user.name)' gets \(effect) only through it; remove it if that is not needed, or else mark it with '// crosswire:ignore \(UnusedDependency.id)'"
        )
      }
      let fetched = replacements(
        for: user, losing: gone.subtracting(kept), keeping: kept.union([user]))
      if case .byHand = fetched { return fetched }
      steps += fetched.steps
    }
    for (user, target) in needs {
      let fix = declaring.fix(for: target, in: user)
      if case .byHand(let advice) = fix {
        return .byHand("'\(user.name)' imports '\(target.name)' through it, so first \(advice)")
      }
      steps += fix.steps
    }
    return .steps(steps.uniqued { $0 })
  }

  /// What a module is built on once the removals are made. A package's target keeps what it imports,
  /// since a fix that takes that away declares it.
  private func reach(of module: Module) -> Set<Module> {
    func declared(by user: Module) -> [Module] {
      let gone = removed[user] ?? []
      return user.dependencies.filter {
        $0.declared.isLinked && !gone.contains($0.declared.name)
          && ($0.declared.platforms == .all || user.package == nil)
      }.flatMap(\.modules)
    }
    var (seen, pending) = (Set<Module>(), declared(by: module))
    while let next = pending.popLast() {
      guard seen.insert(next).inserted else { continue }
      pending += declared(by: next) + (next.package == nil ? [] : project.imported[next])
    }
    return seen
  }

  /// A fetched package is not read, so any import that nothing else accounts for may come from it.
  private func replacements(for user: Module, losing lost: Set<Module>, keeping kept: Set<Module>)
    -> Fix
  {
    func products(of modules: Set<Module>) -> Set<String> {
      Set(modules.flatMap(\.dependencies).filter(\.modules.isEmpty).map(\.declared.name))
    }
    let left = products(of: kept)
    guard let product = products(of: lost).subtracting(left).min() else { return .steps([]) }
    let known =
      user.package?.targets.flatMap(\.dependencies).filter { $0.platforms?.isEmpty != false } ?? []
    var steps: [Fix.Step] = []
    for name in Set(project.imports(of: user).filter { $0.module == nil }.map(\.fact.module))
      .sorted()
    where !left.contains(name) && !SystemNames.isModule(name) {
      guard let declared = known.first(where: { $0.name == name }) else {
        return .byHand(
          "'\(user.name)' imports '\(name)' without declaring it, and may get it from '\(product)' through this; declare '\(name)' first, then remove this"
        )
      }
      let dependency = Manifest.Dependency(
        kind: declared.kind, name: name, package: declared.package)
      steps.append(
        Fix.Step(
          package: user.target.id.container, action: .addDependency(dependency, target: user.name)))
    }
    return .steps(steps)
  }
}
