/// Which of a layer's values depend on each id. A launch that changes nothing never builds it.
struct EvictionIndex {
  /// Slots are known by their identities.
  private var watchers: [DependencyID: Set<DependencyID>] = [:]
  private var entries: [DependencyID: (slot: Slot, reads: [Read])] = [:]

  var isEmpty: Bool { entries.isEmpty }
  var slots: [Slot] { entries.values.map(\.slot) }
  var ids: [DependencyID] { [DependencyID](watchers.keys) }

  mutating func insert(_ slot: Slot, watching reads: [Read]) {
    let identity = DependencyID(object: slot)
    assert(entries[identity] == nil)
    entries[identity] = (slot, reads)
    for read in reads {
      for id in read.ids { watchers[id, default: []].insert(identity) }
    }
  }

  mutating func remove(_ slot: Slot) {
    let identity = DependencyID(object: slot)
    for read in entries.removeValue(forKey: identity)?.reads ?? [] {
      for id in read.ids {
        watchers[id]?.remove(identity)
        if watchers[id]?.isEmpty == true { watchers[id] = nil }
      }
    }
  }

  func entries(watching id: DependencyID) -> [(slot: Slot, reads: [Read])] {
    (watchers[id] ?? []).compactMap { entries[$0] }
  }
}

// The rule of eviction. The caller holds the engine lock.
extension Layer {
  /// Evicts, here and below, what was built from the ids that changed here.
  func evict(after ids: [DependencyID], _ change: inout Change) {
    guard isActive else { return }
    let changed = Set(ids)
    for layer in activeFamily {
      for flight in layer.flights where !flight.isSpoiled {
        let inputs = flight.followsOverrides ? flight.inputs.reads() : []
        let reads = inputs + (flight.registration?.ownReads ?? [])
        if flight.registration?.isSpared(by: change.cause, of: changed) != true,
          reads.contains(where: { isChanged($0, by: changed, seenFrom: layer) })
        {
          flight.spoil(change.cause)
        }
      }
      for slot in slots(in: layer, outdatedBy: changed, change.cause) { layer.empty(slot, &change) }
    }
  }

  /// The values in `layer` that a change here to these ids would evict.
  func slots(in layer: Layer, outdatedBy ids: Set<DependencyID>, _ cause: Change.Cause) -> [Slot] {
    layer.updateIndex()
    guard let extras = layer.extras else { return [] }
    var (changed, pending) = (ids, [DependencyID](ids))
    var (outdated, seen) = ([Slot](), Set<DependencyID>())
    while let id = pending.popLast() {
      for (slot, reads) in extras.index.entries(watching: id) {
        guard !seen.contains(DependencyID(object: slot)),
          !slot.registration.isSpared(by: cause, of: ids),
          reads.contains(where: { isChanged($0, by: changed, seenFrom: layer) })
        else { continue }
        seen.insert(DependencyID(object: slot))
        outdated.append(slot)
        guard let inputs = slot.followedInputs else { continue }
        changed.insert(DependencyID(object: inputs))
        pending.append(DependencyID(object: inputs))
      }
    }
    return outdated
  }

  private func isChanged(_ read: Read, by changed: Set<DependencyID>, seenFrom start: Layer) -> Bool
  {
    let viaProtocol = read.followed.map(changed.contains) == true && providers[read.id] == nil
    guard changed.contains(read.id) || viaProtocol else { return false }
    return Chain(from: start, stage: nil).first(below: self) { $0.ends(read) } == nil
  }

  var watchedIDs: [DependencyID] {
    updateIndex()
    return extras?.index.ids ?? []
  }

  /// A value watches its neighbours in this layer as wholes, and the reads of any other one by one.
  func updateIndex() {
    guard !unindexed.isEmpty else { return }
    for slot in unindexed {
      // A value that may be spared can outlast its neighbours.
      let mayOutlast = slot.registration.isSpared(by: .load)
      let isBeyondReach = slot.registration.id.style == .kept && slot.inputs?.isScoped != true
      let inputs = (isBeyondReach ? nil : slot.followedInputs)?.direct.reads {
        !mayOutlast && $0.cachedIn == ObjectIdentifier(self)
      }
      requiredExtras.index.insert(slot, watching: (inputs ?? []) + slot.registration.ownReads)
    }
    unindexed = []
  }
}

extension Registration {
  /// What even a singleton depends on: its registration, and what that decorates.
  fileprivate var ownReads: [Read] {
    [Read(DependencyID(object: self))] + (wrapped.map { [$0] } ?? [])
  }

  /// Whether its value outlasts a change to what it was built from.
  func isSpared(by cause: Change.Cause, of ids: Set<DependencyID> = []) -> Bool {
    (cause == .load && isAsync || cause != .ending && id.style == .kept) && !isRetired
      && !ids.contains(DependencyID(object: self))
  }
}
