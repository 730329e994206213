/// Where one `@Injected` property reads from, and the values that it holds.
///
/// Its word is 1 until a property with an anchor has been read, then zero until it holds a value, and from
/// then on a number that no other property has.
@usableFromInline
package final class Property: AtomicWord, @unchecked Sendable {
  /// The container that built its object, or that was current when the object was made. Nil if the property
  /// follows whoever reads it.
  private let home: Container?
  /// Instead of a home: the request during which its object was made.
  private let request: Weak<Store>?
  /// It always reads from its home: it names a container, or is a singleton's.
  let isPinned: Bool
  package let site: CallSite
  /// False for an eager property, which is read once.
  let holdsValues: Bool
  private var entries: [Entry] = []
  /// For a property that names a module's container only by its class: where its object reads from. It
  /// is set before the property is shared.
  var unpinned: Property?

  // MARK: With no lock

  init(pinnedTo named: Container?, holdsValues: Bool, at site: CallSite) {
    let build = named == nil ? Build.governing : Build.current
    var (home, request) = (named?.inCurrentTest ?? TaskBinding.current?.container, nil as Store?)
    // The building container may be a child that the value outlasts.
    if let build, named == nil || home === build.container { home = build.home }
    if let binding = TaskBinding.current, home === binding.container { binding.noteObject() }
    if let own = home, own.endsByItself, own.node.original == nil {
      Engine.locked {
        if own.kind == .request, build == nil, named == nil { request = own.store }
        home = request == nil ? own.asHome : nil
      }
    }
    self.home = home === Container.processRoot && named == nil ? nil : home
    isPinned = named != nil || home?.anchor?.following == .nobody
    (self.request, self.holdsValues, self.site) = (request.map(Weak.init), holdsValues, site)
    super.init()
    if home?.kind == .anchor { word = 1 }
  }

  deinit { if !entries.isEmpty { Engine.locked { for entry in entries { entry.dispose() } } } }

  var anchor: Anchor? { home?.anchor }
  /// That of its object, also where the property names a module's container.
  var insider: Anchor? { (unpinned ?? self).anchor }
  private var liveHome: Container? { home ?? request?.object?.liveContainer }

  /// The container to ask.
  @usableFromInline
  package var source: Container {
    let reader = Build.governing?.container ?? .current
    guard let home = liveHome, anchor?.following != .everybody || isPinned else { return reader }
    if isOfAnotherTest(than: reader) { return home.node.original ?? reader }
    // A static that a request has made must not show that request to another.
    if self.home == nil, reader.enclosingRequest != nil { return reader }
    let own = anchor?.twin ?? home
    // No override reaches a singleton, but it serves each session and request as that one's own.
    if isPinned { return anchor?.following == .nobody ? reader.scope(of: own) ?? own : own }
    // While its object is being built, that is inside the container that was asked.
    let isInside = reader.descends(from: anchor?.isSettled == false ? anchor?.origin : own)
    return isInside || own === Container.processRoot ? reader : own
  }

  /// The container that the object belongs to, whoever reads it. One that a request has made may be a static, and
  /// so follows other requests.
  var ownContainer: Container {
    guard home != nil || request != nil else { return source.rootContainer }
    let follows = anchor?.following == .everybody || isOfAnotherTest(than: .current)
    return follows ? source : anchor?.simplified ?? home ?? source.enclosingRequest ?? source
  }

  /// A static that one test has made serves the other tests too.
  private func isOfAnotherTest(than reader: Container) -> Bool {
    let (own, readers) = (liveHome?.node.family.test, reader.node.family.test)
    guard let test = own, readers !== test else { return false }
    return readers != nil || test.isEnded && reader !== Container.processRoot
  }

  // MARK: Under the lock

  /// The ranks of the stores that its object is inside. What it holds is built inside them too.
  var homeRanks: [UInt64] {
    let own = Engine.keep(anchor == nil ? home : anchor?.twin)?.store
    return ((insider?.stores ?? []) + (own.map { [$0] } ?? [])).map(\.rank)
  }

  /// The nearest value that it holds and that `chain` may see.
  func held(_ id: DependencyID, along chain: Chain) -> Cached? {
    let usable = entries.filter { $0.id == id && $0.state != .evicted && chain.sees($0) }
    return usable.max { ($0.rank, $0.serial) < ($1.rank, $1.serial) }.flatMap(chain.check)
  }

  func hold(_ entry: Entry) {
    (entries, entry.home) = (entries.filter { $0.state != .evicted } + [entry], insider)
    insider?.seen.formUnion(entry.inputs.compactMap(\.entry?.id))
    if word <= 1 { word = nextSerial() + 1 }
  }
}
