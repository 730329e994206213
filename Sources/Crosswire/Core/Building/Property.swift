/// Where one `@Injected` property belongs, and the values that it holds.
///
/// Its word is zero until it holds one, and from then on a number that no other property has.
@usableFromInline
final class Property: AtomicWord, @unchecked Sendable {
  /// The engine lock guards it.
  private final class Holdings {
    struct Loan {
      weak var layer: Layer?
      let key: DependencyID
    }

    var own: [HeldValue] = []
    /// The containers that hold a value for it while their overrides last.
    var loans: [Loan] = []
  }

  /// Nil if the property follows whoever reads it.
  let home: Home?
  let site: CallSite
  /// False for an eager property, which is read once.
  let holdsValues: Bool
  private let isPinned: Bool
  private var holdings: Holdings?

  init(pinnedTo container: Container?, holdsValues: Bool, at site: CallSite) {
    let (build, container) = (Build.current(on: .current), container?.acting)
    if let container { build?.noteKept(container) }
    home =
      if let container { Home(container) } else if let build { build.homeOfNewObjects } else {
        Home.current
      }
    (isPinned, self.holdsValues, self.site) = (container != nil, holdsValues, site)
  }

  deinit {
    guard let loans = holdings?.loans, !loans.isEmpty else { return }
    Engine.change { change in
      for loan in loans {
        guard let layer = loan.layer else { continue }
        change.discard(layer.extras?.held.removeValue(forKey: loan.key))
        change.discard(layer)
      }
    }
  }

  /// What a property holds is an answer for it alone.
  var memoVariant: UInt64 { holdsValues ? word << 1 | 1 : 0 }

  // MARK: Choosing the container

  /// The reader's container if that descends from the property's, else the property's.
  @usableFromInline
  var source: Container {
    let reader = Container.reading
    guard let home, let own = home.container else { return reader }
    guard reader !== own else { return own }
    let follows = !isPinned && !home.isPinned && reader.layer.descends(from: own.layer)
    return follows ? reader : reader.remains(below: own) ?? own
  }

  /// The container that the object belongs to, whoever reads it.
  var ownContainer: Container {
    let reader = Container.reading
    let container = home?.container.map { reader.remains(below: $0) ?? $0 } ?? reader
    Build.current(on: .current)?.noteKept(container)
    return container
  }

  // MARK: Held values

  /// The layer whose values it keeps for good. The caller holds the engine lock.
  var homeLayer: ObjectIdentifier {
    home?.layerUnderLock ?? ObjectIdentifier(Container.processRoot.layer)
  }

  // The caller of the rest holds the engine lock.

  func heldValue(of id: DependencyID, along chain: Chain) -> HeldValue? {
    guard let (held, replacer) = nearestValue(of: id, along: chain) else { return nil }
    return replacer == nil ? held : nil
  }

  /// The farthest layer that may hold a new value. What is held farther up stays as it is.
  func floor(for id: DependencyID, along chain: Chain) -> Layer {
    nearestValue(of: id, along: chain)?.replacer
      ?? chain.first { ObjectIdentifier($0) == homeLayer } ?? chain.start.root
  }

  private func nearestValue(of id: DependencyID, along chain: Chain) -> (
    HeldValue, replacer: Layer?
  )? {
    guard holdings != nil else { return nil }
    let homeLayer = homeLayer
    for layer in chain.layers {
      if let held = value(of: id, in: layer) {
        return (held, chain.replacer(of: held.inputs, below: layer))
      }
      if ObjectIdentifier(layer) == homeLayer { break }
    }
    return nil
  }

  private func value(of id: DependencyID, in layer: Layer) -> HeldValue? {
    guard ObjectIdentifier(layer) == homeLayer else { return layer.extras?.held[key(id)] }
    return holdings?.own.first { $0.id == id }
  }

  /// A value built from the reader's overrides is filed in the container that has them, so that it
  /// ends with them. Returns another value if a thread has read the property first.
  func hold(_ held: HeldValue, builtBy flight: Flight, _ change: inout Change) -> Value? {
    if let first = heldValue(of: held.id, along: flight.chain) { return first.value }
    let holdings = holdings ?? Holdings()
    if self.holdings == nil { (self.holdings, word) = (holdings, Serial.next()) }
    let (layer, key) = (flight.owningContainer.layer, key(held.id))
    guard value(of: held.id, in: layer) == nil else { return nil }
    guard ObjectIdentifier(layer) != homeLayer else {
      holdings.own.append(held)
      return nil
    }
    layer.activate()
    layer.requiredExtras.held[key] = held
    holdings.loans.removeAll { loan in
      let other = loan.layer
      change.discard(other)
      return other == nil || other === layer && loan.key == key
    }
    holdings.loans.append(Holdings.Loan(layer: layer, key: key))
    return nil
  }

  private func key(_ id: DependencyID) -> DependencyID {
    DependencyID(subject: id.subject, tag: id.tag ^ word &* 0x9E37_79B9_7F4A_7C15)
  }
}

extension Container {
  /// The container that is current for the caller, who may be inside a factory.
  static var reading: Container { Build.current(on: .current)?.currentContainer ?? current }
}

extension Build {
  /// An object being built may keep `kept`. If that is the building container or its child, the
  /// overrides come along, so the object must not be cached above them.
  fileprivate func noteKept(_ kept: Container) {
    guard let flight = recorder, kept.layer.descends(from: flight.container.layer) else { return }
    Engine.locked { flight.claim(for: flight.chain.start) }
  }

  fileprivate var homeOfNewObjects: Home? {
    let current = currentContainer
    var keeper = recorder
    while let graph = keeper, graph.lifetime == .transient { keeper = graph.outerFlight }
    guard let flight = keeper else {
      return current === Container.processRoot && Home.current == nil ? nil : Home(current)
    }
    if current === flight.container { return flight.requiredHome }
    noteKept(current)
    return Home(current)
  }
}
