import Crosswire

@_exported import protocol Crosswire.AutoRegistering
@_exported import class Crosswire.Container

#if canImport(SwiftUI)
  import SwiftUI
#endif

/// A class whose properties declare factories, and whose manager keeps their registrations and values.
///
/// ```swift
/// final class Services: ManagedContainer {
///   let manager = ContainerManager()
///   var feed: Factory<any Feed> { self { RSSFeed() } }
/// }
/// ```
public protocol ManagedContainer: AnyObject, Sendable {
  /// The container's state: `let manager = ContainerManager()`.
  var manager: ContainerManager { get }
  /// The engine's container behind it. Leave it to the default.
  var _engine: Container { get }
}

/// A container with one well-known instance, so that a key path is enough to name its factories.
///
/// ```swift
/// final class Services: SharedContainer {
///   static let shared = Services()
///   let manager = ContainerManager()
/// }
/// @Injected(\Services.feed) var feed
/// ```
public protocol SharedContainer: ManagedContainer {
  /// The instance that key paths resolve in: `static let shared = Services()`.
  static var shared: Self { get }
}

extension ManagedContainer {
  public var _engine: Container { manager.engine }

  /// Declares a factory with this default: `var feed: Factory<any Feed> { self { RSSFeed() } }`.
  public func callAsFunction<T>(key: StaticString = #function, _ factory: @escaping () -> T)
    -> Factory<T>
  {
    Factory(self, key: key, factory)
  }

  /// Declares a factory that takes an argument: `self { Profile(of: $0) }`.
  public func callAsFunction<P, T>(key: StaticString = #function, _ factory: @escaping (P) -> T)
    -> ParameterFactory<P, T>
  {
    ParameterFactory(self, key: key, factory)
  }

  /// Declares a factory that another module registers: `var ledger: Factory<Ledger?> { promised() }`.
  ///
  /// Until then it stops a debug build, and is nil in a release build or a preview.
  public func promised<T>(
    key: StaticString = #function, file: StaticString = #fileID, line: UInt = #line
  ) -> Factory<T?> {
    Factory(self, key: key) { self.unkeptPromise(key, at: CallSite(fileID: file, line: line)) }
  }

  /// Declares such a factory with an argument: `var page: ParameterFactory<Int, Page?> { promised() }`.
  public func promised<P, T>(
    key: StaticString = #function, file: StaticString = #fileID, line: UInt = #line
  ) -> ParameterFactory<P, T?> {
    ParameterFactory(self, key: key) { _ in
      self.unkeptPromise(key, at: CallSite(fileID: file, line: line))
    }
  }

  private func unkeptPromise<T>(_ key: StaticString, at site: CallSite) -> T? {
    guard isDebugBuild, manager.promiseTriggersError else { return nil }
    stop(
      """
      Crosswire: nothing keeps the promise '\(Self.self).\(key)'.
        declared at: \(site.fileID):\(site.line)
        to fix: container.\(key).register { ... }
      """, at: site)
  }

  /// Calls `decorator` with each value of the factories that have no decorator of their own.
  ///
  /// ```swift
  /// container.decorator { print(type(of: $0)) }
  /// ```
  public func decorator(_ decorator: ((Any) -> Void)?) {
    _engine.changeSettings { $0.defaults.decorator = decorator.map(Settings.Decorator.init) }
  }

  /// Resets all or part of the container, as in `container.reset(options: .scope)`.
  public func reset(options: FactoryResetOptions = .all) { manager.reset(options: options) }

  /// Runs `transform` and returns the container: `Container().with { $0.feed.register { Fake() } }`.
  @discardableResult
  public func with(_ transform: (Self) -> Void) -> Self {
    transform(self)
    return self
  }

  /// The same for a closure that must be awaited: `await container.with { @MainActor in … }`.
  @discardableResult
  public func with(_ transform: @Sendable @isolated(any) (Self) async -> Void) async -> Self {
    await transform(self)
    return self
  }
}

#if canImport(SwiftUI)
  /// What a registration gives back, so that it can stand among the views of a `#Preview`.
  public typealias RegistrationResult = EmptyView

  func registrationResult() -> EmptyView { EmptyView() }
#else
  /// What a registration gives back. Where there is SwiftUI, it is an `EmptyView`.
  public typealias RegistrationResult = Void

  func registrationResult() {}
#endif

extension SharedContainer {
  /// Makes several registrations: `Container.shared { $0.feed.register { FakeFeed() } }`.
  #if canImport(SwiftUI)
    @discardableResult
  #endif
  public func callAsFunction(_ transform: (Self) -> Void) -> RegistrationResult {
    preview(transform)
  }

  /// The same for a closure that must be awaited: `await Container.shared { @MainActor in … }`.
  @discardableResult
  public func callAsFunction(_ transform: @Sendable @isolated(any) (Self) async -> Void) async
    -> Self
  {
    await with(transform)
  }

  /// Makes registrations for a preview: `Container.shared.preview { $0.feed.register { Fake() } }`.
  #if canImport(SwiftUI)
    @discardableResult
  #endif
  public func preview(_ transform: (Self) -> Void) -> RegistrationResult {
    transform(self)
    return registrationResult()
  }

  /// The same on the shared instance: `Container.preview { $0.feed.register { Fake() } }`.
  #if canImport(SwiftUI)
    @discardableResult
  #endif
  public static func preview(_ transform: (Self) -> Void) -> RegistrationResult {
    shared.preview(transform)
  }
}
