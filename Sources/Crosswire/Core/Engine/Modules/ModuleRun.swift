/// One attempt to load one module, and its life until it stops. The engine lock guards its variables.
final class ModuleRun: @unchecked Sendable {
  enum Phase {
    /// Waiting for its requirements, or in `register` or `start`.
    case starting
    case running(LoadedModule)
    /// If it was given up while `start` was still at work, it ends itself when that returns.
    case over(LifecycleError)

    var loaded: LoadedModule? { if case .running(let module) = self { module } else { nil } }
  }

  let module: any DependencyModule.Type
  let requirements: [ModuleRun]
  let journal: Journal
  /// They fire when it leaves `starting`, when a rollback has taken back its registrations, and when
  /// the teardowns of that rollback are done.
  let (settled, withdrawn, gone) = (Signal(), Signal(), Signal())
  private(set) var phase = Phase.starting
  /// How many loads in progress need it.
  var claims = 0
  /// A load that needed it has succeeded, or is a child's, so no other module's failure takes it back.
  var isKept = false
  /// The runs that its `start` is waiting for, and the task that calls `start` itself.
  var awaited: [ModuleRun] = []
  private(set) var startingTask: Int?
  private var task: Task<Void, Never>?

  /// Starts it once its requirements have, and `previous`, an earlier run of the module, is gone.
  init(
    _ module: any DependencyModule.Type, requiring requirements: [ModuleRun],
    in container: Container, after previous: ModuleRun?
  ) {
    (self.module, self.requirements) = (module, requirements)
    journal = Journal(ofModule: module, in: container.store.node)
    journal.run = self
    task = Task {
      await previous?.gone.wait()
      let phase = await Build.$ofTask.withValue(Weak()) { await start(in: container) }
      guard !settle(phase) else { return }
      // In a task of its own, since this one is cancelled.
      Task { await endLate(wasStarted: phase.loaded != nil, in: container) }
    }
  }

  var id: DependencyID { DependencyID(module) }
  var name: String { typeName(module) }
  var failure: LifecycleError? { if case .over(let error) = phase { error } else { nil } }
  var interruption: LifecycleError { LifecycleError(.interrupted, name) }

  // MARK: With no lock

  private func start(in container: Container) async -> Phase {
    for requirement in requirements {
      await requirement.settled.wait()
      if let failure = Engine.locked({ requirement.failure }) { return .over(failure) }
    }
    guard !Task.isCancelled else { return .over(interruption) }
    Engine.locked { (startingTask, journal.isStarting) = (System.taskIdentity, true) }
    Counter.startingModules.add(1)
    defer { Counter.startingModules.add(-1) }
    let instant = System.monotonicSeconds
    do {
      try await Work.$ofTask.withValue(Work(module: journal)) {
        try await container.asCurrent {
          container.atomically { module.register(in: $0) }
          try await module.start(in: container)
        }
      }
    } catch {
      let isInterrupted = Task.isCancelled && error is CancellationError
      return .over(isInterrupted ? interruption : LifecycleError(.startFailed, name, error: error))
    }
    return .running(LoadedModule(type: module, startDuration: System.monotonicSeconds - instant))
  }

  /// False if it was given up meanwhile. Its journal then stays open, so that no ending commits it.
  private func settle(_ new: Phase) -> Bool {
    defer { settled.fire() }
    return Engine.locked {
      guard case .starting = phase else { return false }
      (phase, journal.isStarting) = (new, false)
      return true
    }
  }

  /// Undoes what a `start` did after it was given up.
  private func endLate(wasStarted: Bool, in container: Container) async {
    if wasStarted { _ = await callStop(in: container, within: TimeLimit()) }
    halt()
    Engine.locked {
      journal.rollBack()
      journal.isStarting = false
    }
  }

  /// Gives up its `start`, and ends its subscriptions.
  func halt() {
    Engine.locked {
      if case .starting = phase { phase = .over(interruption) }
      return task
    }?.cancel()
    settled.fire()
    for cancel in Engine.locked({ journal.subscriptions.take() }) { cancel() }
  }

  private func callStop(in home: Container, within limit: TimeLimit) async -> [LifecycleError] {
    await limit.perform("stop", of: name) {
      await home.asCurrent { await self.module.stop(in: home) }
    }
  }

  /// Stops the modules, newest first, past whatever overruns.
  static func stop(_ runs: [ModuleRun], in container: Container, within limit: TimeLimit) async
    -> [LifecycleError]
  {
    var faults: [LifecycleError] = []
    for run in runs { Engine.locked { run.task }?.cancel() }
    for run in runs where !run.settled.isFired {
      faults += await limit.perform("start", of: run.name) {
        try await run.settled.waitUnlessCancelled()
      }
    }
    for run in Engine.locked({ runs.sorted { $0.phase.loaded?.order ?? .max } }).reversed() {
      if Engine.locked({ run.phase.loaded != nil }) {
        faults += await run.callStop(in: container, within: limit)
      }
      Engine.locked { run.phase = .over(run.failure ?? run.interruption) }
      run.halt()
    }
    return faults
  }
}
