/// What is registered for an adapted factory.
package struct AdaptedRegistration {
  fileprivate let registration: Registration
  fileprivate let container: Container
  /// A child container made it.
  package var isOverride: Bool {
    container.isChild && Engine.locked { !container.layer.root.holds(registration) }
  }

  package func make<Argument, T>(_ argument: Argument) -> T {
    // An adapted factory does not throw.
    try! registration.maker!.call(container, Argument.self == Void.self ? nil : Value(argument))
  }
}

extension Container {
  package final func register<Argument, T>(
    _ id: AdaptedID, at site: CallSite, make: @escaping (Argument) -> T
  ) {
    // The cast holds where the factory takes no argument.
    let maker =
      id.takesArgument ? Maker(takingInput: { make($1.read()) }) : Maker { make(() as! Argument) }
    add(Registration(id.label(id.id), lifetime: .transient, at: site, maker: maker))
  }

  /// Inside a factory, looking counts as use.
  package final func registration(of id: AdaptedID) -> AdaptedRegistration? {
    let caller = Caller(asking: self)
    guard case .call(let found) = rememberedLookup(id, caller) ?? lookUp(id, caller) else {
      return nil
    }
    return AdaptedRegistration(registration: found, container: caller.container)
  }

  private func rememberedLookup(_ id: AdaptedID, _ caller: Caller) -> Answer? {
    guard caller.build?.recorder == nil, caller.thread.stage == nil,
      let handle = caller.container.memoHandle
    else { return nil }
    return Memo.recall(MemoKey(id.id), about: handle, on: caller.thread)
  }

  @inline(never)
  private func lookUp(_ id: AdaptedID, _ caller: Caller) -> Answer {
    let request = Request(id.label(id.id), at: CallSite())
    return Engine.locked {
      let chain = caller.chain
      let answer = request.provider(along: chain)?.registration.map(Answer.call) ?? .absent
      if let recorder = caller.build?.recorder {
        recorder.record(Input(read: request.read, source: nil), by: chain)
      } else if chain.stage == nil {
        Memo.remember(answer, for: MemoKey(id.id), about: chain.start, on: caller.thread)
      }
      return answer
    }
  }

  /// The value that `value(of:…)` would give for `.strongly`, if the memo has it.
  package final func rememberedValue(of id: AdaptedID) -> Value? {
    let key = MemoKey(id.valueID(.strongly, isKeyed: false), defaults: Self.strongShape)
    guard case .value(let value) = rememberedAnswer(key) else { return nil }
    return value
  }

  /// The value that is kept for `id` and `key`, else that of `make`. Nil is never kept.
  package final func value<T>(
    of id: AdaptedID, _ keeping: AdaptedID.Keeping, key: AnyHashable?, at site: CallSite,
    for holder: Holder?, make: @escaping () -> T
  ) -> T {
    func makeOrDecline() -> T {
      let value = make()
      if Self.isNil(value) { Build.current(on: .current)?.recorder?.isDeclined = true }
      return value
    }
    let mayDecline = keeping == .strongly && System.isOptional(T.self)
    let maker = mayDecline ? Maker(makeOrDecline) : Maker(make)
    let isPlain = keeping == .never && holder == nil && key == nil && !id.takesArgument
    return (isPlain ? plainStep(id, site, maker) : step(id, keeping, key, site, holder, maker))
      .valueOrStop()
  }

  @inline(never)
  private func plainStep(_ id: AdaptedID, _ site: CallSite, _ maker: Maker) -> Step {
    let (valueID, defaults) = (id.valueID(.never, isKeyed: false), Self.defaults(.never, maker))
    let key = MemoKey(valueID, defaults: defaults.shape)
    return rememberedStep(key, at: site, label: id.label(valueID), defaults: defaults) {
      step(id, .never, nil, site, nil, maker)
    }
  }

  @inline(never)
  private func step(
    _ id: AdaptedID, _ keeping: AdaptedID.Keeping, _ key: AnyHashable?, _ site: CallSite,
    _ holder: Holder?, _ maker: Maker
  ) -> Step {
    var request = Request(
      id.label(id.valueID(keeping, isKeyed: key != nil)), at: site, for: holder?.property)
    request.defaults = Self.defaults(keeping, maker)
    if let key {
      request.defaults?.options.argumentKey = ArgumentKey(AnyHashable.self)
      request.argument = Value(key)
    } else if id.takesArgument, keeping == .never {
      // With an argument, it may recurse.
      request.argument = Value(())
    }
    return request.step(in: self)
  }

  /// Runs `make` as a part of the build in progress, with none of this container's overrides in force.
  package final func withoutOverrides<T>(
    _ id: AdaptedID, at site: CallSite, make: @escaping () -> T
  ) -> T {
    buildInRoot(id, site, Maker(make)).valueOrStop()
  }

  @inline(never)
  private func buildInRoot(_ id: AdaptedID, _ site: CallSite, _ maker: Maker) -> Step {
    var request = Request(id.label(id.valueID(.never, isKeyed: false)), at: site)
    (request.defaults, request.isExact) = (Self.defaults(.never, maker), true)
    request.detour = Request.Detour(isUndecorated: true)
    return request.step(in: ancestor(owning: layer.root))
  }

  private static func defaults(_ keeping: AdaptedID.Keeping, _ maker: Maker) -> Defaults {
    var defaults = Defaults(
      live: maker,
      lifetime: keeping == .never ? .transient : keeping == .weakly ? .weak : .cached)
    if keeping == .forGraph { defaults.setScope(.graph) }
    return defaults
  }

  /// The memo's key says whether there is a default, and not which.
  private static let strongShape: UInt64 = defaults(.strongly, Maker { () }).shape

  private static func isNil(_ value: Any) -> Bool {
    if case Optional<Any>.none = value { true } else { false }
  }
}
