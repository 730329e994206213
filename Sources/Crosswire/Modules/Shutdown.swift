/// How long one `stop` or teardown may take.
struct TimeLimit: Sendable {
  let seconds: Double
  /// Returns when the time for `subject` is up, or throws when cancelled. Tests replace it.
  let elapse: @Sendable (_ subject: String) async throws -> Void

  init(seconds: Double, elapse: (@Sendable (String) async throws -> Void)? = nil) {
    self.seconds = seconds
    let nanoseconds = UInt64(seconds > 0 ? min(seconds, 1e9) * 1e9 : 0)
    self.elapse = elapse ?? { _ in try await Task.sleep(nanoseconds: nanoseconds) }
  }
}

/// Stops modules and tears down values, carrying on past whatever fails or overruns.
final class Shutdown {
  private let container: Container
  private let limit: TimeLimit
  private var failures: [LifecycleError] = []
  private var tornDown: [ObjectIdentifier: Built] = [:]

  init(_ container: Container, within limit: TimeLimit) {
    self.container = container
    self.limit = limit
  }

  /// Ends everything that belongs to the container.
  func end(_ runs: [ModuleRun], after leaving: [ModuleRun]) async -> [LifecycleError] {
    // A value that is still being built may have a teardown.
    for wait in EngineLock.hold({ Flights.beginWaitsForAsyncBuilds(ownedBy: container.layer) }) {
      await perform("factory", of: wait.target.path.last?.label.description ?? "") {
        try await wait.signal?.waitUnlessCancelled()
      }
      EngineLock.hold { Flights.end(wait) }
    }
    for run in leaving {
      await perform("stop", of: run.name) { try await run.gone.waitUnlessCancelled() }
    }
    await stop(runs, sparingSingletons: false)
    await tearDown { _ in true }
    container.reset()
    return failures
  }

  /// Undoes the runs of a failed load.
  func takeBack(_ runs: [ModuleRun]) async {
    await stop(runs, sparingSingletons: true)
    for run in runs.sorted(by: { $0.ticket > $1.ticket }) {
      run.takeBackRegistrations(from: container.layer)
    }
    for run in runs { run.gone.fire() }
  }

  private func stop(_ runs: [ModuleRun], sparingSingletons: Bool) async {
    for run in runs { run.cancelStart() }
    for run in runs where !run.settled.isFired {
      await perform("start", of: run.name) { try await run.settled.waitUnlessCancelled() }
    }
    let newestFirst = EngineLock.hold {
      runs.map { (run: $0, order: $0.started?.order) }.sorted {
        $0.order ?? .max > $1.order ?? .max
      }
    }
    for (run, order) in newestFirst {
      // Values that belong to no module end before the module that they were built from.
      await tearDown { built in
        built.registration?.details?.module == nil && (built.followsOverrides || !sparingSingletons)
          && built.reads.contains {
            !run.registeredIDs.isDisjoint(with: [$0.id, $0.followed ?? $0.id])
          }
      }
      if order != nil {
        await perform("stop", of: run.name) { [container] in
          await container.asCurrent { await run.module.stop(in: container) }
        }
      }
      run.cleanUp()
      run.settled.fire()
      await tearDown { $0.registration?.details?.module === run }
    }
  }

  /// Runs the teardowns of the matching values, newest first. `matches` runs under the engine lock.
  private func tearDown(where matches: (Built) -> Bool) async {
    // A teardown may build further values, so look again after each round.
    while true {
      let due = EngineLock.hold {
        container.layer.cachedValues.filter {
          $0.registration?.details?.teardown != nil && tornDown[ObjectIdentifier($0)] == nil
            && matches($0)
        }
      }
      if due.isEmpty { return }
      for built in due.sorted(by: { $0.details?.serial ?? 0 > $1.details?.serial ?? 0 }) {
        tornDown[ObjectIdentifier(built)] = built
        guard let registration = built.registration, let work = built.teardown else { continue }
        // The value is handed to this one task, which the shutdown waits for.
        let teardown = Unchecked(work)
        await perform("teardown", of: registration.label.description) { [container] in
          try await container.asCurrent { try await teardown.value() }
        }
      }
    }
  }

  /// Not a task group, which would wait for work that ignores its cancellation.
  private func perform(
    _ kind: String, of subject: String, _ work: @escaping @Sendable () async throws -> Void
  ) async {
    let outcome = Locked<LifecycleError??>(nil)
    let decided = Signal()
    @Sendable func decide(_ failure: LifecycleError?) {
      outcome.withLock { if $0 == nil { $0 = .some(failure) } }
      decided.fire()
    }
    let worker = Task {
      do {
        try await work()
        decide(nil)
      } catch {
        decide(.teardownFailed(subject, error))
      }
    }
    let timer = Task { [limit] in
      try await limit.elapse(subject)
      decide(.timedOut(subject, during: kind, after: limit.seconds))
    }
    await decided.wait()
    timer.cancel()
    if let failure = outcome.withLock({ $0 ?? nil }) {
      worker.cancel()
      failures.append(failure)
    }
  }
}

extension Built {
  fileprivate var teardown: (() async throws -> Void)? {
    guard let registration, let retained else { return nil }
    let copy = Built(registration.valueType, registration: nil)
    retained.copy(registration.valueType, to: copy.value)
    copy.hasValue = true
    return withExtendedLifetime(copy) { registration.details?.teardown?(copy.value) }
  }
}
