/// The modules of one container, from its first load to its next reset. The engine lock guards it.
final class ModuleRegistry: ResetObserver, @unchecked Sendable {
  enum Phase {
    case open
    case shuttingDown(Task<[LifecycleError], Never>)
    /// The container has been reset, and gets a new registry.
    case closed
  }

  private(set) var phase = Phase.open
  var runs: [DependencyID: ModuleRun] = [:]
  /// Runs that a failed load is still taking back.
  var leaving: [DependencyID: ModuleRun] = [:]
  /// By the modules of their plans.
  var loads: [[DependencyID]: Load] = [:]
  private(set) var replacements: [DependencyID: any DependencyModule.Type] = [:]

  var isOpen: Bool { if case .open = phase { true } else { false } }

  var loaded: [LoadedModule] {
    runs.values.compactMap(\.started).inOrder { $0.order < $1.order }.map(\.module)
  }

  /// False if the module is here already.
  func replace(_ module: any DependencyModule.Type, with replacement: any DependencyModule.Type)
    -> Bool
  {
    guard runs[DependencyID(module)] == nil else { return false }
    replacements[DependencyID(module)] = replacement
    return true
  }

  /// Callers who overlap share one shutdown.
  func shutDown(_ container: Container, within limit: TimeLimit) -> Task<[LifecycleError], Never> {
    if case .shuttingDown(let task) = phase { return task }
    let (active, leaving) = ([ModuleRun](runs.values), [ModuleRun](leaving.values))
    let task = Task { await Shutdown(container, within: limit).end(active, after: leaving) }
    phase = .shuttingDown(task)
    return task
  }

  /// After a reset: nothing is stopped, but nothing stays subscribed. It takes the lock.
  func forget() {
    let forgotten = Engine.locked {
      defer { (phase, runs) = (.closed, [:]) }
      return [ModuleRun](runs.values)
    }
    for run in forgotten {
      run.cancelStart()
      run.handle(.end)
      Engine.change { run.sponsor.forgetRegistrations(&$0) }
    }
  }
}

// The caller holds the engine lock.
extension Layer {
  var moduleRegistry: ModuleRegistry? { extras?.modules.flatMap { $0 as? ModuleRegistry } }

  var requiredModuleRegistry: ModuleRegistry {
    let registry = moduleRegistry ?? ModuleRegistry()
    requiredExtras.modules = registry
    return registry
  }

  /// This layer's and its ancestors', nearest first.
  var moduleRegistries: [ModuleRegistry] {
    Chain(from: self, stage: nil).layers.compactMap(\.moduleRegistry)
  }
}
