import Crosswire

/// What to reset, as in `container.feed.reset(.scope)`.
public enum FactoryResetOptions: Sendable {
  /// Registrations, contexts, other modifiers and cached values.
  case all
  /// Nothing.
  case none
  /// Registrations, but not the values that were cached from them.
  case registration
  /// What `onTest`, `onArg` and the like have set.
  case context
  /// Cached values.
  case scope
}

/// Keeps the registrations and cached values of one container.
///
/// ```swift
/// func autoRegister() { manager.defaultScope = .singleton }
/// ```
public final class ContainerManager: Sendable {
  let engine: Container

  /// Creates the state of a new container: `let manager = ContainerManager()`.
  public init() { engine = .sideRoot(runsAutoRegister: true) }

  init(_ engine: Container) { self.engine = engine }

  /// The scope of the factories that name none, as in `manager.defaultScope = .cached`.
  public var defaultScope: Scope? {
    get { engine.defaults.scope }
    set { engine.changeSettings { $0.defaults.scope = newValue } }
  }

  /// Whether an unkept promise stops a debug build, as in `manager.promiseTriggersError = false`.
  public var promiseTriggersError: Bool {
    get { engine.defaults.promiseTriggersError }
    set { engine.changeSettings { $0.defaults.promiseTriggersError = newValue } }
  }

  /// Has no effect, as in `manager.circularDependencyTesting = false`: a cycle is always named.
  public var circularDependencyTesting: Bool {
    get { Tracing.state.withLock { $0.testsForCycles } }
    set { Tracing.state.withLock { $0.testsForCycles = newValue } }
  }

  /// Whether every container's resolves go to ``logger``, as in `manager.trace = true`.
  public var trace: Bool {
    get { Settings.withLock { Tracing.output.isOn } }
    set { engine.changeSettings { _ in Tracing.output.isOn = newValue } }
  }

  /// Gets each line of the trace, as in `manager.logger = { log.debug("\($0)") }`.
  public var logger: (String) -> Void {
    get { Tracing.state.withLock { $0 }.logger }
    set { Tracing.state.withLock { $0.logger = newValue } }
  }

  /// Resets all or part of the container, as in `manager.reset(options: .scope)`. Singletons stay.
  public func reset(options: FactoryResetOptions = .all) {
    switch options {
    case .all: engine.reset()
    case .none: break
    case .registration: engine.unregisterAll()
    case .scope: engine.resetCaches()
    case .context:
      engine.changeSettings { state in
        for id in state.options.keys { state.options[id]?.rare.contexts = [] }
      }
    }
  }

  /// Drops this container's values of one scope, as in `manager.reset(scope: .session)`. For
  /// singletons, call `Scope.singleton.reset()`.
  public func reset(scope: Scope) {
    var state = Settings.State()
    engine.withSettings { settings, _ in state = settings.state }
    engine.dropAdaptedValues { isOf in
      (state.options.first { isOf($0.key) }?.value.scope ?? state.defaults.scope) === scope
    }
  }

  /// Saves the registrations and cached values, as in `override func setUp() { manager.push() }`.
  public func push() {
    let snapshot = engine.snapshot
    engine.withSettings { settings, _ in settings.stack.append((settings.state, snapshot)) }
  }

  /// Puts back what the last ``push()`` saved, as in `override func tearDown() { manager.pop() }`.
  public func pop() {
    var saved: (state: Settings.State, snapshot: Snapshot)?
    engine.withSettings { settings, _ in saved = settings.stack.popLast() }
    guard let saved else { return }
    engine.changeSettings { $0 = saved.state }
    engine.restore(saved.snapshot)
  }

  /// Whether such a reset would have nothing to remove.
  func isEmpty(_ options: FactoryResetOptions) -> Bool {
    var hasContexts = false
    engine.withSettings { settings, _ in
      hasContexts = settings.state.options.values.contains { !$0.rare.contexts.isEmpty }
    }
    let (hasRegistrations, hasValues) = engine.contents
    return switch options {
    case .all: !hasRegistrations && !hasValues && !hasContexts
    case .none: true
    case .registration: !hasRegistrations
    case .context: !hasContexts
    case .scope: !hasValues
    }
  }
}
