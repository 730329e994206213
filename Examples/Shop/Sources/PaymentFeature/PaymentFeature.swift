import Crosswire
import CrosswireEvents
import SharedModels

/// Loaded on the first payment.
public enum PaymentModule: DependencyModule {
  public static func register(in container: Container) {
    container.register((any Checkout).self) { LedgerCheckout() }
  }

  public static func start(in container: Container) async throws {
    container.values.navigator.show("The till is open.")
  }

  public static func stop(in container: Container) async {
    container.values.navigator.show("The till is closed.")
  }
}

struct LedgerCheckout: Checkout {
  @Injected(\.ledger) var ledger
  @Injected(\.eventBus) var bus

  func pay(for order: Order) throws {
    bus.publish(OrderPaid(order: try ledger.settle(order)))
  }
}
