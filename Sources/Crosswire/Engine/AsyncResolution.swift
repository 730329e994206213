internal import CCrosswire

package typealias TaskLauncher =
  @Sendable (_ operation: @escaping @Sendable () async -> Void) -> Void

/// A resolve that may suspend. It builds an async provider or hops to the main actor, and leaves
/// the rest to the synchronous engine.
struct AsyncResolution: @unchecked Sendable {
  // Never changed, and it points at nothing on a stack.
  let request: Request
  let container: Container

  private enum Step {
    case resolveHere, resolveOnMainActor, prepareRoot
    case start(Flight, Flights.Wait, isDecorated: Bool)
    case join(Flights.Wait)
    case fail(ResolutionError.Code, [PathStep]?)
  }

  nonisolated(nonsending) func value() async throws -> Built {
    while true {
      switch withResolution({ resolution in EngineLock.change { step(resolution, &$0) } }) {
      case .prepareRoot: container.prepareRoot()
      case .resolveOnMainActor: return try await MainActor.run { try resolveHere() }
      case .resolveHere:
        do { return try resolveHere() } catch let error as ResolutionError
          where error.isEvicted(request)
        {
          continue
        }
      case .fail(let code, let path): throw withResolution { $0.failure(code, path: path) }
      case .join(let wait): try await finish(wait)
      case .start(let flight, let wait, let isDecorated):
        launch(flight)
        try await finish(wait)
        // Taken from the flight, since a change during the build may have kept it from the cache.
        if !isDecorated, let built = try EngineLock.hold({ flight.outcome })?.get() { return built }
      }
    }
  }

  private func withResolution<Result>(_ body: (Resolution) throws -> Result) rethrows -> Result {
    try withUnsafePointer(to: request) { try body(Resolution($0, from: container)) }
  }

  private func resolveHere() throws -> Built {
    try Job(request, from: container).erasedValue()
  }

  private func step(_ resolution: Resolution, _ trash: inout Trash) -> Step {
    let chain = resolution.chain
    guard chain.start.root.isPrepared(for: resolution.thread) else { return .prepareRoot }
    let lookup = Lookup(request: resolution.request, chain: chain)
    guard let match = lookup.match(&trash) else { return .resolveHere }
    guard let provider = match.provider, provider.isAsync,
      let holder = chain.first(where: { ObjectIdentifier($0) == provider.holder })
    else {
      return match.needsMainActor && !resolution.thread.isOnMainActor
        ? .resolveOnMainActor : .resolveHere
    }
    guard case .missing(let floor) = lookup.cached(provider, holder: holder) else {
      return .resolveHere
    }
    let depth = (resolution.enclosing?.depth ?? 0) + 1
    guard depth <= Build.depthLimit else { return .fail(.tooDeep, nil) }
    let outer = resolution.enclosing?.flight
    outer?.record(CollectionOfOne(request.read), from: chain)
    switch resolution.joinOrStart(provider, lifetime: provider.lifetime, floor: floor) {
    case .wait(let wait): return .join(begin(wait))
    case .cycle(let path): return .fail(.cycle, path)
    case .step(.build(let flight)):
      flight.path = resolution.path
      flight.depth = depth
      let wait = Flights.Wait(for: flight, blocking: outer, layer: flight.start, path: flight.path)
      wait.startedTarget = true
      return .start(flight, begin(wait), isDecorated: match.registration !== provider)
    default: return .resolveHere
    }
  }

  private func begin(_ wait: Flights.Wait) -> Flights.Wait {
    wait.signal = Signal()
    Flights.begin(wait)
    return wait
  }

  private func finish(_ wait: Flights.Wait) async throws {
    defer { EngineLock.hold { Flights.end(wait) } }
    try await wait.signal?.waitUnlessCancelled()
    let outcome = EngineLock.hold {
      // A build that turned out to be another container's own has failed only that one.
      let (target, chain) = (wait.target, Chain(from: wait.layer, stage: nil))
      return wait.startedTarget || target.mayServe(chain, floor: target.owner)
        ? target.outcome : nil
    }
    if case .failure(let error) = outcome { throw error }
  }

  /// In a task of its own, so that the caller's cancellation does not reach other waiters.
  private func launch(_ flight: Flight) {
    let isUnbound = Binding.current == nil
    let home = flight.requiredHome
    let type = request.valueType
    cw_count_async_builds(1)
    let launchTask =
      EngineLock.hold { flight.container.layer.extras?.launchTask } ?? { Task(operation: $0) }
    launchTask {
      let built = Built(type, registration: flight.registration)
      var outcome = Result<Built, any Error>.success(built)
      do {
        try await Binding.with(.home(home)) {
          try await Flight.$ambientReference.withValue(.init(flight: flight)) {
            try await flight.registration?.details?.asyncMaker?(flight.container, built)
          }
        }
      } catch {
        outcome = .failure(error)
      }
      EngineLock.change { trash in
        flight.outcome = outcome
        _ = flight.finish(with: try? outcome.get(), &trash)
      }
      flight.settleHome(madeWithoutBinding: isUnbound)
      cw_count_async_builds(-1)
    }
  }
}

extension ResolutionError {
  /// The value was there a moment ago, and can be built again.
  fileprivate func isEvicted(_ request: Request) -> Bool {
    code == .notBuiltYet && failedID == request.read.id
  }
}
