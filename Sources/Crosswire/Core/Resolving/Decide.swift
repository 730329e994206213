/// What a request comes to, for the synchronous or the async driver to carry out.
enum Decision {
  case step(Step)
  case runAutoRegister(Container)
  /// Only the main thread may go on.
  case goToMainActor(mayGiveUp: Bool)
  /// With `isStarter`, the build that it waits for is an async one that the caller must launch.
  indirect case wait(Wait, Chain, isStarter: Bool)
}

/// The rules of a resolve, applied to one request. The engine lock is held.
struct Decider {
  let request: Request
  let caller: Caller
  /// The build that the caller has just waited for.
  let previous: Build?
  let layers: Layers?
  let outermost: Registration?
  /// The anchor whose object is reading.
  private let insider: Anchor?
  private let isRemembered: Bool

  init(_ request: Request, asked: Container, reader: Container?, after previous: Build?) {
    var named = asked
    // A property's scope may have closed since it chose its source.
    if let anchor = request.property?.anchor, anchor.isLate, anchor.following != .everybody {
      let isLasting = asked.kind == .plain || asked.kind == .process
      if isLasting, asked === Engine.keep(anchor.origin) { named = anchor }
    }
    let isPinned = request.property?.isPinned == true
    var caller = Caller(named, id: request.label.id, reader: reader, isPinned: isPinned)
    if let chain = request.chain { caller.chain = chain }
    let layers = caller.unprepared == nil ? request.lookUp(along: caller.chain) : nil
    (self.layers, outermost) = (layers, layers?.decorators.last ?? layers?.provider)
    insider = request.property?.insider ?? (caller.sharesChain ? nil : named.anchor)
    let isPlain = request.selection == nil && request.chain == nil && request.startsStep
    isRemembered = isPlain && caller.recorder == nil && caller.container === named
    (self.request, self.caller, self.previous) = (request, caller, previous)
  }

  var chain: Chain { caller.chain }
  var provider: Registration? { layers?.provider }
  /// A decorator has the lifetime of what it wraps.
  var lifetime: Lifetime { provider?.lifetime ?? .transient }
  var isDecorated: Bool { outermost !== provider }

  /// Whether a test that forbids live values has reached one.
  var isForbidden: Bool {
    guard chain.family.reportedLiveValues != nil, layers != nil else { return false }
    if case .found = request.property?.held(request.label.id, along: chain) { return false }
    let isLiveDefault = request.label.id.style != .custom && !request.hasDouble(along: chain)
    return outermost?.role ?? .fallback == .fallback ? isLiveDefault : outermost!.isAutomatic
  }

  func decide() -> Decision {
    if layers == nil, let root = caller.unprepared { return .runAutoRegister(root) }
    let held = request.property?.held(request.label.id, along: chain)
    if case .found(let entry, let value) = held {
      for input in entry.inputs { caller.recorder?.record(input, along: chain) }
      return give(value, isLasting: entry.state == .live)
    }
    // An object that is being torn down goes on seeing what it saw. One that stays does not.
    let isEvicted = Engine.keep(request.property?.anchor?.entry)?.state == .evicted
    if isEvicted, let departed { return .step(.value(departed)) }
    guard layers != nil else { return refuse(.unregistered) }
    if let insider, let outermost { insider.see(outermost.id) }
    if request.property?.word == 1 { request.property?.word = 0 }
    if let value = outermost?.instance {
      record()
      return give(value, isLasting: true)
    }
    if case .weak(let object) = outermost?.source {
      record()
      return Engine.keep(object.strong).map { .step(.value($0)) } ?? refuse(.unregistered)
    }
    if request.property?.holdsValues == true, lifetime == .transient || lifetime == .weak {
      return buildForProperty(replacing: held)
    }
    guard lifetime != .transient, let registration = outermost else { return buildTransient() }
    var holder = chain.store(ranked: registration.rank) ?? chain.root
    if let scope = provider?.policy.scope {
      guard let open = chain.first(where: { $0.isOpening(scope) }) else {
        caller.record(Read(scope.id))
        return refuse(.scopeNotOpen)
      }
      if open.rank > holder.rank { holder = open }
    }
    let own =
      lifetime == .singleton ? chain.forSingleton(in: holder, wrapping: provider?.rank) : chain
    let argument = request.argument.flatMap { provider?.key(for: $0) }
    let key = Entry.Key(source: registration.serial, argument: argument)
    switch own.cached(key, wrapping: isDecorated ? provider?.serial ?? 0 : 0, upTo: holder) {
    case .found(let entry, let value):
      record(entry)
      return give(value, isLasting: entry.state == .live && entry.strong != nil && argument == nil)
    case .missing(let floor):
      record()
      if request.property != nil, insider == nil, let departed { return .step(.value(departed)) }
      return joinOrBuild(key, floor: floor, along: own)
    }
  }

  /// Counts the lookup, and the value that it got, as use by the build in progress.
  func record(_ entry: Entry? = nil) {
    guard let recorder = caller.recorder else { return }
    var input =
      request.selection == nil ? chain.input(for: request.read) : Input(rank: outermost?.rank ?? 0)
    input.entry = entry
    recorder.record(input, along: chain)
  }

  /// The memo gets only what is the same for every caller of the container, until its next change. What
  /// a property holds is an answer for it alone, so its number is the variant.
  private func give(_ value: Value, isLasting: Bool) -> Decision {
    let (node, variant) = (caller.container.node, request.property?.word ?? 0)
    if isLasting, isRemembered, node.isRemembering, caller.container.kind != .anchor,
      chain.family.reportedLiveValues == nil,
      chain.allSatisfy({ $0.node.gate == nil && !$0.isEnded })
    {
      Memo.remember(value, request.label.id, variant, about: node)
    }
    return .step(.value(value))
  }

  private func refuse(_ code: ResolutionError.Code) -> Decision {
    record()
    let scopes = caller.singleton == nil ? nil : caller.container.chain.filter(\.isAttached)
    if let scopes, code == .scopeNotOpen || scopes.input(for: request.read).rank != 0 {
      return fail(.captiveDependency)
    }
    return request.mayBeAbsent ? .step(.absent) : fail(code)
  }
}

extension Container {
  /// The value that the rules last gave this thread, if nothing has changed. It takes no lock.
  @inline(__always)
  package final func remembered(_ id: DependencyID, for property: Property? = nil) -> Value? {
    guard kind != .anchor, Counter.tracers.isZero, !mayHaveStandIn else { return nil }
    guard Build.current == nil, Ending.current == nil else { return nil }
    let value = Memo.recall(id, property?.word ?? 0, about: node)
    // The property's scope may have closed, and another opened, since it chose this container.
    return property?.anchor?.isLate == true ? nil : value
  }
}
