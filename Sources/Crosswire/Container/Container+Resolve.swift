extension Container: DIResolver {
  /// The value registered for `type`. Stops the program if it cannot be built.
  @inlinable @inline(__always)
  public final func resolve<T>(_ type: T.Type, name: String?, at site: CallSite) -> T {
    Self.resolve(name: name, at: site, from: unlessProcessRoot, for: nil)
  }

  /// The value registered for `type`, or a ``ResolutionError``.
  @inlinable
  public final func tryResolve<T>(_ type: T.Type, name: String?, at site: CallSite) throws -> T {
    switch Self.answer(name: name, at: site, from: unlessProcessRoot, for: nil) as Answer<T> {
    case .value(let value): value
    case .pending(let job): try job.value()
    }
  }

  /// The value registered for `type`, or nil if nothing registers it.
  @inlinable
  public final func resolveIfRegistered<T>(_ type: T.Type, name: String?, at site: CallSite) -> T? {
    Self.resolveIfRegistered(name: name, at: site, from: unlessProcessRoot, for: nil)
  }

  /// Every contribution to `type`.
  public final func resolveAll<T>(_ type: T.Type, at site: CallSite) -> [T] {
    var request = Request(
      Read(DependencyID(T.self, .collection)), .contribution(T.self), of: T.self, at: site)
    return withUnsafePointer(to: request) { Resolution($0, from: self).contributions() }.map {
      request.target = $0
      return Job(request, from: self).valueOrStop()
    }
  }

  /// A new value from the factory that was registered for `type` and an argument of this type.
  public final func resolve<T, Argument>(
    _ type: T.Type = T.self, name: String? = nil, argument: Argument,
    fileID: StaticString = #fileID, line: UInt = #line
  ) -> T {
    let job = Job(
      Read(DependencyID(((Argument) -> T).self, .argument, name: name)),
      .argument(T.self, taking: Argument.self, name: name), of: T.self,
      at: CallSite(fileID: fileID, line: line), from: unlessProcessRoot)
    return withAddress(of: argument) { job.with(argument: $0).valueOrStop() }
  }

  @inlinable @inline(__always)
  static func resolve<T>(
    name: String?, at site: @autoclosure () -> CallSite, from container: Container?,
    for property: PropertyState?
  ) -> T {
    defer { withExtendedLifetime(container) {} }
    let id = DependencyID(T.self, name: name)
    switch shortcut(id, container, property) {
    case .cached(let hit): return hit.take(keeping: container)
    case .call(let call): return call.value(id, at: site())
    case .none: return job(T.self, name, site(), container, property).valueOrStop()
    }
  }

  // Functions of their own, which keeps the stack frames around them small in a debug build.
  @inlinable @inline(__always)
  static func shortcut(
    _ id: DependencyID, _ container: Container?, _ property: PropertyState?
  ) -> Shortcut {
    Shortcut.find(
      Read(id), default: .none, in: container, for: property,
      mayBuild: property == nil)
  }

  @inlinable @inline(__always)
  static func job(
    _ type: Any.Type, _ name: String?, _ site: CallSite, _ container: Container?,
    _ property: PropertyState?
  ) -> Job {
    Job(
      Read(DependencyID(type, name: name)), .type(type, name: name), of: type, at: site,
      from: container, for: property)
  }

  @inlinable @inline(__always)
  static func answer<T>(
    name: String?, at site: CallSite, from container: Container?, for property: PropertyState?
  ) -> Answer<T> {
    let read = Read(DependencyID(T.self, name: name))
    if let hit = CacheHit.find(read, default: .none, in: container, for: property) {
      return .value(hit.take(keeping: container))
    }
    return .pending(job(T.self, name, site, container, property))
  }

  @inlinable
  static func resolveIfRegistered<T>(
    name: String?, at site: CallSite, from container: Container?, for property: PropertyState?
  ) -> T? {
    switch answer(name: name, at: site, from: container, for: property) as Answer<T> {
    case .value(let value): .some(value)
    case .pending(let job): job.valueIfRegistered()
    }
  }
}

extension Resolution {
  fileprivate func contributions() -> [Request.Target] {
    while true {
      let found: [Request.Target]? = EngineLock.hold {
        let chain = chain
        guard chain.start.root.isPrepared(for: thread) else { return nil }
        let read = request.pointee.read
        enclosing?.flight?.record(CollectionOfOne(read), from: chain)
        return chain.flatMap { layer in
          (layer.registration(read.id)?.stack ?? []).map { .contribution($0, holder: layer) }
        }
      }
      if let found { return found.reversed() }
      container.prepareRoot()
    }
  }
}
