// A value that holds an unfinished one is not ready either. It *follows* the flight around it: it lands
// just after that does, in the same container, and only if that is kept.
extension Flight {
  private var leader: Flight? { outerFlight.flatMap { $0.isForCache ? $0 : $0.leader } }

  /// Makes followers of the flights from this one out to the nearest that also encloses `source`.
  /// False if there is none, or if others could not wait for it. The caller holds the engine lock.
  func follow(_ source: Build) -> Bool {
    func outward(from first: Flight?) -> [Flight] {
      guard let first else { return [] }
      return Array(sequence(first: first, next: \.outerFlight))
    }
    let (own, others) = (outward(from: self), outward(from: source.recorder))
    guard
      let end = own.firstIndex(where: { one in one.isForCache && others.contains { $0 === one } }),
      own[...end].allSatisfy({ $0.registration?.isAsync != true && $0.chain.stage === chain.stage })
    else { return false }
    for flight in own[..<end] where flight.isForCache { flight.isFollower = true }
    return true
  }

  /// Until it lands, only the builds that hold it up get the value.
  @inline(never)
  func putOffLanding(_ value: Value) {
    Engine.locked {
      assert(leader?.isFinished == false)
      requiredExtras.unfinished = value
      leader?.requiredExtras.followers.append(self)
      passOn(Inputs(inputs))
    }
  }

  /// Gives the followers what this flight was built from. The caller holds the engine lock.
  @inline(never)
  func dismissFollowers(_ inputs: Inputs?, isKept: Bool) -> [(Flight, Value)] {
    defer { extras?.followers = [] }
    return (extras?.followers ?? []).compactMap { follower in
      let input = Input(read: nil, source: followsOverrides ? inputs : nil)
      follower.record(input, cachedIn: owner, by: follower.chain)
      if !isKept || !follower.chain.includes(owner) { follower.isSpoiled = true }
      return follower.extras?.unfinished.take().map { (follower, $0) }
    }
  }

  /// It, and the values that land only after it.
  func forEachWithFollowers(_ body: (Flight) -> Void) {
    body(self)
    for follower in extras?.followers ?? [] { follower.forEachWithFollowers(body) }
  }
}
