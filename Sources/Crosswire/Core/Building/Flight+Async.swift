// The build of an async factory.
extension Flight {
  /// Weak, because a task that the factory starts keeps it for as long as it runs.
  private struct Ambient {
    weak var flight: Flight?
  }

  @TaskLocal private static var ambient: Ambient?

  /// The unfinished async build that the task is part of.
  @inline(never)
  static var ofCurrentTask: Flight? {
    ambient?.flight.flatMap { flight in Engine.locked { flight.isFinished } ? nil : flight }
  }

  /// Runs `work` as no part of any async build.
  static func leavingCurrentBuild(_ work: () async -> Void) async {
    await $ambient.withValue(nil, operation: work)
  }

  /// In a task of its own, so that the caller's cancellation does not reach other waiters.
  func launch() {
    let home = requiredHome
    entryHome = ObjectIdentifier(home)
    Counter.asyncBuilds.add(1)
    let launchTask = Engine.locked { container.layer.extras?.launchTask } ?? { Task(operation: $0) }
    launchTask { [self] in
      await Home.bind(home) {
        await Self.$ambient.withValue(Ambient(flight: self)) {
          guard let make = registration?.details?.asyncMaker else { return }
          do {
            let value = try await make(container)
            Trace.end(self, .built)
            _ = finish(with: .success(value))
          } catch {
            Trace.end(self, .failed)
            _ = finish(with: .failure(error))
          }
        }
      }
      Counter.asyncBuilds.add(-1)
    }
  }
}
