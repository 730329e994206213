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
    let container = acting
    while let round = Shutdown.round(in: container.layer) { await round.wait() }
    guard let ending = container.closeAtOnce(scope) else { return [] }
    return await ending.finish(within: TimeLimit(seconds: timeLimit))
  }

  /// Runs `body` with a new child as the current container, in which `scope` is open. However
  /// `body` ends, the scope is closed, and the child's other values and its modules end too.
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
      await child.leave(scope)
      return result
    } catch {
      await child.leave(scope)
      throw error
    }
  }

  /// Ends what a `withScope` child has built and loaded. It keeps its registrations, since a task
  /// that the body began may still use them.
  private nonisolated(nonsending) func leave(_ scope: ContainerScope) async {
    await close(scope)
    let runs: [ModuleRun]? = Engine.locked {
      guard let extras = layer.extras,
        extras.modules != nil || !extras.cleanups.isEmpty
          || layer.filledSlots.contains(where: { $0.teardown != nil })
      else { return nil }
      return layer.moduleRegistry.map { [ModuleRun]($0.runs.values) } ?? []
    }
    guard let runs else { return }
    await Shutdown(self).stop(runs, isRollback: false)
    _ = reset(.call, keepingRegistrations: true)
  }
}
