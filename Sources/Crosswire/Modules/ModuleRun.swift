/// One attempt to load one module, and its life until it stops. The engine lock guards its variables.
final class ModuleRun: @unchecked Sendable {
  enum Phase {
    /// Waiting for its requirements, or in `register` or `start`.
    case starting
    case running(LoadedModule, order: UInt64)
    case failed(LifecycleError)
    /// It was given up while `start` was still at work. When that returns, the run ends itself.
    case overdue
    case ended
  }

  enum Event {
    /// `start` has returned.
    case succeed(LoadedModule)
    /// `start` has thrown, or will never be called.
    case fail(LifecycleError)
    /// A shutdown, a rollback or a reset is done with it.
    case end
  }

  let module: any DependencyModule.Type
  let requirements: [ModuleRun]
  let sponsor: Sponsor
  /// Fires when it leaves `starting`.
  let settled: Signal = Signal()
  /// Fires when a rollback has left nothing of it.
  let gone: Signal = Signal()
  private(set) var phase = Phase.starting
  /// How many loads in progress need it.
  var claims = 0
  var isWantedByChild = false
  /// A load that needed it has succeeded, so no failure takes it back.
  private(set) var isKept = false
  /// The loads that its `start` is waiting for.
  var awaited: [[ModuleRun]] = []
  /// The task that calls `start` itself.
  private(set) var startingTask: Int?
  private var task: Task<Void, Never>?

  init(_ module: any DependencyModule.Type, requirements: [ModuleRun], in layer: Layer) {
    (self.module, self.requirements) = (module, requirements)
    sponsor = Sponsor(in: layer)
    sponsor.run = self
  }

  var id: DependencyID { DependencyID(module) }
  var name: String { typeName(module) }
  var isStarting: Bool { if case .starting = phase { true } else { false } }

  var started: (module: LoadedModule, order: UInt64)? {
    if case .running(let module, let order) = phase { (module, order) } else { nil }
  }

  var failure: LifecycleError? {
    switch phase {
    case .starting, .running: nil
    case .failed(let error): error
    case .overdue, .ended: .interrupted(name)
    }
  }

  /// Every change of phase. It takes the lock, and returns the phase that the run was in.
  @discardableResult
  func handle(_ event: Event) -> Phase {
    var cleanups: [@Sendable () -> Void] = []
    let before = Engine.locked {
      let before = phase
      switch (phase, event) {
      case (.starting, .succeed(let loaded)): phase = .running(loaded, order: Serial.next())
      case (.starting, .fail(let error)): phase = .failed(error)
      case (.starting, .end): phase = .overdue
      case (.overdue, .succeed), (.overdue, .fail), (.running, .end): phase = .ended
      case (.overdue, .end), (.failed, .end), (.ended, .end): break
      case (.running, _), (.failed, _), (.ended, _): assertionFailure("`start` ends only once")
      }
      if case .end = event, let due = sponsor.cleanups {
        // An overdue `start` may add more.
        (cleanups, sponsor.cleanups) = (due, sponsor.isStarting ? [] : nil)
      }
      return before
    }
    for cleanup in cleanups { cleanup() }
    settled.fire()
    return before
  }

  /// The caller holds the engine lock.
  func keep(_ change: inout Change) {
    isKept = true
    for saved in sponsor.replaced.take() ?? [] { change.discard(saved) }
  }

  /// Starts it once its requirements have, and `previous`, an earlier run of the module, is gone.
  /// The caller holds the engine lock.
  func launch(in container: Container, after previous: ModuleRun?) {
    task = Task {
      await previous?.gone.wait()
      await Flight.leavingCurrentBuild {
        let event = await start(in: container)
        guard case .overdue = handle(event) else { return }
        // In a task of its own, since this one is cancelled.
        Task { await Shutdown(container).endOverdue(self, after: event) }
      }
    }
  }

  private func start(in container: Container) async -> Event {
    for requirement in requirements {
      await requirement.settled.wait()
      if let failure = Engine.locked({ requirement.failure }) { return .fail(failure) }
    }
    guard !Task.isCancelled else { return .fail(.interrupted(name)) }
    Engine.locked { startingTask = System.taskIdentity }
    let (date, instant) = (System.wallClockSeconds, System.monotonicSeconds)
    do {
      try await sponsor.sponsoring {
        try await container.asCurrent {
          container.atomically { module.register(in: container) }
          try await module.start(in: container)
        }
      }
    } catch {
      let isInterrupted = Task.isCancelled && error is CancellationError
      return .fail(isInterrupted ? .interrupted(name) : .startFailed(name, error))
    }
    let duration = System.monotonicSeconds - instant
    return .succeed(LoadedModule(type: module, startedAt: date, startDuration: duration))
  }

  func cancelStart() { Engine.locked { task }?.cancel() }
}

extension Container {
  /// As `withCurrent`, but objects made for the process's root stay free to follow their readers.
  final func asCurrent(_ operation: () async throws -> Void) async rethrows {
    try await Home.bind(self === Container.processRoot ? nil : Home(self), operation)
  }
}
