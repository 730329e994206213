/// The teardowns of a scope that has closed. It must be finished.
package struct ScopeEnding: Sendable {
  private let closed: ClosedScope
  /// The current container of the teardowns.
  private let remains: Container
  private let teardowns: [Teardown]
  private let done: Signal = Signal()

  /// Nil if no teardown is owed. The caller holds the engine lock.
  init?(
    _ teardowns: [Teardown], of closed: ClosedScope, in container: Container, _ change: inout Change
  ) {
    guard !teardowns.isEmpty, let remains = closed.remains(below: container, &change) else {
      return nil
    }
    (self.closed, self.remains, self.teardowns) = (closed, remains, teardowns)
    container.layer.root.requiredExtras.closings[DependencyID(object: done)] = (
      container.layer, done
    )
  }

  /// A handler that ran from now on would find the scope closed.
  func endSubscriptions() {
    for teardown in teardowns { teardown.runCleanups() }
  }

  package func finish() async { _ = await finish(within: TimeLimit(seconds: 10)) }

  func finish(within limit: TimeLimit) async -> [LifecycleError] {
    var faults = await Shutdown(remains, within: limit).run(teardowns)
    // A teardown may have built further values of the scope.
    for child in Engine.locked(closed.end) {
      faults += await child.closeAtOnce(closed.scope)?.finish(within: limit) ?? []
    }
    Engine.locked { remains.layer.root.extras?.closings[DependencyID(object: done)] = nil }
    done.fire()
    withExtendedLifetime(self) {}
    return faults
  }
}

extension Container {
  /// Closes the scope, and leaves its teardowns to the caller. Nil if none is owed.
  package final func closeAtOnce(_ scope: ContainerScope) -> ScopeEnding? {
    let layer = layer
    let ending: ScopeEnding? = Engine.change { change in
      guard let opening = layer.providers[scope.id] else { return nil }
      change.cause = .ending
      var (mayOweTeardowns, running) = (false, [Flight]())
      layer.forEachActive {
        if $0.extras?.teardownCount ?? 0 > 0 { mayOweTeardowns = true }
        for case let flight as Flight in $0.pending where !flight.isOrphaned {
          running.append(flight)
        }
      }
      guard mayOweTeardowns || !running.isEmpty else {
        layer.remove([opening], &change)
        return nil
      }
      let closed = ClosedScope(scope, opening, in: layer, &change)
      if let extras = layer.extras {
        change.teardowns = extras.orphans.filter { $0.inputs?.ids.contains(scope.id) == true }
        extras.orphans.removeAll { $0.inputs?.ids.contains(scope.id) == true }
      }
      layer.remove([opening], &change)
      for flight in running where flight.isOrphaned {
        flight.tearDownLate = { [self] in await finish($0, after: closed) }
      }
      return ScopeEnding(change.teardowns, of: closed, in: self, &change)
    }
    ending?.endSubscriptions()
    return ending
  }

  /// A value that was built too late still belongs with the scope's others, and not the next user's.
  private func finish(_ teardown: Teardown, after closed: ClosedScope) async {
    await Engine.change { ScopeEnding([teardown], of: closed.copy(&$0), in: self, &$0) }?.finish()
  }
}
