extension Container: DIResolver {
  /// The value registered for `type`. Stops the program if it cannot be built.
  public final func resolve<T>(_ type: T.Type, name: String?, at site: CallSite) -> T {
    step(type, name: name, at: site).valueOrStop()
  }

  /// The value registered for `type`, or a ``ResolutionError``.
  public final func tryResolve<T>(_ type: T.Type, name: String?, at site: CallSite) throws -> T {
    try step(type, name: name, at: site).value()
  }

  /// The value registered for `type`, or nil if nothing registers it.
  public final func resolveIfRegistered<T>(_ type: T.Type, name: String?, at site: CallSite) -> T? {
    let step = step(type, name: name, at: site, mayBeAbsent: true)
    return step.isAbsent ? nil : .some(step.valueOrStop())
  }

  /// Every contribution to `type`.
  public final func resolveAll<T>(_ type: T.Type, at site: CallSite) -> [T] {
    contributions(to: Request(Label(collectionOf: type), at: site)).map {
      $0.request.step(in: self).valueOrStop()
    }
  }

  /// Runs `step` on a value that a factory has just made, and returns that value.
  ///
  /// ```swift
  /// container.register(Parent.self) { container in
  ///   let parent = Parent()
  ///   return container.afterBuilding(parent) { parent.child = container.resolve() }
  /// }
  /// ```
  ///
  /// What `step` resolves may need the value itself, and gets it. Other threads wait until `step` has
  /// returned. Call it inside the factory, with a value of the registered type.
  public final func afterBuilding<T>(
    _ value: T, fileID: StaticString = #fileID, line: UInt = #line, step: () throws -> Void
  ) rethrows -> T {
    if try Build.offer(value, during: step) { return value }
    let site = CallSite(fileID: fileID, line: line)
    stop(
      """
      Crosswire: 'afterBuilding' was given a '\(typeName(T.self))' outside a factory of that type.
        called at: \(site.text)
        to fix: return its result from the factory
      """, at: site)
  }

  final func step(
    _ type: Any.Type, name: String?, at site: CallSite,
    for property: Property? = nil, mayBeAbsent: Bool = false
  ) -> Step {
    let id = DependencyID(type, name: name)
    let key = MemoKey(id, for: property)
    return rememberedStep(key, at: site, label: Label(id: id, valueType: type, name: name)) {
      step(id, type, name, site, property, mayBeAbsent)
    }
  }

  @inline(never)
  private func step(
    _ id: DependencyID, _ type: Any.Type, _ name: String?, _ site: CallSite, _ property: Property?,
    _ mayBeAbsent: Bool
  ) -> Step {
    var request = Request(Label(id: id, valueType: type, name: name), at: site, for: property)
    request.mayBeAbsent = mayBeAbsent
    return System.isOptional(type) ? request.optionalStep(in: self) : request.step(in: self)
  }
}
