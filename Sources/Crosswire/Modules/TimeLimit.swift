/// How long one `stop` or teardown may take.
struct TimeLimit: Sendable {
  /// Calls `expire` when the time for `subject` is up, unless the closure that it returns is called.
  typealias Watch =
    @Sendable (_ subject: String, _ expire: @escaping @Sendable () -> Void) -> @Sendable () -> Void

  let seconds: Double
  /// Tests put their own in place of the clock.
  var watch: Watch?

  /// Whether `work` was still running at the limit, and so was cancelled and left behind. A task
  /// group would wait for work that ignores its cancellation.
  func overruns(_ subject: String, _ work: @escaping @Sendable () async -> Void) async -> Bool {
    let (decided, done) = (Signal(), Signal())
    let worker = Task {
      await work()
      done.fire()
      decided.fire()
    }
    let stopWatching = watch?(subject, decided.fire) ?? Deadlines.add(in: seconds, decided.fire)
    await decided.wait()
    stopWatching()
    guard !done.isFired else { return false }
    worker.cancel()
    return true
  }
}

/// One task watches all deadlines. A sleep for each would hold its memory until its time was up,
/// even if it was cancelled.
private enum Deadlines {
  private struct Deadline {
    let time: Double
    let expire: @Sendable () -> Void
  }

  /// Nil while no task is watching.
  private static let pending: Locked<[UInt64: Deadline]?> = Locked(nil)

  static func add(in seconds: Double, _ expire: @escaping @Sendable () -> Void)
    -> @Sendable () -> Void
  {
    let id = Serial.next()
    let deadline = Deadline(time: System.monotonicSeconds + max(0, seconds), expire: expire)
    pending.withLock { pending in
      if pending == nil {
        pending = [:]
        Task.detached { await watch() }
      }
      pending?[id] = deadline
    }
    return { pending.withLock { $0?[id] = nil } }
  }

  private static func watch() async {
    while true {
      try? await Task.sleep(nanoseconds: 20_000_000)
      let now = System.monotonicSeconds
      let due: [Deadline]? = pending.withLock { pending in
        if pending?.isEmpty == true { pending = nil }
        return pending?.values.filter { $0.time <= now }
      }
      guard let due else { return }
      for deadline in due { deadline.expire() }
    }
  }
}
