import Crosswire

/// Something that one module tells the others. Events are matched by their exact type.
///
/// ```swift
/// struct SignedIn: Event { let user: String }
/// ```
public protocol Event: Sendable {}

/// Lets modules talk without importing each other.
///
/// ```swift
/// @Injected(\.eventBus) var bus
/// bus.subscribe(SignedIn.self) { print($0.user) }
/// bus.publish(SignedIn(user: "ada"))
/// ```
///
/// A bus has two requirements. Every way to subscribe is built on the second.
public protocol EventBus: Sendable {
  /// Calls the handlers that are subscribed now, in the order of subscription, before returning.
  func publish(_ event: any Event)

  /// Adds a handler for events of exactly `type`, or for all if it is nil. Clients call
  /// `subscribe` instead.
  func addHandler(
    for type: (any Event.Type)?, _ handler: @escaping @Sendable (any Event) -> Void
  ) -> EventSubscription
}

/// Ends a subscription. Dropping it does not: the subscription lasts until it is cancelled.
///
/// ```swift
/// let subscription = bus.subscribe(SignedIn.self) { print($0.user) }
/// subscription.cancel()
/// ```
public struct EventSubscription: Sendable {
  private let onCancel: @Sendable () -> Void

  /// For implementers of ``EventBus``. `cancel` may be called more than once, from any thread.
  public init(cancel: @escaping @Sendable () -> Void) { onCancel = cancel }

  /// Stops delivery. A call of the handler that another thread has begun may still finish.
  public func cancel() { onCancel() }
}

enum EventBusKey: InjectedKey, HarmlessInTests {
  /// A new bus would cut off every subscriber of the old one.
  static let outlastsCacheResets: Void = Engine.locked {
    Engine.shared.bus = ((any EventBus).self, join)
  }

  private static func join(_ bus: Value, to host: Value) {
    let buses = [bus, host].compactMap { ($0.read() as any EventBus) as? LocalEventBus }
    if buses.count == 2 { buses[0].join(buses[1]) }
  }

  static var liveValue: any EventBus { LocalEventBus() }
}

extension InjectedValues {
  /// The bus that the modules of one root share. It follows a registration of ``EventBus``.
  ///
  /// ```swift
  /// @Injected(\.eventBus) var bus
  /// ```
  public var eventBus: any EventBus {
    get { self[EventBusKey.self] }
    set { self[EventBusKey.self] = newValue }
  }
}
