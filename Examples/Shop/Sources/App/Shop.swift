import Crosswire
import DI
import Foundation
import SharedModels

@main
struct Shop {
  @Injected(\.signInFlow) var signInFlow
  @Injected(\.navigator) var navigator

  static func main() async throws {
    Container.shared.register((any Navigator).self, instance: Terminal())
    try await Wiring.launch()
    try await Shop().buy("Kettle", as: "ada")
    await Container.shared.shutdown()
  }

  func buy(_ product: String, as name: String) async throws {
    let session = try signInFlow.signIn(as: name)
    let history: any OrderHistory = session.resolve()
    navigator.show("You have \(history.orders.count) earlier orders.")
    let order = try history.order(product)
    navigator.show("Ordered: \(order.product.name).")
    try await Wiring.checkout().pay(for: order)
    try history.reload()
    for order in history.orders.suffix(5) {
      let price = String(format: "%.2f", Double(order.product.cents) / 100)
      navigator.show("  \(order.product.name)  \(price)  \(order.isPaid ? "paid" : "open")")
    }
    await signInFlow.signOut(of: session)
  }
}

private struct Terminal: Navigator {
  func show(_ screen: String) { print(screen) }
}
