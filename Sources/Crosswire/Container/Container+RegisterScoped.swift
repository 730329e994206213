// The forms of `register` that take a scope in place of a lifetime.
extension Container {
  /// Registers a factory whose value is built once, and kept in the nearest container where `scope`
  /// is open.
  ///
  /// ```swift
  /// container.register(Cart.self, scope: .session) { Cart(user: $0.resolve()) }
  /// ```
  ///
  /// Resolving it while the scope is closed, or for a singleton, fails by name. `teardown` runs when
  /// the scope closes.
  public final func register<T>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope, fileID: StaticString = #fileID,
    line: UInt = #line, factory: @escaping (Container) throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Label(T.self, name: name), in: scope, at: CallSite(fileID: fileID, line: line),
      maker: Maker(factory))
    add(registration, teardown: teardown)
  }

  /// Registers a scoped factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(Cart.self, scope: .session) { Cart() }
  /// ```
  public final func register<T>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope, fileID: StaticString = #fileID,
    line: UInt = #line, factory: @escaping () throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Label(T.self, name: name), in: scope, at: CallSite(fileID: fileID, line: line),
      maker: Maker(factory))
    add(registration, teardown: teardown)
  }

  /// Registers a scoped initializer whose arguments are resolved by their types.
  ///
  /// ```swift
  /// container.register(Cart.self, scope: .session, using: Cart.init)
  /// ```
  @_disfavoredOverload
  public final func register<T, each Argument>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope,
    using initializer: @escaping (repeat each Argument) throws -> T, fileID: StaticString = #fileID,
    line: UInt = #line, teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    register(
      type, name: name, scope: scope, fileID: fileID, line: line,
      factory: { try initializer(repeat $0.resolveParameter((each Argument).self, at: site)) },
      teardown: teardown)
  }

  /// Registers a scoped factory that must run on the main actor.
  ///
  /// ```swift
  /// container.register(Router.self, scope: .session, isolation: .mainActor) { Router($0.resolve()) }
  /// ```
  public final func register<T>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope, isolation: FactoryIsolation,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor (Container) throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Label(T.self, name: name), in: scope, needsMainActor: true,
      at: CallSite(fileID: fileID, line: line), maker: Maker(onMainActor: factory))
    add(registration, teardown: teardown)
  }

  /// Registers a scoped main-actor factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(Router.self, scope: .session, isolation: .mainActor) { Router() }
  /// ```
  public final func register<T>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope, isolation: FactoryIsolation,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor () throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    register(
      type, name: name, scope: scope, isolation: isolation, fileID: fileID, line: line,
      factory: { _ in try factory() }, teardown: teardown)
  }

  /// Registers a scoped main-actor initializer whose arguments are resolved by their types.
  ///
  /// ```swift
  /// container.register(Router.self, scope: .session, isolation: .mainActor, using: Router.init)
  /// ```
  @_disfavoredOverload
  public final func register<T, each Argument>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope, isolation: FactoryIsolation,
    using initializer: @escaping @MainActor (repeat each Argument) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line, teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    register(
      type, name: name, scope: scope, isolation: isolation, fileID: fileID, line: line,
      factory: { try initializer(repeat $0.resolveParameter((each Argument).self, at: site)) },
      teardown: teardown)
  }

  /// Registers a scoped factory that must wait for something.
  ///
  /// ```swift
  /// container.registerAsync(Inbox.self, scope: .session) { try await Inbox(of: $0.resolve()) }
  /// ```
  public final func registerAsync<T>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope, fileID: StaticString = #fileID,
    line: UInt = #line, factory: @escaping (Container) async throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Label(T.self, name: name), in: scope, at: CallSite(fileID: fileID, line: line))
    add(registration, building: factory, teardown: teardown)
  }

  /// Registers a scoped async factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.registerAsync(Inbox.self, scope: .session) { try await Inbox() }
  /// ```
  public final func registerAsync<T>(
    _ type: T.Type, name: String? = nil, scope: ContainerScope, fileID: StaticString = #fileID,
    line: UInt = #line, factory: @escaping () async throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    registerAsync(
      type, name: name, scope: scope, fileID: fileID, line: line,
      factory: { _ in try await factory() }, teardown: teardown)
  }
}

extension Registration {
  convenience init(
    _ label: Label, in scope: ContainerScope, needsMainActor: Bool = false, at site: CallSite,
    maker: Maker? = nil
  ) {
    self.init(
      label, lifetime: scope.lifetime, needsMainActor: needsMainActor, at: site, maker: maker)
    requiredDetails.scope = scope
  }
}
