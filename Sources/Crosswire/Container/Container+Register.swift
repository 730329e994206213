extension Container {
  /// Registers a value that exists already.
  ///
  /// ```swift
  /// container.register(User.self, instance: signedIn)
  /// ```
  ///
  /// The last registration of a type and name wins. It evicts the value before it, and the cached
  /// values built from that one.
  public final func register<T>(
    _ type: T.Type, name: String? = nil, instance: T, fileID: StaticString = #fileID,
    line: UInt = #line
  ) {
    add(Label(T.self, name: name), Policy(), .instance(Value(instance)), fileID, line)
  }

  /// Registers a factory, which runs on first use.
  ///
  /// ```swift
  /// container.register(Newsletter.self) { Newsletter(mailer: $0.resolve()) }
  /// container.register(Cart.self, scope: .session) { Cart(user: $0.resolve()) }
  /// ```
  ///
  /// A factory runs on the thread that resolves it. One that is written on the main actor runs there
  /// instead, while that thread waits; start the closure with `@Sendable in` if it need not.
  ///
  /// - Parameters:
  ///   - type: What callers will ask for, usually a protocol.
  ///   - name: Tells several registrations of one type apart.
  ///   - lifetime: How long the value is kept.
  ///   - scope: Keeps one value while this scope is open, in place of a lifetime.
  ///   - fileID: The file to name in messages.
  ///   - line: The line to name in messages.
  ///   - factory: Builds the value. It resolves what it needs from the container that it is given,
  ///     which the value may keep.
  ///   - teardown: Runs once for each value, when that is evicted or its container ends.
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) (Container) throws -> T, teardown: Teardown<T>? = nil
  ) {
    add(Label(T.self, name: name), Policy(lifetime, scope, teardown), Maker(factory), fileID, line)
  }

  /// Registers a factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(Mailer.self) { SMTPMailer() }
  /// ```
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) () throws -> T, teardown: Teardown<T>? = nil
  ) {
    add(Label(T.self, name: name), Policy(lifetime, scope, teardown), Maker(factory), fileID, line)
  }

  /// Registers an initializer, or any function, whose arguments are resolved by their types.
  ///
  /// ```swift
  /// container.register(Newsletter.self, using: Newsletter.init)
  /// container.register(Router.self, isolation: .mainActor, using: Router.init)
  /// ```
  ///
  /// An optional parameter gets the registration of its optional type, else that of the wrapped type,
  /// else nil. ``resolveAsync(_:name:fileID:line:)`` waits for the parameters that have async factories.
  @_disfavoredOverload
  public final func register<T, each Need>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation? = nil,
    using initializer: @escaping @isolated(any) (repeat each Need) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(calling: initializer, fileID, line).with(isolation)
    add(Label(T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Registers a factory that must run on the main actor, from code that need not be there.
  ///
  /// ```swift
  /// container.register(Router.self, isolation: .mainActor) { Router(store: $0.resolve()) }
  /// ```
  ///
  /// Building the value elsewhere fails by name; ``resolveAsync(_:name:fileID:line:)`` hops to the main
  /// actor instead. Once cached, the value resolves on any thread.
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor (Container) throws -> T, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(factory).with(isolation)
    add(Label(T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Registers a main-actor factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(Router.self, isolation: .mainActor) { Router() }
  /// ```
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor () throws -> T, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(factory).with(isolation)
    add(Label(T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }
}
