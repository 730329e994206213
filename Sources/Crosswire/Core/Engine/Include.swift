// An included container's registrations are linked into the store that includes it, the *host*, and
// follow every change. Reads of the included container go to the host, which keeps all the values.
extension Store {
  func include(_ other: Container) {
    let source = other.store
    guard source !== self, providers[other.node.includedID] == nil else { return }
    add(Registration(marking: other.node.includedID, holding: Value(other)))
    other.node.hosts.append(self)
    for registration in source.registrations { link(registration) }
    // A singleton or an async value that it has built already stays the only one.
    for entry in source.ownEntries where entry.retention == .always || entry.isAsync {
      guard let old = entry.registration else { continue }
      let holder = old.role == .fallback ? visibleChain.root : self
      let new = old.role == .fallback ? holder.fallback(old.id, make: old.copy) : links[old.origin]
      let rival = holder.entries[Entry.Key(source: new?.serial ?? 0, argument: entry.key.argument)]
      if let new, rival == nil { holder.restore(entry, of: new).cleanup = entry.cleanup.take() }
      if old.isLasting, let bus = rival?.strong { Engine.shared.bus?.join(entry.strong!, bus) }
    }
    source.evict(source.ownEntries)
    Engine.outdate(source.node)
  }

  func link(_ other: Registration) {
    let isOwn = registrations(other.id).contains { $0.origin == other.origin }
    let isLinked = links[other.origin]?.isRolledBack == false
    guard !isLinked, !isOwn, other.id.style != .mark else { return }
    let link = other.copy()
    link.linkedSerial = other.origin
    Engine.keep(links.updateValue(link, forKey: other.origin))
    link.isAutomatic = other.isAutomatic || node.isAutoRegistering
    add(link)
  }

  func unlink(_ other: Registration) {
    let link = Engine.keep(links.removeValue(forKey: other.origin))
    if let link, holds(link) { remove([link]) }
  }

  /// Evicts the values that its hosts keep for it: those of its registrations, and of the factories that were
  /// only ever read through its class.
  func evictFromHosts(declaredBy type: Any.Type) {
    for host in outermostHosts() {
      let defaults = host.visibleChain.root.fallbacks.values.filter { $0.onlyReader == type }
      for own in registrations + (type == Container.self ? [] : defaults) where !own.isLasting {
        let values = host.log.index(for: host.rank).values[own.id] ?? []
        let link = (host.links[own.origin] ?? own).serial
        host.evict(values.filter { $0.key.source == link || $0.wrapped.serial == link })
      }
    }
  }

  var hosts: [Store] {
    if node.hosts.isEmpty || isAttached { return [] }
    return node.hosts.objects.filter { !$0.isEnded && $0.providers[node.includedID] != nil }
  }

  /// The hosts that no other store includes in turn.
  func outermostHosts(below seen: [Store] = []) -> [Store] {
    hosts.filter { !seen.has($0) }.flatMap {
      $0.hosts.isEmpty ? [$0] : $0.outermostHosts(below: seen + [self])
    }
  }
}
