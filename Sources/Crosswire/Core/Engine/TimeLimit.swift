/// How long one `stop` or teardown may take. It takes the lock itself.
package final class TimeLimit: @unchecked Sendable {
  /// How many seconds a task may wait for the factory or the module that started it.
  @TaskLocal static var patience: Double = 10

  /// The engine lock guards it. A change also counts for the work that is running.
  var seconds: Double

  package init(seconds: Double = 10) { self.seconds = seconds }

  /// Runs `work`, and returns its fault if it throws or overruns. Work that overruns is cancelled and left
  /// behind, where a task group would wait for it.
  func perform(
    _ kind: String, of subject: some CustomStringConvertible,
    _ work: @escaping @Sendable () async throws -> Void
  ) async -> [LifecycleError] {
    let (id, decided, result) = (nextSerial(), Signal(), Locked<(any Error)??>(nil))
    let worker = Task {
      defer { decided.fire() }
      do { try await work() } catch { return result.withLock { $0 = error } }
      result.withLock { $0 = .some(nil) }
    }
    let start = System.monotonicSeconds
    Engine.locked {
      if !exchange(&Engine.shared.isWatching, with: true) { Task.detached { await Self.watch() } }
      Engine.shared.alarms[id] = { if $0 >= start + self.seconds { decided.fire() } }
    }
    await decided.wait()
    Engine.locked { Engine.shared.alarms[id] = nil }
    if let thrown = result.withLock({ $0 }) {
      return thrown.map { [LifecycleError(.teardownFailed, "\(subject)", error: $0)] } ?? []
    }
    worker.cancel()
    let reason = "the \(kind) of '\(subject)' overran its \(Engine.locked { seconds }) seconds."
    return [LifecycleError(.timedOut, "\(subject)", reason)]
  }

  /// Whether work that started the caller's task also waits for that task, which only time can tell.
  static func isStuck(_ wait: @escaping @Sendable () async throws -> Void) async -> Bool {
    await !TimeLimit(seconds: patience).perform("wait", of: "", wait).isEmpty
  }

  /// One task watches all alarms. A sleep for each would hold its memory until its time was up, even if it
  /// was cancelled.
  private static func watch() async {
    while Engine.locked(ringAlarms) { try? await Task.sleep(nanoseconds: 20_000_000) }
  }

  /// False once there is nothing left to watch.
  private static func ringAlarms() -> Bool {
    for alarm in Engine.shared.alarms.values { alarm(System.monotonicSeconds) }
    Engine.shared.isWatching = !Engine.shared.alarms.isEmpty
    return Engine.shared.isWatching
  }
}
