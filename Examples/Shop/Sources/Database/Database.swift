import Crosswire
import SharedModels

public enum DatabaseModule {
  public static func register(in container: Container) {
    container.register(OrdersFile.self) { OrdersFile(url: $0.values.ordersFile) }
    container.register((any OrderStore).self) { $0.resolve(OrdersFile.self) }
  }

  public static func makeLedger(in container: Container) -> any Ledger {
    container.resolve(OrdersFile.self)
  }
}
