/// Reports resolves to `Container.trace`. While that is nil, a resolve only reads a counter.
enum Trace {
  /// A build that is being timed. The engine lock guards it.
  struct Span {
    var event: TraceEvent
    let start: Double
  }

  private struct Hook { let call: @Sendable (TraceEvent) -> Void }

  private static let state: Locked<Hook?> = Locked(nil)
  @TaskLocal private static var isReporting = false

  static var hook: (@Sendable (TraceEvent) -> Void)? {
    get { state.withLock { $0 }?.call }
    set {
      _ = state.withLock { hook in
        Counter.tracers.add((newValue == nil ? 0 : 1) - (hook == nil ? 0 : 1))
        defer { hook = newValue.map(Hook.init) }
        return hook
      }
    }
  }

  private static let environment: Void = {
    guard let setting = System.environment("CROSSWIRE_TRACE"), setting != "", setting != "0" else {
      return
    }
    hook = { if $0.depth == 0, $0.kind != .began { print($0.description) } }
  }()

  static func consultEnvironment() { environment }

  @inline(never)
  static func note(_ step: Step, of request: borrowing Request, _ caller: Caller) -> Step {
    guard !Counter.tracers.isZero, !isReporting else { return step }
    let event: TraceEvent? = Engine.locked {
      let outer = nearestSpan(from: caller.build)
      var event = TraceEvent(
        kind: .failed, id: Serial.next(), dependency: request.label.description,
        source: request.source(along: caller.chain),
        depth: outer?.span.map { $0.event.depth + 1 } ?? 0)
      switch step {
      case .build(let build):
        // What a property is to hold is resolved again inside, and reported then.
        guard (build as? Flight)?.property == nil else { return nil }
        event.kind = .began
        build.requiredExtras.span = Span(event: event, start: System.monotonicSeconds)
        return event
      case .value, .weak: event.kind = .cached
      case .absent, .failure: break
      }
      outer?.span?.event.children.append(event)
      return event
    }
    report(event)
    return step
  }

  @inline(never)
  static func end(_ build: Build, _ kind: TraceEvent.Kind) {
    guard !Counter.tracers.isZero else { return }
    report(
      Engine.locked {
        guard var span = build.extras?.span.take() else { return nil }
        (span.event.kind, span.event.seconds) = (kind, System.monotonicSeconds - span.start)
        nearestSpan(from: build.parent)?.span?.event.children.append(span.event)
        return span.event
      })
  }

  private static func nearestSpan(from innermost: Build?) -> Build.Extras? {
    var next = innermost
    while let build = next, build.extras?.span == nil { next = build.parent }
    return next?.extras
  }

  private static func report(_ event: TraceEvent?) {
    guard let event, let hook else { return }
    // What the hook resolves is no input of the build that it interrupts.
    let thread = ThreadRecord.current
    let build = thread.build
    thread.build = nil
    defer { thread.build = build }
    $isReporting.withValue(true) { hook(event) }
  }
}

extension Request {
  /// The caller holds the engine lock.
  fileprivate func source(along chain: Chain) -> String {
    if property?.heldValue(of: label.id, along: chain) != nil { return "held by its property" }
    guard let match = match(along: chain) else { return "nothing registers it" }
    guard let registration = match.registration, registration.role != .fallback else {
      let root = chain.start.root
      return hasDouble(in: root) ? "its \(String(describing: root.context)) default" : "its default"
    }
    let place =
      match.holder.depth > 0 ? " in a child" : registration.isAutomatic ? " by autoRegister()" : ""
    let verb = registration.role == .decorator ? "decorated" : "registered"
    return "\(verb)\(place) at \(registration.site.text)"
  }
}
