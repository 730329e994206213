import Crosswire
import Foundation

/// Runs code as the main actor on another thread, while the main actor itself waits.
///
/// A failure parks its thread for good, which the real main thread could not survive. The runtime
/// knows the current actor by its executor, so isolation checks pass on a thread that runs a job in
/// the name of the main actor's.
actor MainActorStandIn {
  private final class Executor: SerialExecutor {
    let awaitsJob: Locked<Bool> = Locked(false)

    func enqueue(_ job: UnownedJob) {
      awaitsJob.withLock { $0 = false }
      Thread.detach { job.runSynchronously(on: MainActor.sharedUnownedExecutor) }
    }

    func asUnownedSerialExecutor() -> UnownedSerialExecutor {
      UnownedSerialExecutor(ordinary: self)
    }
  }

  private nonisolated let executor: Executor = Executor()

  /// It is the main actor's, except while its one job is on the way.
  nonisolated var unownedExecutor: UnownedSerialExecutor {
    executor.awaitsJob.withLock { $0 }
      ? executor.asUnownedSerialExecutor() : MainActor.sharedUnownedExecutor
  }

  /// An isolated task goes straight to its executor. Any other would need a thread of the
  /// cooperative pool, and all of those may be waiting for the main actor.
  private func launch(_ body: @escaping @Sendable () -> Void) {
    executor.awaitsJob.withLock { $0 = true }
    Task { withExtendedLifetime(self, body) }
  }

  /// The caller is on the main actor, and blocks it until `body` has returned or parked.
  static func detach(_ body: @escaping @Sendable () -> Void) {
    MainActorStandIn().assumeIsolated { $0.launch(body) }
  }
}
