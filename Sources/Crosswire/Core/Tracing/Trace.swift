/// Reports resolves to `Container.trace`. While that is nil, a resolve only reads a counter.
enum Trace {
  struct Hook { let call: (@Sendable (TraceEvent) -> Void)? }

  static let hook: Locked<Hook> = {
    let isOn = !["", "0"].contains(System.environment("CROSSWIRE_TRACE") ?? "")
    let printer = Hook { if $0.depth == 0, $0.kind != .began { print($0.description) } }
    Counter.tracers.add(isOn ? 1 : 0)
    return Locked(isOn ? printer : Hook(call: nil))
  }()
  static var call: (@Sendable (TraceEvent) -> Void)? { hook.withLock { $0 }.call }
  @TaskLocal static var isReporting = false
}
