extension Container {
  /// Registers a factory that must wait for something, such as opening a database.
  ///
  /// ```swift
  /// container.registerAsync(Database.self) { try await Database.open(at: $0.resolve()) }
  /// ```
  ///
  /// The first ``resolveAsync(_:name:fileID:line:)`` builds the value, once however many tasks ask.
  /// A throw reaches all who wait and is not cached. From then on the value resolves synchronously
  /// too; before, a synchronous resolve fails by name. `lifetime` is `.cached` or `.singleton`.
  public final func registerAsync<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) async throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Label(T.self, name: name), lifetime: lifetime, at: CallSite(fileID: fileID, line: line))
    add(registration, building: factory, teardown: teardown)
  }

  final func add<T>(
    _ registration: Registration, building factory: @escaping (Container) async throws -> T,
    teardown: ((T) async throws -> Void)?
  ) {
    guard registration.lifetime == .cached || registration.lifetime == .singleton else {
      registration.refuse(
        "the async factory of '\(registration.label.description)' must keep its value.",
        fix: "make it .cached or .singleton")
    }
    registration.requiredDetails.asyncMaker = { Value(try await factory($0)) }
    add(registration, teardown: teardown)
  }

  /// Registers an async factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.registerAsync(Database.self) { try await Database.open() }
  /// ```
  public final func registerAsync<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () async throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    registerAsync(
      type, name: name, lifetime: lifetime, fileID: fileID, line: line,
      factory: { _ in try await factory() }, teardown: teardown)
  }

  /// The value registered for `type`, waiting for an async factory or hopping to the main actor for
  /// a main-actor one.
  ///
  /// ```swift
  /// let database = try await container.resolveAsync(Database.self)
  /// ```
  ///
  /// It throws what an async factory throws, and otherwise a ``ResolutionError``. A cancelled caller
  /// stops waiting; the build goes on for the others.
  public final nonisolated(nonsending) func resolveAsync<T>(
    _ type: T.Type = T.self, name: String? = nil, fileID: StaticString = #fileID, line: UInt = #line
  ) async throws -> T {
    if case .value(let value) = rememberedAnswer(MemoKey(DependencyID(type, name: name))) {
      return value.read()
    }
    return try await valueAsync(type, name: name, at: CallSite(fileID: fileID, line: line)).read()
  }

  private nonisolated(nonsending) func valueAsync(
    _ type: Any.Type, name: String?, at site: CallSite
  )
    async throws -> Value
  {
    if let optional = optionalType(type), !isRegistered(Read(DependencyID(type, name: name))),
      isRegistered(optional.wrappedType, name: name)
    {
      return optional.wrap(try await valueAsync(optional.wrappedType, name: name, at: site))
    }
    return try await Request(Label(type, name: name), at: site).valueAsync(in: self)
  }
}
