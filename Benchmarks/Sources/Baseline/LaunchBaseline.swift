import Foundation

/// The least that builds a graph lazily: a recursive lock around two dictionaries.
public final class LaunchBaseline {
  /// Casting an `Any` to a protocol would search all conformances, and slow a cold launch tenfold.
  private final class Box<T> {
    let value: T
    init(_ value: T) { self.value = value }
  }

  private let lock = NSRecursiveLock()
  private var factories: [ObjectIdentifier: (LaunchBaseline) -> AnyObject] = [:]
  private var values: [ObjectIdentifier: AnyObject] = [:]

  public init() {}

  public func register<T>(_ type: T.Type, factory: @escaping (LaunchBaseline) -> T) {
    lock.withLock { factories[ObjectIdentifier(type)] = { Box(factory($0)) } }
  }

  public func resolve<T>(_ type: T.Type = T.self) -> T {
    lock.lock()
    defer { lock.unlock() }
    if let box = values[ObjectIdentifier(type)] { return (box as! Box<T>).value }
    let box = factories[ObjectIdentifier(type)]!(self)
    values[ObjectIdentifier(type)] = box
    return (box as! Box<T>).value
  }
}
