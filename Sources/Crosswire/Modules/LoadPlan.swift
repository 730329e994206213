/// The modules that one call needs, each after those that it requires.
struct LoadPlan {
  struct Step {
    let module: any DependencyModule.Type
    let requirements: [ObjectIdentifier]

    var id: ObjectIdentifier { ObjectIdentifier(module) }
  }

  private(set) var steps: [Step] = []

  init(
    _ modules: [any DependencyModule.Type],
    replacing replacement: (any DependencyModule.Type) -> any DependencyModule.Type
  ) throws {
    var planned: Set<ObjectIdentifier> = []
    var path: [any DependencyModule.Type] = []
    func visit(_ asked: any DependencyModule.Type) throws -> ObjectIdentifier {
      let module = replacement(asked)
      let id = ObjectIdentifier(module)
      if planned.contains(id) { return id }
      if let start = path.firstIndex(where: { ObjectIdentifier($0) == id }) {
        throw LifecycleError.cycle((path[start...] + [module]).map { "\($0)" })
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
