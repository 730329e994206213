extension Container {
  /// Registers a factory that must run on the main actor, from code that need not be there.
  ///
  /// ```swift
  /// container.register(Router.self, isolation: .mainActor) { Router(store: $0.resolve()) }
  /// ```
  ///
  /// Building the value elsewhere fails by name; ``resolveAsync(_:name:fileID:line:)`` hops to the
  /// main actor instead. Once cached, the value resolves on any thread.
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, isolation: FactoryIsolation,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor (Container) throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Label(T.self, name: name), lifetime: lifetime, needsMainActor: true,
      at: CallSite(fileID: fileID, line: line), maker: Maker(onMainActor: factory))
    add(registration, teardown: teardown)
  }

  /// Registers a main-actor factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(Router.self, isolation: .mainActor) { Router() }
  /// ```
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, isolation: FactoryIsolation,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor () throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    register(
      type, name: name, lifetime: lifetime, isolation: isolation, fileID: fileID, line: line,
      factory: { _ in try factory() }, teardown: teardown)
  }

  /// Registers a main-actor initializer whose arguments are resolved by their types.
  ///
  /// ```swift
  /// container.register(Router.self, isolation: .mainActor, using: Router.init)
  /// ```
  @_disfavoredOverload
  public final func register<T, each Argument>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, isolation: FactoryIsolation,
    using initializer: @escaping @MainActor (repeat each Argument) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line, teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    register(
      type, name: name, lifetime: lifetime, isolation: isolation, fileID: fileID, line: line,
      factory: { try initializer(repeat $0.resolveParameter((each Argument).self, at: site)) },
      teardown: teardown)
  }
}
