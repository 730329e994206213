import Crosswire

/// A clock that moves only when a test moves it.
///
/// ```swift
/// let clock = ManualClock()
/// container.values.clock = clock
/// let task = Task { try await Autosave().run() }
/// try await clock.waitForSleepers()
/// clock.advance(by: .seconds(30))
/// ```
@available(iOS 16, macOS 13, tvOS 16, watchOS 9, *)
public final class ManualClock: Clock {
  /// A time on a test's clock, as in `clock.now.offset == .seconds(30)`.
  public struct Instant: InstantProtocol {
    /// The time since the clock was made.
    public let offset: Duration

    /// The instant that much later.
    public func advanced(by duration: Duration) -> Instant { Instant(offset: offset + duration) }
    /// The time from this instant to `other`.
    public func duration(to other: Instant) -> Duration { other.offset - offset }
    /// Whether `one` comes first.
    public static func < (one: Instant, other: Instant) -> Bool { one.offset < other.offset }
  }

  private struct Sleeper {
    let deadline: Instant
    let alarm: Signal
  }

  private struct State {
    var now = Instant(offset: .zero)
    var sleepers: [Sleeper] = []
    var arrival = Signal()
  }

  private let state: Locked<State> = Locked(State())

  /// Creates a clock that stands at zero.
  public init() {}

  /// The time that the clock has been advanced to.
  public var now: Instant { state.withLock { $0.now } }
  /// Zero: the clock can be advanced by any amount.
  public var minimumResolution: Duration { .zero }

  /// Suspends until the clock is advanced to `deadline`, or the task is cancelled.
  public func sleep(until deadline: Instant, tolerance: Duration? = nil) async throws {
    try Task.checkCancellation()
    let alarm = Signal()
    let arrival: Signal? = state.withLock { state in
      guard deadline > state.now else { return nil }
      state.sleepers.append(Sleeper(deadline: deadline, alarm: alarm))
      defer { state.arrival = Signal() }
      return state.arrival
    }
    guard let arrival else { return }
    // It stops counting as a sleeper before `cancel()` returns, and not only once it runs again.
    try await withTaskCancellationHandler {
      arrival.fire()
      try await alarm.waitUnlessCancelled()
    } onCancel: {
      state.withLock { $0.sleepers.removeAll { $0.alarm === alarm } }
    }
  }

  /// Returns once `count` tasks are asleep, as in `try await clock.waitForSleepers()`. Call it before
  /// each ``advance(by:)``: a task that has not begun to sleep would count from the later time.
  public func waitForSleepers(_ count: Int = 1) async throws {
    while let arrival = state.withLock({ $0.sleepers.count < count ? $0.arrival : nil }) {
      try await arrival.waitUnlessCancelled()
    }
  }

  /// Moves the clock on and wakes the tasks that are due, as in `clock.advance(by: .seconds(1))`.
  public func advance(by duration: Duration) { advance { $0.advanced(by: duration) } }

  /// The clock never goes back.
  func advance(to later: (Instant) -> Instant) {
    let due = state.withLock { state in
      let now = max(state.now, later(state.now))
      defer { (state.now, state.sleepers) = (now, state.sleepers.filter { $0.deadline > now }) }
      return state.sleepers.filter { $0.deadline <= now }
    }
    for sleeper in due.sorted(by: { $0.deadline < $1.deadline }) { sleeper.alarm.fire() }
  }
}
