import Crosswire

/// How long the value of a factory is kept.
///
/// ```swift
/// extension Scope { static let session = Cached() }
///
/// var cart: Factory<Cart> { self { Cart() }.scope(.session) }
/// Container.shared.manager.reset(scope: .session)
/// ```
public class Scope: @unchecked Sendable {
  // Neither changes.
  let keeping: AdaptedID.Keeping
  /// Where the values of all containers are kept. Nil if each container keeps its own.
  let store: Container?

  fileprivate init(_ keeping: AdaptedID.Keeping, store: Container? = nil) {
    (self.keeping, self.store) = (keeping, store)
  }

  /// A new value each time, as in `.scope(.unique)`.
  public static let unique: Unique = Unique()
  /// One value for each container until it is reset, as in `.scope(.cached)`.
  public static let cached: Cached = Cached()
  /// One object while someone holds it, as in `.scope(.shared)`.
  public static let shared: Shared = Shared()
  /// One value for each outermost resolve, as in `.scope(.graph)`.
  public static let graph: Graph = Graph()
  /// One value for all containers, which their resets leave alone, as in `.scope(.singleton)`.
  @TaskLocal public static var singleton: Singleton = Singleton()

  /// The kind of ``Scope/unique``.
  public final class Unique: Scope, @unchecked Sendable {
    /// Creates a scope that keeps nothing.
    public init() { super.init(.never) }
  }

  /// The kind of ``Scope/cached``.
  public final class Cached: Scope, @unchecked Sendable {
    /// Creates a scope that can be reset on its own: `static let session = Cached()`.
    public init() { super.init(.strongly) }
  }

  /// The kind of ``Scope/shared``.
  public final class Shared: Scope, @unchecked Sendable {
    /// Creates a weak scope that can be reset on its own: `static let screens = Shared()`.
    public init() { super.init(.weakly) }
  }

  /// The kind of ``Scope/graph``.
  public final class Graph: Scope, @unchecked Sendable {
    fileprivate init() { super.init(.forGraph) }
  }

  /// The kind of ``Scope/singleton``.
  public final class Singleton: Scope, @unchecked Sendable {
    /// Creates a scope with no values yet: `static let device = Singleton()`.
    public init() { super.init(.strongly, store: .sideRoot(runsAutoRegister: false)) }

    /// Drops all its values, as in `Scope.singleton.reset()`.
    public func reset() { store?.resetCaches() }

    /// A scope that starts with the same values.
    ///
    /// ```swift
    /// Scope.$singleton.withValue(Scope.singleton.clone()) { runTest() }
    /// ```
    public func clone() -> Singleton {
      let clone = Singleton()
      if let store { clone.store?.restore(store.snapshot) }
      return clone
    }
  }
}
