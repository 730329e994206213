import Foundation

/// The container that a team would write in an afternoon: a lock around a dictionary.
public final class Baseline: @unchecked Sendable {
  public static let shared: Baseline = Baseline()

  private let lock = NSLock()
  private var entries: [ObjectIdentifier: Any] = [:]

  public init() {}

  public func register<T>(_ type: T.Type, instance: T) {
    lock.withLock { entries[ObjectIdentifier(type)] = instance }
  }

  public func register<T>(_ type: T.Type, factory: @escaping () -> T) {
    lock.withLock { entries[ObjectIdentifier(type)] = factory }
  }

  public func resolve<T>(_ type: T.Type = T.self) -> T {
    lock.withLock { entries[ObjectIdentifier(type)] } as! T
  }

  public func make<T>(_ type: T.Type = T.self) -> T {
    (lock.withLock { entries[ObjectIdentifier(type)] } as! () -> T)()
  }
}

/// Resolves once, at init, so it misses later overrides.
@propertyWrapper
public struct BaselineInjected<T> {
  public let wrappedValue: T

  public init() { wrappedValue = Baseline.shared.resolve() }
}
