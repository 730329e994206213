extension Container {
  /// Registers a factory that must wait for something, such as opening a database.
  ///
  /// ```swift
  /// container.registerAsync(Database.self) { try await Database.open(at: $0.resolve()) }
  /// ```
  ///
  /// The first ``resolveAsync(_:name:fileID:line:)`` builds the value, once however many tasks ask. A
  /// throw reaches all who wait and is not cached. From then on the value resolves synchronously too;
  /// before, a synchronous resolve fails by name. It has a scope, or is `.cached` or `.singleton`.
  public final func registerAsync<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) async throws -> T, teardown: Teardown<T>? = nil
  ) {
    let source = Registration.Source.asyncFactory { Value(try await factory($0)) }
    add(Label(T.self, name: name), Policy(lifetime, scope, teardown), source, fileID, line)
  }

  /// Registers an async factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.registerAsync(Database.self) { try await Database.open() }
  /// ```
  public final func registerAsync<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () async throws -> T, teardown: Teardown<T>? = nil
  ) {
    let source = Registration.Source.asyncFactory { _ in Value(try await factory()) }
    add(Label(T.self, name: name), Policy(lifetime, scope, teardown), source, fileID, line)
  }

  /// The value registered for `type`, waiting for async factories and hopping to the main actor where
  /// a factory needs it.
  ///
  /// ```swift
  /// let database = try await container.resolveAsync(Database.self)
  /// ```
  ///
  /// It also builds the async values that a `using:` registration needs, at any depth. It throws what an
  /// async factory throws, and otherwise a ``ResolutionError``. A cancelled caller stops waiting; the
  /// build goes on for the others.
  public final nonisolated(nonsending) func resolveAsync<T>(
    _ type: T.Type = T.self, name: String? = nil, fileID: StaticString = #fileID, line: UInt = #line
  ) async throws -> T {
    if let value = remembered(DependencyID(T.self, name: name)) { return value.read() }
    return try await valueAsync(Label(T.self, name: name), at: CallSite(fileID: fileID, line: line))
      .read()
  }

  private nonisolated(nonsending) func valueAsync(_ label: Label, at site: CallSite) async throws
    -> Value
  {
    guard let optional = optionalType(label.type), !isRegistered(Read(label.id)) else {
      return try await Request(label, at: site).valueAsync(in: self)
    }
    return optional.wrap(
      try await valueAsync(Label(optional.wrappedType, name: label.id.name), at: site))
  }
}
