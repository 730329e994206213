/// The container that a factory is given, and that the objects and tasks which it makes are tied to.
///
/// While the factory runs, it stands for the build. Afterwards it stands for the stores that the value
/// was built from, which are known only then. Once one of those has ended, it is *late*, and goes on
/// showing what that store saw. It keeps no container alive that keeps the value.
final class Anchor: Container, @unchecked Sendable {
  /// The readers whose containers its objects read from. A key's default follows everybody, since it may
  /// be a stored static that all roots share. A singleton follows no override, but only the reader's scopes.
  enum Following { case children, nobody, everybody }

  let following: Following
  /// Set until it is settled.
  var build: Build?
  /// Tells a thread with no lock that `stores` and `base` will not change any more.
  private let settled = AtomicWord()
  private(set) var stores: [Store] = []
  /// For a value that no container keeps: the container that built it.
  private var base: Container?
  /// That of its value.
  weak var entry: Entry?
  /// What its objects have read, which they go on seeing once they are late.
  var seen: Set<DependencyID> = []
  /// The values that an ended store has left to it.
  var borrowed: [Value] = []

  init(for build: Build, _ following: Following) {
    (self.following, self.build) = (following, build)
    super.init(anchoredIn: build.container.node)
  }

  init(inside stores: [Store]) {
    following = .children
    super.init(anchoredIn: stores[0].node)
    settle(inside: stores, base: nil)
  }

  func settle(inside stores: [Store], base: Container?) {
    (self.stores, self.base, build, settled.word) = (stores, base, nil, 1)
    for store in stores { store.insiders.append(self) }
  }

  /// The stores that it, or its build so far, was built from.
  var sources: [Store] { build?.stores ?? stores }
  var ended: Store? { sources.first(where: \.isEnded) ?? base?.anchor?.ended }

  /// Whether its objects were built from the store, or by something that was.
  func lies(in store: Store) -> Bool { stores.has(store) || base?.anchor?.lies(in: store) == true }

  /// That of the object which holds its objects in a property, or which resolved them.
  private var maker: Anchor? { Engine.keep(entry)?.home ?? base?.anchor }

  /// What its objects read, their maker does too.
  func see(_ id: DependencyID) { if seen.insert(id).inserted { maker?.see(id) } }

  /// The open scope whose registration its objects replace. A request and an override keep theirs apart.
  func scope(providing id: DependencyID, in container: Container) -> Store? {
    let own = container.kind == .plain ? sources.filter(\.isAttached) : []
    return (container.store.withScopes + own).first { $0.providers[id] != nil }
  }

  /// Those of the values that its objects have read or may need.
  func entries(among all: Entry.Table, or needed: [DependencyID] = []) -> [Entry] {
    chain.compactMap { all[$0.rank] }.flatMap { own in (seen + needed).flatMap { own[$0] ?? [] } }
  }

  var anchoredChain: Chain {
    (build?.chain ?? base?.chain ?? stores[0].visibleChain).seeing(stores)
  }

  // MARK: With no lock

  var isSettled: Bool { settled.word != 0 }
  var isLate: Bool { isSettled && ended != nil }

  /// The container that it belongs to, late or not.
  var origin: Container? {
    isSettled ? base.map { $0.anchor?.origin ?? $0 } ?? stores[0].node.container : node.container
  }

  /// The container that answers just as it does, for now.
  var twin: Container? { isSettled && !isLate ? origin : nil }

  private var isInScope: Bool {
    stores.contains(where: \.isAttached) || base?.anchor?.isInScope == true
  }

  /// What a user should get for it: the container itself, unless a scope's end would tell them apart.
  var simplified: Container { (isSettled && !isInScope ? twin : nil) ?? self }
}

extension Container {
  final var anchor: Anchor? { kind == .anchor ? self as? Anchor : nil }

  /// It has a store that ends when its work does, and may hold the very objects that are made under it.
  final var endsByItself: Bool { kind == .request || kind == .scope || kind == .test }

  /// What an object that it does not keep is tied to.
  final var asHome: Container { endsByItself ? Anchor(inside: [store]) : self }
}
