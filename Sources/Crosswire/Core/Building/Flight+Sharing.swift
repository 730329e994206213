// How threads come to share one build. The caller holds the engine lock.
extension Flight {
  /// What a flight needs only once someone waits for it, or it for another.
  final class Waiting {
    /// The waits that hold this flight up.
    var holdUps: [Wait] = []
    /// Fires at the next news, for tasks.
    var news: Signal?
    var hasThreads = false
    var newsCount = 0
    /// Someone from another container waits, and must hear of each read.
    var hasGuests = false
    /// The bootstrap that has the value, and that others must wait for.
    var withheldBy: Stage?
  }

  enum Participation {
    case make(Flight)
    case join(Wait)
    case cycle([PathStep], Flight)
  }

  var requiredWaiting: Waiting {
    if let waiting { return waiting }
    let made = Waiting()
    waiting = made
    return made
  }

  /// Waits for a build that may give the value, or else makes one.
  static func joinOrMake(
    _ registration: Registration, _ match: Match, floor: Layer, _ request: borrowing Request,
    _ caller: Caller, _ asked: Chain
  ) -> Participation {
    var (builder, chain, floor) = (caller.container, asked, floor)
    if match.lifetime == .singleton {
      builder = builder.ancestor(owning: floor)
      chain = Chain(from: builder.layer, stage: asked.stage)
    } else if let awaited = request.detour?.awaited, awaited.registration === registration {
      // This build will come to the read that made the awaited one a child's own.
      let inputs = awaited.turningPoint.flatMap { Inputs([$0]) }
      floor = chain.replacer(of: inputs, below: floor) ?? floor
    }
    var (isRival, next) = (false, Optional(chain.start))
    while let layer = next {
      var candidate = layer.slot(of: registration)?.offered
      while let other = candidate {
        if !other.isSpoiled, other.mayServe(chain, floor: floor) {
          let wait = Wait(for: other, request, caller, chain, floor: floor)
          guard let deadlock = wait.deadlock() else { return .join(wait) }
          wait.end()
          if let path = Wait.cycle(in: deadlock) { return .cycle(path, other) }
        }
        (isRival, candidate) = (true, other.nextOffered)
      }
      next = layer === floor ? nil : chain.above(layer)
    }
    let flight = Flight(
      registration, match.lifetime, floor: floor, request, caller, in: builder, chain)
    if let scope = match.scope { flight.record(Input(read: Read(scope), source: nil), by: chain) }
    flight.isRival = isRival
    return .make(flight)
  }

  /// Whether a resolve along `other` may get its value from this build, as far as is known yet.
  func mayServe(_ other: Chain, floor: Layer) -> Bool {
    guard other.start !== chain.start, followsOverrides else { return true }
    guard other.includes(owner), owner.nearer(floor) === owner else { return false }
    return other.first(below: owner) { $0.replaces(anyOf: inputs.ids) } == nil
  }

  /// Makes it known to the changes that may spoil it, and to those who may share it.
  func enlist() {
    chain.start.activate()
    position = chain.start.flights.count
    chain.start.flights.append(self)
    offer()
  }

  func leave(_ change: inout Change) {
    guard isForCache else { return }
    let layer = chain.start
    assert(layer.flights[position] === self)
    let last = layer.flights.removeLast()
    if last !== self { (layer.flights[position], last.position) = (last, position) }
    guard offeredIn !== owner, let stage = chain.stage?.outermost else { return withdraw(&change) }
    requiredWaiting.withheldBy = stage
    stage.withheld.append(self)
  }

  private func offer() {
    guard let registration else { return }
    let slot = owner.requiredSlot(of: registration)
    (nextOffered, slot.offered, offeredIn) = (slot.offered, self, owner)
  }

  func offerAgain() {
    // The flight keeps its registration alive, so this change releases nothing of a user's.
    var change = Change()
    withdraw(&change)
    offer()
  }

  func withdraw(_ change: inout Change) {
    guard let layer = offeredIn.take(), let registration else { return }
    // A bootstrap may have moved the registration, and its slot with it, to another layer.
    let slot = layer.slot(of: registration) ?? registration
    if slot.offered === self {
      slot.offered = nextOffered
    } else {
      var before = slot.offered
      while let other = before, other.nextOffered !== self { before = other.nextOffered }
      before?.nextOffered = nextOffered
    }
    nextOffered = nil
    layer.removeIfUnused(slot, &change)
    waiting?.withheldBy = nil
    announce()
  }

  var nextNews: Signal {
    let news = requiredWaiting.news ?? Signal()
    requiredWaiting.news = news
    return news
  }

  /// Wakes those who wait for it, so that they look again.
  func announce() {
    guard let waiting else { return }
    waiting.newsCount += 1
    waiting.news.take()?.fire()
    if waiting.hasThreads { EngineMutex.wakeAll() }
    (waiting.hasThreads, waiting.hasGuests) = (false, false)
  }
}
