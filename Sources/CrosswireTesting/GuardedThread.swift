import Crosswire
import Foundation

/// Runs code on a thread of its own, where a Crosswire failure parks the thread instead of trapping.
enum GuardedThread {
  struct Failure {
    let message: String
    let error: ResolutionError?
  }

  typealias PropertyHandler = @Sendable (ThreadObserver.Property) -> Void

  /// Blocks until `body` has returned, thrown or trapped. With `noteProperty`, the caller is the main
  /// actor, and the thread stands in for it.
  static func run(
    in container: Container, reading property: ThreadObserver.Property? = nil,
    body: @escaping () throws -> Void, noteProperty: PropertyHandler? = nil
  ) -> Failure? {
    let done = DispatchSemaphore(value: 0)
    let failure = Locked<Failure?>(nil)
    // The caller is blocked while the thread uses these. Swift 6.2 crashes on a tuple of the two.
    let body = Unchecked(body)
    let property = Unchecked(property)
    @Sendable func end(_ result: Failure?) {
      failure.withLock { $0 = result }
      done.signal()
    }
    let holdsMainActor = noteProperty != nil
    func detach(_ work: @escaping @Sendable () -> Void) {
      holdsMainActor ? MainActorStandIn.run(work, on: Thread.detach) : Thread.detach(work)
    }
    detach {
      observer(reading: property.value, noteProperty, holdsMainActor: holdsMainActor, trapped: end)
        .observe {
          do {
            try container.withCurrent(body.value)
            end(nil)
          } catch {
            end(Failure(message: "\(error)", error: error as? ResolutionError))
          }
        }
    }
    done.wait()
    return failure.withLock { $0 }
  }

  /// Starts tasks that run on guarded threads, where the system has task executors.
  static func taskLauncher(noteProperty: @escaping PropertyHandler) -> TaskLauncher? {
    guard #available(macOS 15, iOS 18, tvOS 18, watchOS 11, visionOS 2, *) else { return nil }
    let executor = Executor(noteProperty: noteProperty)
    return { operation in Task(executorPreference: executor, operation: operation) }
  }

  @available(macOS 15, iOS 18, tvOS 18, watchOS 11, visionOS 2, *)
  private final class Executor: TaskExecutor {
    private let noteProperty: PropertyHandler

    init(noteProperty: @escaping PropertyHandler) { self.noteProperty = noteProperty }

    func enqueue(_ job: consuming ExecutorJob) {
      let job = UnownedJob(job)
      Thread.detach { [self] in
        // A trap reaches those who wait for the build as its error.
        observer(reading: nil, noteProperty, holdsMainActor: false) { _ in }.observe {
          runOnThisThread(job)
        }
      }
    }
  }

  private static func observer(
    reading property: ThreadObserver.Property?, _ noteProperty: PropertyHandler?,
    holdsMainActor: Bool, trapped: @escaping (Failure) -> Void
  ) -> ThreadObserver {
    let guardErrand: ThreadObserver.ErrandGuard = { errand in
      _ = run(in: .shared, body: errand, noteProperty: noteProperty ?? { _ in })
    }
    return ThreadObserver(
      reading: property, noteProperty: noteProperty, holdsMainActor: holdsMainActor,
      guardErrand: guardErrand
    ) { message, error in
      trapped(Failure(message: message, error: error))
      // Swift cannot unwind, so the thread stays here until the process ends.
      while true { Thread.sleep(forTimeInterval: 3600) }
    }
  }
}

extension Thread {
  /// With the stack of a main thread, which is what the code under test may expect.
  static func detach(_ body: @escaping @Sendable () -> Void) {
    let thread = Thread(block: body)
    thread.stackSize = 8 << 20
    thread.start()
  }
}
