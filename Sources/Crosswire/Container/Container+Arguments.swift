extension Container {
  /// Registers a factory that takes an argument at run time. Its values are never cached.
  ///
  /// ```swift
  /// container.register(Profile.self, argument: User.self) { _, user in Profile(of: user) }
  /// ```
  public final func register<T, Argument>(
    _ type: T.Type, name: String? = nil, argument: Argument.Type,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container, Argument) throws -> T
  ) {
    add(Registration(name, .transient, CallSite(fileID: fileID, line: line), factory))
  }

  /// Registers a factory that takes an argument, and keeps one value for each argument.
  ///
  /// ```swift
  /// container.register(Profile.self, argument: User.self, lifetime: .cached) { Profile(of: $1) }
  /// ```
  ///
  /// Arguments are hashed and compared under the library's lock, so that must not use a container.
  public final func register<T, Argument: Hashable>(
    _ type: T.Type, name: String? = nil, argument: Argument.Type, lifetime: Lifetime,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping (Container, Argument) throws -> T,
    teardown: ((T) async throws -> Void)? = nil
  ) {
    let registration = Registration(name, lifetime, CallSite(fileID: fileID, line: line), factory)
    registration.requiredDetails.argumentKey = ArgumentKey(argument)
    add(registration, teardown: teardown)
  }

  /// The value from the factory that was registered for `type` and takes this argument.
  ///
  /// ```swift
  /// let profile = container.resolve(Profile.self, argument: user)
  /// ```
  ///
  /// A factory for exactly the argument's type comes first. Otherwise it is the nearest whose
  /// parameter the argument converts to: a protocol, a superclass, an optional, a tuple with or
  /// without its labels, or a function type that differs in `@Sendable`, `@MainActor` or `throws`.
  public final func resolve<T, Argument>(
    _ type: T.Type = T.self, name: String? = nil, argument: Argument,
    fileID: StaticString = #fileID, line: UInt = #line
  ) -> T {
    let label = Label(type, taking: Argument.self, name: name)
    return step(label, argument, at: CallSite(fileID: fileID, line: line)).valueOrStop()
  }

  private func step<Argument>(_ label: Label, _ argument: Argument, at site: CallSite) -> Step {
    func convert<Wanted>(to _: Wanted.Type) -> Value? {
      if let some: Wanted = argument as? Wanted ?? System.convertFunction(argument) {
        return Value(some)
      }
      guard let optional = optionalType(Wanted.self) else { return nil }
      return _openExistential(optional.wrappedType, do: convert).map(optional.wrap)
    }
    let exact = step(label, Value(argument), at: site, mayBeAbsent: true)
    guard exact.isAbsent else { return exact }
    let optional = optionalType(label.valueType)
    for other in factories(like: label, or: optional?.wrappedType) {
      guard let type = other.otherType, let converted = _openExistential(type, do: convert) else {
        continue
      }
      let step = step(other, converted, at: site)
      guard let optional, other.valueType != label.valueType else { return step }
      return step.wrapped(in: optional, at: site)
    }
    return step(label, Value(argument), at: site)
  }

  private func step(_ label: Label, _ argument: Value, at site: CallSite, mayBeAbsent: Bool = false)
    -> Step
  {
    var request = Request(label, at: site)
    (request.argument, request.mayBeAbsent) = (argument, mayBeAbsent)
    return request.step(in: self)
  }

  /// The nearest first, and within one container in the order that they are written in.
  private func factories(like label: Label, or wrapped: Any.Type?) -> [Label] {
    let chain = Caller(asking: self).chain
    var found: [Label] = []
    for layer in chain.layers {
      let alike = Engine.locked {
        layer.factories(takingArgumentsFor: wrapped ?? Never.self, name: label.name)
          + layer.factories(takingArgumentsFor: label.valueType, name: label.name)
      }
      found += alike.inOrder {
        ($0.site.fileID.description, $0.site.line) < ($1.site.fileID.description, $1.site.line)
      }.map(\.label)
    }
    return found
  }
}

extension Registration {
  fileprivate convenience init<T, Argument>(
    _ name: String?, _ lifetime: Lifetime, _ site: CallSite,
    _ factory: @escaping (Container, Argument) throws -> T
  ) {
    self.init(
      Label(T.self, taking: Argument.self, name: name), lifetime: lifetime, at: site,
      maker: Maker(takingInput: { try factory($0, $1.read()) }))
  }
}

extension Label {
  fileprivate init<T, Argument>(_: T.Type, taking _: Argument.Type, name: String?) {
    self.init(
      id: DependencyID(((Argument) -> T).self, .argument, name: name), valueType: T.self,
      otherType: Argument.self, name: name)
  }
}
