// The decisions of a resolve that the lock-free lookup could not answer.
extension Resolution {
  enum Step {
    /// The output holds the value.
    case done
    case unregistered
    case call(Registration?)
    case build(Flight)
  }

  enum Decision {
    case value(RetainedValue)
    case step(Step)
    case prepareRoot
    case refuse(ResolutionError.Code)
    case cycle([PathStep])
    /// Only for async resolves; a thread waits inside `decide`.
    case wait(Flights.Wait)
  }

  var chain: Chain { Chain(from: container.layer, stage: thread.stage) }

  @inline(never)
  func nextStep(into output: UnsafeMutableRawPointer) throws -> Step {
    let home = request.pointee.property.flatMap { $0.holdsValues ? $0.homeContainer.layer : nil }
    var isLive = false
    while true {
      switch EngineLock.change({ decide(home: home, isLive: &isLive, &$0) }) {
      case .value(let value):
        if isLive { reportLiveValue() }
        value.copy(request.pointee.valueType, to: output)
        return .done
      case .step(let step):
        if isLive { reportLiveValue() }
        return step
      case .prepareRoot: container.prepareRoot()
      case .refuse(let code): throw failure(code)
      case .cycle(let path): throw failure(.cycle, path: path)
      case .wait: continue
      }
    }
  }

  private func decide(home: Layer?, isLive: inout Bool, _ trash: inout Trash) -> Decision {
    let chain = chain
    let root = chain.start.root
    guard root.isPrepared(for: thread) else { return .prepareRoot }
    let outer = enclosing?.flight
    if request.pointee.isOutermost {
      outer?.record(CollectionOfOne(request.pointee.read), from: chain)
    }
    if let home, let held = heldValue(along: chain, home: home) {
      outer?.record(held.reads, from: chain)
      return .value(.stored(held.value, owner: held))
    }
    let lookup = Lookup(request: request, chain: chain)
    guard let match = lookup.match(&trash) else { return .step(.unregistered) }
    isLive = root.extras?.reportedLiveValues != nil && isLiveValue(match)
    if let registration = match.registration, let given = registration.givenValue {
      return .value(.stored(given, owner: registration))
    }
    if let home, match.lifetime == .transient || match.lifetime == .weak {
      let floor = chain.includes(home) ? home : root
      let flight = Flight(
        nil, lifetime: .cached, container: container, chain: chain, floor: floor, parent: outer)
      return .step(.build(flight))
    }
    let isMisplaced = match.needsMainActor && !thread.isOnMainActor
    guard let registration = match.registration, match.lifetime != .transient else {
      return isMisplaced ? .refuse(.wrongIsolation) : .step(.call(match.registration))
    }
    switch lookup.cached(registration, holder: match.holder) {
    case .value(let built, let value, let owner):
      if owner.isStage { outer?.claim(for: owner) }
      if built.followsOverrides { outer?.record(built.reads, from: chain) }
      return .value(value)
    case .missing(let floor):
      if registration.isAsync { return .refuse(.notBuiltYet) }
      if isMisplaced { return .refuse(.wrongIsolation) }
      let decision = joinOrStart(registration, lifetime: match.lifetime, floor: floor)
      if case .wait(let wait) = decision {
        Flights.begin(wait)
        EngineLock.wait()
        Flights.end(wait)
      }
      return decision
    }
  }

  /// Waits for a build that may give the value, or starts one.
  func joinOrStart(_ registration: Registration, lifetime: Lifetime, floor: Layer) -> Decision {
    let builder = lifetime == .singleton ? container.ancestor(owning: floor) : container
    let chain = Chain(from: builder.layer, stage: thread.stage)
    let outer = enclosing?.flight
    if let other = Flights.serving(registration, chain, floor: floor) {
      let wait = Flights.Wait(for: other, blocking: outer, layer: chain.start, path: path)
      guard let deadlock = Flights.deadlock(closedBy: wait) else { return .wait(wait) }
      if let cycle = Flights.cycle(in: deadlock) { return .cycle(cycle) }
    }
    let flight = Flight(
      registration, lifetime: lifetime, container: builder, chain: chain, floor: floor,
      parent: outer)
    if flight.isKeyDefault { flight.requester = container }
    Flights.add(flight)
    return .step(.build(flight))
  }

  /// The resolves in progress, ending in this one.
  var path: [PathStep] {
    Build.path(on: thread) + (request.pointee.startsStep ? [PathStep(request.pointee)] : [])
  }

  private func isLiveValue(_ match: Match) -> Bool {
    guard match.isDefault else { return match.registration?.isAutomatic == true }
    return match.registration?.isLiveDefault == true
      || request.pointee.defaults?.pointee.double(for: container.context) == nil
  }

  @inline(never)
  func reportIfLive(_ fallback: Registration?) {
    if EngineLock.hold({ fallback?.isLiveDefault == true }) { reportLiveValue() }
  }

  private func reportLiveValue() {
    if case .key(let key) = request.pointee.label, key is any HarmlessInTests.Type { return }
    let isNew = EngineLock.hold {
      container.layer.root.extras?.reportedLiveValues?.insert(request.pointee.read.id).inserted
    }
    if isNew == true { reportTestFailure(liveValueMessage, at: request.pointee.site) }
  }
}
