/// The modules of one store. The engine lock guards its variables.
final class ModuleRegistry: @unchecked Sendable {
  /// It takes no more loads once it is stopping.
  private(set) var stopping: Task<[LifecycleError], Never>?
  var runs: [DependencyID: ModuleRun] = [:]
  /// Runs that a failed load is still taking back.
  var leaving: [DependencyID: ModuleRun] = [:]
  var replacements: [DependencyID: any DependencyModule.Type] = [:]

  /// Cancels the starts, and ends the subscriptions. Like `stop`, it takes the lock itself.
  func halt() { for run in Engine.locked({ runs }).values { run.halt() } }

  /// Callers who overlap share one stop, and the first gets its faults.
  func stop(in container: Container, within limit: TimeLimit) async -> [LifecycleError] {
    let (task, isFirst) = Engine.locked {
      if let stopping { return (stopping, false) }
      let (runs, leaving) = ([ModuleRun](runs.values), leaving)
      stopping = Task {
        // Not for their teardowns, which may be waiting for this very ending.
        for run in leaving.values { await run.withdrawn.wait() }
        let faults = await ModuleRun.stop(runs, in: container, within: limit)
        Engine.locked {
          for run in runs where !run.journal.isStarting { run.journal.commit(to: nil) }
        }
        return faults
      }
      return (stopping!, true)
    }
    let faults = await task.value
    return isFirst ? faults : []
  }
}

// The caller holds the engine lock.
extension Container {
  var moduleRegistry: ModuleRegistry { store.modules.filled(with: ModuleRegistry()) }

  /// This container's and its ancestors', nearest first.
  var moduleRegistries: [ModuleRegistry] {
    chain.drop { $0.rank > store.rank }.compactMap(\.modules)
  }

  func run(of id: DependencyID) -> ModuleRun? { moduleRegistries.compactMap { $0.runs[id] }.first }

  func replacement(for module: any DependencyModule.Type) -> any DependencyModule.Type {
    moduleRegistries.compactMap { $0.replacements[DependencyID(module)] }.first ?? module
  }
}
