import Crosswire

/// An ``EventBus`` within one process.
///
/// Handlers run on the publisher's thread, in the order of subscription, with no lock held, so they
/// may publish, subscribe and cancel. An event published by a handler is delivered before the
/// remaining handlers get the first one.
public final class LocalEventBus: EventBus {
  private final class Handler: Sendable {
    struct Body { let call: @Sendable (any Event) -> Void }

    let type: ObjectIdentifier?
    /// Nil once cancelled, which a publish in progress must notice.
    let body: Locked<Body?>

    init(type: ObjectIdentifier?, body: @escaping @Sendable (any Event) -> Void) {
      self.type = type
      self.body = Locked(Body(call: body))
    }
  }

  private struct State {
    /// Each list has the handlers of all events merged in, so that publishing is one lookup.
    var byType: [ObjectIdentifier: [Handler]] = [:]
    var forAll: [Handler] = []
  }

  private let state: Locked<State> = Locked(State())

  /// Creates a bus with no subscribers.
  public init() {}

  /// Calls the handlers that are subscribed now, in the order of subscription, before returning.
  public func publish(_ event: any Event) {
    let type = ObjectIdentifier(type(of: event))
    for handler in state.withLock({ $0.byType[type] ?? $0.forAll }) {
      handler.body.withLock { $0 }?.call(event)
    }
  }

  /// Adds a handler for events of exactly `type`, or for all if it is nil.
  public func addHandler(
    for type: (any Event.Type)?, _ handler: @escaping @Sendable (any Event) -> Void
  ) -> EventSubscription {
    let handler = Handler(type: type.map(ObjectIdentifier.init), body: handler)
    state.withLock { state in
      if let type = handler.type {
        let forAll = state.forAll
        state.byType[type, default: forAll].append(handler)
      } else {
        state.forAll.append(handler)
        state.byType = state.byType.mapValues { $0 + [handler] }
      }
    }
    return EventSubscription { [weak self, weak handler] in
      if let handler { self?.remove(handler) }
    }
  }

  private func remove(_ handler: Handler) {
    let body = handler.body.withLock { $0.take() }
    state.withLock { state in
      if handler.type == nil { state.forAll.removeAll { $0 === handler } }
      for type in handler.type.map({ [$0] }) ?? Array(state.byType.keys) {
        state.byType[type]?.removeAll { $0 === handler }
        if state.byType[type]?.count == state.forAll.count { state.byType[type] = nil }
      }
    }
    // What the handler captured is released outside the locks, since a `deinit` may use the bus.
    withExtendedLifetime(body) {}
  }
}
