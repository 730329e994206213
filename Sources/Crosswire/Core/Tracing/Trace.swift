/// Reports resolves to `Container.trace`. While that is nil, a resolve only reads a counter.
enum Trace {
  /// A build that is being timed. The engine lock guards it.
  struct Span {
    var event: TraceEvent
    let start: Double
  }

  private struct Hook { let call: @Sendable (TraceEvent) -> Void }

  private static let state: Locked<Hook?> = Locked(nil)
  @TaskLocal static var isReporting = false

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
}
