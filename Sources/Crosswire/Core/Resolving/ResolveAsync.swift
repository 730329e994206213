// A resolve that may suspend. It builds an async provider or hops to the main actor, and leaves the
// rest to `step`.
extension Request {
  private enum Need {
    case nothing, mainActor, prepareRoot
    case wait(Wait, Signal, starting: Bool)
    case failure(ResolutionError.Code, [PathStep]?)
  }

  nonisolated(nonsending) func valueAsync(in container: Container) async throws -> Value {
    var request = copy(detour: Detour(contribution: detour?.contribution, mayHop: true))
    while true {
      switch request.need(in: container) {
      case .prepareRoot: container.prepareRoot()
      case .failure(let code, let path):
        throw error(code, Caller(of: self, asking: container), path: path)
      case .wait(let wait, let news, let isStarter):
        if isStarter {
          _ = Trace.note(.build(wait.target), of: self, Caller(of: self, asking: container))
          wait.target.launch()
        }
        try await wait.suspend(until: news, toTheEnd: isStarter)
        let outcome = Engine.locked { isStarter ? wait.target.outcome : wait.sharedOutcome }
        if case .failure(let error) = outcome { throw error }
        // A build that waits may only use a value that is known to be current.
        let takesOutcome = outcome != nil && (isStarter || wait.blocked == nil)
        if takesOutcome, !wait.isDecorated, let value = try outcome?.get() { return value }
        request.detour = Detour(mayHop: true, awaited: wait.target, takesOutcome: takesOutcome)
      case .nothing:
        if let value = try request.valueUnlessEvicted(in: container) { return value }
      case .mainActor:
        let stored = StoredRequest(request.copy(detour: request.detour))
        let value = try await MainActor.run { try stored.request.valueUnlessEvicted(in: container) }
        if let value { return value }
      }
    }
  }

  /// Nil if an async value was there a moment ago, and must be built again.
  private func valueUnlessEvicted(in container: Container) throws -> Value? {
    do { return try step(in: container).erasedValue(of: label.valueType) } catch let error
      as ResolutionError where error.code == .notBuiltYet && error.failedID == label.id
    {
      return nil
    }
  }

  private func need(in container: Container) -> Need {
    let caller = Caller(of: self, asking: container)
    return Engine.locked {
      let chain = caller.chain
      guard chain.start.root.preparation.admits(caller.thread) else { return .prepareRoot }
      guard var match = provider(along: chain) else { return .nothing }
      guard let provider = match.registration, provider.isAsync else {
        let wantsMainActor = match.wantsMainActor(mayHop: true)
        return wantsMainActor && !caller.thread.isOnMainActor ? .mainActor : .nothing
      }
      if let scope = match.scope, match.enter(scope, for: caller, chain) != nil { return .nothing }
      if detour?.takesOutcome == true, detour?.awaited?.registration === provider {
        return .nothing
      }
      guard case .missing(let floor) = chain.cached(provider, upTo: match.holder) else {
        return .nothing
      }
      caller.build?.recorder?.record(Input(read: read, source: nil), by: chain)
      let wait: Wait
      var isStarter = false
      switch Flight.joinOrMake(provider, match, floor: floor, self, caller, chain) {
      case .cycle(let path, _): return .failure(.cycle, path)
      case .join(let existing): wait = existing
      case .make(let flight):
        if let fault = flight.prepare(needsMainActor: false) { return .failure(fault, nil) }
        flight.takeOff()
        (wait, isStarter) = (Wait(for: flight, self, caller, flight.chain, floor: floor), true)
      }
      wait.isDecorated = self.match(along: chain)?.registration !== provider
      return .wait(wait, wait.target.nextNews, starting: isStarter)
    }
  }
}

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
  fileprivate func launch() {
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
