/// The registrations and values of one container, from its start or its last reset to its end.
///
/// Its word is zero until it has ended, and then the serial of that moment.
package final class Store: AtomicWord, @unchecked Sendable {
  /// For an attached scope, its parent's node.
  package let node: Node
  /// Orders the stores of a chain: a nearer one has a higher rank.
  package let rank: UInt64
  package let isAttached: Bool

  package var providers: [DependencyID: Registration] = [:]
  /// Decorators and contributions, in order.
  var additions: [DependencyID: [Registration]] = [:]
  /// On a root: the stand-ins that cache the defaults of keys and factories.
  package var fallbacks: [DependencyID: Registration] = [:]
  /// The serials of the last change to its registrations, and of the last that no loading module made.
  var changedAt: UInt64 = 0
  var changedOutsideLoadsAt: UInt64 = 0

  var entries: [Entry.Key: Entry] = [:]
  /// The builds whose values it would own, as far as is known yet.
  var builds: [Build] = []
  /// The async builds that have read through it, which its end may have to wait for.
  var asyncBuilds = WeakList<Build>()
  /// The entries that a change here may concern: its own, and those of the stores below.
  var log = EntryLog()
  /// For entries of farther stores, by serial: whether this one replaces what they were built from.
  var verdicts: [UInt64: Bool] = [:]

  /// The scopes that are attached here, newest first.
  var scopes: [Store] = []
  /// For each scope: the anchor through which it was last opened or closed here, if there was one.
  var turns: [ContainerScope: Weak<Anchor>] = [:]
  /// What the scopes that have ended here provided.
  var closedIDs: Set<DependencyID> = []
  /// For an attached scope: the container that `open` returned, and the scope that it was opened on.
  weak var handle: Container?
  var enclosingRank: UInt64?
  /// Its links to the registrations of the containers that it includes, by origin.
  var links: [UInt64: Registration] = [:]
  var modules: ModuleRegistry?
  /// Builds every value anew, in every scope, and leaves its ancestors untouched.
  package var isSandbox = false
  /// Lets the test kit run async factories where it can catch their failures.
  package var launchTask: ((@escaping @Sendable () async -> Void) -> Void)?

  /// How many builds, tasks and endings need its values. It counts itself until it ends.
  var holders = 1
  /// The anchors of the objects that read from it.
  var insiders = WeakList<Anchor>()
  /// Once it has ended: the values that late tasks have put into the properties of outsiders. They go with its last holder.
  var heldOutside: [Entry] = []
  /// For a request: the stores above it, which it goes on seeing if they end first.
  var pinned: Chain = []
  /// For a request: the teardowns of its values that other endings have yet to finish, by their serials.
  var owed: [UInt64: [Ending.Due]] = [:]
  /// Once it has ended: the other stores that it saw then.
  var lastChain: Chain = []

  init(in node: Node, isAttached: Bool = false) {
    (self.node, self.isAttached, rank) = (node, isAttached, node.depth << 52 | nextSerial())
  }

  var depth: UInt64 { rank >> 52 }
  /// It is that of a `withScope`, and something is still inside.
  var isRequest: Bool { !pinned.isEmpty }
  var withScopes: [Store] { scopes + [self] }
  /// It needs no lock.
  var isEnded: Bool { word != 0 }
  var liveContainer: Container? { isEnded ? nil : node.container }

  /// Everything that is filed under `id` here.
  package func registrations(_ id: DependencyID) -> [Registration] {
    (providers[id].map { [$0] } ?? []) + (additions[id] ?? [])
  }

  /// All that users registered here, oldest first.
  package var registrations: [Registration] {
    let own = providers.values.filter { $0.id.style != .mark }
    return (own + additions.values.joined()).sorted(on: \.serial)
  }

  package func holds(_ other: Registration) -> Bool { other.rank == rank && !other.isRetired }

  /// The registration that ends a lookup here. A key's own comes before its protocol's.
  func provider(for read: Read) -> Registration? {
    providers[read.id] ?? read.followed.flatMap { providers[$0] }
  }

  /// Whether a lookup through this store gives something else than one from above it.
  func replaces(_ read: Read) -> Bool {
    provider(for: read) != nil || !additions.isEmpty && read.ids.contains { additions[$0] != nil }
  }

  func supplies(_ input: Input) -> Bool {
    if let used = input.entry, used.rank == rank || used.sources.contains(rank) { return true }
    return rank == input.rank || rank > input.rank && input.read.map(replaces) == true
  }

  func isOpening(_ scope: ContainerScope) -> Bool {
    providers[scope.id] != nil || isSandbox && isAttached
  }
}
