import Crosswire

/// What the modifiers have said about one factory. A modifier is a change to its container, and so
/// lasts beyond the `Factory` value that it was called on.
struct Options {
  /// What few factories have.
  struct Rare {
    /// Each holds a `(P) -> T`.
    var contexts: [(context: FactoryContextType, make: Value)] = []
    /// A `(T, Bool) -> Void`.
    var decorator: Value?
    var timeToLive: Double?
    var keysOnParameters = false
  }

  final class Box {
    let rare: Rare
    init(_ rare: Rare) { self.rare = rare }
  }

  var scope: Scope?
  /// Only modifiers that follow a `once()` still count.
  var isSealed = false
  private(set) var box: Box?

  init(scope: Scope? = nil) { self.scope = scope }

  var rare: Rare {
    get { box?.rare ?? Rare() }
    set { box = Box(newValue) }
  }
}

/// All that a root has beyond the engine's registrations and values. The engine's lock guards it.
final class Settings: ResetObserver {
  final class Decorator {
    let call: (Any) -> Void
    init(_ call: @escaping (Any) -> Void) { self.call = call }
  }

  struct Defaults {
    var scope: Scope?
    var decorator: Decorator?
    var promiseTriggersError = FactoryContext.current.isDebug && !FactoryContext.current.isPreview
  }

  struct State {
    var options: [AdaptedID: Options] = [:]
    var defaults = Defaults()
  }

  struct Use: Hashable {
    let id: AdaptedID
    let key: AnyHashable?
  }

  private(set) var state = State()
  /// It outlasts a reset.
  var stack: [(state: State, snapshot: Snapshot)] = []
  /// When each value that has a time to live was last resolved.
  var lastUses: [Use: Double] = [:]

  static func withLock<Result>(_ body: () -> Result) -> Result { Container.withEngineLock(body) }

  /// Outdates every plan that has been made.
  func change(_ body: (inout State) -> Void) {
    body(&state)
    Container.advanceAdapterVersion()
  }

  /// No plan that is still in use can be of a factory that has no options yet.
  func addOptions(_ options: Options, for id: AdaptedID) { state.options[id] = options }

  func forget() {
    // What the closures captured is released outside the lock.
    _ = Self.withLock {
      defer {
        change { $0 = State() }
        lastUses = [:]
      }
      return (state, lastUses)
    }
  }
}

extension Container {
  /// `body` runs under the engine's lock, so it must release nothing of a user's.
  @inline(__always)
  func withSettings(
    preparing owner: AnyObject? = nil, _ body: (Settings, _ isAutoRegistering: Bool) -> Void
  ) {
    withAdapterState(preparing: owner) { state, isAutoRegistering in
      if state == nil { state = Settings() }
      // Nothing else writes this state.
      body(state as! Settings, isAutoRegistering)
    }
  }

  /// For changes that are rare, and may drop closures.
  func changeSettings(_ change: (inout Settings.State) -> Void) {
    var old: Settings.State?
    withSettings { settings, _ in
      old = settings.state
      settings.change(change)
    }
    withExtendedLifetime(old) {}
  }

  var defaults: Settings.Defaults {
    var defaults: Settings.Defaults?
    withSettings { settings, _ in defaults = settings.state.defaults }
    return defaults ?? Settings.Defaults()
  }
}
