/// One caller waiting for one flight. The waits form the graph in which deadlocks are found.
/// The engine lock guards it.
final class Wait: @unchecked Sendable {
  let target: Flight
  /// The innermost build that is held up.
  let blocked: Flight?
  var isDecorated = false
  private let chain: Chain
  private let floor: Layer
  /// The waiter's path, ending in what it waits for. Only a wait that blocks a build needs one.
  private let path: [PathStep]

  init(
    for target: Flight, blocking blocked: Flight?, _ chain: Chain, floor: Layer,
    path: @autoclosure () -> [PathStep]
  ) {
    (self.target, self.blocked, self.chain, self.floor) = (target, blocked, chain, floor)
    self.path = blocked == nil ? [] : path()
    if chain.start !== target.chain.start { target.requiredWaiting.hasGuests = true }
    forEachBlocked { $0.requiredWaiting.holdUps.append(self) }
  }

  func end() { forEachBlocked { $0.waiting?.holdUps.removeAll { $0 === self } } }

  /// The values that the waiter's bootstrap withholds are held up too.
  private func forEachBlocked(_ body: (Flight) -> Void) {
    var next = blocked
    while let flight = next {
      flight.forEachWithFollowers(body)
      next = flight.outerFlight
    }
    for case let flight as Flight in chain.stage?.outermost.withheld ?? [] { body(flight) }
  }

  /// Gives up the lock until the target has news.
  func blockThread() {
    let (waiting, seen) = (target.requiredWaiting, target.requiredWaiting.newsCount)
    waiting.hasThreads = true
    while waiting.newsCount == seen { MainActorErrand.waitForNews() }
    end()
  }

  /// Takes the lock itself.
  func suspend(until first: Signal, toTheEnd: Bool) async throws {
    defer { Engine.locked(end) }
    var next = Optional(first)
    while let news = next {
      try await news.waitUnlessCancelled()
      next = Engine.locked { toTheEnd && !target.isFinished ? target.nextNews : nil }
    }
  }

  /// A build that turned out to be another container's own has no outcome for this waiter.
  var sharedOutcome: Result<Value, any Error>? {
    target.isFinished && target.mayServe(chain, floor: floor) ? target.outcome : nil
  }

  /// The waits, starting with this one, that would hold each other up for good.
  func deadlock() -> [Wait]? {
    var visited: Set<DependencyID> = []
    func search(_ step: Wait) -> [Wait]? {
      guard let waiting = step.target.waiting, step.target.offeredIn != nil,
        visited.insert(DependencyID(object: step.target)).inserted
      else { return nil }
      if waiting.holdUps.contains(where: { $0 === self }) { return [step] }
      for next in waiting.holdUps {
        if let rest = search(next) { return [step] + rest }
      }
      return nil
    }
    return search(self)
  }

  /// The path around a deadlock, if it is a cycle for certain. A wait for another container's
  /// build is only a guess that the value will be shared, and is given up instead.
  static func cycle(in deadlock: [Wait]) -> [PathStep]? {
    var path: [PathStep] = []
    for wait in deadlock {
      guard wait.chain.start === wait.target.chain.start, !wait.target.isFinished else {
        return nil
      }
      let entry = wait.path.dropLast().lastIndex { $0.label.id == path.last?.label.id } ?? -1
      path += wait.path[(entry + 1)...]
    }
    return path
  }
}
