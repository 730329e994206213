import Foundation
import SharedModels

final class StoredOrderHistory: OrderHistory, @unchecked Sendable {
  private let user: User
  private let needs: any OrderFeatureNeeds
  /// Guards `loaded`.
  private let lock = NSLock()
  private var loaded: [Order] = []

  init(user: User, needs: any OrderFeatureNeeds) {
    self.user = user
    self.needs = needs
  }

  var orders: [Order] { lock.withLock { loaded } }

  func reload() throws {
    try lock.withLock { loaded = try needs.store.orders(of: user) }
  }

  func order(_ productName: String) throws -> Order {
    let order = Order(customer: user, product: try needs.product(named: productName))
    try needs.store.add(order)
    try reload()
    return order
  }
}
