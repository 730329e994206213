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
    withCaller { _ in }
    try await Load(modules, into: acting).perform()
  }

  /// Whether `module`, or its replacement, has started in this container or an ancestor.
  ///
  /// ```swift
  /// if container.isLoaded(Payments.self) { showWallet() }
  /// ```
  public final func isLoaded(_ module: any DependencyModule.Type) -> Bool {
    Engine.locked { [own = acting] in
      own.run(of: DependencyID(own.replacement(for: module)))?.phase.loaded != nil
    }
  }

  /// The modules loaded into this container itself, in the order that they finished starting.
  ///
  /// ```swift
  /// for module in container.loadedModules { print(module.type, module.startDuration) }
  /// ```
  public final var loadedModules: [LoadedModule] {
    Engine.locked { [own = acting] in own.moduleRegistry.runs.values.compactMap(\.phase.loaded) }
      .sorted(on: \.order)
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
    let container = acting
    let (id, site) = (DependencyID(module), CallSite(fileID: fileID, line: line))
    guard Engine.locked({ container.moduleRegistry.runs[id] == nil }) else {
      let fault = "the module '\(typeName(module))' cannot be replaced, since it is loaded already."
      refuse(fault, fix: "replace it before anything loads it", at: site)
    }
    Engine.locked { container.moduleRegistry.replacements[id] = replacement }
  }

  /// Stops this container's modules, dependents first. Then it resets the container, and waits for the
  /// teardowns of its values and of those built from them. What belongs to an ancestor goes on.
  ///
  /// ```swift
  /// for fault in await container.shutdown() { print(fault) }
  /// ```
  ///
  /// - Parameter timeLimit: The seconds that each `stop` and teardown may take, and for a root also
  ///   those that have begun. One that overruns is cancelled and left behind, and the shutdown carries on.
  /// - Returns: What overran or threw.
  @discardableResult
  public final func shutdown(timeLimit: Double = 10) async -> [LifecycleError] {
    let container = acting
    let store = Engine.locked { container.store }
    let faults = await container.end(within: TimeLimit(seconds: timeLimit), draining: true) {
      // Another shutdown may have come first.
      if container.store === store { container.endStore(restarting: true) }
    }
    container.didReset()
    return faults
  }
}
