/// One call of `load` or `preload`. It takes the lock itself.
final class Load: @unchecked Sendable {
  typealias Module = any DependencyModule.Type

  private let container: Container
  /// Each module comes after those that it requires.
  private var plan: [(module: any DependencyModule.Type, requirements: [DependencyID])] = []
  private var planned: Set<DependencyID> = []
  private var runs: [ModuleRun] = []
  private var startingCount = 0
  private var failure: LifecycleError?
  private let finished = Signal()

  init(_ modules: [any DependencyModule.Type], into container: Container) throws {
    self.container = container
    for module in modules { _ = try add(module, path: []) }
  }

  private func add(_ asked: Module, path: [Module]) throws -> DependencyID {
    let module = Engine.locked { container.replacement(for: asked) }
    let (id, loop) = (DependencyID(module), path.drop { $0 != module })
    guard loop.isEmpty else { throw LifecycleError(cycle: (loop + [module]).map { typeName($0) }) }
    guard !planned.contains(id) else { return id }
    plan.append((module, try module.requires.map { try add($0, path: path + [module]) }))
    return planned.insert(id).memberAfterInsert
  }

  func perform() async throws {
    var (caller, cycle) = (nil as ModuleRun?, nil as LifecycleError?)
    let refusal: LifecycleError? = Engine.locked {
      caller = Work.startingModule?.run
      cycle = caller.flatMap(findCycle)
      let isStartItself = caller?.startingTask == System.taskIdentity
      if let cycle, isStartItself { return cycle }
      defer { if isStartItself { caller?.awaited = runs } }
      return begin()
    }
    if let refusal { throw refusal }
    if let cycle, let start = caller?.settled, await TimeLimit.isStuck(start.waitUnlessCancelled) {
      throw cycle
    }
    try await finished.waitUnlessCancelled()
    if let failure = Engine.locked({ failure }) { throw failure }
  }

  /// Whether a module of the plan waits for `caller`.
  private func findCycle(through caller: ModuleRun) -> LifecycleError? {
    var visited: Set<UInt64> = []
    func search(_ run: ModuleRun) -> [String]? {
      guard !run.settled.isFired, visited.insert(run.journal.serial).inserted else { return nil }
      let rest = run === caller ? [] : (run.requirements + run.awaited).compactMap(search).first
      return rest.map { [run.name] + $0 }
    }
    let known = plan.compactMap { container.run(of: DependencyID($0.module)) }
    guard let path = known.compactMap(search).first, let last = plan.last else { return nil }
    let via = path.first == typeName(last.module) ? [] : [typeName(last.module)]
    return LifecycleError(cycle: [caller.name] + via + path)
  }

  private func begin() -> LifecycleError? {
    let registry = container.moduleRegistry
    for (module, requirements) in plan {
      let id = DependencyID(module)
      if container.run(of: id) == nil {
        guard registry.stopping == nil, !container.store.isEnded else {
          return LifecycleError(.interrupted, typeName(module))
        }
        registry.runs[id] = ModuleRun(
          module, requiring: requirements.compactMap(container.run), in: container,
          after: registry.leaving[id])
      }
      runs += container.run(of: id).map { [$0] } ?? []
    }
    // A child cannot take back what its ancestor loads, so that must stay once it has started.
    for run in runs {
      if registry.runs[run.id] === run { run.claims += 1 } else { run.isKept = true }
    }
    // A task of its own, so that one caller's cancellation spares the others.
    Task { await lead(registry) }
    return nil
  }

  private func lead(_ registry: ModuleRegistry) async {
    await waitForStartsOrFailure()
    let abandoned = Engine.locked { runs.filter { release($0, from: registry) } }
    if !abandoned.isEmpty {
      _ = await ModuleRun.stop(abandoned, in: container, within: TimeLimit())
      let faults = await container.end(draining: false) {
        for run in abandoned.reversed() { run.journal.rollBack() }
        for run in abandoned { run.withdrawn.fire() }
      }
      Engine.locked { container.node.faults += faults }
    }
    for run in abandoned { run.gone.fire() }
    finished.fire()
  }

  /// Gives up the claim on a run. True if it must be taken back.
  private func release(_ run: ModuleRun, from registry: ModuleRegistry) -> Bool {
    if failure == nil { run.journal.commit(to: nil) }
    guard registry.runs[run.id] === run else { return false }
    (run.claims, run.isKept) = (run.claims - 1, run.isKept || failure == nil)
    let isUnwanted = run.claims == 0 && !run.isKept || run.failure != nil
    guard isUnwanted, registry.stopping == nil else { return false }
    registry.leaving[run.id] = registry.runs.removeValue(forKey: run.id)
    return true
  }

  /// A task group would take quadratic time, since the runs settle in any order.
  private func waitForStartsOrFailure() async {
    let decided = Signal()
    startingCount = runs.count
    let waits = runs.map { run in
      Task {
        try await run.settled.waitUnlessCancelled()
        Engine.locked {
          if !decided.isFired { (failure, startingCount) = (run.failure, startingCount - 1) }
          if failure != nil || startingCount == 0 { decided.fire() }
        }
      }
    }
    if !runs.isEmpty { await decided.wait() }
    for wait in waits { wait.cancel() }
  }
}
