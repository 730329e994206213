import Crosswire
import Foundation

/// A property that resolves its value once, when it is first read.
///
/// ```swift
/// @LazyInjected(\.feed) var feed
/// ```
@propertyWrapper
public struct LazyInjected<T> {
  private let source: () -> Factory<T>
  private let cell = LazyCell<T>()

  private init(source: @escaping () -> Factory<T>) { self.source = source }

  /// Uses a factory of `Container`, as in `@LazyInjected(\.feed) var feed`.
  public init(_ keyPath: KeyPath<Container, Factory<T>>) {
    self.init(source: { Container.default[keyPath: keyPath] })
  }

  /// Uses a factory of another container, as in `@LazyInjected(\Services.feed) var feed`.
  public init<C: SharedContainer>(_ keyPath: KeyPath<C, Factory<T>>) {
    self.init(source: { C.shared[keyPath: keyPath] })
  }

  /// Uses a factory that has moved on to Crosswire's spelling, as in `@LazyInjected(\.feed) var feed`.
  @_disfavoredOverload
  public init(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) {
    self.init(source: { Factory(native: keyPath) })
  }

  /// The value.
  public var wrappedValue: T {
    get { cell.content { source().resolve() } }
    set { cell.replace { newValue } }
  }

  /// The wrapper itself, as in `$feed.resolve(reset: .scope)`.
  public var projectedValue: LazyInjected<T> {
    get { self }
    set { self = newValue }
  }

  /// The factory, as in `$feed.factory.register { FakeFeed() }`.
  public var factory: Factory<T> { source() }

  /// Resolves the value now, or again, as in `$feed.resolve(reset: .scope)`.
  public func resolve(reset options: FactoryResetOptions = .none) {
    cell.replace { factory.reset(options).resolve() }
  }

  /// The value if it has been resolved, as in `deinit { $feed.resolvedOrNil()?.close() }`.
  public func resolvedOrNil() -> T? { cell.existing }
}

/// A property that resolves an object when it is first read, and does not keep it alive.
///
/// ```swift
/// @WeakLazyInjected(\.parent) var parent
/// ```
@propertyWrapper
public struct WeakLazyInjected<T> {
  private struct Reference {
    weak var object: AnyObject?

    init(_ value: T?) { object = value.map { $0 as AnyObject } }
  }

  private let source: () -> Factory<T>
  private let cell = LazyCell<Reference>()

  private init(source: @escaping () -> Factory<T>) { self.source = source }

  /// Uses a factory of `Container`, as in `@WeakLazyInjected(\.parent) var parent`.
  public init(_ keyPath: KeyPath<Container, Factory<T>>) {
    self.init(source: { Container.default[keyPath: keyPath] })
  }

  /// Uses a factory of another container, as in `@WeakLazyInjected(\Services.parent) var parent`.
  public init<C: SharedContainer>(_ keyPath: KeyPath<C, Factory<T>>) {
    self.init(source: { C.shared[keyPath: keyPath] })
  }

  /// Uses a factory that has moved on to Crosswire's spelling, as in `@WeakLazyInjected(\.parent) var parent`.
  @_disfavoredOverload
  public init(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) {
    self.init(source: { Factory(native: keyPath) })
  }

  /// The object, while someone else holds it.
  public var wrappedValue: T? {
    get { cell.content { Reference(source().resolve()) }.object.flatMap { $0 as? T } }
    set { cell.replace { Reference(newValue) } }
  }

  /// The wrapper itself, as in `$feed.resolve(reset: .scope)`.
  public var projectedValue: WeakLazyInjected<T> {
    get { self }
    set { self = newValue }
  }

  /// The factory, as in `$feed.factory.register { FakeFeed() }`.
  public var factory: Factory<T> { source() }

  /// Resolves the object now, or again, as in `$parent.resolve()`.
  public func resolve(reset options: FactoryResetOptions = .none) {
    cell.replace { Reference(factory.reset(options).resolve()) }
  }

  /// The object if it has been resolved and is alive, as in `$parent.resolvedOrNil()`.
  public func resolvedOrNil() -> T? { cell.existing?.object.flatMap { $0 as? T } }
}

/// Filled once, however many threads read it.
private final class LazyCell<Content> {
  /// Recursive, so that a cycle reaches the engine, which names it.
  private let lock = NSRecursiveLock()
  private var stored: Content?

  var existing: Content? { withLock { stored } }

  func content(_ make: () -> Content) -> Content {
    withLock {
      if let stored { return stored }
      let made = make()
      stored = .some(made)
      return made
    }
  }

  func replace(_ make: () -> Content) {
    _ = withLock {
      var other = Optional(make())
      swap(&other, &stored)
      return other
    }
  }

  private func withLock<Result>(_ body: () -> Result) -> Result {
    lock.lock()
    defer { lock.unlock() }
    return body()
  }
}

// The cell has a lock, and the closure captures only a key path.
extension LazyInjected: @unchecked Sendable where T: Sendable {}
extension WeakLazyInjected: @unchecked Sendable where T: Sendable {}
