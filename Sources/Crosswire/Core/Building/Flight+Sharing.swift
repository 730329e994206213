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
  }

  var requiredWaiting: Waiting {
    if let waiting { return waiting }
    let made = Waiting()
    waiting = made
    return made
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
    position = chain.start.pending.count
    chain.start.pending.append(self)
    offer()
  }

  func leave(_ change: inout Change) {
    guard isForCache else { return }
    let layer = chain.start
    assert(layer.pending[position] === self)
    let last = layer.pending.removeLast()
    if last !== self { (layer.pending[position], last.position) = (last, position) }
    guard offeredIn !== owner, let stage = chain.stage?.outermost else { return withdraw(&change) }
    stage.withheld.append(self)
  }

  private func offer() {
    guard let registration else { return }
    let owner = owner
    let slot = owner.requiredSlot(of: registration)
    nextOffered = slot.offered.take()
    slot.offered = self
    offeredIn = owner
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
      slot.offered = nextOffered.take()
    } else {
      var before = slot.offered
      while let other = before, other.nextOffered !== self { before = other.nextOffered }
      before?.nextOffered = nextOffered.take()
    }
    layer.removeIfUnused(slot, &change)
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
