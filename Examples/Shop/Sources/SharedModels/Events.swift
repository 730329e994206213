import Crosswire
import CrosswireEvents

public struct SignedIn: Event {
  /// The child container that lasts until the user signs out.
  public let session: Container

  public init(session: Container) { self.session = session }
}

public struct OrderPaid: Event, Equatable {
  public let order: Order

  public init(order: Order) { self.order = order }
}
