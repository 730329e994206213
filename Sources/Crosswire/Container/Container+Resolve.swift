extension Container: DIResolver {
  /// The value registered for `type`. Stops the program if it cannot be built.
  public final func resolve<T>(_ type: T.Type, name: String?, at site: CallSite) -> T {
    step(T.self, name: name, at: site).valueOrStop()
  }

  /// The value registered for `type`, or a ``ResolutionError``.
  public final func tryResolve<T>(_ type: T.Type, name: String?, at site: CallSite) throws -> T {
    try step(T.self, name: name, at: site).value()
  }

  /// The value registered for `type`, or nil if nothing registers it.
  public final func resolveIfRegistered<T>(_ type: T.Type, name: String?, at site: CallSite) -> T? {
    step(T.self, name: name, at: site, mayBeAbsent: true).valueIfAny(T.self)
  }

  /// Every contribution to `type`.
  public final func resolveAll<T>(_ type: T.Type, at site: CallSite) -> [T] {
    resolveAll(type, name: nil, fileID: site.fileID, line: site.line)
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
  /// What `step` resolves may need the value itself, and gets it. The two are then kept
  /// together, or not at all, and other threads wait for that. Call it inside the factory, with a value of the registered type.
  public final func afterBuilding<T>(
    _ value: T, fileID: StaticString = #fileID, line: UInt = #line, step: () throws -> Void
  ) rethrows -> T {
    // Swift infers the value's own type, where the registered one may be a protocol or a superclass.
    func convert<Wanted>(to _: Wanted.Type) -> Value? {
      (value as? Wanted).map { (some: Wanted) in Value(some) }
    }
    guard let build = Build.current, let early = _openExistential(build.label.type, do: convert)
    else {
      refuse(
        "'afterBuilding' was given a '\(typeName(T.self))' outside a factory of that type.",
        fix: "return its result from the factory", at: CallSite(fileID: fileID, line: line))
    }
    // Another thread waits for the outermost decorator.
    let layers = sequence(first: build) { $0.startsStep ? nil : $0.parent }.filter {
      $0.label.id == build.label.id
    }
    Engine.locked { for layer in layers { Engine.keep(exchange(&layer.early, with: early)) } }
    try step()
    return value
  }

  @inline(never)
  final func step(
    _ type: Any.Type, name: String?, at site: CallSite, for property: Property? = nil,
    mayBeAbsent: Bool = false
  ) -> Step {
    let id = DependencyID(type, name: name)
    if let value = remembered(id, for: property) { return .value(value) }
    var request = Request(Label(id, type, of: nil), at: site, for: property)
    request.mayBeAbsent = mayBeAbsent
    return request.stepUnwrapping(in: self)
  }
}
