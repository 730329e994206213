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
          for id in registration.identities { indices[id] = index }
        }
      }
    }
  }

  /// The teardowns of this turn, or nil if there are none. Turns are asked for in order.
  func take(upTo turn: Int) -> [Teardown]? {
    var (holders, count) = ([Layer](), 0)
    layer.forEachActive { holder in
      guard let extras = holder.extras, extras.teardownCount > 0 else { return }
      holders.append(holder)
      count += extras.teardownCount
    }
    if count > 0, count != seenCount {
      seenCount = count
      let orphans = isRollback ? [] : layer.extras?.orphans ?? []
      for teardown in endingSlots(in: holders).compactMap(\.teardown) + orphans
      where teardown.isDue && scheduled.insert(DependencyID(object: teardown)).inserted {
        turns[max(turn, self.turn(of: teardown))].append(teardown)
      }
    }
    defer { turns[turn] = [] }
    taken += turns[turn]
    return turns[turn].isEmpty ? nil : turns[turn]
  }

  /// A descendant's values end too if they were built from a registration that is going.
  private func endingSlots(in holders: [Layer]) -> [Slot] {
    let ids =
      isRollback
      ? [DependencyID](indices.keys) : (layer.registrations + layer.fallbacks).flatMap(\.identities)
    let going = IDSet(ids)
    return holders.flatMap {
      $0 === layer && !isRollback ? $0.filledSlots : layer.slots(in: $0, outdatedBy: going, .ending)
    }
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
