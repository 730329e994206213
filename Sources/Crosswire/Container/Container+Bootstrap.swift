// swift-format-ignore: AmbiguousTrailingClosureOverload
extension Container {
  /// Makes several registrations in the current container as one change.
  ///
  /// Resolves inside `configure` see its registrations at once. Other threads see none of them
  /// until it returns, and then all. If it throws, they are discarded. Bootstraps add up, and one
  /// inside another becomes part of it.
  public static func bootstrap(_ configure: (Container) throws -> Void) rethrows {
    let container = Container.shared
    try container.atomically { try configure(container) }
  }

  /// Makes several registrations in the current container as one change. It does not suspend.
  public nonisolated(nonsending) static func bootstrap(_ configure: (Container) throws -> Void)
    async rethrows
  {
    let container = Container.shared
    try container.atomically { try configure(container) }
  }

  /// Drops the current container's registrations, values and loaded modules.
  public static func reset() { Container.shared.reset() }

  /// Drops the current container's registrations, values and loaded modules. It does not suspend.
  public nonisolated(nonsending) static func reset() async { Container.shared.reset() }
}
