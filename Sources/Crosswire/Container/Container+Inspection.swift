extension Container {
  /// What this container itself registers, sorted by name. Each line is like
  /// `Mailer (cached) at Shop/Wiring.swift:12`. Defaults are not registrations.
  ///
  /// ```swift
  /// for registration in container.registrations { print(registration) }
  /// ```
  public final var registrations: [String] {
    change(\.registrations).sorted(on: \.label.description).map {
      "\($0.label) (\($0.role == .decorator ? "decorator" : "\($0.lifetime)")) at \($0.site.text)"
    }
  }

  /// Gets every resolve of every container, on the thread that makes it.
  ///
  /// ```swift
  /// Container.trace = { logger.debug("\($0.dependency) \($0.kind)") }
  /// ```
  ///
  /// With the environment variable `CROSSWIRE_TRACE=1`, it starts as a hook that prints each
  /// outermost resolve as a tree. What the hook itself resolves is not reported. If that is being
  /// built just then, its factory runs again for the hook, and all get the value that is ready first.
  public static var trace: (@Sendable (TraceEvent) -> Void)? {
    get { Trace.call }
    set {
      let old = Trace.hook.withLock { exchange(&$0, with: Trace.Hook(call: newValue)) }
      Counter.tracers.add((newValue == nil ? 0 : 1) - (old.call == nil ? 0 : 1))
    }
  }
}
