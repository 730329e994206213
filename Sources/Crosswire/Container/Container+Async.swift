extension Container {
  /// Registers a factory that must wait for something, such as opening a database.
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
    let site = CallSite(fileID: fileID, line: line)
    let registration = Registration(
      DependencyID(T.self, name: name), .type(T.self, name: name), of: T.self, lifetime: lifetime,
      at: site, maker: nil)
    guard lifetime == .cached || lifetime == .singleton else {
      stop(
        """
        Crosswire: the async factory of '\(registration.label)' cannot be \(lifetime).
          registered at: \(site.text)
          to mend: make it .cached or .singleton
        """, at: site)
    }
    registration.requiredDetails.asyncMaker = { container, built in
      built.value.put(try await factory(container))
      built.hasValue = true
    }
    if let teardown { registration.set(teardown: teardown, at: site) }
    add(registration)
  }

  /// Registers an async factory that needs nothing from the container.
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
  /// It throws what an async factory throws, and otherwise a ``ResolutionError``. A cancelled caller
  /// stops waiting; the build goes on for the others.
  public final nonisolated(nonsending) func resolveAsync<T>(
    _ type: T.Type = T.self, name: String? = nil, fileID: StaticString = #fileID, line: UInt = #line
  ) async throws -> T {
    let request = Request(
      Read(DependencyID(T.self, name: name)), .type(T.self, name: name), of: T.self,
      at: CallSite(fileID: fileID, line: line))
    let built = try await AsyncResolution(request: request, container: self).value()
    return withExtendedLifetime(built) { UnsafeRawPointer(built.value).read() }
  }
}
