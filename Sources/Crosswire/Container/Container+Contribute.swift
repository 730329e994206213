extension Container {
  /// Adds one element to the collection that `resolveAll(type)` returns.
  ///
  /// ```swift
  /// container.contribute(Tab.self) { OrdersTab(store: $0.resolve()) }
  /// ```
  ///
  /// Contributions are apart from registrations: `resolve(type)` does not see them. A child's come after
  /// its parent's. Those of modules follow the order of `requires`, however they are timed. The other
  /// parameters are those of `register`.
  public final func contribute<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) (Container) throws -> T, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(factory)
    add(Label(all: T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Adds one element that needs nothing from the container.
  ///
  /// ```swift
  /// container.contribute(Tab.self) { AccountTab() }
  /// ```
  public final func contribute<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @isolated(any) () throws -> T, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(factory)
    add(Label(all: T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Adds one element whose initializer's arguments are resolved by their types.
  ///
  /// ```swift
  /// container.contribute(Tab.self, using: OrdersTab.init)
  /// ```
  @_disfavoredOverload
  public final func contribute<T, each Need>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation? = nil,
    using initializer: @escaping @isolated(any) (repeat each Need) throws -> T,
    fileID: StaticString = #fileID, line: UInt = #line, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(calling: initializer, fileID, line).with(isolation)
    add(Label(all: T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Adds one element that must be built on the main actor.
  ///
  /// ```swift
  /// container.contribute(Tab.self, isolation: .mainActor) { OrdersTab(store: $0.resolve()) }
  /// ```
  public final func contribute<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor (Container) throws -> T, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(factory).with(isolation)
    add(Label(all: T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Adds one main-actor element that needs nothing from the container.
  ///
  /// ```swift
  /// container.contribute(Tab.self, isolation: .mainActor) { AccountTab() }
  /// ```
  public final func contribute<T>(
    _ type: T.Type, name: String? = nil, lifetime: Lifetime = .cached, scope: ContainerScope? = nil,
    isolation: FactoryIsolation, fileID: StaticString = #fileID, line: UInt = #line,
    factory: @escaping @MainActor () throws -> T, teardown: Teardown<T>? = nil
  ) {
    let maker = Maker(factory).with(isolation)
    add(Label(all: T.self, name: name), Policy(lifetime, scope, teardown), maker, fileID, line)
  }

  /// Every contribution to `type` under this name. Those of a scope that is closed are left out.
  ///
  /// ```swift
  /// let tabs = container.resolveAll(Tab.self, name: "settings")
  /// ```
  public final func resolveAll<T>(
    _ type: T.Type = T.self, name: String?, fileID: StaticString = #fileID, line: UInt = #line
  ) -> [T] {
    var request = Request(Label(all: T.self, name: name), at: CallSite(fileID: fileID, line: line))
    let elements = withCaller { caller in
      caller.record(request.read)
      return caller.chain.reversed().flatMap { $0.additions[request.label.id] ?? [] }
    }
    return elements.compactMap { element in
      (request.selection, request.mayBeAbsent) = (Layers(element), true)
      return request.step(in: self).valueIfAny(T.self)
    }
  }
}
