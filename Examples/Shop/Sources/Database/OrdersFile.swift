import Foundation
import SharedModels

final class OrdersFile: OrderStore, Ledger {
  private let url: URL
  private let lock = NSLock()

  init(url: URL) { self.url = url }

  func orders(of user: User) throws -> [Order] {
    try lock.withLock(read).filter { $0.customer == user }
  }

  func add(_ order: Order) throws {
    try lock.withLock { try write(read() + [order]) }
  }

  func settle(_ order: Order) throws -> Order {
    try lock.withLock {
      var orders = try read()
      guard let index = orders.firstIndex(where: { $0.id == order.id }) else {
        throw ShopError.unknownOrder
      }
      guard !orders[index].isPaid else { throw ShopError.alreadyPaid }
      orders[index].isPaid = true
      try write(orders)
      return orders[index]
    }
  }

  private func read() throws -> [Order] {
    guard FileManager.default.fileExists(atPath: url.path) else { return [] }
    return try JSONDecoder().decode([Order].self, from: Data(contentsOf: url))
  }

  private func write(_ orders: [Order]) throws {
    try JSONEncoder().encode(orders).write(to: url, options: .atomic)
  }
}
