/// Runs code in the name of the main actor on another thread, so that isolation checks pass there.
///
/// Invariant: the main actor is blocked meanwhile, or the program is about to stop. The runtime knows
/// the current actor by its executor, and this one's job runs on the main actor's.
package actor MainActorStandIn {
  package typealias Launcher = @Sendable (_ job: @escaping @Sendable () -> Void) -> Void

  private final class Executor: SerialExecutor {
    let awaitsJob: Locked<Bool> = Locked(false)
    private let launch: Launcher

    init(launch: @escaping Launcher) { self.launch = launch }

    func enqueue(_ job: UnownedJob) {
      awaitsJob.withLock { $0 = false }
      launch { job.runSynchronously(on: MainActor.sharedUnownedExecutor) }
    }

    func asUnownedSerialExecutor() -> UnownedSerialExecutor {
      UnownedSerialExecutor(ordinary: self)
    }
  }

  private nonisolated let executor: Executor

  private init(launch: @escaping Launcher) { executor = Executor(launch: launch) }

  /// It is the main actor's, except while its one job is on the way.
  package nonisolated var unownedExecutor: UnownedSerialExecutor {
    executor.awaitsJob.withLock { $0 }
      ? executor.asUnownedSerialExecutor() : MainActor.sharedUnownedExecutor
  }

  /// The caller is on the main actor, and blocks it until `body` has returned or parked.
  package static func run(_ body: @escaping @Sendable () -> Void, on launch: @escaping Launcher) {
    MainActorStandIn(launch: launch).assumeIsolated { $0.start(body) }
  }

  /// An isolated task goes straight to its executor. Any other would need a thread of the
  /// cooperative pool, and all of those may be waiting for the main actor.
  private func start(_ body: @escaping @Sendable () -> Void) {
    executor.awaitsJob.withLock { $0 = true }
    Task { withExtendedLifetime(self, body) }
  }

  private func call(_ body: Unchecked<() -> Void>) { body.value() }

  /// Runs `body` on this thread. If no task can start within a second, it runs under no name.
  static func runHere(_ body: @escaping () -> Void) {
    let arrived = Locked<Unchecked<() -> Void>?>(nil)
    let standIn = MainActorStandIn { job in arrived.withLock { $0 = Unchecked(job) } }
    standIn.executor.awaitsJob.withLock { $0 = true }
    let unchecked = Unchecked(body)
    Task { await standIn.call(unchecked) }
    for _ in 0..<1000 {
      if let job = arrived.withLock({ $0 }) { return job.value() }
      System.sleepOneMillisecond()
    }
    body()
  }
}
