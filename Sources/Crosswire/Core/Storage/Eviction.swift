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
    guard isActive, !isIdle else { return }
    let changed = IDSet(ids)
    forEachActive { layer in
      for value in layer.pending where !value.isSpoiled {
        var reads = value.followedReads
        value.registration?.addOwnReads(to: &reads)
        if value.registration?.isSpared(by: change.cause, of: changed) != true,
          reads.contains(where: { isChanged($0, by: changed, seenFrom: layer) })
        {
          value.spoil(change.cause)
        }
      }
      guard layer === self || !layer.isRemains else { return }
      for slot in slots(in: layer, outdatedBy: changed, change.cause) { layer.empty(slot, &change) }
    }
  }

  /// The values in `layer` that a change here to these ids would evict.
  func slots(in layer: Layer, outdatedBy ids: IDSet, _ cause: Change.Cause) -> [Slot] {
    var (changed, outdated) = (ids, [Slot]())
    /// True if the slot is newly outdated.
    func examine(_ slot: Slot, watching reads: [Read]) -> Bool {
      // Not the id of the slot as an object, which may be its registration's.
      let mark = DependencyID(subject: ObjectIdentifier(slot), tag: 0)
      guard !changed.contains(mark),
        !slot.registration.isSpared(by: cause, of: ids),
        reads.contains(where: { isChanged($0, by: changed, seenFrom: layer) })
      else { return false }
      changed.insert(mark)
      if let inputs = slot.followedInputs { changed.insert(DependencyID(object: inputs)) }
      outdated.append(slot)
      return true
    }
    // Indexing a few values, such as a request's, would take longer than looking at each.
    if layer.unindexed.count <= Self.fewValues, layer.extras?.index.isEmpty != false {
      var count: Int
      repeat {
        count = outdated.count
        for slot in layer.unindexed { _ = examine(slot, watching: layer.watchedReads(of: slot)) }
      } while count < outdated.count && outdated.count < layer.unindexed.count
      return outdated
    }
    layer.updateIndex()
    var pending = ids.all
    while let id = pending.popLast() {
      for (slot, reads) in layer.requiredExtras.index.entries(watching: id)
      where examine(slot, watching: reads) {
        if let inputs = slot.followedInputs { pending.append(DependencyID(object: inputs)) }
      }
    }
    return outdated
  }

  static var fewValues: Int { 4 }

  private func isChanged(_ read: Read, by changed: IDSet, seenFrom start: Layer) -> Bool {
    let viaProtocol = read.followed.map(changed.contains) == true && providers[read.id] == nil
    guard changed.contains(read.id) || viaProtocol else { return false }
    return start === self
      || Chain(from: start, stage: nil).first(below: self) { $0.ends(read) } == nil
  }

  var watchedIDs: [DependencyID] {
    updateIndex()
    return extras?.index.ids ?? []
  }

  func updateIndex() {
    guard !unindexed.isEmpty else { return }
    for slot in unindexed { requiredExtras.index.insert(slot, watching: watchedReads(of: slot)) }
    unindexed = []
  }

  /// A value watches its neighbours in this layer as wholes, and the reads of any other one by one.
  private func watchedReads(of slot: Slot) -> [Read] {
    let registration = slot.registration
    let isBeyondReach = registration.id.style == .kept && slot.inputs?.isScoped != true
    let inputs = isBeyondReach ? nil : slot.followedInputs
    // A value that may be spared can outlast its neighbours.
    let mayOutlast = registration.isSpared(by: .load)
    var reads = inputs?.direct.reads { !mayOutlast && $0.cachedIn == ObjectIdentifier(self) } ?? []
    registration.addOwnReads(to: &reads)
    return reads
  }
}

extension Registration {
  /// What even a singleton depends on: its registration, and what that decorates.
  fileprivate func addOwnReads(to reads: inout [Read]) {
    reads.append(Read(DependencyID(object: self)))
    if let wrapped { reads.append(wrapped) }
  }

  /// Whether its value outlasts a change to what it was built from.
  func isSpared(by cause: Change.Cause, of ids: IDSet = IDSet()) -> Bool {
    (cause == .load && isAsync || cause != .ending && id.style == .kept) && !isRetired
      && !ids.contains(DependencyID(object: self))
  }
}
