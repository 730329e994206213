// What all the forms of `register`, `contribute` and `decorate` come to.
extension Container {
  final func add(
    _ label: Label, _ policy: Policy, _ maker: Maker, _ fileID: StaticString, _ line: UInt
  ) {
    let isElement = label.id.style == .collection
    add(label, policy, .factory(maker), as: isElement ? .contribution : .provider, fileID, line)
  }

  final func add(
    _ label: Label, _ policy: Policy, _ source: Registration.Source,
    as role: Registration.Role = .provider, _ fileID: StaticString, _ line: UInt
  ) {
    let site = CallSite(fileID: fileID, line: line)
    let registration = Registration(label, source, policy, as: role, at: site)
    policy.check(for: label, isAsync: registration.isAsync, at: site)
    add(registration)
  }

  /// An optional that nothing registers is nil.
  fileprivate final func parameter<T>(_ type: T.Type, at site: CallSite) throws -> T {
    let step = step(type, name: nil, at: site, mayBeAbsent: System.isOptional(type))
    return try step.isAbsent ? optionalType(type)!.wrap(nil).read() : step.value()
  }
}

extension Policy {
  /// Stops the program if its options have no meaning together.
  func check(for label: Label, isAsync: Bool = false, at site: CallSite) {
    let (isKept, hasScope) = (effectiveLifetime != .transient, scope != nil)
    let fault: String
    if hasScope, lifetime != .cached {
      fault = "has a lifetime and a scope"
    } else if teardown != nil, !isKept {
      fault = "is transient, so no container holds a value to tear down"
    } else if isAsync, !isKept || lifetime == .weak {
      fault = "has an async factory, which must keep its value"
    } else if label.id.style == .argument, argumentKey == nil && isKept || hasScope && !isKept {
      fault = "can keep a value only for a Hashable argument, and not in a graph"
    } else {
      return
    }
    refuse("'\(label)' \(fault).", fix: "give it another lifetime or scope", at: site)
  }
}

// The engine calls a closure only where its actor allows, so these call it without that.
extension Maker {
  /// Resolves each parameter by its type.
  init<T, each Need>(
    calling make: @escaping @isolated(any) (repeat each Need) throws -> T,
    _ fileID: StaticString, _ line: UInt
  ) {
    let plain = unisolated(make)
    let site = CallSite(fileID: fileID, line: line)
    self.init(on: make.isolation) { (container: Container, _) in
      try plain(repeat container.parameter((each Need).self, at: site))
    }
  }

  /// Passes the argument of the resolve first.
  init<T, A, each Need>(
    calling make: @escaping @isolated(any) (A, repeat each Need) throws -> T, after _: A.Type,
    _ fileID: StaticString, _ line: UInt
  ) {
    let plain = unisolated(make)
    let site = CallSite(fileID: fileID, line: line)
    self.init(on: make.isolation) { (container: Container, input) in
      try plain(input!.read() as A, repeat container.parameter((each Need).self, at: site))
    }
  }

  init<A, T>(taking make: @escaping @isolated(any) (Container, A) throws -> T) {
    let plain = unisolated(make)
    self.init(on: make.isolation) { try plain($0 as Container, $1!.read() as A) }
  }

  init<A, T>(takingOnly make: @escaping @isolated(any) (A) throws -> T) {
    let plain = unisolated(make)
    self.init(on: make.isolation) { (_: Container, input) in try plain(input!.read() as A) }
  }
}
