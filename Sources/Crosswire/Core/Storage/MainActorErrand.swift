/// A main-actor factory that another thread, deep in a synchronous graph, needs run. That thread
/// waits. The engine lock guards the variables.
final class MainActorErrand: @unchecked Sendable {
  private static let queue: Locked<[MainActorErrand]> = Locked([])

  private let work: () throws -> Value
  private let home: Home? = Home.current
  private let guarded: ThreadObserver.ErrandGuard? = ThreadRecord.current.observer?.guardErrand
  private var outcome: Result<Value, any Error>?

  private init(_ work: @escaping () throws -> Value) { self.work = work }

  static func run(_ work: @escaping () throws -> Value) throws -> Value {
    let errand = MainActorErrand(work)
    queue.withLock { $0.append(errand) }
    Task { @MainActor in
      while let next = takeNext() { next.perform() }
    }
    return try Engine.locked {
      EngineMutex.wakeAll()
      while true {
        if let outcome = errand.outcome { return outcome }
        EngineMutex.wait()
      }
    }.get()
  }

  /// Gives up the engine lock until some thread has news. The main thread runs errands meanwhile,
  /// since what it waits for may be waiting for one.
  static func waitForNews() {
    guard System.isMainThread, let errand = takeNext() else { return EngineMutex.wait() }
    EngineMutex.unlock()
    (consume errand).perform()
    EngineMutex.lock()
  }

  private static func takeNext() -> MainActorErrand? { queue.withLock { $0.popLast() } }

  private func perform() {
    let thread = ThreadRecord.current
    let stage = thread.stage
    thread.stage = nil
    defer { thread.stage = stage }
    let body = { [self] in
      let result = Result { try Home.bind(home, work) }
      Engine.locked {
        outcome = result
        EngineMutex.wakeAll()
      }
    }
    if let guarded { guarded(body) } else { body() }
  }
}
