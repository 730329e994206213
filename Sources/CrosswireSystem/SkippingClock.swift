/// A clock on which every sleep ends at once, having moved the time on to its deadline.
///
/// ```swift
/// container.values.clock = SkippingClock()
/// try await Uploader().retryForAnHour()  // returns at once
/// ```
@available(iOS 16, macOS 13, tvOS 16, watchOS 9, *)
public struct SkippingClock: Clock {
  private let time: ManualClock = ManualClock()

  /// Creates a clock that stands at zero.
  public init() {}

  /// The latest deadline that a task has slept until.
  public var now: ManualClock.Instant { time.now }
  /// Zero: the clock can skip any amount.
  public var minimumResolution: Duration { .zero }

  /// Moves the time on to `deadline`, and only yields to other tasks.
  public func sleep(until deadline: ManualClock.Instant, tolerance: Duration? = nil) async throws {
    try Task.checkCancellation()
    time.advance { _ in deadline }
    await Task.yield()
  }
}
