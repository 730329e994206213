// The two drivers, which carry out what the rules decide. They are called with no lock held.
extension Request {
  /// Every synchronous resolve that the memo cannot answer goes through here.
  @inline(never)
  package func step(in container: Container) -> Step {
    var previous: Build?
    while true {
      switch decide(in: container, after: previous) {
      case .step(let step): return step
      case .runAutoRegister(let root): root.runAutoRegister()
      case .goToMainActor(let mayGiveUp): return stepOnMain(in: container, mayGiveUp: mayGiveUp)
      case .wait(let wait, _, _): previous = wait.target
      }
    }
  }

  package func value(in container: Container) throws -> Value {
    try step(in: container).erasedValue(of: label.type)
  }

  private func decide(in container: Container, after previous: Build?) -> Decision {
    let (named, reader) = (container.inCurrentTest, property?.unpinned?.source)
    let (decision, forbidding, note) = Engine.locked {
      let decider = Decider(self, asked: named, reader: reader, after: previous)
      let forbidding = decider.isForbidden ? decider.chain.family : nil
      let decision = decider.decide()
      if case .wait(let wait, _, _) = decision, !suspends { wait.blockThread(keeping: decider) }
      return (decision, forbidding, Counter.tracers.isZero ? nil : decider.note(on: decision))
    }
    forbidding?.reportLiveValue(label, at: site)
    if let note { Trace.note(note.kind, label, source: note.source, for: note.build) }
    return decision
  }

  private func stepOnMain(in asked: Container, mayGiveUp: Bool) -> Step {
    let outcome =
      MainThreadJob { try value(in: asked) }.run(mayGiveUp: mayGiveUp)
      ?? .failure(ResolutionError(.wrongIsolation, path: path, detail: "\(MainThreadJob.patience)"))
    do { return .value(try outcome.get()) } catch { return .failure(error, site) }
  }

  /// A resolve that may suspend. If a synchronous factory on the way fails for want of an async value, it
  /// waits for that value and runs the factory again.
  package nonisolated(nonsending) func valueAsync(in container: Container) async throws -> Value {
    var (own, previous) = (self, nil as Build?)
    (own.awaited, own.suspends) = (awaited ?? AwaitedBuilds(), true)
    var starter = Build.current.flatMap { $0.task == System.taskIdentity ? nil : $0 }
    while true {
      do {
        switch own.decide(in: container, after: previous) {
        case .step(let step): return try step.erasedValue(of: label.type)
        case .runAutoRegister(let root): root.runAutoRegister()
        case .goToMainActor:
          return try await MainActor.run { [plain = own.plain] in try plain.value(in: container) }
        case .wait(let wait, let chain, let isStarter):
          previous = wait.target
          try await own.suspend(wait, along: chain, isStarter: isStarter)
        }
      } catch let error as ResolutionError where error.code == .cycle && starter != nil {
        let build = starter.take()!
        if await TimeLimit.isStuck(build.waitUntilDone) { throw error }
        _ = try Engine.locked { build.outcome }?.get()
      } catch let error as ResolutionError {
        guard let (need, owner) = error.need as? (Request, Container) else { throw error }
        _ = try await need.valueAsync(in: owner)
      }
    }
  }

  private mutating func suspend(_ wait: Wait, along own: Chain, isStarter: Bool) async throws {
    let build = wait.target
    if isStarter { build.launch() }
    try await wait.suspend(toTheEnd: isStarter)
    let outcome: Result<Value, any Error>? = Engine.locked {
      guard build.isAsync, build.isCommitted, isStarter || build.mayServe(own) else { return nil }
      // It goes on along the same stores, even if one of them has ended meanwhile.
      chain = own
      awaited?.all.append(build)
      return build.outcome
    }
    guard case .failure(let error) = outcome else { return }
    // An async factory can do its own waiting, so it is not run again.
    guard var refusal = error as? ResolutionError else { throw error }
    refusal.need = nil
    throw refusal
  }
}
