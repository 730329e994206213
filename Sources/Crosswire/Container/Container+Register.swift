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
    let site = CallSite(fileID: fileID, line: line)
    add(Registration(Label(T.self, name: name), at: site, given: Value(instance)))
  }

  /// Registers a factory, which runs on first use.
  ///
  /// ```swift
  /// container.register(Newsletter.self) { Newsletter(mailer: $0.resolve()) }
  /// ```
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
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container) throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    add(
      Registration(byType: T.self, name: name, lifetime: lifetime, at: site, Maker(factory)),
      teardown: teardown)
  }

  /// Registers a factory that needs nothing from the container.
  ///
  /// ```swift
  /// container.register(Mailer.self) { SMTPMailer() }
  /// ```
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    add(
      Registration(byType: T.self, name: name, lifetime: lifetime, at: site, Maker(factory)),
      teardown: teardown)
  }

  /// Registers an initializer, or any function, whose arguments are resolved by their types.
  ///
  /// ```swift
  /// container.register(Newsletter.self, using: Newsletter.init)
  /// ```
  ///
  /// An optional parameter gets the registration of its optional type, else that of the wrapped
  /// type, else nil.
  @_disfavoredOverload
  public final func register<T, each Argument>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    using initializer: @escaping (repeat each Argument) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    register(
      type, name: name, lifetime: lifetime, fileID: fileID, line: line,
      factory: { try initializer(repeat $0.resolveParameter((each Argument).self, at: site)) },
      teardown: teardown)
  }

  final func add<T>(_ registration: Registration, teardown: ((T) async throws -> Void)?) {
    if let teardown { registration.setTeardown { try await teardown($0.read()) } }
    add(registration)
  }

  final func resolveParameter<T>(_ type: T.Type, at site: CallSite) throws -> T {
    try parameterStep(type, at: site).value()
  }

  private func parameterStep(_ type: Any.Type, at site: CallSite) -> Step {
    step(type, name: nil, at: site, mayBeAbsent: System.isOptional(type)).orNil(of: type)
  }
}

extension Registration {
  /// A factory that says nothing about its isolation.
  convenience init(
    byType type: Any.Type, name: String? = nil, lifetime: Lifetime = .cached, at site: CallSite,
    _ maker: Maker
  ) {
    self.init(Label(type, name: name), lifetime: lifetime, at: site, maker: maker)
    isClassFromMainThread = System.isClass(type) && System.isMainThread
  }

  fileprivate func setTeardown(_ teardown: @escaping (Value) async throws -> Void) {
    guard lifetime != .transient else {
      refuse(
        "'\(label.description)' is transient, so no container holds a value to tear down.",
        fix: "give it another lifetime, or remove its teardown")
    }
    requiredDetails.teardown = teardown
  }
}
