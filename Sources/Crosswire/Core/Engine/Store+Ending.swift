// The one way to end, for `close`, `shutdown`, `reset`, `withScope`, a test and a container that is freed.
extension Store {
  /// Detaches it and the scopes inside it. Their values, and those built from them elsewhere, are from now
  /// on only for those who are still inside, and their teardowns are due.
  func end(seenThrough chain: Chain) {
    let (host, now) = (chain.first { !$0.isAttached && $0.node === node } ?? self, nextSerial())
    var ended = [self]
    for scope in host.scopes.reversed() where scope !== self {
      if !isAttached || ended.contains(where: { $0.rank == scope.enclosingRank }) {
        ended.append(scope)
      }
    }
    host.scopes.removeAll(where: ended.has)
    host.closedIDs.formUnion(ended.filter(\.isAttached).flatMap(\.registrations).map(\.id))
    for store in ended { store.endAlone(at: now, seenThrough: chain) }
    // Its async builds finish first, unless it is a request, whose caller may have been cancelled, or a
    // factory ends it, which they may be waiting for.
    for build in !isRequest && Build.current == nil ? asyncBuilds.objects : [] {
      if !build.isCommitted, build.entry.owner!.isEnded { Engine.requiredEnding.builds += [build] }
    }
    for store in ended { Engine.shared.ending?.takeCharge(of: store) }
    for store in ended { store.letGo() }
  }

  private func endAlone(at now: UInt64, seenThrough chain: Chain) {
    (word, lastChain) = (now, chain.filter { $0 !== self })
    Engine.outdate(Engine.keep(self)!.node)
    if let modules { Engine.requiredEnding.modules.append((modules, Anchor(inside: [self]))) }
    for host in hosts { registrations.forEach(host.unlink) }
    for entry in log.entries where entry.state == .live {
      guard entry.rank == rank || entry.sources.contains(rank) else { continue }
      // A value that an outsider holds may have a task inside, which only its `deinit` cancels.
      let isForInsiders = entry.registration != nil || entry.home?.lies(in: self) == true
      if isForInsiders { keepEnded(entry) } else { entry.dispose() }
    }
    if !log.entries.isEmpty { Engine.keep(Value(exchange(&log, with: EntryLog()))) }
  }

  /// Keeps a value for those who are still inside.
  func keepEnded(_ entry: Entry) {
    if entry.home?.lies(in: self) == true {
      // An object keeps what its property holds, which a loan must not lead back to.
      Engine.keep(entry.home?.entry)?.depend(on: entry)
    } else if entry.registration == nil {
      heldOutside.append(entry)
    }
    entry.unlink()
    entry.state = .ended
    if entry.rank != rank { entry.key.variant = entry.rank }
    if entry.registration != nil { Engine.keep(entries.updateValue(entry, forKey: entry.key)) }
    entry.retire()
  }

  func held() -> Store {
    holders += 1
    return self
  }

  /// Its objects refer to it, so once the last holder has let go it must not go on holding them. It lends
  /// each the values that it has read, and from then on keeps only what something else keeps.
  func letGo() {
    holders -= 1
    guard holders == 0 else { return }
    let (remains, insiders) = (ownEntries.filter { $0.strong != nil }, insiders.objects)
    lastChain.removeAll { Engine.keep($0)!.rank > rank && $0.word == word }
    Engine.outdate(node)
    for entry in heldOutside.take() { entry.dispose() }
    if !insiders.isEmpty { lend(remains, to: insiders) }
    for entry in remains { Engine.keep(entry.strong.take()) }
    for store in pinned.take() { Engine.keep(store)?.letGo() }
    // A closure that it holds may have captured its container.
    let owner = Engine.keep(isAttached ? handle : node.container)
    guard let owner, owner.ownStore === self, owner.kind == .request || isAttached else { return }
    (owner.node.endedStore, owner.ownStore) = (self, nil)
  }

  /// A loan that would close a circle of references is left out. No synchronous read could build an async
  /// value again, so each insider gets those.
  private func lend(_ entries: [Entry], to insiders: [Anchor]) {
    let (all, awaited) = (Entry.table(of: entries), Array(Set(entries.filter(\.isAsync).map(\.id))))
    for entry in entries {
      (entry.lent, entry.weak) = (entry.strong, entry.strong.flatMap(WeakValue.init))
    }
    for anchor in insiders {
      let wanted = anchor.entries(among: all, or: awaited)
      let own = Engine.keep(anchor.entry)
      anchor.borrowed += wanted.filter { own?.depend(on: $0) != false }.compactMap(\.strong)
    }
  }
}

extension Container {
  /// Ends its store. With `restarting`, it goes on with a new one.
  package final func endStore(restarting: Bool = false) {
    guard !store.isEnded else { return }
    let restarts = restarting && kind != .scope
    // The tasks that it is current for go on with the new one.
    if restarts { store.holders -= node.bindingCount }
    store.evictFromHosts(declaredBy: declaringType)
    store.end(seenThrough: chain)
    guard restarts else { return }
    (ownStore, node.isAutoRegisterDue) = (Store(in: node), node.runsAutoRegister)
    store.holders += node.bindingCount
  }

  /// Counts a binding that begins or ends.
  final func holdStore(_ change: Int) {
    node.bindingCount += change
    if change > 0 { ownStore = store.held() } else { store.letGo() }
  }
}
