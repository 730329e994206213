import Crosswire

/// An ``EventBus`` within one process.
///
/// ```swift
/// container.values.eventBus = LocalEventBus()
/// ```
///
/// Handlers run on the publisher's thread, in the order of subscription, with no lock held, so they
/// may publish, subscribe and cancel. An event published by a handler is delivered before the
/// remaining handlers get the first one.
public final class LocalEventBus: EventBus {
  private final class Callback: Sendable {
    let call: @Sendable (any Event) -> Void

    init(_ call: @escaping @Sendable (any Event) -> Void) { self.call = call }
  }

  /// The bus's lock guards `callback`, which is nil once cancelled. A publish in progress may still
  /// have the handler in its list.
  private final class Handler: @unchecked Sendable {
    let order: Int
    var callback: Callback?

    init(order: Int, _ callback: Callback) { (self.order, self.callback) = (order, callback) }
  }

  /// Cancelled handlers are swept out together, so that each costs a constant time.
  private struct List {
    var handlers: [Handler] = []
    var cancelledCount = 0
  }

  private struct State {
    var lists: [ObjectIdentifier: List] = [:]
    var forAll = List()
    var nextOrder = 0
    /// The bus that it has joined, which holds it.
    weak var host: LocalEventBus?

    subscript(type: ObjectIdentifier?) -> List {
      get { type.map { lists[$0] ?? List() } ?? forAll }
      set {
        guard let type else {
          forAll = newValue
          return
        }
        lists[type] = newValue.handlers.isEmpty ? nil : newValue
      }
    }

    /// Takes the list out while it changes, so that its array is not copied.
    mutating func change(_ type: ObjectIdentifier?, _ body: (inout List) -> Void) {
      var list = self[type]
      self[type] = List()
      body(&list)
      self[type] = list
    }
  }

  private let state: Locked<State> = Locked(State())

  /// Creates a bus with no subscribers.
  public init() { _ = EventBusKey.outlastsCacheResets }

  /// Calls the handlers that are subscribed now, in the order of subscription, before returning.
  public func publish(_ event: any Event) {
    if let host = state.withLock({ $0.host }) { host.publish(event) } else { deliver(event) }
  }

  /// Makes it a part of another bus, so that the subscribers and the publishers of both reach each other.
  func join(_ host: LocalEventBus) {
    guard host !== self else { return }
    _ = host.addHandler(for: nil) { self.deliver($0) }
    state.withLock { $0.host = host }
  }

  private func deliver(_ event: any Event) {
    let type = Self.type(of: event)
    let (own, forAll) = state.withLock { ($0.lists[type]?.handlers ?? [], $0.forAll.handlers) }
    for handler in forAll.isEmpty ? own : (own + forAll).sorted(by: { $0.order < $1.order }) {
      state.withLock { _ in handler.callback }?.call(event)
    }
  }

  /// Faster than `type(of:)` on the existential, which looks through nested ones.
  private static func type<E: Event>(of _: E) -> ObjectIdentifier { ObjectIdentifier(E.self) }

  /// Adds a handler for events of exactly `type`, or for all if it is nil.
  public func addHandler(
    for type: (any Event.Type)?, _ handler: @escaping @Sendable (any Event) -> Void
  ) -> EventSubscription {
    let (type, callback) = (type.map { ObjectIdentifier($0) }, Callback(handler))
    let added = state.withLock { state in
      let added = Handler(order: state.nextOrder, callback)
      state.nextOrder += 1
      state.change(type) { $0.handlers.append(added) }
      return added
    }
    return EventSubscription { [weak self, weak added] in
      if let added { self?.cancel(added, of: type) }
    }
  }

  private func cancel(_ handler: Handler, of type: ObjectIdentifier?) {
    // What the handler captured is released outside the lock, since a `deinit` may use the bus.
    _ = state.withLock { state -> Callback? in
      guard let callback = handler.callback.take() else { return nil }
      state.change(type) { list in
        list.cancelledCount += 1
        guard 2 * list.cancelledCount >= list.handlers.count else { return }
        list = List(handlers: list.handlers.filter { $0.callback != nil })
      }
      return callback
    }
  }
}
