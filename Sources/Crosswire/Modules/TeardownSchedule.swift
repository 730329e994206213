/// When each value is torn down while modules stop. The caller holds the engine lock, but for `init`.
///
/// The module at index `i` stops between turns `2i` and `2i + 1`. Its own values go just after that.
/// A value of no stopping module goes before the first of the modules that it was built from, or else
/// in the last turn.
final class TeardownSchedule {
  private let layer: Layer
  /// A rollback tears down only what taking back the registrations will evict.
  private let isRollback: Bool
  /// By the identity of a module's sponsor, and by each id that it registered.
  private var indices: [DependencyID: Int] = [:]
  private var turns: [[Teardown]]
  private var scheduled: Set<DependencyID> = []
  private var seenCount: Int?

  init(in layer: Layer, stopping runs: [ModuleRun], isRollback: Bool) {
    (self.layer, self.isRollback) = (layer, isRollback)
    turns = Array(repeating: [], count: 2 * runs.count + 1)
    Engine.locked {
      for (index, run) in runs.enumerated().reversed() {
        indices[DependencyID(object: run.sponsor)] = index
        for registration in run.sponsor.registrations where !isRollback || layer.holds(registration)
        {
          indices[registration.id] = index
          indices[DependencyID(object: registration)] = index
        }
      }
    }
  }

  /// The teardowns of this turn, or nil if there are none. Turns are asked for in order.
  func take(upTo turn: Int) -> [Teardown]? {
    if let extras = layer.extras, extras.teardownCount != seenCount {
      seenCount = extras.teardownCount
      let slots =
        isRollback
        ? layer.slots(in: layer, outdatedBy: IDSet([DependencyID](indices.keys)), .ending)
        : layer.filledSlots
      for teardown in slots.compactMap(\.teardown) + (isRollback ? [] : extras.orphans)
      where teardown.isDue && scheduled.insert(DependencyID(object: teardown)).inserted {
        turns[max(turn, self.turn(of: teardown))].append(teardown)
      }
    }
    defer { turns[turn] = [] }
    taken += turns[turn]
    return turns[turn].isEmpty ? nil : turns[turn]
  }

  /// Keeps the identities in `scheduled` from being used again.
  private var taken: [Teardown] = []

  private func turn(of teardown: Teardown) -> Int {
    if let sponsor = teardown.registration.sponsor, let own = indices[DependencyID(object: sponsor)]
    {
      return 2 * own + 1
    }
    var turn = turns.count - 1
    guard turn > 0 else { return turn }
    for id in teardown.inputs?.direct.ids ?? [] { turn = min(turn, 2 * (indices[id] ?? turn)) }
    return turn
  }
}
