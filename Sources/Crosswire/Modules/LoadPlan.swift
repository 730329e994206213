/// The modules that one call needs, each after those that it requires.
struct LoadPlan {
  struct Step {
    let module: any DependencyModule.Type
    let requirements: [DependencyID]

    var id: DependencyID { DependencyID(module) }
  }

  private(set) var steps: [Step] = []

  init(
    _ modules: [any DependencyModule.Type],
    replacing replacement: (any DependencyModule.Type) -> any DependencyModule.Type
  ) throws {
    var (entered, planned) = (Set<DependencyID>(), Set<DependencyID>())
    var path: [any DependencyModule.Type] = []
    func visit(_ asked: any DependencyModule.Type) throws -> DependencyID {
      let module = replacement(asked)
      let id = DependencyID(module)
      if planned.contains(id) { return id }
      guard entered.insert(id).inserted else {
        throw LifecycleError.cycle((path.drop { $0 != module } + [module]).map(typeName))
      }
      path.append(module)
      let requirements = try module.requires.map(visit)
      steps.append(Step(module: module, requirements: requirements))
      path.removeLast()
      planned.insert(id)
      return id
    }
    for module in modules { _ = try visit(module) }
  }
}
