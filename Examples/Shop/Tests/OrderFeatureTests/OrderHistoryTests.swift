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

private struct Shown: Event, Equatable { let screen: String }

private struct PublishedScreens: Navigator {
  @Injected(\.eventBus) var bus
  func show(_ screen: String) { bus.publish(Shown(screen: screen)) }
}

@Suite(.freshContainer { $0.values.navigator = PublishedScreens() }) struct OrderHistoryTests {
  init() { OrderModule.bootstrap(with: OneOrderEach()) }

  @Test(arguments: ["ada", "grace"]) func aSessionHasThatUsersOrdersUntilItEnds(name: String)
    async throws
  {
    let (app, recorder) = (Container.shared, EventRecorder())
    try await app.load(OrderModule.self)
    await app.withScope(.session) { session in
      session.values.currentUser = User(name: name)
      session.values.eventBus.publish(SignedIn(session: session))
      #expect(session.resolve((any OrderHistory).self).orders.map(\.customer.name) == [name])
    }
    #expect(recorder.events(of: Shown.self) == [Shown(screen: "You leave with 1 unpaid orders.")])
    #expect(throws: ResolutionError.self) { try app.tryResolve((any OrderHistory).self) }
  }
}
