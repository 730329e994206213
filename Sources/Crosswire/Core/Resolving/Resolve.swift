/// What the memo may remember about a request: the rules' verdict, until the next change.
enum Answer {
  case value(Value)
  case weak(WeakValue)
  /// Run this transient registration's factory.
  case call(Registration)
  /// Run the factory's transient default for this context.
  case callDefault(InjectionContext)
  case absent
}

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
    if let answer = recall(for: caller), let step = step(for: answer, caller) { return step }
    return stepUnderLock(caller)
  }

  /// A build that records its reads needs the lock to do so.
  @inline(__always)
  private func recall(for caller: Caller) -> Answer? {
    guard caller.build?.recorder == nil, caller.thread.stage == nil, isOutermost,
      let handle = caller.container.memoHandle
    else { return nil }
    return Memo.recall(memoKey, about: handle, on: caller.thread)
  }

  /// Nil for a weak value that is gone.
  private func step(for answer: Answer, _ caller: Caller) -> Step? {
    switch answer {
    case .value(let value): .value(value)
    case .weak(let weak): weak.strong.map(Step.value)
    case .call(let registration):
      call(registration.maker, of: registration, onMainActor: registration.needsMainActor, caller)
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

    func settle(_ answer: Answer, from inputs: Inputs? = nil, in layer: Layer? = nil) {
      if let recorder {
        recorder.record(Input(read: ownRead, source: inputs), cachedIn: layer, by: chain)
      } else if isOutermost, chain.stage == nil, root.preparation.isSettled, !root.failsOnLiveValues
      {
        Memo.remember(answer, for: memoKey, about: chain.start, on: caller.thread)
      }
    }
    func answer(_ answer: Answer, from inputs: Inputs? = nil) -> Decision {
      settle(answer, from: inputs)
      return .answer(answer)
    }
    func recordRead() { recorder?.record(Input(read: ownRead, source: nil), by: chain) }

    if let held = property?.heldValue(of: label.id, along: chain) {
      return answer(.value(held.value), from: held.inputs)
    }
    guard let match = match(along: chain) else { return answer(.absent) }
    if root.failsOnLiveValues { isLive = isLiveValue(match, in: root) }
    if let given = match.registration?.given { return answer(.value(given)) }
    if let property, property.holdsValues, match.lifetime == .transient || match.lifetime == .weak {
      recordRead()
      return begin(Flight(holdingFor: property, self, caller, chain), needsMainActor: false)
    }
    guard let registration = match.registration else { return answer(.callDefault(root.context)) }
    if match.lifetime == .transient {
      if registration.role != .decorator { return answer(.call(registration)) }
      recordRead()
      let build = Build(self, caller, maker: registration.maker, source: registration)
      return build.prepare(needsMainActor: match.needsMainActor).map { .refuse($0) }
        ?? .step(.build(build))
    }
    switch chain.cached(registration, upTo: match.holder) {
    case .found(let slot, let value, let layer):
      settle(slot.weak.map(Answer.weak) ?? .value(value), from: slot.followedInputs, in: layer)
      return .step(.value(value))
    case .missing(let floor):
      recordRead()
      return build(registration, match, floor: floor, caller, chain)
    }
  }

  /// A cached value is missing: wait for whoever builds it, or build it.
  @inline(never)
  private func build(
    _ registration: Registration, _ match: Match, floor: Layer, _ caller: Caller, _ chain: Chain
  ) -> Decision {
    if registration.isAsync {
      guard let detour, detour.takesOutcome, detour.awaited?.registration === registration,
        case .success(let value) = detour.awaited?.outcome
      else { return .refuse(.notBuiltYet) }
      caller.build?.recorder?.spoil(.call)
      return .step(.value(value))
    }
    if match.needsMainActor, !caller.thread.isOnMainActor, !mayHop(caller) {
      return .refuse(.wrongIsolation)
    }
    switch Flight.joinOrMake(registration, match.lifetime, floor: floor, self, caller, chain) {
    case .cycle(let path): return .refuse(.cycle, path: path)
    case .make(let flight): return begin(flight, needsMainActor: match.needsMainActor)
    case .join(let wait):
      wait.blockThread()
      return .waited(for: wait.target)
    }
  }

  private func begin(_ flight: Flight, needsMainActor: Bool) -> Decision {
    if let fault = flight.prepare(needsMainActor: needsMainActor) { return .refuse(fault) }
    flight.takeOff()
    return .step(.build(flight))
  }

  private func call(
    _ maker: Maker?, of registration: Registration?, onMainActor: Bool, _ caller: Caller
  ) -> Step {
    let build = Build(self, caller, maker: maker, source: registration)
    return build.prepare(needsMainActor: onMainActor).map { failure($0, caller) } ?? .build(build)
  }

  func mayHop(_ caller: Caller) -> Bool { detour?.mayHop == true || caller.build?.mayHop == true }

  private func isLiveValue(_ match: Match, in root: Layer) -> Bool {
    if let registration = match.registration, registration.role != .fallback {
      return registration.isAutomatic
    }
    return !hasDouble(in: root)
  }
}

extension Container {
  /// The memo's answer, for a caller outside any build. It spares the commonest resolves the making
  /// of a `Request`, whose `step` would give the same.
  @inline(__always)
  final func rememberedStep(
    _ key: MemoKey, at site: @autoclosure () -> CallSite, label: @autoclosure () -> Label,
    defaults: @autoclosure () -> Defaults? = nil
  ) -> Step? {
    switch rememberedAnswer(key) {
    case .value(let value): return .value(value)
    case .weak(let weak): return weak.strong.map(Step.value)
    case .call(let source) where !source.needsMainActor:
      return .build(Build(label(), at: site(), in: self, maker: source.maker, source: source))
    case .callDefault(let context) where defaults()?.needsMainActor == false:
      let maker = defaults()?.maker(for: context)
      return .build(Build(label(), at: site(), in: self, maker: maker, source: nil))
    default: return nil
    }
  }

  @inline(__always)
  final func rememberedAnswer(_ key: MemoKey) -> Answer? {
    let thread = ThreadRecord.current
    guard thread.isIdle, let memoHandle else { return nil }
    return Memo.recall(key, about: memoHandle, on: thread)
  }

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
