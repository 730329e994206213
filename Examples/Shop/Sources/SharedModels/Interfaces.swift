import Crosswire

public protocol ShopAPI: Sendable {
  func user(named name: String) throws -> User
  func product(named name: String) throws -> Product
}

public protocol OrderStore: Sendable {
  func orders(of user: User) throws -> [Order]
  func add(_ order: Order) throws
}

public protocol Ledger: Sendable {
  /// Marks the order as paid, once, and returns it.
  func settle(_ order: Order) throws -> Order
}

public protocol Navigator: Sendable {
  func show(_ screen: String)
}

public protocol SignInFlow: Sendable {
  /// Returns the user's session.
  func signIn(as name: String) throws -> Container
  func signOut(of session: Container) async
}

public protocol OrderHistory: Sendable {
  var orders: [Order] { get }
  func reload() throws
  func order(_ productName: String) throws -> Order
}

public protocol Checkout: Sendable {
  func pay(for order: Order) throws
}
