/// A container's keys, as properties.
///
/// ```swift
/// extension InjectedValues {
///   var store: any Store {
///     get { self[StoreKey.self] }
///     set { self[StoreKey.self] = newValue }
///   }
/// }
/// ```
///
/// It is a view: setting a property registers the value in ``container`` at once.
public struct InjectedValues: Sendable {
  /// Nil for the process's root.
  @usableFromInline let source: Container?
  @usableFromInline let property: PropertyState?

  @inlinable @inline(__always)
  init(_ source: Container?, for property: PropertyState? = nil) {
    self.source = source
    self.property = property
  }

  /// The container that these values come from. Through `@Injected(\.container)`, the one that the
  /// object belongs to.
  @inlinable
  public var container: Container { source ?? Container.processRoot }

  /// The key's value: the nearest registration of the key or of its protocol, else its default.
  @inlinable @preconcurrency
  public subscript<Key: PromisedKey>(
    key: Key.Type, fileID fileID: StaticString = #fileID, line line: UInt = #line
  ) -> Key.Value {
    @inline(__always) get {
      let read = Read(Key.id, following: Key.Value.self)
      if let hit = CacheHit.find(read, default: .stored, in: source, for: property) {
        return hit.take(keeping: self)
      }
      return Key.job(from: source, for: property, at: CallSite(fileID: fileID, line: line))
        .valueOrStop()
    }
    set { container.add(newValue, as: Key.id, nil, at: CallSite(fileID: fileID, line: line)) }
  }
}

extension Container {
  /// This container's keys, to read or to set.
  @inlinable
  public final var values: InjectedValues {
    @inline(__always) get { InjectedValues(unlessProcessRoot) }
    // Setting a key registers it here directly, so there is nothing to write back.
    set {
      precondition(newValue.container === self, "Set keys one by one, or use include(_:).")
    }
  }

  /// Registers a factory for a key, in place of its default.
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) throws -> Key.Value,
    teardown: ((Key.Value) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    let registration = Registration(Key.id, nil, of: Key.Value.self, lifetime: lifetime, at: site) {
      container, _, output in output.put(try factory(container))
    }
    if let teardown { registration.set(teardown: teardown, at: site) }
    add(registration)
  }

  /// Registers a factory for a key that needs nothing from the container.
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () throws -> Key.Value, teardown: ((Key.Value) async throws -> Void)? = nil
  ) {
    register(
      key: key, lifetime: lifetime, fileID: fileID, line: line, factory: { _ in try factory() },
      teardown: teardown)
  }

  /// Wraps a key's value, whether that is registered or its default.
  @preconcurrency
  public final func decorate<Key: PromisedKey>(
    key: Key.Type, fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping (_ inner: Key.Value) throws -> Key.Value
  ) {
    decorate(Key.id, .key(Key.self), at: CallSite(fileID: fileID, line: line)) { inner, _ in
      try decorator(inner)
    }
  }
}
