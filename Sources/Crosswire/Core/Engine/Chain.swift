/// The stores that a resolve sees, nearest first. A container's scopes come just before it.
package typealias Chain = [Store]

/// What a store or a property has for a request.
enum Cached {
  case found(Entry, Value)
  /// It must be built, and kept no farther away than `floor`.
  case missing(floor: Store)
}

extension Chain {
  package var root: Store { self[count - 1] }
  package var family: Family { root.node.family }

  func store(ranked rank: UInt64) -> Store? { first { $0.rank == rank } }
  func isSame(as other: Chain) -> Bool { count == other.count && elementsEqual(other, by: ===) }

  /// Whether it has all the stores that the entry was built from.
  func sees(_ entry: Entry) -> Bool {
    store(ranked: entry.rank) != nil && entry.sources.allSatisfy { store(ranked: $0) != nil }
  }

  /// With what each of these stores saw when it ended. The one that ended first has the last word.
  func seeing(_ stores: [Store]) -> Chain {
    stores.filter(\.isEnded).sorted(on: \.word).reversed().reduce(self) { chain, ended in
      chain.filter { $0.depth > ended.depth } + ended.visibleChain
    }
  }

  /// What a singleton of `holder` is built from: no override, and no scope that could end before it.
  func forSingleton(in holder: Store, wrapping provider: UInt64? = nil) -> Chain {
    filter {
      $0 === holder || $0.rank == provider
        || !$0.isAttached && ($0.rank < holder.rank || $0.isSandbox)
    }
  }

  /// A lookup, as a build remembers it.
  func input(for read: Read) -> Input {
    var input = Input(read: read)
    for store in self {
      let additions = store.additions.isEmpty ? [] : read.ids.flatMap { store.additions[$0] ?? [] }
      for addition in additions { input.signature &+= addition.serial }
      guard let found = store.provider(for: read) else { continue }
      (input.rank, input.isOwnAnswer) = (store.rank, found.id == read.id)
      input.signature &+= found.serial
      break
    }
    return input
  }

  /// The nearest value, unless a store that it does not know replaces what it was built from.
  func cached(_ key: Entry.Key, wrapping provider: UInt64, upTo holder: Store) -> Cached {
    for store in self where store.rank >= holder.rank {
      if let found = entry(key, wrapping: provider, of: store).flatMap(check) { return found }
      if store.isSandbox, !store.isAttached { return .missing(floor: store) }
    }
    return .missing(floor: holder)
  }

  /// Those that are particular to an ended store or to a scope come first.
  private func entry(_ key: Entry.Key, wrapping provider: UInt64, of owner: Store) -> Entry? {
    func entry(in store: Store, _ variant: UInt64) -> Entry? {
      let own = Entry.Key(source: key.source, argument: key.argument, variant: variant)
      return store.entries[own].flatMap { $0.wrapped.serial == provider && sees($0) ? $0 : nil }
    }
    for other in self where other !== owner && (other.isEnded || other.isAttached) {
      if let found = entry(in: other, owner.rank) ?? entry(in: owner, other.rank) { return found }
    }
    return entry(in: owner, 0)
  }

  /// Nil for a weak value that is gone.
  func check(_ entry: Entry) -> Cached? {
    replacer(of: entry).map(Cached.missing) ?? entry.value.map { .found(entry, $0) }
  }

  /// The farthest store that needs a value of its own in place of this one.
  func replacer(of entry: Entry) -> Store? {
    guard count > 1, entry.retention != .always else { return nil }
    // If the owner is another container's, what matters is where the two chains meet.
    let base = first { $0.rank == entry.rank || $0.depth < entry.rank >> 52 } ?? root
    let found = last {
      ($0.rank > base.rank || $0 !== base && !entry.known.contains($0.rank))
        && $0.replaces(anyOf: entry.inputs)
    }
    return found.map { $0.rank > base.rank ? $0 : base }
  }
}

extension Store {
  /// Whether it replaces one of the inputs, at any depth. Its verdicts on entries are remembered, so that
  /// reading a whole graph through a child takes linear time.
  func replaces(anyOf inputs: [Input]) -> Bool {
    func isReplaced(_ input: Input) -> Bool {
      let isOurs = input.rank == rank || input.rank > rank && input.rank >> 52 != depth
      return !isOurs && input.read.map(replaces) == true
        || input.entry.flatMap { verdicts[$0.serial] } == true
    }
    func undecided(_ inputs: [Input]) -> [Entry] {
      inputs.compactMap(\.entry).filter { $0.retention != .always && verdicts[$0.serial] == nil }
    }
    guard !providers.isEmpty || !additions.isEmpty else { return false }
    // Evicted entries leave their verdicts behind.
    if verdicts.count > 50_000 { verdicts = [:] }
    var pending = undecided(inputs)
    while let entry = pending.last {
      let next = undecided(entry.inputs)
      if next.isEmpty {
        verdicts[pending.removeLast().serial] = entry.inputs.contains(where: isReplaced)
      }
      pending += next
    }
    return inputs.contains(where: isReplaced)
  }

  /// What its readers see now, or saw when it ended.
  package var visibleChain: Chain {
    if !isEnded, let container = Engine.keep(node.container) { return container.chain }
    // If it has not ended, its container is being freed and has not come to that yet.
    let others = isEnded ? lastChain : Engine.keep(node.parent?.container)?.chain ?? []
    return others.filter { $0.rank > rank } + [self] + others.filter { $0.rank < rank }
  }
}

extension Container {
  package final var chain: Chain {
    if let anchor { return anchor.anchoredChain }
    let store = store
    guard !store.isEnded else { return store.visibleChain }
    let own = store.scopes.isEmpty ? ownChain : store.scopes + ownChain
    if store.isRequest, let above = parent?.chain { return own + above.seeing(store.pinned) }
    // A scope is not attached until the closure of `open` has returned.
    return parent.map(\.chain).map { $0.has(store) ? $0 : own + $0 } ?? own
  }
}
