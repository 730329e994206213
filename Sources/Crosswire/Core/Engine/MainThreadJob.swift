/// A resolve that another thread, deep in a synchronous graph, needs the main thread to make. That thread
/// waits.
final class MainThreadJob: @unchecked Sendable {
  /// How many seconds a synchronous resolve waits for the main thread to begin, before it fails.
  @TaskLocal static var patience = 15

  private let work: () throws -> Value
  private let (build, binding) = (Build.current, TaskBinding.current)
  private let observer = ThreadObserver()
  private var outcome: Result<Value, any Error>?

  init(_ work: @escaping () throws -> Value) {
    (self.work, observer.noteProperty) = (work, ThreadObserver.current?.noteProperty)
  }

  /// Nil if the main thread did not begin in time: it may be waiting for the caller. It takes the lock.
  func run(mayGiveUp: Bool) -> Result<Value, any Error>? {
    let deadline = System.monotonicSeconds + (mayGiveUp ? Double(Self.patience) : .infinity)
    Engine.locked { Engine.shared.mainThreadJobs.append(self) }
    Task.detached(priority: Task.currentPriority) { @MainActor in
      Engine.locked { while Self.runNext() {} }
    }
    return Engine.locked {
      EngineMutex.wakeAll()
      Engine.block {
        outcome != nil
          || System.monotonicSeconds >= deadline && Engine.shared.mainThreadJobs.has(self)
      }
      Engine.shared.mainThreadJobs.removeAll { $0 === self }
      return outcome
    }
  }

  /// Gives up the lock while the job runs.
  static func runNext() -> Bool {
    guard let job = Engine.shared.mainThreadJobs.popLast() else { return false }
    var result: Result<Value, any Error>?
    Engine.shared.unlock()
    job.observer.observe {
      Build.working(for: job.build) {
        result = Result { try TaskBinding.ofTask.withValue(job.binding, operation: job.work) }
      }
    }
    EngineMutex.lock()
    Engine.keep(job)?.outcome = result.take()
    EngineMutex.wakeAll()
    return true
  }
}
