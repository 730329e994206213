extension Container {
  /// Registers a factory that takes an argument at run time.
  ///
  /// ```swift
  /// container.register(Profile.self, argument: User.self) { _, user in Profile(of: user) }
  /// container.register(Chat.self, argument: Room.self, lifetime: .cached) { Chat(in: $1) }
  /// ```
  ///
  /// Each value is new, unless you give it a lifetime or a scope. Then one value is kept for each
  /// argument, which must be `Hashable`. Arguments are hashed and compared under the library's lock, so
  /// that must not use a container.
  public final func register<T, Argument>(
    _ type: T.Type, name: String? = nil, argument: Argument.Type, lifetime: Lifetime? = nil,
    scope: ContainerScope? = nil, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) (Container, Argument) throws -> T,
    teardown: Teardown<T>? = nil
  ) {
    add(
      type, name, argument, Policy(lifetime, scope, teardown), Maker(taking: factory), fileID, line)
  }

  /// Registers a main-actor factory that takes an argument.
  ///
  /// ```swift
  /// container.register(DetailModel.self, argument: Int.self, isolation: .mainActor) { DetailModel(id: $1) }
  /// ```
  public final func register<T, Argument>(
    _ type: T.Type, name: String? = nil, argument: Argument.Type, lifetime: Lifetime? = nil,
    scope: ContainerScope? = nil, isolation: FactoryIsolation, fileID: StaticString = #fileID,
    line: UInt = #line, factory: @escaping @MainActor (Container, Argument) throws -> T,
    teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(taking: factory).with(isolation)
    add(type, name, argument, Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Registers an initializer whose first parameter is the argument. The others are resolved by type.
  ///
  /// ```swift
  /// container.register(Profile.self, argument: User.self, using: Profile.init(of:store:))
  /// ```
  @_disfavoredOverload
  public final func register<T, Argument, each Need>(
    _ type: T.Type, name: String? = nil, argument: Argument.Type, lifetime: Lifetime? = nil,
    scope: ContainerScope? = nil, isolation: FactoryIsolation? = nil,
    using initializer: @escaping @isolated(any) (Argument, repeat each Need) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(calling: initializer, after: argument, fileID, line).with(isolation)
    add(type, name, argument, Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// The value from the factory that was registered for `type` and takes this argument.
  ///
  /// ```swift
  /// let profile = container.resolve(Profile.self, argument: user)
  /// ```
  ///
  /// A factory for exactly the argument's type comes first. Otherwise it is the nearest whose parameter
  /// the argument converts to: a protocol, a superclass, an optional, a tuple with or without its
  /// labels, or a function type that differs in `@Sendable`, `@MainActor` or `throws`.
  public final func resolve<T, Argument>(
    _ type: T.Type = T.self, name: String? = nil, argument: Argument,
    fileID: StaticString = #fileID, line: UInt = #line
  ) -> T {
    step(type, name, argument, at: CallSite(fileID: fileID, line: line)).valueOrStop()
  }

  /// The value from the factory that takes this argument, or a ``ResolutionError``.
  ///
  /// ```swift
  /// let profile = try container.tryResolve(Profile.self, argument: user)
  /// ```
  public final func tryResolve<T, Argument>(
    _ type: T.Type = T.self, name: String? = nil, argument: Argument,
    fileID: StaticString = #fileID, line: UInt = #line
  ) throws -> T {
    try step(type, name, argument, at: CallSite(fileID: fileID, line: line)).value()
  }

  private func add<T, Argument>(
    _ type: T.Type, _ name: String?, _ argument: Argument.Type, _ given: Policy, _ maker: Maker,
    _ fileID: StaticString, _ line: UInt
  ) {
    var policy = given
    if argument is any Hashable.Type {
      policy.argumentKey = { ($0.read() as Argument) as! AnyHashable }
    }
    add(Label(type, taking: argument, name: name), policy, maker, fileID, line)
  }

  private func step<T, Argument>(
    _ type: T.Type, _ name: String?, _ argument: Argument, at site: CallSite
  ) -> Step {
    func convert<Wanted>(to _: Wanted.Type) -> Value? {
      if let some: Wanted = argument as? Wanted ?? System.convertFunction(argument) {
        return Value(some)
      }
      guard let optional = optionalType(Wanted.self) else { return nil }
      return _openExistential(optional.wrappedType, do: convert).map(optional.wrap)
    }
    func step(_ label: Label, _ argument: Value, mayBeAbsent: Bool = false) -> Step {
      var request = Request(label, at: site)
      (request.argument, request.mayBeAbsent) = (argument, mayBeAbsent)
      return request.step(in: self)
    }
    func unwrapped<Wrapped>(_: Wrapped.Type) -> Step {
      self.step(Wrapped.self, name, argument, at: site)
    }
    let label = Label(type, taking: Argument.self, name: name)
    let exact = step(label, Value(argument), mayBeAbsent: true)
    guard exact.isAbsent else { return exact }
    let others = withCaller { $0.chain.flatMap { $0.argumentFactories(of: T.self, name: name) } }
    for other in others {
      if let converted = _openExistential(other.label.otherType!, do: convert) {
        return step(other.label, converted)
      }
    }
    guard let optional = optionalType(type) else { return step(label, Value(argument)) }
    return _openExistential(optional.wrappedType, do: unwrapped).wrapped(in: optional, at: site)
  }
}

extension Store {
  /// In the order that they were registered in. The caller holds the engine lock.
  func argumentFactories(of type: Any.Type, name: String?) -> [Registration] {
    let alike = providers.values.filter { $0.label.type == type && $0.id.style == .argument }
    return alike.filter { $0.label.property == nil && $0.id.name == name }.sorted(on: \.serial)
  }
}
