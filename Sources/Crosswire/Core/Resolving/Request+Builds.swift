// How a request comes to a build: one of its own, or one that it shares.
extension Request {
  enum Participation {
    case make(Flight)
    case join(Wait)
    case cycle([PathStep], Flight)
  }

  /// With no `maker` and no `source`, it passes on the value of the same request made by no property.
  @inline(__always)
  func factoryCall(
    _ maker: Maker?, of source: Registration?, _ caller: Caller, in builder: Container? = nil
  ) -> FactoryCall {
    let isHolding = maker == nil && source == nil
    return FactoryCall(
      label: label, site: site, container: builder ?? caller.container, source: source,
      parent: caller.build, argument: argument,
      inner: isHolding || source?.role == .decorator ? inner(beneath: source) : nil, maker: maker,
      mayHop: mayHop(caller), startsStep: startsStep && !isHolding)
  }

  @inline(never)
  private func inner(beneath decorator: Registration?) -> StoredRequest {
    var inner = copy(detour: detour)
    (inner.property, inner.isExact, inner.mayBeAbsent) = (nil, true, false)
    if let decorator {
      inner.detour = Detour(
        beneath: decorator, awaited: detour?.awaited, takesOutcome: detour?.takesOutcome == true)
    }
    return StoredRequest(inner)
  }

  // The caller of the rest holds the engine lock.

  func flight(
    of registration: Registration, _ lifetime: Lifetime, floor: Layer, _ caller: Caller,
    in builder: Container, _ chain: Chain
  ) -> Flight {
    let maker =
      registration.role == .fallback
      ? defaults(in: floor.root)?.maker(for: floor.root.context) : registration.maker
    let flight = Flight(
      factoryCall(maker, of: registration, caller, in: builder), lifetime, floor: floor, chain,
      requester: registration.isKeyDefault ? caller.container : nil)
    if let detour { flight.isSpoiled = detour.takesOutcome && detour.awaited?.isSpoiled == true }
    return flight
  }

  @inline(never)
  func flight(holdingFor property: Property, _ caller: Caller, _ chain: Chain) -> Flight {
    let floor = property.floor(for: label.id, along: chain)
    return Flight(
      factoryCall(nil, of: nil, caller), .cached, floor: floor, chain, holdingFor: property)
  }

  func wait(for target: Flight, _ caller: Caller, _ chain: Chain, floor: Layer) -> Wait {
    Wait(for: target, blocking: caller.build?.recorder, chain, floor: floor, path: path(caller))
  }

  /// Waits for a build that may give the value, or else makes one.
  func joinOrMake(
    _ registration: Registration, _ match: Match, floor: Layer, _ caller: Caller, _ asked: Chain
  ) -> Participation {
    if match.lifetime == .singleton {
      let builder = caller.container.ancestor(owning: floor)
      let chain = Chain(from: builder.layer, stage: asked.stage)
      return joinOrMake(registration, match, floor: floor, caller, in: builder, chain)
    }
    guard let awaited = detour?.awaited, awaited.registration === registration else {
      return joinOrMake(registration, match, floor: floor, caller, in: caller.container, asked)
    }
    // This build will come to the read that made the awaited one a child's own.
    let inputs = awaited.turningPoint.flatMap { Inputs([$0]) }
    let floor = asked.replacer(of: inputs, below: floor) ?? floor
    return joinOrMake(registration, match, floor: floor, caller, in: caller.container, asked)
  }

  @inline(never)
  private func joinOrMake(
    _ registration: Registration, _ match: Match, floor: Layer, _ caller: Caller,
    in builder: Container, _ chain: Chain
  ) -> Participation {
    var (isRival, next) = (false, Optional(chain.start))
    while let layer = next {
      var candidate = layer.slot(of: registration)?.offered
      while let pending = candidate, let other = pending as? Flight {
        // The trace's hook holds up the builds that it interrupts, so it waits for none.
        if !other.isSpoiled, other.mayServe(chain, floor: floor),
          registration.isAsync || !Trace.isReporting
        {
          let wait = wait(for: other, caller, chain, floor: floor)
          let deadlock = wait.deadlock()
          if deadlock == nil, !other.followsAsyncBuild { return .join(wait) }
          wait.end()
          if let path = deadlock.flatMap(Wait.cycle) { return .cycle(path, other) }
          // The caller's own build, for another container, has its value already.
          if deadlock?.count == 1, !registration.isAsync, other.extras?.unfinished != nil {
            return .cycle([], other)
          }
        }
        (isRival, candidate) = (true, other.nextOffered)
      }
      next = layer === floor ? nil : chain.above(layer)
    }
    let flight = flight(of: registration, match.lifetime, floor: floor, caller, in: builder, chain)
    if let scope = match.scope { flight.record(Input(read: Read(scope), source: nil), by: chain) }
    flight.isRival = isRival
    return .make(flight)
  }
}

extension StoredRequest: InnerResolve {
  func value(in container: Container) throws -> Value {
    try request.step(in: container).erasedValue(of: request.label.valueType)
  }
}
