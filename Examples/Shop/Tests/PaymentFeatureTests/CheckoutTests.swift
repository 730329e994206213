import Crosswire
import CrosswireTesting
import PaymentFeature
import SharedModels
import Testing

private struct StubLedger: Ledger {
  var failure: ShopError?

  func settle(_ order: Order) throws -> Order {
    if let failure { throw failure }
    return order
  }
}

@Suite(.freshContainer { PaymentModule.register(in: $0) }) struct CheckoutTests {
  let order = Order(customer: .guest, product: Product(name: "Mug", cents: 100))
  let recorder = EventRecorder()

  @Test func aPaymentIsAnnounced() throws {
    Container.shared.ledger.register { StubLedger() }
    try Container.shared.resolve((any Checkout).self).pay(for: order)
    #expect(recorder.events(of: OrderPaid.self) == [OrderPaid(order: order)])
  }

  @Test func aRefusedPaymentIsNot() {
    Container.shared.ledger.register { StubLedger(failure: .alreadyPaid) }
    #expect(throws: ShopError.alreadyPaid) {
      try Container.shared.resolve((any Checkout).self).pay(for: order)
    }
    #expect(recorder.events.isEmpty)
  }
}
