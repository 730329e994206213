import Foundation

public struct User: Codable, Equatable, Sendable {
  public static let guest: User = User(name: "guest")

  public let name: String

  public init(name: String) { self.name = name }
}

public struct Product: Codable, Equatable, Sendable {
  public let name: String
  public let cents: Int

  public init(name: String, cents: Int) {
    self.name = name
    self.cents = cents
  }
}

public struct Order: Codable, Equatable, Identifiable, Sendable {
  public let id: UUID
  public let customer: User
  public let product: Product
  public var isPaid: Bool = false

  public init(id: UUID = UUID(), customer: User, product: Product) {
    self.id = id
    self.customer = customer
    self.product = product
  }
}

public enum ShopError: Error, Equatable {
  case unknownUser(String)
  case unknownProduct(String)
  case unknownOrder
  case alreadyPaid
}
