extension Container {
  /// Opens a scope in this container, so that its values can be built. If it is open here already,
  /// nothing happens.
  ///
  /// ```swift
  /// container.open(.session)
  /// ```
  public final func open(
    _ scope: ContainerScope, fileID: StaticString = #fileID, line: UInt = #line
  ) {
    guard scope.lifetime != .transient else { return }
    add(Registration(Label(scope), at: CallSite(fileID: fileID, line: line)))
  }

  /// Drops the scope's values and the cached values built from them, and runs their teardowns,
  /// dependents first. If the scope is not open in this container, nothing happens.
  ///
  /// ```swift
  /// let faults = await container.close(.session)
  /// ```
  ///
  /// The scope is closed at once. The teardowns alone still reach its values, through `@Injected`
  /// and the current container. That is a child which ends with them, as do changes made to it.
  ///
  /// - Parameters:
  ///   - scope: The scope to close.
  ///   - timeLimit: The seconds that each teardown may take before it is cancelled and left behind.
  /// - Returns: The teardowns that overran or threw.
  @discardableResult
  public final nonisolated(nonsending) func close(_ scope: ContainerScope, timeLimit: Double = 10)
    async -> [LifecycleError]
  {
    guard let ending = acting.closeAtOnce(scope) else { return [] }
    return await ending.finish(within: TimeLimit(seconds: timeLimit))
  }

  /// Runs `body` with a new child as the current container, in which `scope` is open. The scope is
  /// closed however `body` ends.
  ///
  /// ```swift
  /// try await app.withScope(.request) { child in
  ///   child.register(Request.self, instance: request)
  ///   return try await child.resolve(Handler.self).respond()
  /// }
  /// ```
  ///
  /// To hear of teardowns that fail, call ``close(_:timeLimit:)`` on the child as `body` ends.
  public final nonisolated(nonsending) func withScope<Result>(
    _ scope: ContainerScope, _ body: nonisolated(nonsending) (Container) async throws -> Result
  ) async rethrows -> Result {
    let child = Container(parent: self)
    child.open(scope)
    do {
      let result = try await child.withCurrent { try await body(child) }
      await child.close(scope)
      return result
    } catch {
      await child.close(scope)
      throw error
    }
  }

  /// Nil if no teardown is owed.
  package final func closeAtOnce(_ scope: ContainerScope) -> ScopeEnding? {
    let layer = layer
    return Engine.change { change in
      guard let opening = layer.providers[scope.id] else { return nil }
      change.cause = .ending
      var mayOweTeardowns = false
      layer.forEachActive { if $0.extras?.teardownCount ?? 0 > 0 { mayOweTeardowns = true } }
      let closed = mayOweTeardowns ? ClosedScope(opening, in: layer, &change) : nil
      if let extras = layer.extras, !extras.orphans.isEmpty {
        change.teardowns = extras.orphans.filter { $0.inputs?.ids.contains(scope.id) == true }
        extras.orphans.removeAll { $0.inputs?.ids.contains(scope.id) == true }
      }
      layer.remove([opening], &change)
      guard let closed, !change.teardowns.isEmpty,
        let remains = closed.remains(below: self, &change)
      else { return nil }
      return ScopeEnding(
        scope: scope, closed: closed, remains: remains, teardowns: change.teardowns)
    }
  }
}

/// The teardowns of a scope that has closed. It must be finished.
package struct ScopeEnding: Sendable {
  let scope: ContainerScope
  let closed: ClosedScope
  /// The current container of the teardowns.
  let remains: Container
  let teardowns: [Teardown]

  package func finish() async { _ = await finish(within: TimeLimit(seconds: 10)) }

  func finish(within limit: TimeLimit) async -> [LifecycleError] {
    var faults = await Shutdown(remains, within: limit).run(teardowns)
    // A teardown may have built further values of the scope.
    for child in Engine.locked(closed.end) {
      faults += await child.closeAtOnce(scope)?.finish(within: limit) ?? []
    }
    withExtendedLifetime(closed) {}
    return faults
  }
}
