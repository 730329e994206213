import Crosswire
import Foundation

/// Makes UUIDs.
///
/// ```swift
/// @Injected(\.uuid) var uuid
/// let order = Order(id: uuid())
///
/// container.values.uuid = .counting()  // in a test
/// ```
public struct UUIDSource: Sendable {
  private let next: @Sendable () -> UUID

  /// A source that calls `next`, as in `UUIDSource { knownID }`.
  public init(_ next: @escaping @Sendable () -> UUID) { self.next = next }

  /// A source that counts: `.counting()` gives `00000000-0000-0000-0000-000000000000`, and then the
  /// same ending in 1.
  public static func counting(from first: UInt64 = 0) -> UUIDSource {
    let count = Locked(first)
    return UUIDSource {
      let number = count.withLock { count in
        defer { count &+= 1 }
        return count
      }
      func byte(_ place: UInt64) -> UInt8 { UInt8(truncatingIfNeeded: number >> (8 * place)) }
      return UUID(
        uuid: (
          0, 0, 0, 0, 0, 0, 0, 0, byte(7), byte(6), byte(5), byte(4), byte(3), byte(2), byte(1),
          byte(0)
        ))
    }
  }

  /// The next UUID, as in `uuid()`.
  public func callAsFunction() -> UUID { next() }
}

private enum UUIDKey: InjectedKey {
  static var liveValue: UUIDSource { UUIDSource { UUID() } }
}

extension InjectedValues {
  /// Random UUIDs, unless they are replaced: `@Injected(\.uuid) var uuid`.
  public var uuid: UUIDSource {
    get { self[UUIDKey.self] }
    set { self[UUIDKey.self] = newValue }
  }
}
