// A value that holds an unfinished one is not ready either. It *follows* the flight around it: the two
// land in one step and in one container, or neither is kept. The caller holds the engine lock.
extension Flight {
  /// Makes followers of the flights from this one out to the nearest that also encloses `source`.
  /// False if there is none, or if one of them has no cache to wait for.
  func follow(_ source: Build) -> Bool {
    func outward(from first: Flight?) -> [Flight] {
      first.map { Array(sequence(first: $0, next: \.outerFlight)) } ?? []
    }
    let (own, others) = (outward(from: self), outward(from: source.recorder))
    guard let end = own.firstIndex(where: { one in others.contains { $0 === one } }) else {
      return false
    }
    guard end > 0 else { return true }
    guard own[...end].allSatisfy({ $0.isForCache && $0.chain.stage === chain.stage }),
      own[..<end].allSatisfy({ $0.registration?.isAsync != true })
    else { return false }
    for flight in own[..<end] { flight.isFollower = true }
    return true
  }

  /// Until it lands, only the builds that hold it up get the value. False if it must land now.
  @inline(never)
  func putOff(_ landing: Landing, _ change: inout Change) -> Bool {
    // An async factory may have ended before a task that it started.
    guard let leader = outerFlight, !leader.isFinished, let value = landing.value else {
      isSpoiled = true
      return false
    }
    change.discard(extras?.unfinished.take())
    requiredExtras.unfinished = value
    var landing = landing
    landing.serial = Serial.next()
    leader.requiredExtras.followers.append((self, landing))
    isPutOff = true
    passOn(Inputs(inputs))
    forEachWithFollowers { $0.announce() }
    return true
  }

  /// No thread may block on it, since the async factory that it follows may need that thread.
  var followsAsyncBuild: Bool {
    isPutOff && outerFlight.map { $0.registration?.isAsync == true || $0.followsAsyncBuild } == true
  }

  /// Lands the followers, as built from what this flight was built from.
  @inline(never)
  func landFollowers(
    _ inputs: Inputs?, isKept: Bool, _ aftermath: inout Aftermath, _ change: inout Change
  ) {
    guard let extras else { return }
    change.discard(extras.unfinished.take())
    let source = followsOverrides ? inputs : nil
    for (follower, landing) in extras.followers {
      if follower.owner.root === owner.root {
        follower.record(Input(read: nil, source: source), cachedIn: owner, by: follower.chain)
        // A singleton must not keep a child's value, or a scope's.
        let wouldKeepTooLong =
          !follower.chain.includes(owner) || !follower.followsOverrides && source?.isScoped == true
        if wouldKeepTooLong { follower.isSpoiled = true }
      }
      if !isKept { follower.isSpoiled = true }
      change.discard(follower.end(with: landing, &aftermath, &change))
      aftermath.followers.append((follower, landing))
    }
    extras.followers = []
  }

  /// It, and the values that land only with it.
  func forEachWithFollowers(_ body: (Flight) -> Void) {
    body(self)
    for (follower, _) in extras?.followers ?? [] { follower.forEachWithFollowers(body) }
  }
}
