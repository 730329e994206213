extension Container {
  /// Loads what `module` requires, then registers and starts it: once, however many tasks ask.
  ///
  /// ```swift
  /// try await container.load(Orders.self)
  /// ```
  ///
  /// Modules that do not require each other start concurrently. One that an ancestor has loaded is
  /// not loaded again; any other is loaded into this container.
  ///
  /// If a `start` throws, the modules that only this call wanted are stopped, newest first, their
  /// registrations are taken back, and a ``LifecycleError`` names the module. The call can then be
  /// repeated. A cancelled caller stops waiting, and the load goes on.
  public final func load(_ module: any DependencyModule.Type) async throws {
    try await preload([module])
  }

  /// Loads several modules together, as ``load(_:)`` loads one: all of them or none.
  ///
  /// ```swift
  /// try await container.preload([Orders.self, Account.self])
  /// ```
  public final func preload(_ modules: [any DependencyModule.Type]) async throws {
    // Before any module starts, so that nothing it does is taken for that module's work.
    prepareRoot()
    let plan = try LoadPlan(modules, replacing: replacement)
    try await Load.perform(plan, in: acting)
  }

  /// Whether `module`, or its replacement, has started in this container or an ancestor.
  ///
  /// ```swift
  /// if container.isLoaded(Payments.self) { showWallet() }
  /// ```
  public final func isLoaded(_ module: any DependencyModule.Type) -> Bool {
    let (id, layer) = (DependencyID(replacement(for: module)), acting.layer)
    return Engine.locked { layer.moduleRegistries.contains { $0.runs[id]?.started != nil } }
  }

  /// The modules loaded into this container itself, in the order that they finished starting.
  ///
  /// ```swift
  /// for module in container.loadedModules { print(module.type, module.startDuration) }
  /// ```
  public final var loadedModules: [LoadedModule] {
    let layer = acting.layer
    return Engine.locked { layer.moduleRegistry?.loaded } ?? []
  }

  /// Makes this container and its children load `replacement` wherever `module` is asked for or
  /// required. Call it before `module` loads.
  ///
  /// ```swift
  /// container.replace(Payments.self, with: FakePayments.self)
  /// ```
  public final func replace(
    _ module: any DependencyModule.Type, with replacement: any DependencyModule.Type,
    fileID: StaticString = #fileID, line: UInt = #line
  ) {
    let layer = acting.layer
    guard Engine.locked({ layer.requiredModuleRegistry.replace(module, with: replacement) }) else {
      let site = CallSite(fileID: fileID, line: line)
      stop(
        """
        Crosswire: the module '\(typeName(module))' cannot be replaced, since it is loaded already.
          replaced at: \(site.text)
          to fix: replace it before anything loads it
        """, at: site)
    }
  }

  /// Stops this container's modules, dependents first, runs the teardowns of the values that it has
  /// built, and then resets it. What belongs to an ancestor goes on.
  ///
  /// ```swift
  /// for fault in await container.shutdown() { print(fault) }
  /// ```
  ///
  /// - Parameter timeLimit: The seconds that each `stop` and teardown may take. One that overruns
  ///   is cancelled and left behind, and the shutdown carries on.
  /// - Returns: What overran or threw.
  @discardableResult
  public final func shutdown(timeLimit: Double = 10) async -> [LifecycleError] {
    await acting.shutdown(within: TimeLimit(seconds: timeLimit))
  }

  final func shutdown(within limit: TimeLimit) async -> [LifecycleError] {
    await Engine.locked { layer.requiredModuleRegistry.shutDown(self, within: limit) }.value
  }

  private func replacement(for module: any DependencyModule.Type) -> any DependencyModule.Type {
    let layer = acting.layer
    return Engine.locked {
      for registry in layer.moduleRegistries {
        if let replacement = registry.replacements[DependencyID(module)] { return replacement }
      }
      return module
    }
  }
}
