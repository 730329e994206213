/// The entries that a change to one store may concern, and which of them depend on what.
struct EntryLog {
  /// It is built at the first change that needs it, so a launch never pays for it. It also has the entries
  /// of farther stores that the logged ones were built from, since a change here can come between.
  final class Index {
    var readers: [DependencyID: [Entry]] = [:]
    /// The values of each id's own registrations and decorators.
    var values: [DependencyID: [Entry]] = [:]
    /// By the serial of the entry that they were built from.
    var dependents: [UInt64: [Entry]] = [:]
    fileprivate var known: Set<UInt64> = []
    fileprivate var count = 0
  }

  /// Some may be evicted or ended. Those are swept out each time that it has doubled.
  private(set) var entries: [Entry] = []
  private var index: Index?
  private var sweptCount = 0

  mutating func append(_ entry: Entry) {
    entries.append(entry)
    guard entries.count > 2 * sweptCount + 32 else { return }
    // An argument goes with its weak value.
    for entry in entries where entry.state == .live && entry.value == nil { entry.dispose() }
    Engine.keep(Value(self))
    (entries, index) = (entries.filter { $0.state == .live }, nil)
    sweptCount = entries.count
  }

  mutating func index(for rank: UInt64) -> Index {
    let index = index ?? Index()
    var pending = entries[index.count...].filter { $0.state == .live }
    (self.index, index.count) = (index, entries.count)
    while let entry = pending.popLast() {
      guard index.known.insert(entry.serial).inserted else { continue }
      // A key's decorator may wrap the registration of its protocol.
      for id in Read(entry.id, following: entry.wrapped.type).ids {
        index.values[id, default: []].append(entry)
      }
      for input in entry.inputs {
        if let read = input.read, input.rank <= rank {
          let ids = input.isOwnAnswer && input.rank == rank ? [read.id] : read.ids
          for id in ids { index.readers[id, default: []].append(entry) }
        }
        guard let source = input.entry else { continue }
        index.dependents[source.serial, default: []].append(entry)
        pending.append(source)
      }
    }
    return index
  }
}

// The rule of eviction.
extension Store {
  /// Evicts the values of `id` here and below, or only that of one argument, and what was built from them.
  package func evictValues(of id: DependencyID, for argument: AnyHashable? = nil) {
    let (index, reach) = (log.index(for: rank), (scopes.first ?? self).rank)
    let visible = index.values[id]?.filter { $0.registration?.rank ?? 0 <= reach }
    let values = visible?.filter { argument == nil || $0.key.argument == .key(argument!) }
    evict(values ?? [], readers: argument == nil ? index.readers[id] ?? [] : [])
  }

  /// Evicts these entries, the readers and all their dependents, but stops at a reader or a dependent
  /// that is spared: a singleton or a scoped value from before `serial`.
  func evict(_ entries: [Entry], readers: [Entry] = [], sparingBefore serial: UInt64 = .max) {
    let (index, journal) = (log.index(for: rank), Engine.shared.journal)
    func isReached(_ entry: Entry) -> Bool {
      // No synchronous resolve could build an async value again, so a load and a rollback leave it.
      let isNeeded = entry.isAsync && (journal?.isForModule == true || serial != .max)
      return entry.serial > serial || entry.isFragile && !isNeeded
    }
    var pending =
      entries.filter { $0.rank >= rank && $0.state == .live } + readers.filter(isReached)
    var visited: Set<UInt64> = []
    while let entry = pending.popLast() {
      guard entry.state != .ended, visited.insert(entry.serial).inserted else { continue }
      pending += index.dependents[entry.serial]?.filter(isReached) ?? []
      // A farther store's value stays for that store's own readers.
      guard entry.state == .live, entry.rank >= rank else { continue }
      if journal?.suspend(entry) == true { entry.unlink() } else { entry.dispose() }
    }
  }
}
