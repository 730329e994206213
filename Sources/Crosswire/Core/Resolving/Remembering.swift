/// What the memo may remember about a request: the rules' verdict, until the next change.
enum Answer {
  case value(Value)
  case weak(WeakValue)
  /// Run this transient registration's factory.
  case call(Registration)
  /// Run the factory's transient default for this context.
  case callDefault(InjectionContext)
  case absent

  var isValue: Bool {
    switch self {
    case .value, .weak: true
    case .call, .callDefault, .absent: false
    }
  }
}

extension MemoKey {
  /// Everything about an outermost request that its answer depends on.
  @inline(__always)
  init(_ id: DependencyID, defaults shape: UInt64 = 0, for property: Property? = nil) {
    self.init(subject: id.subject, tag: id.tag, variant: (property?.memoVariant ?? 0) << 8 | shape)
  }

  /// The same request from a build that has recorded it. A property's variant is odd, and this even.
  func repeated(by flight: Flight) -> MemoKey {
    MemoKey(subject: subject, tag: tag, variant: flight.repeatMark << 9 | variant)
  }
}

extension Container {
  /// The memo's answer, for a caller outside any build. It spares the commonest resolves the making
  /// of a `Request`, whose `step` would give the same.
  @inline(__always)
  final func rememberedStep(
    _ key: MemoKey, at site: @autoclosure () -> CallSite, label: @autoclosure () -> Label,
    defaults: @autoclosure () -> Defaults? = nil, orElse ask: () -> Step
  ) -> Step {
    let answer = rememberedAnswer(key)
    let (maker, source): (Maker?, Registration?)
    switch consume answer {
    case .value(let value): return .value(value)
    case .weak(let weak): return weak.held.map(Step.weak) ?? ask()
    case .call(let registration):
      if registration.needsMainActor { return ask() }
      (maker, source) = (registration.maker, registration)
    case .callDefault(let context):
      guard defaults()?.needsMainActor == false else { return ask() }
      (maker, source) = (defaults()?.maker(for: context), nil)
    case .absent, nil: return ask()
    }
    return .build(
      Build(
        FactoryCall(label: label(), site: site(), container: self, source: source, maker: maker)))
  }

  @inline(__always)
  final func rememberedAnswer(_ key: MemoKey) -> Answer? {
    let thread = ThreadRecord.current
    guard thread.isIdle, Counter.tracers.isZero, !mayHaveStandIn, let memoHandle else { return nil }
    return Memo.recall(key, about: memoHandle, on: thread)
  }
}
