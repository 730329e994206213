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
      switch joinOrMake(provider, match, floor: floor, caller, chain) {
      case .cycle(let path, _): return .failure(.cycle, path)
      case .join(let existing): wait = existing
      case .make(let flight):
        if let fault = flight.prepare(needsMainActor: false) { return .failure(fault, nil) }
        flight.takeOff()
        (wait, isStarter) = (self.wait(for: flight, caller, flight.chain, floor: floor), true)
      }
      wait.isDecorated = self.match(along: chain)?.registration !== provider
      return .wait(wait, wait.target.nextNews, starting: isStarter)
    }
  }
}
