// Changes to a layer's registrations. The caller holds the engine lock.
extension Layer {
  /// Files a registration. A provider replaces the one before it.
  func add(_ registration: Registration, _ change: inout Change) {
    assert(registration.role != .fallback && !registration.isFilled && !registration.isRetired)
    registration.holder = ObjectIdentifier(self)
    var replaced: Registration?
    if registration.role == .provider {
      replaced = providers.updateValue(registration, forKey: registration.id)
    } else {
      insertAddition(registration)
    }
    change.outdate(self)
    guard replaced != nil || isActive && !isIdle || registration.details != nil else { return }
    if !isStage, change.cause != .ending, let sponsor = registration.sponsor {
      sponsor.note(registration, replacing: replaced)
      change.cause = .load
    }
    if let replaced {
      retire([replaced], &change)
    } else {
      evict(after: [registration.id], &change)
    }
    if change.cause == .load { change.cause = .call }
  }

  private func insertAddition(_ registration: Registration) {
    var list = requiredExtras.additions.removeValue(forKey: registration.id) ?? []
    let order = registration.requiredDetails.order
    let position = list.lastIndex { $0.requiredDetails.order <= order }.map { $0 + 1 } ?? 0
    list.insert(registration, at: position)
    setAdditions(list, for: registration.id, renumberingFrom: position)
  }

  private func setAdditions(
    _ list: [Registration], for id: DependencyID, renumberingFrom first: Int
  ) {
    for position in first..<list.count { list[position].requiredDetails.position = position }
    requiredExtras.additions[id] = list.isEmpty ? nil : list
    hasAdditions = !requiredExtras.additions.isEmpty
  }

  /// Everything that is filed under `id` here.
  func registrations(_ id: DependencyID) -> [Registration] {
    (providers[id].map { [$0] } ?? []) + additions(id)
  }

  func holds(_ registration: Registration) -> Bool {
    registration.holder == ObjectIdentifier(self) && !registration.isRetired
  }

  /// Takes out registrations that it holds, and evicts what was built from them.
  func remove(_ removed: [Registration], _ change: inout Change) {
    guard !removed.isEmpty else { return }
    var shortened: Set<DependencyID> = []
    for registration in removed {
      assert(holds(registration))
      registration.isRetired = true
      switch registration.role {
      case .provider: providers[registration.id] = nil
      case .fallback: extras?.fallbacks[registration.id] = nil
      case .decorator, .contribution: shortened.insert(registration.id)
      }
    }
    for id in shortened {
      setAdditions(additions(id).filter { !$0.isRetired }, for: id, renumberingFrom: 0)
    }
    change.outdate(self)
    retire(removed, &change)
  }

  /// Takes out every registration and value, and whatever descendants built from them.
  func removeAll(_ change: inout Change) {
    dropValues(&change)
    remove(registrations + fallbacks, &change)
    resetPreparation()
  }

  /// Forgets which defaults were chosen, and evicts what was built from any key or factory.
  func removeDefaults(_ fallbacks: [Registration], _ change: inout Change) {
    change.outdate(self)
    remove(fallbacks, &change)
    var chosen: [DependencyID] = []
    forEachActive { chosen += $0.watchedIDs }
    evict(after: chosen.filter { $0.style == .key || $0.style == .factory }, &change)
  }

  /// Evicts the values filed under `id` here and below, and what was built from them.
  func dropValues(of id: DependencyID, _ change: inout Change) {
    var sources = root.extras?.fallbacks[id].map { [$0] } ?? []
    for layer in Chain(from: self, stage: nil).layers { sources += layer.registrations(id) }
    sources += sources.flatMap(\.variants)
    evict(after: [id] + sources.map { DependencyID(object: $0) }, &change)
  }

  func isOpen(_ scope: DependencyID, stage: Stage?) -> Bool {
    providers[scope] != nil
      || stage?.layers(on: self).contains { $0.providers[scope] != nil } == true
  }

  var fallbacks: [Registration] { extras.map { [Registration]($0.fallbacks.values) } ?? [] }

  private func retire(_ registrations: [Registration], _ change: inout Change) {
    var (retired, ids) = (registrations, [DependencyID]())
    ids.reserveCapacity(2 * retired.count)
    for registration in registrations {
      ids.append(registration.id)
      if registration.details != nil { retired += registration.variants }
    }
    for registration in retired {
      registration.isRetired = true
      change.discard(registration)
      ids.append(DependencyID(object: registration))
    }
    evict(after: ids, &change)
    // A child may have cached the value of a staged registration.
    if isStage {
      parentContainer?.layer.evict(after: ids.filter { $0.style == .object }, &change)
    }
    assert(!retired.contains { $0.isFilled })
  }
}
