extension Trace {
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

  static func nearestSpan(from innermost: Build?) -> Build.Extras? {
    var next = innermost
    while let build = next, build.extras?.span == nil { next = build.parent }
    return next?.extras
  }

  static func report(_ event: TraceEvent?) {
    guard let event, let hook else { return }
    // What the hook resolves is no input of the build that it interrupts.
    ThreadRecord.current.working(for: nil) { $isReporting.withValue(true) { hook(event) } }
  }
}
