import Crosswire

/// The value of a factory of `Container`, as in `let feed = dependency(\.feed)`.
public func dependency<T>(_ keyPath: KeyPath<Container, Factory<T>>) -> T {
  Container.default[keyPath: keyPath].resolve()
}

/// The value of a factory of another container, as in `let feed = dependency(\Services.feed)`.
public func dependency<C: SharedContainer, T>(_ keyPath: KeyPath<C, Factory<T>>) -> T {
  C.shared[keyPath: keyPath].resolve()
}

/// The value of a factory that has moved on to Crosswire's spelling, as in `dependency(\.feed)`.
@_disfavoredOverload
public func dependency<T>(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) -> T {
  Container.default[keyPath: keyPath]()
}

/// The value of a factory of `Container`, as in `let feed = resolve(\.feed)`.
public func resolve<T>(_ keyPath: KeyPath<Container, Factory<T>>) -> T {
  Container.default[keyPath: keyPath].resolve()
}

/// The value of a factory of another container, as in `let feed = resolve(\Services.feed)`.
public func resolve<C: SharedContainer, T>(_ keyPath: KeyPath<C, Factory<T>>) -> T {
  C.shared[keyPath: keyPath].resolve()
}

/// The value of a factory that has moved on to Crosswire's spelling, as in `resolve(\.feed)`.
@_disfavoredOverload
public func resolve<T>(_ keyPath: KeyPath<Container, Crosswire.Factory<T>>) -> T {
  Container.default[keyPath: keyPath]()
}

/// The value of a factory that takes an argument, as in `dependency(\.profile, parameter: user)`.
public func dependency<P, T>(_ keyPath: KeyPath<Container, ParameterFactory<P, T>>, parameter: P)
  -> T
{
  Container.default[keyPath: keyPath].resolve(parameter)
}

/// The same in another container, as in `dependency(\Services.profile, parameter: user)`.
public func dependency<C: SharedContainer, P, T>(
  _ keyPath: KeyPath<C, ParameterFactory<P, T>>, parameter: P
) -> T {
  C.shared[keyPath: keyPath].resolve(parameter)
}
