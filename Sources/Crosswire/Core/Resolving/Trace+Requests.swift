extension Trace {
  @inline(never)
  static func note(_ step: Step, of request: borrowing Request, _ caller: Caller) -> Step {
    guard !Counter.tracers.isZero, !isReporting else { return step }
    if step.isAbsent, request.isFirstTry { return step }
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
}

extension Request {
  /// If nothing answers it, the wrapped type or another type of argument is asked for next.
  fileprivate var isFirstTry: Bool {
    label.id.style == .argument || label.id.style == .type && System.isOptional(label.valueType)
  }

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
