/// Stops modules and tears down values, carrying on past whatever fails or overruns.
final class Shutdown {
  private let container: Container
  private let limit: TimeLimit
  private var failures: [LifecycleError] = []
  /// What a teardown ends does not wait for other teardowns, which may be waiting for it.
  @TaskLocal private static var isInTeardown = false

  init(_ container: Container, within limit: TimeLimit = TimeLimit(seconds: 10)) {
    (self.container, self.limit) = (container, limit)
  }

  /// Ends everything that belongs to the container.
  func end(_ runs: [ModuleRun], after leaving: [ModuleRun]) async -> [LifecycleError] {
    for run in leaving {
      await perform("stop", of: run.name) { try await run.gone.waitUnlessCancelled() }
    }
    await stop(runs, isRollback: false)
    // Descendants may have values of its registrations too.
    return await run(container.reset(.ending))
  }

  /// Undoes the runs of a failed load.
  func takeBack(_ runs: [ModuleRun]) async {
    await stop(runs, isRollback: true)
    await takeBackRegistrations(of: runs)
    for run in runs { run.gone.fire() }
  }

  /// Undoes what a `start` did after it was given up.
  func endOverdue(_ run: ModuleRun, after event: ModuleRun.Event) async {
    if case .succeed = event { await callStop(of: run) }
    run.handle(.end)
    await takeBackRegistrations(of: [run])
  }

  /// Runs teardowns, dependents first.
  @discardableResult
  func run(_ teardowns: [Teardown]) async -> [LifecycleError] {
    for teardown in teardowns.inOrder(by: { $0.serial > $1.serial })
    where Engine.locked({ teardown.isDue }) {
      await perform("teardown", of: teardown.registration.label.description) { [container] in
        try await Self.$isInTeardown.withValue(true) {
          try await container.asCurrent { try await teardown.run() }
        }
      }
    }
    return failures
  }

  /// Fires when a shutdown of `layer` has run the teardowns that it is at. A child does not wait for
  /// that, since one of them may be waiting for the child's request to end.
  static func round(in layer: Layer) -> Signal? {
    let round = Engine.locked { layer.extras?.shutdownRound }
    return round == nil || isInTeardown ? nil : round
  }

  /// Stops the modules, and runs the teardowns around them.
  func stop(_ runs: [ModuleRun], isRollback: Bool) async {
    for run in runs { run.cancelStart() }
    for run in runs where !run.settled.isFired {
      await perform("start", of: run.name) { try await run.settled.waitUnlessCancelled() }
    }
    let newestFirst = Engine.locked {
      runs.inOrder { $0.started?.order ?? .max > $1.started?.order ?? .max }
    }
    await awaitAsyncBuilds(of: isRollback ? runs : nil)
    let schedule = TeardownSchedule(
      in: container.layer, stopping: newestFirst, isRollback: isRollback)
    for (index, run) in newestFirst.enumerated() {
      await follow(schedule, upTo: 2 * index)
      if Engine.locked({ run.started != nil }) { await callStop(of: run) }
      run.handle(.end)
      await follow(schedule, upTo: 2 * index + 1)
    }
    await follow(schedule, upTo: 2 * runs.count)
  }

  /// A value that is still being built may have a teardown.
  private func awaitAsyncBuilds(of runs: [ModuleRun]?) async {
    var flights: [Flight] = []
    Engine.locked {
      container.layer.forEachActive { layer in
        for case let flight as Flight in layer.pending
        where flight.owner === container.layer && flight.registration?.isAsync == true
          && runs?.contains(where: { $0.sponsor === flight.registration?.sponsor }) != false
        {
          flights.append(flight)
        }
      }
    }
    for flight in flights {
      await perform("factory", of: flight.label.description) {
        while let news = Engine.locked({ flight.isFinished ? nil : flight.nextNews }) {
          try await news.waitUnlessCancelled()
        }
      }
    }
  }

  private func follow(_ schedule: TeardownSchedule, upTo turn: Int) async {
    // A scope that closes meanwhile would take values from under the teardowns, or lose its own.
    let (layer, round) = (container.layer, Signal())
    let closings = Engine.locked {
      layer.requiredExtras.shutdownRound = round
      return layer.root.extras?.closings.values.filter { $0.layer.descends(from: layer) } ?? []
    }
    for closing in closings where !Self.isInTeardown { await closing.done.wait() }
    // A teardown may build further values, so look again after each round.
    while let due = Engine.locked({ schedule.take(upTo: turn) }) { await run(due) }
    Engine.locked { if layer.extras?.shutdownRound === round { layer.extras?.shutdownRound = nil } }
    round.fire()
  }

  private func callStop(of run: ModuleRun) async {
    await perform("stop", of: run.name) { [container] in
      await container.asCurrent { await run.module.stop(in: container) }
    }
  }

  /// Removes their registrations, puts back those that they replaced, and tears down what that evicts.
  private func takeBackRegistrations(of runs: [ModuleRun]) async {
    let layer = container.layer
    let evicted = Engine.change { change in
      change.cause = .ending
      for run in runs.inOrder(by: { $0.sponsor.ticket > $1.sponsor.ticket }) {
        layer.remove(run.sponsor.registrations.filter(layer.holds), &change)
        for saved in run.sponsor.replaced ?? [] {
          let old = saved.registration
          guard layer.providers[old.id] == nil, (old.sponsor?.run as? ModuleRun)?.failure == nil
          else { continue }
          old.isRetired = false
          layer.add(old, &change)
          // No synchronous resolve could build the one again, and none may build the other twice.
          if old.isAsync || old.lifetime == .singleton, saved.strong != nil,
            saved.inputs?.isScoped != true, saved.teardown?.isDue != false
          {
            layer.restore(saved, of: old, &change)
          }
        }
        run.sponsor.forgetRegistrations(&change)
      }
      return change.teardowns
    }
    await run(evicted)
  }

  private func perform(
    _ kind: String, of subject: String, _ work: @escaping @Sendable () async throws -> Void
  ) async {
    let thrown = Locked<(any Error)?>(nil)
    let overran = await limit.overruns(subject) {
      do { try await work() } catch { thrown.withLock { $0 = error } }
    }
    if overran {
      failures.append(.timedOut(subject, during: kind, after: limit.seconds))
    } else if let error = thrown.withLock({ $0 }) {
      failures.append(.teardownFailed(subject, error))
    }
  }
}
