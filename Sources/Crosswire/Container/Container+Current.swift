extension Container {
  /// Runs `operation` with this container as ``DIResolver/shared``, also for the tasks it starts.
  public final func withCurrent<Result>(_ operation: () throws -> Result) rethrows -> Result {
    try Home.bind(Home(self), operation)
  }

  /// Runs `operation` with this container as ``DIResolver/shared``, in the caller's isolation.
  public final func withCurrent<Result>(
    isolation: isolated (any Actor)? = #isolation, _ operation: () async throws -> Result
  ) async rethrows -> Result {
    try await Home.bind(Home(self), isolation: isolation, operation)
  }
}

// In a protocol extension, so that a subclass can declare a stored `shared` of its own.
extension DIResolver where Self: Container {
  /// The current container: the task's own, else the process's root.
  public static var shared: Container { Container.current }

  /// The same container as ``shared``.
  public static var `default`: Container { Container.shared }
}
