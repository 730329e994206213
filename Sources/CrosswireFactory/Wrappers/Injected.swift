import Crosswire

/// A property that resolves its value when its owner is made.
///
/// ```swift
/// @Injected(\.feed) var feed
/// ```
@propertyWrapper
public struct Injected<T> {
  private let source: () -> Factory<T>
  /// The value. Assigning to it changes this owner alone.
  public var wrappedValue: T

  private init(source: @escaping () -> Factory<T>) {
    (self.source, wrappedValue) = (source, source().resolve())
  }

  /// Uses a factory of `Container`, as in `@Injected(\.feed) var feed`.
  public init(_ keyPath: KeyPath<Container, Factory<T>>) {
    self.init(source: { Container.default[keyPath: keyPath] })
  }

  /// Uses a factory of another container, as in `@Injected(\Services.feed) var feed`.
  public init<C: SharedContainer>(_ keyPath: KeyPath<C, Factory<T>>) {
    self.init(source: { C.shared[keyPath: keyPath] })
  }

  /// Uses a factory that has moved on to Crosswire's spelling, as in `@Injected(\.feed) var feed`.
  @_disfavoredOverload
  public init(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) {
    self.init(source: { Factory(native: keyPath) })
  }

  /// The wrapper itself, as in `$feed.resolve(reset: .scope)`.
  public var projectedValue: Injected<T> {
    get { self }
    set { self = newValue }
  }

  /// The factory, as in `$feed.factory.register { FakeFeed() }`.
  public var factory: Factory<T> { source() }

  /// Resolves the value again, as in `$feed.resolve(reset: .scope)`.
  public mutating func resolve(reset options: FactoryResetOptions = .none) {
    wrappedValue = factory.reset(options).resolve()
  }
}

/// A property that resolves its value at every read.
///
/// ```swift
/// @DynamicInjected(\.user) var user
/// ```
@propertyWrapper
public struct DynamicInjected<T> {
  private let source: () -> Factory<T>

  private init(source: @escaping () -> Factory<T>) { self.source = source }

  /// Uses a factory of `Container`, as in `@DynamicInjected(\.user) var user`.
  public init(_ keyPath: KeyPath<Container, Factory<T>>) {
    self.init(source: { Container.default[keyPath: keyPath] })
  }

  /// Uses a factory of another container, as in `@DynamicInjected(\Services.user) var user`.
  public init<C: SharedContainer>(_ keyPath: KeyPath<C, Factory<T>>) {
    self.init(source: { C.shared[keyPath: keyPath] })
  }

  /// Uses a factory that has moved on to Crosswire's spelling, as in `@DynamicInjected(\.user) var user`.
  @_disfavoredOverload
  public init(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) {
    self.init(source: { Factory(native: keyPath) })
  }

  /// The value now.
  public var wrappedValue: T { source().resolve() }
  /// The factory, as in `$user.reset()`.
  public var projectedValue: Factory<T> { source() }
}

/// A property that a ``Resolving`` container resolves by type when its owner is made.
///
/// ```swift
/// @InjectedType var feed: Feed?
/// ```
@propertyWrapper
public struct InjectedType<T> {
  /// The value, or nil if nothing registers its type.
  public var wrappedValue: T?

  /// Resolves in `Container.shared`.
  public init() { self.init(Container.default) }

  /// Resolves in that container, as in `@InjectedType(Services.shared) var feed: Feed?`.
  public init(_ container: any ManagedContainer) {
    wrappedValue = (container as? any Resolving)?.resolve(T.self)
  }
}

/// A property that holds the container that was the shared one when its owner was made.
///
/// ```swift
/// @InjectedContainer var container
/// ```
@propertyWrapper
public struct InjectedContainer<C: SharedContainer> {
  /// The container.
  public var wrappedValue: C

  /// Holds `Container.shared`.
  public init() where C == Container { self.init(Container.self) }

  /// Holds another container, as in `@InjectedContainer(Services.self) var services`.
  public init(_ type: C.Type) { wrappedValue = C.shared }

  /// Resets the container, as in `_container.reset(options: .scope)`.
  public mutating func reset(options: FactoryResetOptions = .none) {
    wrappedValue.reset(options: options)
  }
}

// The closures capture only a key path.
extension Injected: @unchecked Sendable where T: Sendable {}
extension DynamicInjected: @unchecked Sendable where T: Sendable {}
extension InjectedType: Sendable where T: Sendable {}
