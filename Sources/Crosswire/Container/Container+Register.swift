extension Container {
  /// Registers a value that exists already.
  ///
  /// The last registration of a type and name wins. It evicts the value before it, and the cached
  /// values built from that one.
  @inlinable
  public final func register<T>(
    _ type: T.Type, name: String? = nil, instance: T, fileID: StaticString = #fileID,
    line: UInt = #line
  ) {
    add(
      instance, as: DependencyID(T.self, name: name), name.map { .type(T.self, name: $0) },
      at: CallSite(fileID: fileID, line: line))
  }

  /// Registers a factory, which runs on first use.
  ///
  /// - Parameters:
  ///   - type: What callers will ask for, usually a protocol.
  ///   - name: Tells several registrations of one type apart.
  ///   - lifetime: How long the value is kept.
  ///   - fileID: The file to name in messages.
  ///   - line: The line to name in messages.
  ///   - factory: Builds the value, on the thread that resolves it. It resolves what it needs from
  ///     the container that it is given, and should not keep that container.
  ///   - teardown: Run by ``shutdown(timeLimit:)`` if the container then holds a value.
  @inlinable
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    add(name: name, lifetime, teardown, at: CallSite(fileID: fileID, line: line)) {
      container, _, output in
      output.put(try factory(container))
    }
  }

  /// Registers a factory that needs nothing from the container.
  @inlinable
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    add(name: name, lifetime, teardown, at: CallSite(fileID: fileID, line: line)) { _, _, output in
      output.put(try factory())
    }
  }

  /// Registers an initializer, or any function, whose arguments are resolved by their types.
  ///
  /// An optional parameter gets the registration of its optional type, else that of the wrapped
  /// type, else nil.
  @inlinable @_disfavoredOverload
  public final func register<T, each Argument>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    using initializer: @escaping (repeat each Argument) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line, teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    add(name: name, lifetime, teardown, at: site) { container, _, output in
      output.put(try initializer(repeat container.resolveParameter((each Argument).self, at: site)))
    }
  }

  /// Registers a factory that takes an argument at run time. Its values are never cached.
  public final func register<T, Argument>(
    _ type: T.Type, name: String? = nil, argument: Argument.Type,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container, Argument) throws -> T
  ) {
    add(
      Registration(
        DependencyID(((Argument) -> T).self, .argument, name: name),
        .argument(T.self, taking: Argument.self, name: name), of: T.self, lifetime: .transient,
        at: CallSite(fileID: fileID, line: line)
      ) { container, input, output in output.put(try factory(container, input!.read())) })
  }

  @inlinable @inline(__always)
  final func add<T>(
    name: String?, _ lifetime: Lifetime, _ teardown: ((T) async throws -> Void)?, at site: CallSite,
    maker: @escaping Maker
  ) {
    let registration = Registration(
      DependencyID(T.self, name: name), name.map { .type(T.self, name: $0) }, of: T.self,
      lifetime: lifetime, at: site, maker: maker)
    if let teardown { registration.set(teardown: teardown, at: site) }
    add(registration)
  }

  @inlinable @inline(__always)
  final func add<T>(_ value: T, as id: DependencyID, _ label: Label?, at site: CallSite) {
    add(
      withAddress(of: value) {
        Registration.given(id, label, of: T.self, value: $0, at: site)
      })
  }

  @inlinable
  final func resolveParameter<T>(_ type: T.Type, at site: CallSite) throws -> T {
    isOptional(T.self)
      ? resolveOptionalParameter(at: site) : try tryResolve(type, name: nil, at: site)
  }

  /// `T` is an optional, so both casts hold.
  @usableFromInline
  final func resolveOptionalParameter<T>(at site: CallSite) -> T {
    (T.self as! any OptionalDependency.Type).resolve(from: self, at: site) as! T
  }
}

@usableFromInline
protocol OptionalDependency {
  static func resolve(from container: Container, at site: CallSite) -> Any
}

extension Optional: OptionalDependency {
  @usableFromInline
  static func resolve(from container: Container, at site: CallSite) -> Any {
    resolve(name: nil, at: site, from: container, for: nil) as Any
  }

  /// The registration of the optional type, else that of the wrapped type, else nil.
  @inlinable
  static func resolve(
    name: String?, at site: CallSite, from container: Container?, for property: PropertyState?
  ) -> Wrapped? {
    let whole: Wrapped?? = Container.resolveIfRegistered(
      name: name, at: site, from: container, for: property)
    if case .some(let value) = whole { return value }
    return Container.resolveIfRegistered(name: name, at: site, from: container, for: property)
  }
}

extension Registration {
  @usableFromInline
  final func set<T>(teardown: @escaping (T) async throws -> Void, at site: CallSite) {
    guard lifetime != .transient else {
      stop(
        """
        Crosswire: '\(label)' is transient, so no container holds a value to tear down.
          registered at: \(site.text)
          to mend: give it another lifetime, or remove its teardown
        """, at: site)
    }
    requiredDetails.teardown = { pointer in
      let value: T = pointer.read()
      return { try await teardown(value) }
    }
  }
}
