import Crosswire

/// The closure of a ``ParameterFactory``.
public typealias ParameterFactoryType<P, T> = (P) -> T

/// A ``Factory`` that takes an argument at run time.
///
/// ```swift
/// var profile: ParameterFactory<User, Profile> { self { Profile(of: $0) } }
/// let profile = Container.shared.profile(user)
/// ```
///
/// A scope keeps the value of the first argument, unless the factory has `scopeOnParameters`.
public struct ParameterFactory<P, T>: FactoryModifying {
  /// What the modifiers work on.
  public var registration: FactoryRegistration<P, T>

  /// Declares a factory, as in `ParameterFactory(self) { Profile(of: $0) }`.
  public init(
    _ container: any ManagedContainer, key: StaticString = #function, _ factory: @escaping (P) -> T
  ) {
    registration = FactoryRegistration(container, key: key, factory)
  }

  /// The value, as in `container.profile(user)`.
  public func callAsFunction(_ parameters: P) -> T {
    registration.resolve(parameters, at: CallSite())
  }

  /// The value, as in `container.profile.resolve(user)`.
  public func resolve(_ parameters: P) -> T { self(parameters) }

  /// Replaces the default and drops the cached values: `container.profile.register { Fake($0) }`.
  @discardableResult
  public func register(
    fileID: StaticString = #fileID, line: UInt = #line, factory: @escaping (P) -> T
  ) -> Self {
    registration.register(at: CallSite(fileID: fileID, line: line), factory)
    return self
  }

  /// Registers a closure, as in `container.profile { Fake($0) }`.
  #if canImport(SwiftUI)
    @discardableResult
  #endif
  public func callAsFunction(factory: @escaping (P) -> T) -> RegistrationResult {
    preview(factory: factory)
  }

  /// Registers a closure among the views of a preview: `container.profile.preview { Fake($0) }`.
  #if canImport(SwiftUI)
    @discardableResult
  #endif
  public func preview(factory: @escaping (P) -> T) -> RegistrationResult {
    register(factory: factory)
    return registrationResult()
  }
}

// `FactoryRegistration` says what guards it.
extension ParameterFactory: @unchecked Sendable where P: Sendable, T: Sendable {
  /// The value, built on the main actor: `await container.screen.resolveOnMainActor(user)`.
  @MainActor public func resolveOnMainActor(_ parameters: P) -> T { self(parameters) }

  /// The value, built on that actor: `await container.file.resolveOnGlobalActor(Disk.shared, parameters: url)`.
  public func resolveOnGlobalActor(_ isolation: isolated any Actor, parameters: P) -> T {
    self(parameters)
  }
}
