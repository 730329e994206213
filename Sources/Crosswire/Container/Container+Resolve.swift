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

  /// A new value from the factory that was registered for `type` and an argument of this type.
  public final func resolve<T, Argument>(
    _ type: T.Type = T.self, name: String? = nil, argument: Argument,
    fileID: StaticString = #fileID, line: UInt = #line
  ) -> T {
    var request = Request(
      Label(type, taking: Argument.self, name: name), at: CallSite(fileID: fileID, line: line))
    request.argument = Value(argument)
    return request.step(in: self).valueOrStop()
  }

  final func step(
    _ type: Any.Type, name: String?, at site: CallSite,
    for property: Property? = nil, mayBeAbsent: Bool = false
  ) -> Step {
    let id = DependencyID(type, name: name)
    let key = MemoKey(id, for: property)
    return rememberedStep(key, at: site, label: Label(id: id, valueType: type, name: name))
      ?? step(id, type, name, site, property, mayBeAbsent)
  }

  @inline(never)
  private func step(
    _ id: DependencyID, _ type: Any.Type, _ name: String?, _ site: CallSite, _ property: Property?,
    _ mayBeAbsent: Bool
  ) -> Step {
    var request = Request(Label(id: id, valueType: type, name: name), at: site, for: property)
    request.mayBeAbsent = mayBeAbsent
    return request.step(in: self)
  }
}
