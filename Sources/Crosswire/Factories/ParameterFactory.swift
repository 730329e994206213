/// A ``Factory`` that takes an argument at run time. Unless it is ``cached``, each value is new.
///
/// ```swift
/// extension Container {
///   var profile: ParameterFactory<User, Profile> { self { Profile(of: $0) } }
/// }
/// let profile = Container.shared.profile(user)
/// ```
///
/// For several arguments, pass a tuple.
public struct ParameterFactory<Argument, T> {
  private var declaration: FactoryDeclaration

  init(_ declaration: FactoryDeclaration) { self.declaration = declaration }

  /// Declares a factory. `self { … }` in an extension of `Container` is short for this.
  ///
  /// ```swift
  /// var profile: ParameterFactory<User, Profile> { ParameterFactory(self) { Profile(of: $0) } }
  /// ```
  public init(
    _ container: Container, property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping @isolated(any) (Argument) -> T
  ) {
    let live = Maker(takingOnly: makeDefault)
    self.init(FactoryDeclaration(container, property: property, fileID: fileID, live: live))
  }

  /// The value: from the nearest registration, else from the default.
  ///
  /// ```swift
  /// let profile = container.profile(user)
  /// ```
  public func callAsFunction(
    _ argument: Argument, fileID: StaticString = #fileID, line: UInt = #line
  ) -> T {
    let (site, subject) = (CallSite(fileID: fileID, line: line), ((Argument) -> T).self)
    return declaration.step(subject, of: T.self, at: site, argument: Value(argument)).valueOrStop()
  }

  /// Replaces the default in the container that this factory was read from.
  ///
  /// ```swift
  /// container.profile.register { Profile.sample(of: $0) }
  /// ```
  public func register(
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) (Argument) -> T
  ) {
    declaration.register(label, Maker(takingOnly: factory), nil as Teardown<T>?, fileID, line)
  }

  /// Undoes this container's registration of the factory.
  ///
  /// ```swift
  /// container.profile.reset()
  /// ```
  public func reset() { declaration.container.forget(label.id) }

  /// Drops the values that this container has cached: `container.profile.resetCache()`.
  ///
  /// ```swift
  /// container.profile.resetCache()
  /// ```
  public func resetCache() { declaration.container.evictValues(of: Read(label.id)) }

  /// Whether a registration replaces the default or keeps the promise: `container.profile.isRegistered`.
  public var isRegistered: Bool { declaration.container.isRegistered(Read(label.id)) }

  /// Makes building the value anywhere but on the main actor fail by name.
  ///
  /// ```swift
  /// @MainActor var screen: ParameterFactory<User, Screen> { self { Screen($0) }.mainActor }
  /// ```
  public var mainActor: ParameterFactory { with { $0.isolation = .mainActor } }

  /// The default in tests. It outranks `autoRegister()`, and no other registration.
  ///
  /// ```swift
  /// self { Profile(of: $0) }.onTest { Profile.sample(of: $0) }
  /// ```
  public func onTest(_ makeDefault: @escaping @isolated(any) (Argument) -> T) -> ParameterFactory {
    with { $0.test = Maker(takingOnly: makeDefault) }
  }

  /// The default in Xcode previews. It outranks `autoRegister()`, and no other registration.
  ///
  /// ```swift
  /// self { Profile(of: $0) }.onPreview { Profile.sample(of: $0) }
  /// ```
  public func onPreview(_ makeDefault: @escaping @isolated(any) (Argument) -> T) -> ParameterFactory
  {
    with { $0.preview = Maker(takingOnly: makeDefault) }
  }

  private consuming func with(_ change: (Defaults) -> Void) -> ParameterFactory {
    declaration.change(change)
    return self
  }

  private var label: Label { declaration.label(((Argument) -> T).self, of: T.self) }
}

extension ParameterFactory where Argument: Hashable {
  /// One value for each argument, as in `self { Profile(of: $0) }.cached`: ``Lifetime/cached``.
  public var cached: ParameterFactory { keeping(.cached) }
  /// One object for each argument while someone holds it, as in `self { Chat($0) }.shared`.
  public var shared: ParameterFactory { keeping(.weak) }

  /// One value for each argument, for good, as in `self { Table($0) }.singleton`.
  public var singleton: ParameterFactory { keeping(.singleton) }

  /// One value for each argument while the scope is open.
  ///
  /// ```swift
  /// var chat: ParameterFactory<Room, Chat> { self { Chat(in: $0) }.scope(.session) }
  /// ```
  public func scope(_ scope: ContainerScope) -> ParameterFactory { keeping(.cached, in: scope) }

  /// Runs `action` once for each value, when that is evicted or its container ends.
  ///
  /// ```swift
  /// self { Chat(in: $0) }.cached.teardown { await $0.leave() }
  /// ```
  public func teardown(_ action: @escaping (T) async throws -> Void) -> ParameterFactory {
    with { $0.policy.teardown = { try await action($0.read()) } }
  }

  private func keeping(_ lifetime: Lifetime, in scope: ContainerScope? = nil) -> ParameterFactory {
    with {
      $0.keep(lifetime, in: scope)
      $0.policy.argumentKey = { AnyHashable($0.read() as Argument) }
    }
  }
}

extension Container {
  /// Declares a factory that takes an argument, with this default.
  ///
  /// ```swift
  /// var profile: ParameterFactory<User, Profile> { self { Profile(of: $0) } }
  /// ```
  @_disfavoredOverload
  public final func callAsFunction<Argument, T>(
    property: StaticString = #function, fileID: StaticString = #fileID,
    _ makeDefault: @escaping @isolated(any) (Argument) -> T
  ) -> ParameterFactory<Argument, T> {
    ParameterFactory(self, property: property, fileID: fileID, makeDefault)
  }

  /// Declares a factory that takes an argument and that another module implements.
  ///
  /// ```swift
  /// var profile: ParameterFactory<User, Profile> { promised() }
  /// ```
  @_disfavoredOverload
  public final func promised<Argument, T>(
    property: StaticString = #function, fileID: StaticString = #fileID
  ) -> ParameterFactory<Argument, T> {
    ParameterFactory(FactoryDeclaration(self, property: property, fileID: fileID, live: nil))
  }
}
