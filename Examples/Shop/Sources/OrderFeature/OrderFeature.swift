import Crosswire
import CrosswireEvents
import SharedModels

/// Way 2: the feature says what it needs, and bootstraps itself from whatever supplies that.
public protocol OrderFeatureNeeds: Sendable {
  var store: any OrderStore { get }
  func product(named name: String) throws -> Product
}

public enum OrderModule: DependencyModule {
  public static func bootstrap(with needs: any OrderFeatureNeeds) {
    Container.bootstrap { $0.register((any OrderFeatureNeeds).self, instance: needs) }
  }

  public static func register(in container: Container) {
    container.register((any OrderHistory).self, scope: .session) {
      StoredOrderHistory(user: $0.values.currentUser, needs: $0.resolve())
    } teardown: { history in
      let unpaid = history.orders.count { !$0.isPaid }
      Container.shared.values.navigator.show("You leave with \(unpaid) unpaid orders.")
    }
  }

  public static func start(in container: Container) async throws {
    @Injected(\.eventBus) var bus
    bus.subscribe(SignedIn.self) { event in
      do {
        try event.session.resolve((any OrderHistory).self).reload()
      } catch {
        event.session.values.navigator.show("Your orders could not be loaded: \(error)")
      }
    }
  }
}
