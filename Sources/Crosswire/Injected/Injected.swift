/// A property that resolves its value when it is read.
///
/// ```swift
/// @Injected var mailer: any Mailer  // by type
/// @Injected(\.store) var store      // by key
/// @Injected(\.feed) var feed        // by factory
/// ```
///
/// An object reads from the container that built it, or else from the one that was current when it was
/// made. A reader inside a child of that container sees the child. The property holds a transient or
/// weak value from its first read on, until something that it was built from goes. With `eager: true`
/// it resolves at once and holds whatever it gets; with `from:` it always uses that container.
///
/// A `Sendable` class cannot have a wrapped property, so it holds `let store = Injected(\.store)`
/// and calls `store()`.
@propertyWrapper
public struct Injected<T> {
  private let property: Property
  private var read: (Property) -> T

  @usableFromInline
  package init(
    from container: Container?, eager: Bool, _ fileID: StaticString, _ line: UInt,
    read: @escaping (Property) -> T
  ) {
    let site = CallSite(fileID: fileID, line: line)
    let property = Property(pinnedTo: container, holdsValues: !eager, at: site)
    (self.property, self.read) = (property, read)
    if eager {
      wrappedValue = read(property)
    } else {
      ThreadObserver.current?.noteProperty?(T.self, site) { _ = read(property) }
    }
  }

  /// Resolves by type.
  ///
  /// ```swift
  /// @Injected(name: "drafts") var drafts: any Mailer
  /// ```
  @_disfavoredOverload
  public init(
    name: String? = nil, from container: Container? = nil, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    self.init(from: container, eager: eager, fileID, line) {
      $0.source.step(T.self, name: name, at: $0.site, for: $0).valueOrStop()
    }
  }

  /// Resolves an optional by type: the registration of `Wrapped?`, else that of `Wrapped`, else nil.
  ///
  /// ```swift
  /// @Injected var analytics: (any Analytics)?
  /// ```
  public init<Wrapped>(
    name: String? = nil, from container: Container? = nil, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) where T == Wrapped? {
    self.init(from: container, eager: eager, fileID, line) {
      $0.source.step(T.self, name: name, at: $0.site, for: $0, mayBeAbsent: true).valueIfAny(T.self)
        ?? nil
    }
  }

  /// Resolves by key.
  ///
  /// ```swift
  /// @Injected(\.store) var store
  /// ```
  @inlinable @inline(__always)
  public init(
    _ key: KeyPath<InjectedValues, T>, from container: Container? = nil, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    // A literal key path whose only use is to be captured becomes a direct call of its getter.
    self.init(from: container, eager: eager, fileID, line) { InjectedValues(for: $0)[keyPath: key] }
  }

  /// With `\.container`, gives the container that the object belongs to, whoever reads it.
  ///
  /// ```swift
  /// @Injected(\.container) var container
  /// ```
  public init(
    _ key: KeyPath<InjectedValues, Container>, fileID: StaticString = #fileID, line: UInt = #line
  ) where T == Container {
    self.init(from: nil, eager: false, fileID, line) { $0.ownContainer.values[keyPath: key] }
  }

  /// Resolves by factory. Where a key has the same name, write `\Container.name`.
  ///
  /// ```swift
  /// @Injected(\.feed) var feed
  /// ```
  @inlinable @inline(__always) @_disfavoredOverload
  public init(
    _ factory: KeyPath<Container, Factory<T>>, from container: Container? = nil,
    eager: Bool = false, fileID: StaticString = #fileID, line: UInt = #line
  ) {
    self.init(from: container, eager: eager, fileID, line) {
      $0.source[keyPath: factory].value(for: $0)
    }
  }

  /// Resolves by a factory that a subclass of `Container` declares.
  ///
  /// ```swift
  /// @Injected(\Payments.gateway, from: sandbox) var gateway
  /// ```
  @_disfavoredOverload
  public init<Subclass: Container>(
    _ factory: KeyPath<Subclass, Factory<T>>, from container: Subclass, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    self.init(from: container, eager: eager, fileID, line) {
      var factory = container[keyPath: factory]
      // The property keeps the stand-in that its test has for the container.
      if factory.declaration.container === container { factory.declaration.container = $0.source }
      return factory.value(for: $0)
    }
  }

  /// Resolves by a factory of a ``ModuleContainer``, in its `shared`.
  ///
  /// ```swift
  /// @Injected(\Payments.gateway) var gateway
  /// ```
  @_disfavoredOverload
  public init<Module: ModuleContainer>(
    _ factory: KeyPath<Module, Factory<T>>, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    self.init(factory, from: Module.shared, eager: eager, fileID: fileID, line: line)
    property.unpinned = Property(pinnedTo: nil, holdsValues: false, at: property.site)
  }

  /// The value. Assigning to it changes this owner alone.
  public var wrappedValue: T {
    get { read(property) }
    set { read = { _ in newValue } }
  }

  /// The value, for an `Injected` that is stored as a constant.
  ///
  /// ```swift
  /// let store = Injected(\.store)
  /// func save() { store().save() }
  /// ```
  public func callAsFunction() -> T { read(property) }
}

extension Factory {
  @usableFromInline
  func value(for property: Property) -> T {
    declaration.step(T.self, of: T.self, at: property.site, for: property).valueOrStop()
  }
}

// The closure captures only a key path, a name, a container or a `T`; the property guards itself.
extension Injected: @unchecked Sendable where T: Sendable {}
