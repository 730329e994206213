extension Container {
  /// Registers a factory for a key, in place of its default.
  ///
  /// ```swift
  /// container.register(key: StoreKey.self) { CloudStore(api: $0.resolve()) }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) throws -> Key.Value,
    teardown: ((Key.Value) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Key.label, lifetime: lifetime, at: CallSite(fileID: fileID, line: line), maker: Maker(factory)
    )
    add(registration, teardown: teardown)
  }

  /// Registers a factory for a key that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(key: StoreKey.self) { MemoryStore() }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, lifetime: Lifetime = .cached, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () throws -> Key.Value, teardown: ((Key.Value) async throws -> Void)? = nil
  ) {
    register(
      key: key, lifetime: lifetime, fileID: fileID, line: line, factory: { _ in try factory() },
      teardown: teardown)
  }

  /// Wraps a key's value, whether that is registered or its default.
  ///
  /// ```swift
  /// container.decorate(key: StoreKey.self) { LoggingStore($0) }
  /// ```
  @preconcurrency
  public final func decorate<Key: PromisedKey>(
    key: Key.Type, fileID: StaticString = #fileID, line: UInt = #line,
    with decorator: @escaping (_ inner: Key.Value) throws -> Key.Value
  ) {
    decorate(Key.label, at: CallSite(fileID: fileID, line: line)) { inner, _ in
      try decorator(inner)
    }
  }

  /// Registers a scoped factory for a key.
  ///
  /// ```swift
  /// container.register(key: CartKey.self, scope: .session) { Cart(user: $0.resolve()) }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, scope: ContainerScope, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) throws -> Key.Value,
    teardown: ((Key.Value) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Key.label, in: scope, at: CallSite(fileID: fileID, line: line), maker: Maker(factory))
    add(registration, teardown: teardown)
  }

  /// Registers a scoped factory for a key that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(key: CartKey.self, scope: .session) { Cart() }
  /// ```
  @preconcurrency
  public final func register<Key: PromisedKey>(
    key: Key.Type, scope: ContainerScope, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () throws -> Key.Value, teardown: ((Key.Value) async throws -> Void)? = nil
  ) {
    register(
      key: key, scope: scope, fileID: fileID, line: line, factory: { _ in try factory() },
      teardown: teardown)
  }

  /// Whether a registration replaces the key's default: `container.isRegistered(key: StoreKey.self)`.
  public final func isRegistered<Key: PromisedKey>(key: Key.Type) -> Bool {
    isRegistered(Key.read)
  }

  /// Drops a key's cached value, and those built from it: `container.resetCache(key: StoreKey.self)`.
  public final func resetCache<Key: PromisedKey>(key: Key.Type) {
    dropValues(of: Key.read)
  }

  /// Gives a key its default back: `container.unregister(key: StoreKey.self)`.
  public final func unregister<Key: PromisedKey>(key: Key.Type) {
    prepareRoot()
    changeLayers { $0.remove($0.registrations(Key.label.id), &$1) }
  }
}

extension PromisedKey {
  fileprivate static var read: Read { Read(label.id, following: Value.self) }
}
