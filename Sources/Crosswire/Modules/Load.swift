/// One load in progress, shared by all callers who asked for the same modules. The engine lock
/// guards its variables.
final class Load: @unchecked Sendable {
  /// How long a task that a `start` began may wait for that very `start`, in seconds.
  @TaskLocal static var patience: Double = 10

  private let key: [DependencyID]
  private let registry: ModuleRegistry
  private var runs: [ModuleRun] = []
  private var settledCount = 0
  private var failure: LifecycleError?
  private let finished: Signal = Signal()

  private init(key: [DependencyID], in registry: ModuleRegistry) {
    (self.key, self.registry) = (key, registry)
  }

  static func perform(_ plan: LoadPlan, in container: Container) async throws {
    var (caller, cycle) = (nil as ModuleRun?, nil as LifecycleError?)
    let admitted: Result<Load?, LifecycleError> = Engine.locked {
      caller = Sponsor.current?.run as? ModuleRun
      return admit(plan, into: container, for: caller, &cycle)
    }
    guard let load = try admitted.get() else { return }
    defer { Engine.locked { caller?.awaited.removeAll { $0.last === load.runs.last } } }
    if let cycle, let caller {
      // A task that `start` began is asking. Whether `start` waits for it, only time can tell.
      let isStuck = await TimeLimit(seconds: patience).overruns(caller.name) {
        try? await caller.settled.waitUnlessCancelled()
      }
      if isStuck { throw cycle }
    }
    try await load.finished.waitUnlessCancelled()
    if let failure = Engine.locked({ load.failure }) { throw failure }
  }

  /// Nil if there is nothing to do. `cycle` is set if the load needs the caller's own module.
  private static func admit(
    _ plan: LoadPlan, into container: Container, for caller: ModuleRun?,
    _ cycle: inout LifecycleError?
  ) -> Result<Load?, LifecycleError> {
    let (registry, registries) = (
      container.layer.requiredModuleRegistry, container.layer.moduleRegistries
    )
    var known: [DependencyID: ModuleRun] = [:]
    var isLoaded = true
    for step in plan.steps {
      let run = registries.first { $0.runs[step.id] != nil }?.runs[step.id]
      known[step.id] = run
      isLoaded = isLoaded && run?.isKept == true && run?.started != nil
    }
    guard !isLoaded, let last = plan.steps.last else { return .success(nil) }
    guard registry.isOpen else { return .failure(.interrupted(typeName(last.module))) }
    if let caller, let path = path(from: plan.steps.compactMap { known[$0.id] }, to: caller) {
      let via = known[last.id] == nil ? [typeName(last.module)] : []
      cycle = .cycle([caller.name] + via + path.map(\.name))
      if let cycle, caller.startingTask == System.taskIdentity { return .failure(cycle) }
    }
    let key = plan.steps.map(\.id)
    let load = registry.loads[key] ?? Load(key: key, in: registry)
    if load.runs.isEmpty { load.begin(plan, known, in: container) }
    if caller?.startingTask == System.taskIdentity { caller?.awaited.append(load.runs) }
    return .success(load)
  }

  private func begin(
    _ plan: LoadPlan, _ existing: [DependencyID: ModuleRun], in container: Container
  ) {
    var known = existing
    for step in plan.steps {
      let run =
        known[step.id]
        ?? ModuleRun(
          step.module, requirements: step.requirements.compactMap { known[$0] }, in: container.layer
        )
      if known.updateValue(run, forKey: step.id) == nil {
        registry.runs[step.id] = run
        run.launch(in: container, after: registry.leaving[step.id])
      }
      // A child cannot take back what its ancestor loads, so that must stay once it has started.
      if registry.runs[step.id] === run { run.claims += 1 } else { run.isWantedByChild = true }
      runs.append(run)
    }
    registry.loads[key] = self
    // A task of its own, so that one caller's cancellation spares the others.
    Task { await lead(in: container) }
  }

  private func lead(in container: Container) async {
    let failure = await firstFailure()
    var abandoned: [ModuleRun] = []
    Engine.change { change in
      for run in runs {
        if failure == nil { run.keep(&change) }
        guard registry.runs[run.id] === run else { continue }
        run.claims -= 1
        assert(run.claims >= 0)
        let isUnwanted = run.claims == 0 && !run.isKept && !run.isWantedByChild
        guard isUnwanted || run.failure != nil, registry.isOpen else { continue }
        registry.leaving[run.id] = registry.runs.removeValue(forKey: run.id)
        abandoned.append(run)
      }
    }
    if !abandoned.isEmpty { await Shutdown(container).takeBack(abandoned) }
    Engine.locked {
      for run in abandoned where registry.leaving[run.id] === run { registry.leaving[run.id] = nil }
      registry.loads[key] = nil
    }
    finished.fire()
  }

  /// Returns once a run has failed or all have started. A task group would take quadratic time,
  /// since the runs settle in any order.
  private func firstFailure() async -> LifecycleError? {
    let decided = Signal()
    let waits = Engine.locked { runs }.map { run in
      Task {
        try await run.settled.waitUnlessCancelled()
        let isDecided = Engine.locked {
          (settledCount, failure) = (settledCount + 1, failure ?? run.failure)
          return failure != nil || settledCount == runs.count
        }
        if isDecided { decided.fire() }
      }
    }
    await decided.wait()
    for wait in waits { wait.cancel() }
    return Engine.locked { failure }
  }

  /// The runs through which one of `needed` waits for `goal`, both ends included.
  private static func path(from needed: [ModuleRun], to goal: ModuleRun) -> [ModuleRun]? {
    var visited: Set<DependencyID> = []
    func search(_ runs: [ModuleRun]) -> [ModuleRun]? {
      for run in runs {
        if run === goal { return [run] }
        guard run.isStarting, visited.insert(DependencyID(object: run)).inserted else { continue }
        if let rest = search(run.requirements + run.awaited.joined()) { return [run] + rest }
      }
      return nil
    }
    return search(needed)
  }
}
