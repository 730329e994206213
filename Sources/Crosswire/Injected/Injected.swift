/// A property that resolves its value when it is read.
///
/// ```swift
/// @Injected var mailer: any Mailer  // by type
/// @Injected(\.store) var store      // by key
/// @Injected(\.feed) var feed        // by factory
/// ```
///
/// An object belongs to the container that was current when it was made or, if it is cached, to the
/// one that caches it. A read uses the reader's current container if that descends from the
/// object's, and else the object's. The property holds a transient or weak value from its first read
/// on. With `eager: true` it resolves at once and holds whatever it gets; with `from:` it always
/// uses that container.
///
/// A `Sendable` class cannot have a wrapped property, so it holds `let store = Injected(\.store)`
/// and calls `store()`.
@propertyWrapper
public struct Injected<T> {
  @usableFromInline let state: PropertyState
  @usableFromInline var read: (PropertyState) -> T

  @inlinable @inline(__always)
  init(
    from container: Container?, eager: Bool, _ fileID: StaticString, _ line: UInt,
    read: @escaping (PropertyState) -> T
  ) {
    state = .make(pinnedTo: container, at: CallSite(fileID: fileID, line: line))
    self.read = read
    if eager || state.isObserved { begin(eagerly: eager) }
  }

  @usableFromInline
  mutating func begin(eagerly: Bool) {
    if eagerly {
      state.holdsValues = false
      wrappedValue = read(state)
    } else {
      state.reportToObserver(T.self) { [self] in _ = read(state) }
    }
  }

  /// Resolves by type.
  @inlinable @inline(__always) @_disfavoredOverload
  public init(
    name: String? = nil, from container: Container? = nil, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    guard let name else {
      self.init(from: container, eager: eager, fileID, line) { state in
        Container.resolve(name: nil, at: state.site, from: state.source(), for: state)
      }
      return
    }
    self.init(from: container, eager: eager, fileID, line) { state in
      Container.resolve(name: name, at: state.site, from: state.source(), for: state)
    }
  }

  /// Resolves an optional by type: the registration of `Wrapped?`, else that of `Wrapped`, else nil.
  @inlinable
  public init<Wrapped>(
    name: String? = nil, from container: Container? = nil, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) where T == Wrapped? {
    self.init(from: container, eager: eager, fileID, line) { state in
      Wrapped?.resolve(name: name, at: state.site, from: state.source(), for: state)
    }
  }

  /// Resolves by key.
  @inlinable @inline(__always)
  public init(
    _ key: KeyPath<InjectedValues, T>, from container: Container? = nil, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    state = .make(pinnedTo: container, at: CallSite(fileID: fileID, line: line))
    read = Self.reader(of: consume key)
    if eager || state.isObserved { begin(eagerly: eager) }
  }

  /// With `\.container`, gives the container that the object belongs to, whoever reads it.
  public init(
    _ key: KeyPath<InjectedValues, Container>, fileID: StaticString = #fileID, line: UInt = #line
  ) where T == Container {
    self.init(from: nil, eager: false, fileID, line) { $0.ownContainer.values[keyPath: key] }
  }

  /// Resolves by factory. Where a key has the same name, write `\Container.name`.
  @inlinable @inline(__always) @_disfavoredOverload
  public init(
    _ factory: KeyPath<Container, Factory<T>>, from container: Container? = nil,
    eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    state = .make(pinnedTo: container, at: CallSite(fileID: fileID, line: line))
    read = Self.reader(of: consume factory)
    if eager || state.isObserved { begin(eagerly: eager) }
  }

  /// Resolves by a factory that a subclass of `Container` declares.
  @_disfavoredOverload
  public init<Subclass: Container>(
    _ factory: KeyPath<Subclass, Factory<T>>, from container: Subclass, eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    self.init(from: container, eager: eager, fileID, line) { state in
      container[keyPath: factory].answer(for: state, at: state.site).valueOrStop()
    }
  }

  // A literal key path whose only use is to be captured becomes a direct call of its getter, which
  // halves the time of a read. Hence `consume` and `__owned`.
  @inlinable @inline(__always)
  static func reader(of key: __owned KeyPath<InjectedValues, T>) -> (PropertyState) -> T {
    { state in
      // With no container to release, the state need not be retained either.
      guard let source = state.source() else {
        return InjectedValues(nil, for: state)[keyPath: key]
      }
      return InjectedValues(source, for: state)[keyPath: key]
    }
  }

  @inlinable @inline(__always)
  static func reader(of factory: __owned KeyPath<Container, Factory<T>>) -> (PropertyState) -> T {
    { $0.answer(factory).valueOrStop() }
  }

  /// The value. Assigning to it changes this owner alone.
  @inlinable
  public var wrappedValue: T {
    @inline(__always) get { read(state) }
    set { read = { _ in newValue } }
  }

  /// The value, for an `Injected` that is stored as a constant.
  @inlinable
  public func callAsFunction() -> T { read(state) }
}

extension PropertyState {
  @inlinable @inline(__always)
  func answer<T>(_ factory: KeyPath<Container, Factory<T>>) -> Answer<T> {
    container[keyPath: factory].answer(for: self, at: site)
  }
}

// The closure captures only a key path, a name, a container or a `T`; the state guards itself.
extension Injected: @unchecked Sendable where T: Sendable {}
