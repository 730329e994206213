import Crosswire

// What lets a module use a factory that is declared in the other spelling.

extension Factory {
  init(native keyPath: KeyPath<Container, Crosswire.Factory<T>>) {
    let native = Container.default[keyPath: keyPath]
    self.init(native.declaration.container, key: native.declaration.property) { native() }
    registration.native = .init(
      register: { make in native.register { make(()) } }, reset: { native.reset($0) })
  }
}

extension Crosswire.Factory {
  /// The value, as in `container.feed.resolve()`.
  public func resolve() -> T { self() }

  /// Resets the factory, as in `container.feed.reset(.scope)`. Such a factory has no contexts, and
  /// its value goes with its registration.
  public func reset(_ options: FactoryResetOptions) {
    switch options {
    case .all, .registration: reset()
    case .scope: resetCache()
    case .context, .none: break
    }
  }
}

extension Crosswire.Injected {
  /// Resolves by a factory that is still in Factory's spelling, as in `@Injected(\.feed) var feed`.
  @_disfavoredOverload
  public init(
    _ factory: KeyPath<Container, Factory<T>>, from container: Container? = nil,
    eager: Bool = false,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    self.init(from: container, eager: eager, fileID, line) {
      $0.source[keyPath: factory].registration.resolve((), at: $0.site, for: $0)
    }
  }

  /// The same in another container, as in `@Injected(\Services.feed) var feed`.
  @_disfavoredOverload
  public init<C: SharedContainer>(
    _ factory: KeyPath<C, Factory<T>>, eager: Bool = false, fileID: StaticString = #fileID,
    line: UInt = #line
  ) {
    let container = C.shared
    self.init(from: container._engine, eager: eager, fileID, line) {
      container[keyPath: factory].registration.resolve((), at: $0.site, for: $0)
    }
  }
}
