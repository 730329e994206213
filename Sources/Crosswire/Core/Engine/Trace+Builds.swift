// What the trace sees of builds. These take the lock themselves.
extension Trace {
  /// Reports a resolve. `build` is the one that it begins, if any.
  static func note(_ kind: TraceEvent.Kind, _ label: Label, source: String, for build: Build?) {
    report {
      let outer = Build.current?.traced
      let depth = outer?.span.map { $0.event.depth + 1 } ?? 0
      let event = TraceEvent(
        kind: kind, id: nextSerial(), dependency: "\(label)", source: source, depth: depth)
      build?.span = (event, System.monotonicSeconds)
      if build == nil { outer?.span?.event.children.append(event) }
      return event
    }
  }

  static func end(_ build: Build, _ kind: TraceEvent.Kind) {
    report {
      guard case (var event, let start)? = build.span.take() else { return nil }
      (event.kind, event.seconds) = (kind, System.monotonicSeconds - start)
      build.parent?.traced?.span?.event.children.append(event)
      return event
    }
  }

  private static func report(_ make: () -> TraceEvent?) {
    guard !isReporting, let call, let event = Engine.locked(make) else { return }
    // What the hook resolves is no input of the build that it interrupts.
    Build.working(for: nil) { $isReporting.withValue(true) { call(event) } }
  }
}
