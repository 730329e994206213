// Changes to a store's registrations.
extension Store {
  /// Files a registration. A provider replaces the one before it.
  package func add(_ new: Registration, sparingBefore serial: UInt64 = .max) {
    (new.rank, new.isRetired) = (rank, false)
    let replaced = new.role == .provider ? providers.updateValue(new, forKey: new.id) : nil
    if new.role != .provider {
      let last = additions[new.id]?.lastIndex { $0.order ?? $0.serial <= new.order ?? new.serial }
      additions[new.id, default: []].insert(new, at: last.map { $0 + 1 } ?? 0)
    }
    Engine.shared.journal?.steps.append((self, new, replaced))
    if let replaced { retire(replaced) }
    didChange(new.id, sparingBefore: serial)
    // Running `autoRegister()` again must not undo what the host has registered since.
    let givesWay = new.isAutomatic && new.role == .provider
    for host in hosts where !givesWay || host.providers[new.id] == nil { host.link(new) }
  }

  /// Takes out registrations that it holds, and evicts what was built from them. A value that is newer
  /// than `serial` is evicted even if it is a singleton or a scope's.
  package func remove(_ removed: [Registration], sparingBefore serial: UInt64 = .max) {
    for old in removed {
      retire(old)
      if old.role == .provider { providers[old.id] = nil }
      if old.role == .fallback { fallbacks[old.id] = nil }
    }
    for id in Set(removed.map(\.id)) {
      let rest = additions[id]?.filter { !$0.isRetired } ?? []
      additions[id] = rest.isEmpty ? nil : rest
      didChange(id, sparingBefore: serial)
    }
  }

  private func retire(_ old: Registration) {
    Engine.keep(old)?.isRetired = true
    for host in hosts { host.unlink(old) }
    let entry = Entry(old.id, .always, of: nil, nil)
    entry.rank = rank
    entry.depart(with: old.instance)
  }

  private func didChange(_ id: DependencyID, sparingBefore serial: UInt64 = .max) {
    (changedAt, verdicts) = (nextSerial(), [:])
    if Engine.shared.journal?.isForModule != true { changedOutsideLoadsAt = changedAt }
    Engine.outdate(node)
    guard !log.entries.isEmpty else { return }
    let index = log.index(for: rank)
    // A decorator's value goes with any change to what it wraps.
    let outdated = index.values[id]?.filter {
      $0.registration?.isRetired == true || $0.wrapped.rank <= rank
    }
    evict(outdated ?? [], readers: index.readers[id] ?? [], sparingBefore: serial)
  }

  /// Forgets which defaults were chosen, and evicts what was built from keys or factories.
  func removeDefaults() {
    let lasting = fallbacks.values.filter(\.isLasting).map(\.id)
    let ids = Set(log.index(for: rank).readers.keys).union(fallbacks.keys).subtracting(lasting)
    for id in ids where [.key, .factory, .argument].contains(id.style) {
      if let fallback = fallbacks[id] { remove([fallback]) } else { didChange(id) }
    }
    Engine.outdate(node)
  }

  /// This root's stand-in for the default of `id`.
  package func fallback(_ id: DependencyID, make: () -> Registration) -> Registration {
    if let known = fallbacks[id] { return known }
    let made = make()
    (made.rank, fallbacks[id]) = (rank, made)
    return made
  }
}

extension Container {
  /// Every registration in every style ends here. It takes the lock.
  package final func add(_ registration: Registration) {
    if mayHaveStandIn { sideRoot?.keepIfOwnWiring(registration, in: self) }
    change(of: registration.id) { store in
      if store.node.isAutoRegistering { registration.isAutomatic = true }
      Journal.module(loadingInto: store)?.adopt(registration)
      store.journaling { store.add(registration) }
    }
  }

  /// Runs `body` on the container's store, once `autoRegister()` and other threads' bootstraps are done.
  /// An object's change to what an open scope registers goes to that scope. It takes the lock.
  @discardableResult
  package final func change<T>(of id: DependencyID? = nil, _ body: (Store) -> T) -> T {
    let container = acting
    let result: T? = Engine.locked {
      container.node.passGate()
      let scope = id.flatMap { anchor?.scope(providing: $0, in: container) }
      return container.node.isAutoRegisterDue ? nil : body(scope ?? container.store)
    }
    if result == nil { container.runAutoRegister() }
    return result ?? change(of: id, body)
  }

  /// The container that a change to this one goes to. A late one reaches no successor. It takes the lock.
  package final var acting: Container {
    guard let anchor else { return inCurrentTest }
    return Engine.locked { anchor.ended == nil } ? anchor.origin ?? self : self
  }

  /// An ended scope that nobody is inside any more is empty, and sees no other session.
  package final var store: Store {
    let own = ownStore ?? anchor?.ended ?? anchor?.sources.first
    if let store = own ?? Engine.keep(node.endedStore) { return store }
    let empty = Store(in: node)
    (empty.word, empty.holders) = (nextSerial(), 0)
    empty.lastChain = parent?.chain.filter { !$0.isAttached } ?? []
    return Engine.keep(empty)!
  }
}
