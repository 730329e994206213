extension Container {
  /// Registers a factory for a key, in place of its default.
  ///
  /// ```swift
  /// container.register(key: StoreKey.self) { CloudStore(api: $0.resolve()) }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) (Container) throws -> Key.Value,
    teardown: Teardown<Key.Value>? = nil
  ) {
    add(Key.label, Policy(lifetime, scope, teardown), Maker(factory), fileID, line)
  }

  /// Registers a factory for a key that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(key: StoreKey.self) { MemoryStore() }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) () throws -> Key.Value, teardown: Teardown<Key.Value>? = nil
  ) {
    add(Key.label, Policy(lifetime, scope, teardown), Maker(factory), fileID, line)
  }

  /// Registers a main-actor factory for a key.
  ///
  /// ```swift
  /// container.register(key: RouterKey.self, isolation: .mainActor) { Router(store: $0.resolve()) }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor (Container) throws -> Key.Value,
    teardown: Teardown<Key.Value>? = nil
  ) {
    add(Key.label, Policy(lifetime, scope, teardown), Maker(factory).with(isolation), fileID, line)
  }

  /// Registers a main-actor factory for a key that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(key: RouterKey.self, isolation: .mainActor) { Router() }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor () throws -> Key.Value, teardown: Teardown<Key.Value>? = nil
  ) {
    add(Key.label, Policy(lifetime, scope, teardown), Maker(factory).with(isolation), fileID, line)
  }

  /// Wraps a key's value, whether that is registered or its default.
  ///
  /// ```swift
  /// container.decorate(key: StoreKey.self) { LoggingStore($0) }
  /// ```
  @preconcurrency
  public final func decorate<Key: PromisedKey>(
    key: Key.Type, fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping @isolated(any) (_ inner: Key.Value) throws -> Key.Value
  ) {
    add(Key.label, Policy(), .factory(Maker(takingOnly: decorator)), as: .decorator, fileID, line)
  }

  /// Whether a registration replaces the key's default: `container.isRegistered(key: StoreKey.self)`.
  ///
  /// ```swift
  /// if container.isRegistered(key: LedgerKey.self) { showAccounts() }
  /// ```
  public final func isRegistered<Key: PromisedKey>(key: Key.Type) -> Bool { isRegistered(Key.read) }

  /// Drops a key's cached value, and those built from it: `container.resetCache(key: StoreKey.self)`.
  ///
  /// ```swift
  /// container.resetCache(key: StoreKey.self)
  /// ```
  public final func resetCache<Key: PromisedKey>(key: Key.Type) { evictValues(of: Key.read) }

  /// Gives a key its default back: `container.unregister(key: StoreKey.self)`.
  ///
  /// ```swift
  /// container.unregister(key: StoreKey.self)
  /// ```
  public final func unregister<Key: PromisedKey>(key: Key.Type) {
    change(of: Key.label.id) { $0.remove($0.registrations(Key.label.id)) }
  }
}
