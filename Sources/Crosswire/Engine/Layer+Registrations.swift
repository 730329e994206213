// Changes to a layer's registrations. The caller holds the engine lock.
extension Layer {
  /// Files a registration, and returns the provider that it replaces.
  @discardableResult
  func add(_ registration: Registration, _ trash: inout Trash) -> Registration? {
    let id = registration.id
    registration.holder = ObjectIdentifier(self)
    guard let top = self.registration(id) else {
      invalidate(id, &trash)
      set(registration, for: id, &trash)
      return nil
    }
    if registration.role == .contribution, order(of: top) <= order(of: registration) {
      invalidate(id, &trash)
      registration.below = top
      set(registration, for: id, &trash)
      return nil
    }
    var stack = top.stack
    var replaced: Registration?
    if registration.role == .provider {
      if stack.last?.role == .provider { replaced = stack.removeLast() }
      stack.append(registration)
    } else {
      let older = stack.firstIndex {
        $0.role == .provider || order(of: $0) <= order(of: registration)
      }
      stack.insert(registration, at: older ?? stack.endIndex)
    }
    restack(id, as: stack, retiring: replaced.map { [$0] } ?? [], &trash)
    return replaced
  }

  /// Takes out those registrations under `id` that match.
  func remove(_ id: DependencyID, _ trash: inout Trash, where matches: (Registration) -> Bool) {
    let stack = registration(id)?.stack ?? []
    let removed = stack.filter(matches)
    guard !removed.isEmpty else { return }
    restack(id, as: stack.filter { !matches($0) }, retiring: removed, &trash)
  }

  /// Takes out every registration and value, and whatever descendants built from them.
  func removeAll(_ trash: inout Trash) {
    closeToReaders()
    dropValues(&trash)
    for registration in entries { retire(registration, &trash) }
    var ids: [DependencyID] = []
    table.visit { id, _ in ids.append(id) }
    for id in ids { set(Registration?.none, for: id, &trash) }
    invalidate(Set(ids.flatMap { [$0, $0.withoutDefault] }), &trash)
    scheduleAutoRegistration()
  }

  /// Forgets which defaults were chosen, and evicts what was built from any key or factory.
  func removeDefaults(_ trash: inout Trash) {
    for fallback in entries where fallback.role == .fallback {
      remove(fallback.id, &trash) { _ in true }
    }
    var chosen: Set<DependencyID> = []
    var pending = [self]
    while let extras = pending.popLast()?.requiredExtras {
      chosen.formUnion(extras.watched.filter { $0.style == .key || $0.style == .factory })
      pending += extras.cachingChildren.values
    }
    invalidate(chosen, &trash)
  }

  private func restack(
    _ id: DependencyID, as stack: [Registration], retiring retired: [Registration],
    _ trash: inout Trash
  ) {
    // Evict first: a reader that sees the new registration must not find a value of the old one.
    for registration in retired { retire(registration, &trash) }
    invalidate(id, &trash)
    for (index, registration) in stack.enumerated() {
      registration.below = index + 1 < stack.count ? stack[index + 1] : nil
    }
    set(stack.first, for: id, &trash)
  }

  private func retire(_ registration: Registration, _ trash: inout Trash) {
    registration.isRetired = true
    registration.below = nil
    trash.add(registration.exchangeBuilt(nil))
    trash.add(registration)
  }

  private func order(of registration: Registration) -> UInt64 { registration.details?.order ?? 0 }
}

extension DependencyID {
  /// The dependency whose default is filed under this id.
  var withoutDefault: DependencyID { DependencyID(subject: subject, tag: tag & ~8) }
}
