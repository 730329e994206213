/// The modules of one container. The engine lock guards its variables.
final class ModuleRegistry: @unchecked Sendable {
  /// One load in progress, shared by all callers who asked for the same modules.
  private final class Load: @unchecked Sendable {
    let key: [ObjectIdentifier]
    var runs: [ModuleRun] = []
    var failure: LifecycleError?
    let finished: Signal = Signal()

    init(key: [ObjectIdentifier]) { self.key = key }
  }

  private enum Admission {
    case loaded
    case join(Load)
    case lead(Load, launching: [(run: ModuleRun, previous: ModuleRun?)])
    case refuse(LifecycleError)
  }

  private var runs: [ObjectIdentifier: ModuleRun] = [:]
  /// Runs that a failed load is still taking back.
  private var leaving: [ObjectIdentifier: ModuleRun] = [:]
  private var loads: [[ObjectIdentifier]: Load] = [:]
  private var replacements: [ObjectIdentifier: any DependencyModule.Type] = [:]
  private var shutdown: Task<[LifecycleError], Never>?
  private var isForgotten = false

  var loaded: [LoadedModule] {
    EngineLock.hold { runs.values.compactMap(\.started) }.sorted { $0.order < $1.order }.map(
      \.module)
  }

  func hasStarted(_ id: ObjectIdentifier) -> Bool { EngineLock.hold { runs[id]?.started != nil } }

  func replacement(for module: any DependencyModule.Type) -> (any DependencyModule.Type)? {
    EngineLock.hold { replacements[ObjectIdentifier(module)] }
  }

  /// False if the module is here already.
  func replace(_ module: any DependencyModule.Type, with replacement: any DependencyModule.Type)
    -> Bool
  {
    EngineLock.hold {
      guard runs[ObjectIdentifier(module)] == nil else { return false }
      replacements[ObjectIdentifier(module)] = replacement
      return true
    }
  }

  // MARK: Loading

  func load(_ plan: LoadPlan, into container: Container) async throws {
    let registries = container.moduleRegistries
    let caller = EngineLock.hold { ModuleRun.starting }
    let load: Load
    switch EngineLock.change({ admit(plan, container.layer, registries, caller, &$0) }) {
    case .loaded: return
    case .refuse(let error): throw error
    case .join(let existing): load = existing
    case .lead(let new, let launches):
      load = new
      for (run, previous) in launches { run.launch(in: container, after: previous) }
      // A task of its own, so that one caller's cancellation spares the others.
      Task { await lead(new, in: container) }
    }
    defer {
      EngineLock.hold { caller?.awaited.removeAll { run in load.runs.contains { $0 === run } } }
    }
    try await load.finished.waitUnlessCancelled()
    if let failure = EngineLock.hold({ load.failure }) { throw failure }
  }

  private func admit(
    _ plan: LoadPlan, _ layer: Layer, _ registries: [ModuleRegistry], _ caller: ModuleRun?,
    _ trash: inout Trash
  ) -> Admission {
    guard let last = plan.steps.last else { return .loaded }
    var known: [ObjectIdentifier: ModuleRun] = [:]
    for step in plan.steps {
      known[step.id] = registries.lazy.compactMap { $0.runs[step.id] }.first
    }
    if plan.steps.allSatisfy({ known[$0.id]?.isKept == true && known[$0.id]?.started != nil }) {
      return .loaded
    }
    guard shutdown == nil, !isForgotten else { return .refuse(.interrupted("\(last.module)")) }
    if let caller, let path = plan.steps.lazy.compactMap({ known[$0.id]?.path(to: caller) }).first {
      let via = known[last.id] == nil ? ["\(last.module)"] : []
      return .refuse(.cycle([caller.name] + via + path.map(\.name)))
    }
    let key = plan.steps.map(\.id)
    if let load = loads[key] {
      caller?.awaited += load.runs
      return .join(load)
    }
    let load = Load(key: key)
    var launches: [(run: ModuleRun, previous: ModuleRun?)] = []
    for step in plan.steps {
      let run =
        known[step.id]
        ?? ModuleRun(
          step.module, requirements: step.requirements.compactMap { known[$0] }, in: layer)
      if known.updateValue(run, forKey: step.id) == nil {
        runs[step.id] = run
        launches.append((run, leaving[step.id]))
      }
      // A child cannot take back what its ancestor loads, so that must stay once it has started.
      if run.layerID == ObjectIdentifier(layer) {
        run.claims += 1
      } else {
        run.isWantedByChild = true
      }
      load.runs.append(run)
    }
    caller?.awaited += load.runs
    loads[key] = load
    return .lead(load, launching: launches)
  }

  private func lead(_ load: Load, in container: Container) async {
    let failure = await firstFailure(among: load.runs)
    let abandoned = EngineLock.change { trash in
      var abandoned: [ModuleRun] = []
      for run in load.runs {
        if failure == nil { run.keep(&trash) }
        guard run.layerID == ObjectIdentifier(container.layer) else { continue }
        run.claims -= 1
        let id = ObjectIdentifier(run.module)
        let isUnwanted = run.claims == 0 && !run.isKept && !run.isWantedByChild
        guard isUnwanted || run.failure != nil, runs[id] === run, shutdown == nil else { continue }
        leaving[id] = runs.removeValue(forKey: id)
        abandoned.append(run)
      }
      return abandoned
    }
    if !abandoned.isEmpty {
      await Shutdown(container, within: TimeLimit(seconds: 10)).takeBack(abandoned)
    }
    EngineLock.hold {
      for run in abandoned where leaving[ObjectIdentifier(run.module)] === run {
        leaving[ObjectIdentifier(run.module)] = nil
      }
      loads[load.key] = nil
      load.failure = failure
    }
    load.finished.fire()
  }

  private func firstFailure(among runs: [ModuleRun]) async -> LifecycleError? {
    await withTaskGroup(of: LifecycleError?.self) { group in
      for run in runs {
        group.addTask {
          try? await run.settled.waitUnlessCancelled()
          return EngineLock.hold { run.failure }
        }
      }
      for await failure in group where failure != nil {
        group.cancelAll()
        return failure
      }
      return nil
    }
  }

  // MARK: Ending

  func shutDown(_ container: Container, within limit: TimeLimit) async -> [LifecycleError] {
    let task = EngineLock.hold {
      let (active, leaving) = (Array(runs.values), Array(leaving.values))
      let task =
        shutdown ?? Task { await Shutdown(container, within: limit).end(active, after: leaving) }
      shutdown = task
      return task
    }
    return await task.value
  }

  /// After a reset: nothing is stopped, but nothing stays subscribed.
  func forget() {
    let runs = EngineLock.hold {
      isForgotten = true
      defer { self.runs = [:] }
      return Array(self.runs.values)
    }
    for run in runs {
      run.cancelStart()
      run.cleanUp()
      run.settled.fire()
    }
  }
}

extension ModuleRun {
  /// The runs through which this one waits for `other`, both included. The caller holds the lock.
  fileprivate func path(to other: ModuleRun) -> [ModuleRun]? {
    var visited: Set<ObjectIdentifier> = []
    func search(_ run: ModuleRun) -> [ModuleRun]? {
      if run === other { return [run] }
      guard run.isStarting, visited.insert(ObjectIdentifier(run)).inserted else { return nil }
      for next in run.requirements + run.awaited {
        if let rest = search(next) { return [run] + rest }
      }
      return nil
    }
    return search(self)
  }
}
