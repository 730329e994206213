// Every synchronous resolve goes through `step`.
extension Request {
  private enum Decision {
    case step(Step)
    case answer(Answer)
    case prepareRoot
    case waited(for: Flight)
    case refuse(ResolutionError.Code, path: [PathStep]? = nil)
  }

  func step(in container: Container) -> Step {
    let caller = Caller(of: self, asking: container)
    guard Counter.tracers.isZero else { return Trace.note(stepUnderLock(caller), of: self, caller) }
    if let answer = recall(for: caller), let step = step(for: answer, caller) { return step }
    return stepUnderLock(caller)
  }

  /// A build that records its reads needs the lock to do so, unless it has recorded this one already.
  @inline(__always)
  private func recall(for caller: Caller) -> Answer? {
    guard caller.thread.stage == nil, isOutermost, let handle = caller.container.memoHandle else {
      return nil
    }
    guard let recorder = caller.build?.recorder else {
      return Memo.recall(memoKey, about: handle, on: caller.thread)
    }
    guard recorder.repeatMark != 0, property == nil else { return nil }
    return Memo.recall(memoKey.repeated(by: recorder), about: handle, on: caller.thread)
  }

  /// Nil for a weak value that is gone.
  private func step(for answer: Answer, _ caller: Caller) -> Step? {
    switch answer {
    case .value(let value): .value(value)
    case .weak(let weak): weak.strong.map(Step.value)
    case .call(let source):
      call(
        source.maker, of: source,
        onMainActor: Match(source, in: caller.container.layer).wantsMainActor(
          mayHop: mayHop(caller)), caller)
    case .callDefault(let context):
      call(
        defaults?.maker(for: context), of: nil, onMainActor: defaults?.needsMainActor == true,
        caller)
    case .absent: mayBeAbsent ? .absent : failure(.unregistered, caller)
    }
  }

  @inline(never)
  private func stepUnderLock(_ caller: Caller) -> Step {
    var isLive = false
    let decision = Engine.locked { decide(caller, isLive: &isLive) }
    if isLive { LiveValues.report(label, at: site, in: caller.container) }
    switch decision {
    case .step(let step): return step
    case .answer(let answer): return step(for: answer, caller) ?? stepUnderLock(caller)
    case .refuse(let code, let path): return failure(code, caller, path: path)
    case .prepareRoot:
      caller.container.prepareRoot()
      return stepUnderLock(caller)
    case .waited(let flight):
      let again = copy(
        detour: Detour(
          beneath: detour?.beneath, contribution: detour?.contribution,
          isUndecorated: detour?.isUndecorated == true, mayHop: detour?.mayHop == true,
          awaited: flight))
      return again.stepUnderLock(caller)
    }
  }

  /// The rules of a resolve, in order. The caller holds the engine lock.
  @inline(__always)
  private func decide(_ caller: Caller, isLive: inout Bool) -> Decision {
    let chain = caller.chain
    let root = chain.start.root
    guard root.preparation.admits(caller.thread) else { return .prepareRoot }
    let recorder = caller.build?.recorder
    let ownRead = isOutermost ? read : nil

    func settle(
      _ answer: @autoclosure () -> Answer, from inputs: Inputs? = nil, in layer: Layer? = nil
    ) {
      recorder?.record(Input(read: ownRead, source: inputs), cachedIn: layer, by: chain)
      guard recorder == nil || recorder?.repeatMark != 0 && property == nil, isOutermost,
        chain.stage == nil,
        argument == nil || !answer().isValue, root.preparation.isSettled, !root.failsOnLiveValues
      else { return }
      let key = recorder.map(memoKey.repeated) ?? memoKey
      Memo.remember(answer(), for: key, about: chain.start, on: caller.thread)
    }
    func answer(_ answer: Answer, from held: HeldValue? = nil) -> Decision {
      settle(
        answer, from: held?.inputs, in: held.flatMap { held in chain.first(where: held.isOwned) })
      return .answer(answer)
    }
    func recordRead() { recorder?.record(Input(read: ownRead, source: nil), by: chain) }

    if let held = property?.heldValue(of: label.id, along: chain) {
      return answer(.value(held.value), from: held)
    }
    guard var match = match(along: chain) else { return answer(.absent) }
    if root.failsOnLiveValues { isLive = isLiveValue(match, in: root) }
    if let given = match.registration?.given { return answer(.value(given)) }
    if let property, property.holdsValues, match.lifetime == .transient || match.lifetime == .weak {
      recordRead()
      return begin(flight(holdingFor: property, caller, chain), nil, caller)
    }
    guard var registration = match.registration else { return answer(.callDefault(root.context)) }
    if match.lifetime == .transient {
      if registration.role != .decorator, match.scope == nil { return answer(.call(registration)) }
      recordRead()
      return buildUncached(registration, match, caller, chain)
    }
    if let scope = match.scope, let fault = match.enter(scope, for: caller, chain) {
      recordRead()
      return .refuse(fault)
    }
    if let argument { registration = registration.variant(for: argument) }
    switch chain.cached(registration, upTo: match.holder) {
    case .found(let slot, let value, let layer):
      let inputs = slot.followedInputs
      if inputs?.isScoped == true, caller.isBuildingSingleton {
        recordRead()
        return .refuse(.captiveDependency)
      }
      settle(slot.weak.map(Answer.weak) ?? .value(value), from: inputs, in: layer)
      return .step(.value(value))
    case .missing(let floor):
      recordRead()
      return build(registration, match, floor: floor, caller, chain)
    }
  }

  /// The decorator of a transient, or a value of the `.graph` scope.
  @inline(never)
  private func buildUncached(
    _ registration: Registration, _ match: Match, _ caller: Caller, _ chain: Chain
  ) -> Decision {
    guard match.scope != nil else {
      let build = Build(factoryCall(registration.maker, of: registration, caller))
      return begin(build, match, caller)
    }
    if let held = caller.build?[graphValueOf: registration, in: caller.container] {
      let input = Input(read: nil, source: held.inputs)
      caller.build?.recorder?.record(input, cachedIn: chain.first(where: held.isOwned), by: chain)
      return .step(.value(held.value))
    }
    let flight = flight(
      of: registration, .transient, floor: match.holder, caller, in: caller.container, chain)
    return begin(flight, match, caller)
  }

  /// A cached value is missing: wait for whoever builds it, or build it.
  @inline(never)
  private func build(
    _ registration: Registration, _ match: Match, floor: Layer, _ caller: Caller, _ chain: Chain
  ) -> Decision {
    if registration.isAsync {
      guard let detour, detour.takesOutcome, detour.awaited?.registration === registration,
        case .success(let value) = detour.awaited?.outcome
      else {
        return unfinishedValue(for: caller).map { .step(.value($0)) } ?? .refuse(.notBuiltYet)
      }
      caller.build?.recorder?.spoil(.call)
      return .step(.value(value))
    }
    if match.needsMainActor, !caller.thread.isOnMainActor, !mayHop(caller) {
      return .refuse(.wrongIsolation)
    }
    switch joinOrMake(registration, match, floor: floor, caller, chain) {
    case .cycle(let path, let other):
      return unfinishedValue(for: caller, orOf: other).map { .step(.value($0)) }
        ?? .refuse(.cycle, path: path)
    case .make(let flight): return begin(flight, match, caller)
    case .join(let wait):
      wait.blockThread()
      return .waited(for: wait.target)
    }
  }

  private func begin(_ build: Build, _ match: Match?, _ caller: Caller) -> Decision {
    let onMainActor = match?.wantsMainActor(mayHop: build.call.mayHop) == true
    if let fault = build.prepare(needsMainActor: onMainActor) {
      let value = fault == .cycle ? unfinishedValue(for: caller) : nil
      return value.map { .step(.value($0)) } ?? .refuse(fault)
    }
    build.takeOff()
    return .step(.build(build))
  }

  private func call(
    _ maker: Maker?, of registration: Registration?, onMainActor: Bool, _ caller: Caller
  ) -> Step {
    let build = Build(factoryCall(maker, of: registration, caller))
    guard let fault = build.prepare(needsMainActor: onMainActor) else { return .build(build) }
    let value = fault == .cycle ? Engine.locked { unfinishedValue(for: caller) } : nil
    return value.map(Step.value) ?? failure(fault, caller)
  }

  func mayHop(_ caller: Caller) -> Bool {
    detour?.mayHop == true || caller.build?.call.mayHop == true
  }

  private func isLiveValue(_ match: Match, in root: Layer) -> Bool {
    if let registration = match.registration, registration.role != .fallback {
      return registration.isAutomatic
    }
    return label.id.style != .kept && !hasDouble(in: root)
  }
}

extension Container {
  /// One request for each contribution to a collection: the root's first, each layer's in order.
  final func contributions(to request: borrowing Request) -> [StoredRequest] {
    let caller = Caller(of: request, asking: self)
    caller.container.prepareRoot()
    return Engine.locked {
      let chain = caller.chain
      caller.build?.recorder?.record(Input(read: request.read, source: nil), by: chain)
      var elements: [StoredRequest] = []
      for layer in chain.layers.reversed() {
        for registration in layer.additions(request.label.id) {
          let detour = Request.Detour(contribution: (registration, layer))
          elements.append(StoredRequest(request.copy(detour: detour)))
        }
      }
      return elements
    }
  }
}
