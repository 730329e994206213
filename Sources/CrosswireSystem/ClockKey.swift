import Crosswire

@available(iOS 16, macOS 13, tvOS 16, watchOS 9, *)
private enum ClockKey: InjectedKey {
  static var liveValue: any Clock<Duration> { ContinuousClock() }
}

@available(iOS 16, macOS 13, tvOS 16, watchOS 9, *)
extension InjectedValues {
  /// The continuous clock, unless a ``ManualClock`` or a ``SkippingClock`` replaces it.
  ///
  /// ```swift
  /// @Injected(\.clock) var clock
  /// try await clock.sleep(for: .seconds(1))
  /// ```
  public var clock: any Clock<Duration> {
    get { self[ClockKey.self] }
    set { self[ClockKey.self] = newValue }
  }
}
