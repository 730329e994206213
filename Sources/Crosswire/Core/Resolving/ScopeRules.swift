// What scopes add to a resolve. The caller holds the engine lock.
extension Match {
  /// Keeps the value no farther away than the nearest container where its scope is open, or says
  /// why it cannot be built.
  @inline(never)
  mutating func enter(_ scope: DependencyID, for caller: Caller, _ chain: Chain)
    -> ResolutionError.Code?
  {
    if caller.isBuildingSingleton { return .captiveDependency }
    guard let layer = chain.first(where: { $0.isSandbox || $0.providers[scope] != nil }) else {
      caller.build?.recorder?.record(Input(read: Read(scope), source: nil), by: chain)
      return .scopeNotOpen
    }
    holder = holder.nearer(layer)
    return nil
  }
}

extension Caller {
  /// Whether a singleton would keep what the caller gets. Its factory may open scopes of its own in
  /// a container that it makes.
  var isBuildingSingleton: Bool { singleton != nil }

  var singleton: Flight? {
    var next = build?.recorder
    while let flight = next, flight.followsOverrides || flight.container !== container {
      next = flight.outerFlight
    }
    return next
  }
}
