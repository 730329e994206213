/// Whoever the caller works for: the cached value being built, or else the module that is starting.
package struct WorkOwner: @unchecked Sendable {
  // Never changed after `init`.
  private weak var sponsor: Sponsor?

  package init() { sponsor = Counter.startingModules.isZero ? nil : Engine.locked { .current } }

  /// Runs `cleanup` when the caller's module ends, or the module or child container that the value
  /// being built belongs to.
  package static func whenCurrentEnds(_ cleanup: @escaping @Sendable () -> Void) {
    let flight = currentFlight
    Engine.locked {
      if let flight { return flight.cleanups.append(cleanup) }
      Sponsor.current?.cleanups?.append(cleanup)
    }
  }

  /// Runs a callback as the work of this owner, and not of whoever happens to call it.
  package func resume(_ callback: () -> Void) {
    let isAnyoneAtWork = !Counter.startingModules.isZero || Build.current(on: .current) != nil
    if isAnyoneAtWork { Sponsor.work(as: sponsor, callback) } else { callback() }
  }

  /// The build of a cached value that the caller works for.
  private static var currentFlight: Flight? {
    var flight = Build.current(on: .current)?.recorder
    while let holding = flight, !holding.isForCache { flight = holding.outerFlight }
    return flight.flatMap { $0.epoch >= Sponsor.workStart ? $0 : nil }
  }
}
