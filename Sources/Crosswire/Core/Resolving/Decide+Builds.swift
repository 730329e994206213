// How a request comes to a build: one of its own, or one that it shares.
extension Decider {
  var awaited: AwaitedBuilds? { request.awaited ?? caller.build?.awaited }

  /// A transient, or a value of the `.graph` scope.
  func buildTransient() -> Decision {
    record()
    let graph = provider?.policy.scope == nil ? [] : caller.build?.outermost.graph ?? []
    let built = graph.last {
      $0.registration === outermost && $0.container === caller.container && $0.mayServe(chain)
    }
    if let built, let value = built.value {
      for input in built.entry.inputs { caller.recorder?.record(input, along: built.chain) }
      BuildGroup.join(built, caller.recorder)
      return .step(.value(value))
    }
    let own = request.ignoresOverrides ? chain.forSingleton(in: chain.root) : chain
    return build(nil, floor: chain.root, along: own)
  }

  /// Passes on the value of the same request made by no property, and has the property hold it.
  func buildForProperty(replacing held: Cached?) -> Decision {
    let entry = Entry(request.label.id, .untilInputsChange, of: nil, nil)
    let build = newBuild(.cached, entry, along: chain)
    (build.property, build.inner, build.startsStep) = (request.property, request.plain.value, false)
    let inputs = request.property?.homeRanks.map { Input(rank: $0) } ?? []
    if case .missing(let floor) = held { return begin(build, floor: floor, inputs: inputs) }
    return begin(build, floor: chain.root, inputs: inputs)
  }

  /// A kept value is missing: wait for whoever builds it, or build it.
  func joinOrBuild(_ key: Entry.Key, floor first: Store, along own: Chain) -> Decision {
    let done = awaited?.all.last { $0.registration === outermost && $0.mayServe(own) }
    if let done, let value = done.value {
      caller.recorder?.record(Input(entry: done.entry), along: own)
      return .step(.value(value))
    }
    // This build will come to the read that made the last one another container's own.
    let learned = previous.flatMap { own.replacer(of: $0.entry) }
    let floor = learned.flatMap { $0.rank > first.rank ? $0 : nil } ?? first
    for store in own where store.rank >= floor.rank {
      for other in store.builds where other.entry.key == key {
        if let decision = join(other, along: own) { return decision }
      }
    }
    if outermost?.isAsync == true, !request.suspends { return fail(.notBuiltYet) }
    return build(key.argument, floor: floor, along: own)
  }

  /// Nil if the other build cannot give this request its value.
  private func join(_ other: Build, along own: Chain) -> Decision? {
    // The trace's hook holds up the builds that it interrupts, so it waits for none.
    guard other.mayServe(own), other.isAsync || !Trace.isReporting else { return nil }
    let wait = Wait(for: other, along: own, path: request.path)
    if let deadlock = wait.deadlock() {
      return earlyValue(of: other) ?? Wait.cycle(in: deadlock).map { fail(.cycle, path: $0) }
    }
    // No thread may block on an async factory, which may need that thread.
    let isAsync = (other.group?.running ?? [other]).contains(where: \.isAsync)
    return isAsync && !request.suspends
      ? fail(.notBuiltYet) : .wait(wait.begun(), chain, isStarter: false)
  }

  /// A value that `afterBuilding` has made known answers the requests that would otherwise be a cycle.
  private func earlyValue(of build: Build) -> Decision? {
    guard let value = build.early else { return nil }
    BuildGroup.join(build, caller.recorder)
    return .step(.value(value))
  }

  private func build(_ argument: Entry.Argument?, floor: Store, along stores: Chain) -> Decision {
    let maker = request.maker(of: outermost, along: chain)
    if let isolation = maker?.isolation, isolation != .none, !System.isMainThread {
      let (observer, isDeclared) = (ThreadObserver.current, isolation == .declaredMainActor)
      let mayWait = awaited != nil || observer?.noteProperty != nil
      if isDeclared, !mayWait { return fail(.wrongIsolation) }
      let isMainFree = observer?.blocksMainThread != true
      if isDeclared || isMainFree { return .goToMainActor(mayGiveUp: !mayWait) }
    }
    // A key or a promise may have led to its protocol's registration.
    let id = outermost?.id ?? request.label.id
    let scope = lifetime == .transient ? nil : provider?.policy.scope
    let kept: Entry.Retention =
      scope != nil || id.style == .custom ? .whileOwnerLasts : .untilInputsChange
    let entry = Entry(id, lifetime == .singleton ? .always : kept, of: outermost, argument)
    let build = newBuild(lifetime, entry, along: stores)
    (build.registration, build.maker, build.argument) = (outermost, maker, request.argument)
    build.isInGraph = lifetime == .transient && provider?.policy.scope != nil
    build.teardown =
      outermost?.role == .fallback ? request.defaults?.policy.teardown : outermost?.policy.teardown
    var inputs = stores.count > 1 ? [Input(rank: outermost?.rank ?? 0)] : []
    if isDecorated {
      var inner = request.plain
      (inner.selection, inner.startsStep) = (layers, false)
      inner.selection?.decorators.removeLast()
      build.inner = inner.value
      entry.wrapped = (provider?.serial ?? 0, provider?.rank ?? 0, request.followedType)
      if let provider { entry.sources = [provider.rank] }
      // A nearer decorator, of its id or of its protocol, needs a value of its own.
      if let provider, provider.id != id { inputs.append(stores.input(for: Read(provider.id))) }
      let read = id == request.label.id ? request.read : Read(id)
      if request.selection == nil { inputs.append(stores.input(for: read)) }
    }
    if let scope, let open = stores.first(where: { $0.isOpening(scope) }) {
      inputs += [stores.input(for: Read(scope.id)), Input(rank: open.rank)]
    }
    return begin(build, floor: floor, inputs: inputs)
  }

  private func newBuild(_ lifetime: Lifetime, _ entry: Entry, along own: Chain) -> Build {
    let build = Build((request.label, request.site), lifetime, entry, in: caller.container, own)
    build.sharesChain = caller.sharesChain && own.count == chain.count
    build.startsStep = request.startsStep && !request.ignoresOverrides
    entry.isAsync = outermost?.isAsync == true
    // An async build will be on its caller's list, so it must not hold that.
    build.awaited = entry.isAsync ? AwaitedBuilds() : awaited
    if own.count > 1 { entry.known = own.map(\.rank) }
    return build
  }

  private func begin(_ build: Build, floor: Store, inputs: [Input]) -> Decision {
    let (steps, calls) = caller.build?.depth ?? (0, 0)
    build.depth = (steps + (build.startsStep ? 1 : 0), calls + 1)
    // Finding the stack's bounds is slow, so a shallow graph never asks.
    if build.depth.steps > 200 || calls > 24 && ThreadRecord.current.isStackNearlyFull {
      return fail(.tooDeep)
    }
    if let other = original(of: build) { return earlyValue(of: other) ?? fail(.cycle) }
    for store in build.chain { store.holders += 1 }
    build.place(in: floor)
    inputs.forEach(build.add)
    guard build.isAsync else { return .step(.build(build)) }
    for store in build.chain { store.asyncBuilds.append(build) }
    let wait = Wait(for: build, along: build.chain, path: request.path)
    return .wait(wait.begun(), chain, isStarter: true)
  }

  /// The enclosing build of the same value, which makes a cycle. One that takes an argument may recurse.
  private func original(of build: Build) -> Build? {
    guard build.startsStep, build.argument == nil, build.parent != nil else { return nil }
    return build.parent?.enclosing.first {
      $0.registration === build.registration && $0.label.id == build.label.id
        && $0.container === build.container && $0.startsStep
    }
  }
}
