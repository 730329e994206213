extension Container {
  /// Opens a scope: makes a child for its values, and attaches it to this container, whose readers then
  /// reach it.
  ///
  /// ```swift
  /// container.open(.session) { $0.register(User.self, instance: ada) }
  /// ```
  ///
  /// If the scope is open here already, that one ends first, and its teardowns run in the background.
  ///
  /// - Parameters:
  ///   - scope: The scope to open.
  ///   - configure: Registers what belongs to the scope, before anyone else can see it.
  /// - Returns: The scope's own container, for registering more in it later.
  @discardableResult
  public final func open(
    _ scope: ContainerScope, _ configure: (Container) throws -> Void
  ) rethrows -> Container {
    let isItself = kind == .scope && Engine.locked { store.isOpening(scope) && !store.isEnded }
    let host = isItself ? parent! : host(of: scope)
    let child = Container(.scope, parent: host)
    host.change { own in
      host.endScope(scope)
      let store = Store(in: own.node, isAttached: true)
      (store.handle, store.enclosingRank, child.ownStore) = (child, own.rank, store)
      store.journaling { store.add(Registration(marking: scope.id)) }
      own.turns[scope] = anchor.map(Weak.init)
    }
    var isWanted = false
    defer { Engine.locked { child.attach(as: scope, to: host, if: isWanted) } }
    try configure(child)
    isWanted = true
    return child
  }

  /// Opens a scope that has no registrations of its own.
  ///
  /// ```swift
  /// container.open(.checkout)
  /// ```
  @discardableResult
  public final func open(_ scope: ContainerScope) -> Container { open(scope) { _ in } }

  /// An included container is read through its host, so that is where its scopes belong.
  private var hosted: Container {
    Engine.locked { store.hosts.isEmpty } ? self : withCaller(\.container)
  }

  /// Work that has outlived its session must not end the next one, or bring its own back. It may only
  /// go on from an `open` or a `close` of its own, as a change of accounts does.
  private func host(of scope: ContainerScope) -> Container {
    let origin = anchor?.origin?.hosted
    let isInTurn = Engine.locked { Engine.keep(origin?.store.turns[scope]?.object) === self }
    return (isInTurn ? origin! : acting.hosted).acting
  }

  private func attach(as scope: ContainerScope, to parent: Container, if isWanted: Bool) {
    // Another thread may have opened the scope meanwhile, or ended its container.
    let host = parent.chain.first {
      !$0.isAttached && $0.rank < store.rank && $0.node === store.node
    }
    guard isWanted, let host, !store.isEnded, !parent.store.isEnded else { return endStore() }
    parent.endScope(scope)
    host.scopes = (host.scopes + [store]).sorted(on: \.rank).reversed()
    Engine.outdate(host.node)
  }

  /// Leaves the teardowns to the background, or to the caller's `end`. The caller holds the engine lock.
  package final func endScope(_ scope: ContainerScope) {
    guard !store.isEnded else { return }
    let own = chain.filter { $0.isAttached && $0.depth == store.depth }
    own.first { $0.providers[scope.id] != nil }?.end(seenThrough: chain)
  }

  /// Whether the scope is open in this container or an ancestor.
  ///
  /// ```swift
  /// if container.isOpen(.session) { showInbox() }
  /// ```
  public final func isOpen(_ scope: ContainerScope) -> Bool {
    withCaller { caller in
      caller.record(Read(scope.id))
      return scope == .graph || caller.chain.first { $0.isOpening(scope) }?.isEnded == false
    }
  }

  /// Ends a scope that is open in this container, and waits for its teardowns.
  ///
  /// ```swift
  /// let faults = await container.close(.session)
  /// ```
  ///
  /// The scope's registrations and values go, and so do the values that were built from them. Its
  /// subscriptions stop, and its teardowns run, dependents first. The scope's own objects and tasks go on
  /// seeing what they saw, and never reach the next one.
  ///
  /// - Parameters:
  ///   - scope: The scope to close.
  ///   - timeLimit: The seconds that each teardown may take before it is cancelled and left behind.
  /// - Returns: The teardowns that overran or threw, or that the scope is an ancestor's.
  @discardableResult
  public final nonisolated(nonsending) func close(_ scope: ContainerScope, timeLimit: Double = 10)
    async -> [LifecycleError]
  {
    let host = host(of: scope)
    guard host.kind != .anchor else { return [] }
    let nearest = Engine.locked { host.chain.first { $0.isOpening(scope) && !$0.isEnded } }
    if let nearest, nearest.depth < host.node.depth {
      return [LifecycleError(.stillOpen, "\(scope)", "only an ancestor can close '\(scope)'.")]
    }
    let isItself = Engine.locked { host.store.providers[scope.id] != nil }
    return await host.end(within: TimeLimit(seconds: timeLimit), draining: isItself) {
      if isItself { host.endStore() } else { host.endScope(scope) }
      if nearest != nil { host.store.turns[scope] = anchor.map(Weak.init) }
    }
  }

  /// Runs `body` with a new child as the current container, in which `scope` is open. However `body`
  /// ends, the child ends too.
  ///
  /// ```swift
  /// try await app.withScope(.request) { child in
  ///   child.register(Request.self, instance: request)
  ///   return try await child.resolve(Handler.self).respond()
  /// }
  /// ```
  ///
  /// Only this task, and those that it starts, reach the child. To hear of teardowns that fail, call
  /// ``close(_:timeLimit:)`` on the child as `body` ends.
  public final nonisolated(nonsending) func withScope<Result>(
    _ scope: ContainerScope, _ body: nonisolated(nonsending) (Container) async throws -> Result
  ) async rethrows -> Result {
    let child = Container(.request, parent: inCurrentTest.hosted)
    child.change { store in
      store.add(Registration(marking: scope.id))
      store.pinned = sequence(first: child, next: \.parent).dropFirst().map { $0.store.held() }
    }
    do {
      let result = try await child.withCurrent { try await body(child) }
      _ = await child.end(draining: true) { child.endStore() }
      return result
    } catch {
      _ = await child.end(draining: true) { child.endStore() }
      throw error
    }
  }
}
