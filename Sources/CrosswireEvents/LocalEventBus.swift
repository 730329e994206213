import Crosswire

/// An ``EventBus`` within one process.
///
/// Handlers run on the publisher's thread, in the order of subscription, with no lock held, so they
/// may publish, subscribe and cancel. An event published by a handler is delivered before the
/// remaining handlers get the first one.
public final class LocalEventBus: EventBus {
  private final class Handler: Sendable {
    let call: @Sendable (any Event) -> Void
    /// A publish in progress still has the handler in its list.
    let isCancelled: AtomicFlag = AtomicFlag()

    init(call: @escaping @Sendable (any Event) -> Void) {
      self.call = call
    }

    // Out of line: as `self` its constants are read with no reference counting.
    @inline(never)
    func deliver(_ event: any Event) {
      if !isCancelled.isRaised { call(event) }
    }
  }

  private final class List: Sendable {
    let type: Any.Type
    let handlers: ContiguousArray<Handler>

    init(_ type: Any.Type, _ handlers: ContiguousArray<Handler>) {
      self.type = type
      self.handlers = handlers
    }
  }

  /// Stands for the event types that have no list of their own.
  private enum Others {}

  /// Each list has the handlers of all events merged in, so that publishing is one lookup.
  private let lists: Locked<[ObjectIdentifier: List]> = Locked([
    ObjectIdentifier(Others.self): List(Others.self, [])
  ])
  /// The same lists, for publishers, who take no lock.
  private let published: TypeMap = TypeMap()

  /// Creates a bus with no subscribers.
  public init() {}

  /// Calls the handlers that are subscribed now, in the order of subscription, before returning.
  public func publish(_ event: any Event) {
    guard let list = published.object(for: Self.type(of: event), else: Others.self) else { return }
    unsafeDowncast(list, to: List.self).handlers.borrowEach { $0.deliver(event) }
  }

  /// Faster than `type(of:)` on the existential, which looks through nested ones.
  private static func type<E: Event>(of _: E) -> Any.Type {
    E.self
  }

  /// Adds a handler for events of exactly `type`, or for all if it is nil.
  public func addHandler(
    for type: (any Event.Type)?, _ handler: @escaping @Sendable (any Event) -> Void
  ) -> EventSubscription {
    let handler = Handler(call: handler)
    changeLists(of: type) { $0 + [handler] }
    return EventSubscription { [weak self, isCancelled = handler.isCancelled] in
      isCancelled.raise()
      self?.changeLists(of: type) { $0.filter { $0.isCancelled !== isCancelled } }
    }
  }

  private func changeLists(
    of type: (any Event.Type)?, _ change: (ContiguousArray<Handler>) -> ContiguousArray<Handler>
  ) {
    let replaced = lists.withLock { lists in
      let forAll = lists[ObjectIdentifier(Others.self)]?.handlers ?? []
      let old =
        type.map { [lists[ObjectIdentifier($0)] ?? List($0, forAll)] } ?? Array(lists.values)
      for list in old {
        let new = List(list.type, change(list.handlers))
        lists[ObjectIdentifier(list.type)] = new
        published.set(new, for: list.type)
      }
      return old
    }
    // What a handler captured is released outside the lock, since a `deinit` may use the bus.
    withExtendedLifetime(replaced) {}
  }
}
