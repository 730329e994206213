import Crosswire
import Database
import Networking
import OrderFeature
import PaymentFeature
import SharedModels
import UserFeature

/// The one module that sees every feature and every implementation.
public enum Wiring {
  public static func launch() async throws {
    // Way 1: a central module calls each feature's `register(in:)`.
    await Container.bootstrap { container in
      NetworkingModule.register(in: container)
      DatabaseModule.register(in: container)
      UserModule.register(in: container)
    }
    OrderModule.bootstrap(with: OrderNeeds())
    try await Container.shared.preload([OrderModule.self])
  }

  public static func checkout() async throws -> any Checkout {
    try await Container.shared.load(PaymentModule.self)
    return Container.shared.resolve((any Checkout).self)
  }
}

private struct OrderNeeds: OrderFeatureNeeds {
  @Injected var store: any OrderStore
  @Injected var api: any ShopAPI

  func product(named name: String) throws -> Product { try api.product(named: name) }
}

// Way 4: a promise, kept before anything can ask for it.
// swift-format-ignore: AvoidRetroactiveConformances
extension Container: @retroactive AutoRegistering {
  public nonisolated func autoRegister() {
    ledger.register { DatabaseModule.makeLedger(in: self) }
  }
}
