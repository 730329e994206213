// A layer's cached values, and their eviction. The caller holds the engine lock.
extension Layer {
  func cachedValue(of registration: Registration) -> Built? {
    registration.holder == ObjectIdentifier(self)
      ? registration.builtReference?.takeUnretainedValue()
      : built(DependencyID(builtFrom: .passUnretained(registration)))
  }

  func cache(_ built: Built?, of registration: Registration, _ trash: inout Trash) {
    let isHolder = registration.holder == ObjectIdentifier(self)
    if isHolder {
      trash.add(registration.exchangeBuilt(built))
    } else {
      set(built, for: DependencyID(builtFrom: .passUnretained(registration)), &trash)
    }
    guard let built else { return }
    noteCaching()
    if !isHolder || registration.role == .decorator {
      requiredExtras.watched.insert(registration.id)
    }
    if registration.role == .decorator, let followed = registration.wrapped.followed {
      requiredExtras.watched.insert(followed)
    }
    guard built.followsOverrides, !built.reads.isEmpty else { return }
    for read in built.reads {
      requiredExtras.watched.insert(read.id)
      if let followed = read.followed { requiredExtras.watched.insert(followed) }
    }
  }

  /// Makes this layer known to its ancestors, whose changes now concern it.
  func noteCaching() {
    guard !cachesValues else { return }
    cachesValues = true
    var layer = self
    while let parent = layer.parent {
      parent.requiredExtras.cachingChildren[ObjectIdentifier(layer)] = layer
      layer = parent
    }
  }

  /// The values of registrations that are cached here.
  var cachedValues: [Built] {
    guard cachesValues else { return [] }
    var values = entries.compactMap { $0.builtReference?.takeUnretainedValue() }
    table.visit { id, entry in
      guard id.isBuilt else { return }
      let built = Unmanaged<Built>.fromOpaque(entry).takeUnretainedValue()
      if built.registration != nil { values.append(built) }
    }
    return values
  }

  /// Drops all values cached or held here, and those still being built for it.
  func dropValues(_ trash: inout Trash) {
    Flights.spoil { $0.owner === self }
    guard cachesValues else { return }
    var slots: [DependencyID] = []
    table.visit { id, entry in
      guard !id.isBuilt else { return slots.append(id) }
      var next: Registration? = Unmanaged.fromOpaque(entry).takeUnretainedValue()
      while let registration = next {
        trash.add(registration.exchangeBuilt(nil))
        next = registration.below
      }
    }
    for slot in slots { set(Built?.none, for: slot, &trash) }
    extras?.watched = []
    cachesValues = false
    var layer = self
    while !layer.cachesValues, layer.extras?.cachingChildren.isEmpty ?? true,
      let parent = layer.parent
    {
      trash.add(parent.extras?.cachingChildren.removeValue(forKey: ObjectIdentifier(layer)))
      layer = parent
    }
  }

  @inline(__always)
  func invalidate(_ id: DependencyID, _ trash: inout Trash) {
    let concernsValues =
      extras.map { !$0.cachingChildren.isEmpty || $0.watched.contains(id) } ?? false
    if concernsValues || Flights.areActive { invalidate([id], &trash) }
  }

  /// Evicts, here and below, what was built from the registrations that changed here.
  func invalidate(_ changed: Set<DependencyID>, _ trash: inout Trash) {
    Flights.spoil { flight in
      flight.start.descends(from: self)
        && isOutdated(
          flight.registration, reads: flight.followsOverrides ? flight.reads : [],
          seenFrom: flight.start, by: changed)
    }
    var pending = [self]
    while let layer = pending.popLast() {
      guard let extras = layer.extras else { continue }
      pending += extras.cachingChildren.values
      guard !extras.watched.isDisjoint(with: changed) else { continue }
      for built in layer.cachedValues {
        guard let registration = built.registration else { continue }
        let reads = built.followsOverrides ? built.reads : []
        if isOutdated(registration, reads: reads, seenFrom: layer, by: changed) {
          layer.cache(nil, of: registration, &trash)
        }
      }
    }
  }

  private func isOutdated(
    _ registration: Registration?, reads: some Sequence<Read>, seenFrom start: Layer,
    by changed: Set<DependencyID>
  ) -> Bool {
    func isAffected(_ read: Read) -> Bool {
      let viaProtocol = read.followed.map(changed.contains) == true && provider(read.id) == nil
      guard changed.contains(read.id) || viaProtocol else { return false }
      return !sequence(first: start) { $0.parent }.prefix { $0 !== self }.contains { $0.ends(read) }
    }
    guard let registration else { return false }
    return registration.isRetired
      || registration.role == .decorator && isAffected(registration.wrapped)
      || reads.contains(where: isAffected)
  }
}
