import Crosswire
import CrosswireEvents
import CrosswireTesting
import OrderFeature
import SharedModels
import Testing

private struct OneOrderEach: OrderFeatureNeeds, OrderStore {
  var store: any OrderStore { self }
  func product(named name: String) -> Product { Product(name: name, cents: 100) }
  func orders(of user: User) -> [Order] { [Order(customer: user, product: product(named: "Mug"))] }
  func add(_ order: Order) {}
}

@Suite(.freshContainer) struct OrderHistoryTests {
  init() { OrderModule.bootstrap(with: OneOrderEach()) }

  @Test(arguments: ["ada", "grace"]) func signingInLoadsThatUsersOrders(name: String) async throws {
    try await Container.shared.load(OrderModule.self)
    withInjectedValues {
      $0.currentUser = User(name: name)
    } operation: {
      Container.shared.values.eventBus.publish(SignedIn(session: .shared))
      #expect(
        Container.shared.resolve((any OrderHistory).self).orders.map(\.customer.name) == [name])
    }
    #expect(Container.shared.resolve((any OrderHistory).self).orders.isEmpty)
  }
}
