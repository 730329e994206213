extension Container {
  /// Registers a value that exists already.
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
    let registration = Registration(
      Label(T.self, name: name), lifetime: lifetime, at: CallSite(fileID: fileID, line: line),
      maker: Maker(factory))
    add(registration, teardown: teardown)
  }

  /// Registers a factory that needs nothing from the container.
  public final func register<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping () throws -> T, teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(
      Label(T.self, name: name), lifetime: lifetime, at: CallSite(fileID: fileID, line: line),
      maker: Maker(factory))
    add(registration, teardown: teardown)
  }

  /// Registers an initializer, or any function, whose arguments are resolved by their types.
  ///
  /// An optional parameter gets the registration of its optional type, else that of the wrapped
  /// type, else nil.
  @_disfavoredOverload
  public final func register<T, each Argument>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached,
    using initializer: @escaping (repeat each Argument) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line, teardown: ((T) async throws -> Void)? = nil
  ) {
    let site = CallSite(fileID: fileID, line: line)
    register(
      type, name: name, lifetime: lifetime, fileID: fileID, line: line,
      factory: { try initializer(repeat $0.resolveParameter((each Argument).self, at: site)) },
      teardown: teardown)
  }

  /// Registers a factory that takes an argument at run time. Its values are never cached.
  public final func register<T, Argument>(
    _ type: T.Type, name: String? = nil, argument: Argument.Type,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container, Argument) throws -> T
  ) {
    add(
      Registration(
        Label(T.self, taking: Argument.self, name: name), lifetime: .transient,
        at: CallSite(fileID: fileID, line: line),
        maker: Maker(takingInput: { try factory($0, $1.read()) })))
  }

  final func add<T>(_ registration: Registration, teardown: ((T) async throws -> Void)?) {
    if let teardown { registration.setTeardown { try await teardown($0.read()) } }
    add(registration)
  }

  final func resolveParameter<T>(_ type: T.Type, at site: CallSite) throws -> T {
    try parameterStep(type, at: site).value()
  }

  private func parameterStep<T>(_ type: T.Type, at site: CallSite) -> Step {
    guard System.isOptional(type) else { return step(type, name: nil, at: site) }
    // `T` is an optional, so both casts hold.
    return .value(Value((type as! any OptionalDependency.Type).resolve(from: self, at: site) as! T))
  }
}

private protocol OptionalDependency {
  static func resolve(from container: Container, at site: CallSite) -> Any
}

extension Optional: OptionalDependency {
  fileprivate static func resolve(from container: Container, at site: CallSite) -> Any {
    resolve(name: nil, at: site, from: container, for: nil) as Any
  }

  /// The registration of the optional type, else that of the wrapped type, else nil.
  static func resolve(
    name: String?, at site: CallSite, from container: Container, for property: Property?
  ) -> Wrapped? {
    let whole = container.step(Self.self, name: name, at: site, for: property, mayBeAbsent: true)
    guard whole.isAbsent else { return whole.valueOrStop() }
    let step = container.step(Wrapped.self, name: name, at: site, for: property, mayBeAbsent: true)
    return step.isAbsent ? nil : .some(step.valueOrStop())
  }
}

extension Registration {
  fileprivate func setTeardown(_ teardown: @escaping (Value) async throws -> Void) {
    guard lifetime != .transient else {
      refuse(
        "'\(label.description)' is transient, so no container holds a value to tear down.",
        fix: "give it another lifetime, or remove its teardown")
    }
    requiredDetails.teardown = teardown
  }
}

extension Label {
  init<T, Argument>(_: T.Type, taking _: Argument.Type, name: String?) {
    self.init(
      id: DependencyID(((Argument) -> T).self, .argument, name: name), valueType: T.self,
      otherType: Argument.self, name: name)
  }
}
