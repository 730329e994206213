import Crosswire
import Foundation

/// Tells the time.
///
/// ```swift
/// @Injected(\.date) var date
/// let deadline = date() + 60
///
/// container.values.date = .fixed(Date(timeIntervalSince1970: 0))  // in a test
/// ```
public struct DateSource: Sendable {
  private let now: @Sendable () -> Date

  /// A source that calls `now`, as in `DateSource { server.time }`.
  public init(_ now: @escaping @Sendable () -> Date) { self.now = now }

  /// A source that always gives this date, as in `.fixed(.distantPast)`.
  public static func fixed(_ date: Date) -> DateSource { DateSource { date } }

  /// The date now, as in `date()`.
  public func callAsFunction() -> Date { now() }
}

private enum DateKey: InjectedKey {
  static var liveValue: DateSource { DateSource { Date() } }
}

extension InjectedValues {
  /// The system's date, unless it is replaced: `@Injected(\.date) var date`.
  public var date: DateSource {
    get { self[DateKey.self] }
    set { self[DateKey.self] = newValue }
  }
}
