extension Container: DIResolver {
  /// The value registered for `type`. Stops the program if it cannot be built.
  @inlinable @inline(__always)
  public final func resolve<T>(_ type: T.Type, name: String?, at site: CallSite) -> T {
    Self.resolve(name: name, at: site, from: unlessProcessRoot, for: nil)
  }

  /// The value registered for `type`, or a ``ResolutionError``.
  @inlinable
  public final func tryResolve<T>(_ type: T.Type, name: String?, at site: CallSite) throws -> T {
    let read = Read(DependencyID(T.self, name: name))
    if let hit = CacheHit.find(read, default: .none, in: unlessProcessRoot, for: nil) {
      return hit.take(keeping: self)
    }
    return try Job(read, .type(T.self, name: name), of: T.self, at: site, from: unlessProcessRoot)
      .value()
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
    return withUnsafePointer(to: argument) { job.with(argument: $0).valueOrStop() }
  }

  @inlinable @inline(__always)
  static func resolve<T>(
    name: String?, at site: @autoclosure () -> CallSite, from container: Container?,
    for property: PropertyState?
  ) -> T {
    let read = Read(DependencyID(T.self, name: name))
    defer { withExtendedLifetime(container) {} }
    switch Shortcut.find(
      read, default: .none, in: container, for: property, mayBuild: property == nil)
    {
    case .cached(let hit): return hit.take(keeping: container)
    case .call(let call): return call.value(at: site())
    case .none:
      return Job(
        read, .type(T.self, name: name), of: T.self, at: site(), from: container, for: property
      ).valueOrStop()
    }
  }

  @inlinable
  static func resolveIfRegistered<T>(
    name: String?, at site: CallSite, from container: Container?, for property: PropertyState?
  ) -> T? {
    let read = Read(DependencyID(T.self, name: name))
    if let hit = CacheHit.find(read, default: .none, in: container, for: property) {
      return .some(hit.take(keeping: container) as T)
    }
    return Job(
      read, .type(T.self, name: name), of: T.self, at: site, from: container, for: property
    ).valueIfRegistered()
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
