import Crosswire

// Factory's `Container` is Crosswire's own. That is how modules in either spelling share their
// dependencies and overrides.
extension Container: SharedContainer, _ProjectsShared {
  /// The container's state, as in `Container.shared.manager.push()`.
  public final var manager: ContainerManager { ContainerManager(self) }

  public final var _engine: Container { self }

  /// The global `resolve(_:)`, which the container's own methods would hide in its extensions.
  ///
  /// ```swift
  /// extension Container { var feed: Factory<Feed> { self { Feed(self.resolve(\Services.api)) } } }
  /// ```
  public final func resolve<C: SharedContainer, T>(_ keyPath: KeyPath<C, Factory<T>>) -> T {
    dependency(keyPath)
  }
}

extension SharedContainer where Self: Container {
  /// The current container, or a subclass's own.
  @_disfavoredOverload
  public static var shared: Self {
    // `default` is an instance of the class that it is asked of.
    Self.default as! Self
  }
}

/// Makes another container `Container.shared` for a while.
///
/// ```swift
/// Container.$shared.withValue(Container()) { Checkout().run() }
/// ```
@propertyWrapper
public struct SharedContainerBinding: Sendable {
  /// Creates a binding to the current container.
  public init() {}

  /// The current container.
  public var wrappedValue: Container { .default }
  /// The binding itself, which `Container.$shared` gives.
  public var projectedValue: SharedContainerBinding { self }

  /// The current container, as in `Container.$shared.get()`.
  public func get() -> Container { wrappedValue }

  /// Runs `operation` with `container` as the current one.
  @discardableResult
  public func withValue<Result>(_ container: Container, operation: () throws -> Result) rethrows
    -> Result
  {
    container.withSettings(preparing: container) { _, _ in }
    return try container.withCurrent(operation)
  }

  /// Runs an async `operation` with `container` as the current one.
  @discardableResult
  public func withValue<Result>(
    _ container: Container, operation: () async throws -> Result,
    isolation: isolated (any Actor)? = #isolation
  ) async rethrows -> Result {
    container.withSettings(preparing: container) { _, _ in }
    return try await container.withCurrent(isolation: isolation, operation)
  }
}

/// Gives `Container` the member `$shared`. Declaring a wrapped `shared` on the class itself would
/// forbid every subclass its own.
@dynamicMemberLookup
public protocol _ProjectsShared {}

public struct _SharedProjection {
  @SharedContainerBinding public var shared: Container
}

extension _ProjectsShared {
  /// Finds `Container.$shared`.
  public static subscript(dynamicMember keyPath: KeyPath<_SharedProjection, SharedContainerBinding>)
    -> SharedContainerBinding
  {
    _SharedProjection()[keyPath: keyPath]
  }
}
