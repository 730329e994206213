/// All builds in progress, and who waits for which. The caller holds the engine lock.
enum Flights {
  final class Wait: @unchecked Sendable {
    let target: Flight
    /// The innermost build that is held up by this wait.
    let blocked: Flight?
    let layer: Layer
    /// The waiter's path, ending in what it waits for.
    let path: [PathStep]
    /// Nil for a thread, which waits on the lock's condition.
    var signal: Signal?
    /// Such a waiter takes the value even if the build is spoiled.
    var startedTarget = false

    init(for target: Flight, blocking blocked: Flight?, layer: Layer, path: [PathStep]) {
      self.target = target
      self.blocked = blocked
      self.layer = layer
      self.path = path
    }
  }

  @exclusivity(unchecked) nonisolated(unsafe) private static var active: [Flight] = []
  @exclusivity(unchecked) nonisolated(unsafe) private static var waits: [Wait] = []

  @inline(__always)
  static var areActive: Bool { !active.isEmpty }

  static func add(_ flight: Flight) { active.append(flight) }

  static func remove(_ flight: Flight) {
    flight.isFinished = true
    if let index = active.lastIndex(where: { $0 === flight }) { active.remove(at: index) }
    if !waits.isEmpty { wakeWaiters(of: flight) { _ in true } }
  }

  static func areBuilding(_ registration: Registration) -> Bool {
    areActive && active.contains { $0.registration === registration }
  }

  static func serving(_ registration: Registration, _ chain: Chain, floor: Layer) -> Flight? {
    active.first { $0.registration === registration && $0.mayServe(chain, floor: floor) }
  }

  @inline(__always)
  static func spoil(where isOutdated: (Flight) -> Bool) {
    for flight in active where !flight.isSpoiled && isOutdated(flight) {
      flight.isSpoiled = true
      wakeWaiters(of: flight) { !$0.startedTarget }
    }
  }

  @inline(__always)
  static func wakeWaiters(of flight: Flight, where isConcerned: (Wait) -> Bool) {
    for wait in waits where wait.target === flight && isConcerned(wait) {
      if let signal = wait.signal { signal.fire() } else { EngineLock.wakeAll() }
    }
  }

  static func begin(_ wait: Wait) { waits.append(wait) }

  static func beginWaitsForAsyncBuilds(ownedBy layer: Layer) -> [Wait] {
    active.filter { $0.owner === layer && $0.registration?.isAsync == true }.map { flight in
      let wait = Wait(for: flight, blocking: nil, layer: flight.start, path: [])
      wait.signal = Signal()
      begin(wait)
      return wait
    }
  }

  static func end(_ wait: Wait) { waits.removeAll { $0 === wait } }

  /// The waits, starting with `wait`, that would hold each other up for good.
  static func deadlock(closedBy wait: Wait) -> [Wait]? {
    guard let blocked = wait.blocked else { return nil }
    var visited: Set<ObjectIdentifier> = []
    func search(_ step: Wait) -> [Wait]? {
      let target = step.target
      guard !target.isFinished, visited.insert(ObjectIdentifier(target)).inserted else {
        return nil
      }
      if blocked.isOrIsInside(target) { return [step] }
      for next in waits where next.blocked?.isOrIsInside(target) == true {
        if let rest = search(next) { return [step] + rest }
      }
      return nil
    }
    return search(wait)
  }

  /// The path around a deadlock, if it is a cycle for certain. A wait for another container's
  /// build is only a guess that the value will be shared, and is given up instead.
  static func cycle(in deadlock: [Wait]) -> [PathStep]? {
    guard deadlock.allSatisfy({ $0.layer === $0.target.start }) else { return nil }
    return deadlock.dropFirst().reduce(deadlock[0].path) { path, wait in
      let entry = wait.path.dropLast().lastIndex { $0.id == path.last?.id } ?? -1
      return path + wait.path[(entry + 1)...]
    }
  }
}
