import Crosswire

/// The closure of a ``Factory``.
public typealias VoidFactoryType<T> = () -> T

/// A dependency declared as a property of a container, under the rules of the library Factory.
///
/// ```swift
/// extension Container {
///   var feed: Factory<any Feed> { self { RSSFeed() }.singleton }
/// }
/// let feed = Container.shared.feed()
/// ```
public struct Factory<T>: FactoryModifying {
  /// What the modifiers work on.
  public var registration: FactoryRegistration<Void, T>

  /// Declares a factory, as in `Factory(self) { RSSFeed() }`.
  public init(
    _ container: any ManagedContainer, key: StaticString = #function, _ factory: @escaping () -> T
  ) {
    registration = FactoryRegistration(container, key: key, factory)
  }

  /// The value, as in `container.feed()`.
  public func callAsFunction(fileID: StaticString = #fileID, line: UInt = #line) -> T {
    registration.resolve((), at: CallSite(fileID: fileID, line: line))
  }

  /// The value, as in `container.feed.resolve()`.
  public func resolve() -> T { self() }

  /// Replaces the default and drops the cached value: `container.feed.register { FakeFeed() }`.
  @discardableResult
  public func register(
    fileID: StaticString = #fileID, line: UInt = #line, factory: @escaping () -> T
  ) -> Self {
    registration.register(at: CallSite(fileID: fileID, line: line), factory)
    return self
  }

  /// Registers a closure, as in `container.feed { FakeFeed() }`.
  #if canImport(SwiftUI)
    @discardableResult
  #endif
  public func callAsFunction(
    fileID: StaticString = #fileID, line: UInt = #line, factory: @escaping () -> T
  ) -> RegistrationResult {
    preview(fileID: fileID, line: line, factory: factory)
  }

  /// Registers a closure among the views of a preview: `container.feed.preview { FakeFeed() }`.
  #if canImport(SwiftUI)
    @discardableResult
  #endif
  public func preview(
    fileID: StaticString = #fileID, line: UInt = #line, factory: @escaping () -> T
  ) -> RegistrationResult {
    register(fileID: fileID, line: line, factory: factory)
    return registrationResult()
  }
}

// `FactoryRegistration` says what guards it.
extension Factory: @unchecked Sendable where T: Sendable {
  /// The value, built on the main actor: `await container.router.resolveOnMainActor()`.
  @MainActor public func resolveOnMainActor() -> T { self() }

  /// The value, built on that actor: `await container.store.resolveOnGlobalActor(Disk.shared)`.
  public func resolveOnGlobalActor(_ isolation: isolated any Actor) -> T { self() }
}

// These repeat `FactoryModifying`'s, through which the runtime would have to make a conformance for
// each factory at launch.
extension Factory {
  /// A new value each time, as in `self { Cart() }.unique`.
  public var unique: Self { consuming get { scope(.unique) } }
  /// One value for each container, as in `self { Cart() }.cached`.
  public var cached: Self { consuming get { scope(.cached) } }
  /// One object while someone holds it, as in `self { Cart() }.shared`.
  public var shared: Self { consuming get { scope(.shared) } }
  /// One value for all containers, as in `self { Cart() }.singleton`.
  public var singleton: Self { consuming get { scope(.singleton) } }

  /// Keeps the value in `scope`, as in `self { Cart() }.scope(.session)`.
  @discardableResult
  public consuming func scope(_ scope: Scope) -> Self {
    registration.setScope(scope)
    return self
  }
}
