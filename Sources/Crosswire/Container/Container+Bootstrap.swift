// swift-format-ignore: AmbiguousTrailingClosureOverload
extension Container {
  /// Makes several registrations in the current container as one change.
  ///
  /// ```swift
  /// Container.bootstrap { container in Accounting.register(in: container) }
  /// ```
  ///
  /// Resolves inside `configure` see its registrations at once. Other threads see none of them
  /// until it returns, and then all. If it throws, they are discarded. Bootstraps add up, and one
  /// inside another becomes part of it. Called on a subclass, it acts on that subclass's `shared`.
  public static func bootstrap(_ configure: (Container) throws -> Void) rethrows {
    let container = Subclasses.shared(of: self)
    try container.atomically { try configure(container) }
  }

  /// Makes several registrations in the current container as one change. It does not suspend.
  ///
  /// ```swift
  /// await Container.bootstrap { container in Accounting.register(in: container) }
  /// ```
  public nonisolated(nonsending) static func bootstrap(_ configure: (Container) throws -> Void)
    async rethrows
  {
    let container = Subclasses.shared(of: self)
    try container.atomically { try configure(container) }
  }

  /// Drops the current container's registrations, values and loaded modules. Called on a subclass,
  /// it acts on that subclass's `shared`.
  ///
  /// ```swift
  /// Container.reset()
  /// ```
  public static func reset() { Subclasses.shared(of: self).reset() }

  /// Drops the current container's registrations, values and loaded modules. It does not suspend.
  ///
  /// ```swift
  /// await Container.reset()
  /// ```
  public nonisolated(nonsending) static func reset() async { Subclasses.shared(of: self).reset() }
}
