/// One thing that a factory used: a lookup, a kept value, or both.
struct Input {
  var read: Read?
  /// The rank of the store that answered the lookup, or zero if none did.
  var rank: UInt64 = 0
  /// Changes whenever the lookup would find other registrations.
  var signature: UInt64 = 0
  /// A key's own registration answered, so that of its protocol in the same store does not matter.
  var isOwnAnswer = false
  var entry: Entry?
}

/// A value that is kept or being built, and what it was built from.
///
/// It links to the entries that it used instead of copying their inputs, which keeps a launch linear.
/// Once evicted, it holds nothing of a user's.
package final class Entry {
  /// Where a store files it.
  struct Key: Hashable {
    /// The serial of its registration, or zero if a property holds the value.
    let source: UInt64
    var argument: Argument?
    /// Tells apart the values of one registration in one store. It is the rank of a farther scope that
    /// the value was built from or, in an ended store, of the store that owned the value until then.
    var variant: UInt64 = 0

    func _rawHashValue(seed: Int) -> Int {
      scramble(UInt(bitPattern: seed ^ (argument?.hashValue ?? 0)), source &+ variant)
    }
  }

  /// Entries by the rank of their owner, and then by their id.
  typealias Table = [UInt64: [DependencyID: [Entry]]]

  static func table(of entries: [Entry]) -> Table {
    entries.reduce(into: [:]) { $0[$1.rank, default: [:]][$1.id, default: []].append($1) }
  }

  /// In a box, since the size of an `AnyHashable` is known only at run time.
  indirect enum Argument: Hashable { case key(AnyHashable) }

  /// It is `ended` when a store that it was built from is. Only those who are still inside then get it.
  /// A weak value that was let go has `expired`, which outdates nothing that was built from it.
  enum State { case pending, live, ended, evicted, expired }

  /// What a change to the things that it was built from does to it.
  enum Retention {
    case untilInputsChange
    /// It stays, but a child that overrides one of them gets its own: a scoped value.
    case whileOwnerLasts
    /// Nothing reaches it: a singleton.
    case always
  }

  let id: DependencyID
  let retention: Retention
  var key: Key
  package var registration: Registration?
  var state = State.pending
  /// The moment when its factory returned. A value is newer than those that it was built from.
  var serial = nextSerial()
  /// The ranks of the stores that its build could see, unless there was only one.
  var known: [UInt64] = []
  /// The nearest store that supplied an input. It is nil once the entry has ended or is evicted.
  var owner: Store?
  var rank: UInt64 = 0
  /// The ranks of all the stores that it was built from, unless its chain had only one.
  var sources: [UInt64] = []
  var inputs: [Input] = []
  /// For a decorator's value: the registration at the bottom, and the protocol that its key follows.
  var wrapped: (serial: UInt64, rank: UInt64, type: Any.Type?) = (0, .max, nil)
  var isAsync = false
  /// For a property's value: what its object is inside.
  var home: Anchor?
  /// What the objects of its factory are tied to, while there are any.
  weak var anchor: Anchor?
  var cleanup: Cleanup?
  /// The endings that are at work on values that were built from it.
  var endings: [UInt64: Ending] = [:]

  var strong: Value?
  var weak: WeakValue?
  /// What an ended store has passed on to its insiders.
  weak var lent: Value?

  init(_ id: DependencyID, _ retention: Retention, of source: Registration?, _ given: Argument?) {
    (self.id, self.retention, self.registration) = (id, retention, source)
    key = Key(source: source?.serial ?? 0, argument: given)
  }

  /// Releases a long chain of entries without recursion.
  deinit {
    while !inputs.isEmpty {
      var used = inputs.removeLast().entry
      if isKnownUniquelyReferenced(&used), let used { inputs += used.inputs.take() }
    }
  }

  var isFragile: Bool { retention == .untilInputsChange && registration?.isLasting != true }
  var value: Value? { strong ?? Engine.keep(lent ?? weak?.strong) }

  /// Takes it out of its owner.
  func unlink() {
    state = weak != nil && value == nil ? .expired : .evicted
    guard let owner else { return }
    Engine.outdate(owner.node)
    if owner.entries[key] === self { owner.entries[key] = nil }
  }

  /// Has its value torn down, and lets go of all else.
  func retire() {
    if cleanup != nil || !endings.isEmpty { Engine.requiredEnding.add(self) }
    Engine.keep(Value((owner.take(), registration.take(), home.take(), key.argument.take())))
  }

  /// Lets the teardowns of the same change go on reading it.
  func depart(with value: Value?) {
    if let value { Engine.requiredEnding.departed[id, default: []].append((self, value)) }
  }

  /// As it goes: counts a value that its object has read as an input, unless that would close a circle.
  @discardableResult
  func depend(on other: Entry) -> Bool {
    guard !inputs.contains(where: { $0.entry === other }) else { return true }
    var (pending, visited) = ([other], Set<UInt64>())
    while let entry = pending.popLast() {
      guard entry !== self else { return false }
      if visited.insert(entry.serial).inserted { pending += entry.inputs.compactMap(\.entry) }
    }
    inputs.append(Input(entry: other))
    return true
  }

  func dispose() {
    if state == .live, registration != nil { depart(with: strong) }
    unlink()
    retire()
    Engine.keep(strong.take())
    Engine.keep(weak.take())
  }

  /// Its value and its inputs, as those of another registration.
  package func copy(of registration: Registration) -> Entry {
    let copy = Entry(id, retention, of: registration, key.argument)
    (copy.strong, copy.weak, copy.isAsync) = (strong, weak, isAsync)
    (copy.inputs, copy.rank) = (inputs, rank)
    return copy
  }
}

extension Store {
  /// The values that it caches itself.
  package var ownEntries: [Entry] { [Entry](entries.values) }

  package func waiveTeardowns() { Engine.keep(Value(ownEntries.map { $0.cleanup.take() })) }

  /// Makes an entry live here, and known to the stores of `chain` that it can see.
  func insert(_ entry: Entry, along chain: Chain) {
    (entry.owner, entry.rank, entry.state) = (self, rank, .live)
    if entry.registration != nil { entries.updateValue(entry, forKey: entry.key)?.dispose() }
    for store in chain where store.rank <= rank { store.log.append(entry) }
  }

  /// Caches a value that was built elsewhere, in place of any that is here.
  @discardableResult
  package func restore(_ saved: Entry, of registration: Registration) -> Entry {
    let entry = saved.copy(of: registration)
    // The ranks of another store's inputs would mean nothing here.
    if saved.rank != rank { entry.inputs = [] }
    insert(entry, along: visibleChain)
    return entry
  }
}
