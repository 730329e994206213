import Crosswire
import CrosswireEvents

/// Keeps every event that is published while it lives, for a test to assert on.
///
/// ```swift
/// let recorder = EventRecorder()
/// try await Session().signIn(as: "ada")
/// #expect(recorder.events(of: SignedIn.self) == [SignedIn(user: "ada")])
/// ```
public final class EventRecorder: Sendable {
  private struct State {
    var events: [any Event] = []
    var arrival: Signal = Signal()
  }

  private let state: Locked<State>
  private let subscription: EventSubscription

  /// Starts recording `bus`, by default that of the current container.
  public init(on bus: any EventBus = Container.shared.values.eventBus) {
    let state = Locked(State())
    self.state = state
    subscription = bus.addHandler(for: nil) { event in
      let arrival = state.withLock { state in
        state.events.append(event)
        defer { state.arrival = Signal() }
        return state.arrival
      }
      arrival.fire()
    }
  }

  deinit { subscription.cancel() }

  /// All events so far, in the order published.
  public var events: [any Event] { state.withLock { $0.events } }

  /// The events of this type so far, in the order published.
  ///
  /// ```swift
  /// #expect(recorder.events(of: Paid.self).count == 1)
  /// ```
  public func events<E: Event>(of type: E.Type) -> [E] { events.compactMap { $0 as? E } }

  /// The first matching event, waiting for it if need be. It throws only if the task is cancelled.
  ///
  /// ```swift
  /// let paid = try await recorder.first(Paid.self) { $0.cents > 0 }
  /// ```
  public func first<E: Event>(_ type: E.Type, where matches: (E) -> Bool = { _ in true })
    async throws -> E
  {
    while true {
      let arrival = state.withLock { $0.arrival }
      if let event = events(of: type).first(where: matches) { return event }
      try await arrival.waitUnlessCancelled()
    }
  }
}
