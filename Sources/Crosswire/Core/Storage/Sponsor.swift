/// The core's view of a module that is loading or loaded: what it has registered and replaced, and
/// what must end with it. The engine lock guards its variables.
final class Sponsor: @unchecked Sendable {
  private struct Scope {
    /// Weak, because a task that `start` begins keeps this for as long as it runs.
    weak var sponsor: Sponsor?
    /// Builds that began before this serial are someone else's work.
    let since: UInt64
  }

  @TaskLocal private static var scope: Scope?

  let layer: ObjectIdentifier
  /// Its place in the plan, which orders its contributions and decorators.
  let ticket: UInt64 = Serial.next()
  private(set) var registrations: [Registration] = []
  /// What its registrations replaced, with the values, until no failure can take them back.
  var replaced: [SavedValue]? = []
  /// Nil once it has ended.
  var cleanups: [@Sendable () -> Void]? = []
  private(set) var isStarting = false
  /// The module's own record of it.
  weak var run: AnyObject?

  init(in layer: Layer) { self.layer = ObjectIdentifier(layer) }

  /// The module whose `register` or `start` the task is in. The caller holds the engine lock.
  static var current: Sponsor? {
    guard !Counter.startingModules.isZero, let sponsor = scope?.sponsor, sponsor.isStarting else {
      return nil
    }
    return sponsor
  }

  /// Counts what `start` does, in its own task and those that it begins, as this module's work.
  func sponsoring(_ start: () async throws -> Void) async rethrows {
    setStarting(true)
    defer { setStarting(false) }
    try await Self.$scope.withValue(Scope(sponsor: self, since: 0), operation: start)
  }

  private func setStarting(_ isStarting: Bool) {
    Engine.locked { self.isStarting = isStarting }
    Counter.startingModules.add(isStarting ? 1 : -1)
  }

  func note(_ registration: Registration, replacing old: Registration?) {
    registrations.append(registration)
    if let old, old.sponsor !== self { replaced?.append(SavedValue(old, teardown: old.teardown)) }
  }

  /// Once it has ended, nothing needs its registrations.
  func forgetRegistrations(_ change: inout Change) {
    for registration in registrations { change.discard(registration) }
    for saved in replaced ?? [] { change.discard(saved) }
    (registrations, replaced) = ([], nil)
  }

  /// Builds that began before this serial are not the current work's.
  static var workStart: UInt64 { scope?.since ?? 0 }

  static func work(as sponsor: Sponsor?, _ work: () -> Void) {
    $scope.withValue(Scope(sponsor: sponsor, since: Serial.next()), operation: work)
  }
}
