// A layer's cached values. The caller holds the engine lock.
extension Layer {
  func slot(of registration: Registration) -> Slot? {
    registration.holder == ObjectIdentifier(self)
      ? registration : extras?.guests[DependencyID(object: registration)]
  }

  func requiredSlot(of registration: Registration) -> Slot {
    if let slot = slot(of: registration) { return slot }
    let guest = GuestSlot(for: registration)
    requiredExtras.guests[DependencyID(object: registration)] = guest
    registration.countSlots(1)
    return guest
  }

  /// Forgets a guest's slot once it has no value and no build.
  func removeIfUnused(_ slot: Slot, _ change: inout Change) {
    guard !slot.isFilled, slot.offered == nil, slot !== slot.registration else { return }
    let guest = extras?.guests.removeValue(forKey: DependencyID(object: slot.registration))
    if guest != nil { slot.registration.countSlots(-1) }
    change.discard(guest)
  }

  /// Call it once the slot has been given its value.
  func noteFilled(_ slot: Slot) {
    assert(slot.isFilled && !slot.registration.isRetired)
    activate()
    // A weak value can be replaced with no eviction, so nothing may wait for that.
    if slot.weak == nil { slot.inputs?.cachedIn = ObjectIdentifier(self) }
    if slot.teardown != nil { requiredExtras.teardownCount += 1 }
    unindexed.append(slot)
  }

  var filledSlots: [Slot] { unindexed + (extras?.index.slots ?? []) }

  /// Drops one value, and not those built from it.
  func empty(_ slot: Slot, _ change: inout Change) {
    if unindexed.count <= Self.fewValues,
      let position = unindexed.firstIndex(where: { $0 === slot })
    {
      unindexed.remove(at: position)
    } else {
      updateIndex()
      extras?.index.remove(slot)
    }
    clear(slot, &change)
  }

  /// Drops all values cached or held here, and those still being built for it.
  func dropValues(_ change: inout Change) {
    change.outdate(self)
    guard isActive else { return }
    forEachActive { layer in
      for value in layer.pending where value.owner === self { value.spoil(change.cause) }
    }
    for slot in filledSlots { clear(slot, &change) }
    unindexed = []
    if let extras {
      for (_, held) in extras.held { change.discard(held) }
      (extras.held, extras.index) = ([:], EvictionIndex())
    }
    deactivateIfIdle(&change)
  }

  /// A value that a load evicts is owed its teardown at shutdown, and one of a scope when that closes.
  private func clear(_ slot: Slot, _ change: inout Change) {
    change.outdate(self)
    if let teardown = slot.teardown {
      if change.cause == .ending {
        change.teardowns.append(teardown)
      } else if let heir = teardown.scopeHolder(from: self) ?? (change.cause == .load ? self : nil)
      {
        heir.adopt(orphan: teardown)
      } else {
        teardown.waive()
      }
    }
    slot.inputs?.cachedIn = nil
    change.discard(slot.strong.take())
    change.discard(slot.weak.take())
    change.discard(slot.teardown.take())
    slot.inputs = nil
    removeIfUnused(slot, &change)
  }

  func adopt(orphan: Teardown) {
    requiredExtras.orphans.append(orphan)
    requiredExtras.teardownCount += 1
  }

  func dropOrphans(_ change: inout Change) {
    guard let extras, !extras.orphans.isEmpty else { return }
    for orphan in extras.orphans { change.discard(orphan) }
    extras.orphans = []
  }

  /// Caches a value that was built elsewhere, in place of any that is here.
  func restore(_ saved: SavedValue, of registration: Registration, _ change: inout Change) {
    if let old = slot(of: registration), old.isFilled { empty(old, &change) }
    let slot = requiredSlot(of: registration)
    (slot.strong, slot.weak, slot.inputs) = (saved.strong, saved.weak, saved.inputs)
    (slot.teardown, slot.followsOverrides) = (saved.teardown, saved.followsOverrides)
    noteFilled(slot)
  }

  // MARK: Which layers a change concerns

  /// Makes this layer known to its ancestors.
  func activate() {
    guard !isActive else { return }
    isActive = true
    parent?.requiredExtras.activeChildren[DependencyID(object: self)] = self
    parent?.activate()
  }

  /// Neither it nor a descendant has a value or builds one.
  var isIdle: Bool {
    guard unindexed.isEmpty, pending.isEmpty else { return false }
    return extras.map { $0.activeChildren.isEmpty && $0.held.isEmpty && $0.index.isEmpty } ?? true
  }

  private func deactivateIfIdle(_ change: inout Change) {
    guard isActive, isIdle else { return }
    isActive = false
    change.discard(parent?.extras?.activeChildren.removeValue(forKey: DependencyID(object: self)))
    parent?.deactivateIfIdle(&change)
  }

  /// Visits this layer and its active descendants, each before those below it.
  func forEachActive(_ visit: (Layer) -> Void) {
    var (later, next) = ([Layer](), Optional(self))
    while let layer = next {
      if let extras = layer.extras, !extras.activeChildren.isEmpty {
        later += extras.activeChildren.values
      }
      visit(layer)
      next = later.popLast()
    }
  }
}
