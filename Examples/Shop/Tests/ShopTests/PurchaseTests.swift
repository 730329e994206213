import Crosswire
import CrosswireTesting
import DI
import Foundation
import PaymentFeature
import SharedModels
import Testing

private struct NoScreen: Navigator {
  func show(_ screen: String) {}
}

@Suite(
  .freshContainer { container in
    container.values.navigator = NoScreen()
    container.values.ordersFile = FileManager.default.temporaryDirectory.appending(
      path: "\(UUID()).json")
    try await Wiring.launch()
  })
struct PurchaseTests {
  var root: Container { .shared }

  @Test func aPaidOrderIsThereAtTheNextSignInAndForNobodyElse() async throws {
    defer { try? FileManager.default.removeItem(at: root.values.ordersFile) }
    let flow = root.values.signInFlow
    let session = try flow.signIn(as: "ada")
    let order = try session.resolve((any OrderHistory).self).order("Teapot")
    #expect(!root.isLoaded(PaymentModule.self))
    try await Wiring.checkout().pay(for: order)
    #expect(root.isLoaded(PaymentModule.self))
    await flow.signOut(of: session)

    let orders = try ["ada", "grace"].map {
      try flow.signIn(as: $0).resolve((any OrderHistory).self).orders
    }
    #expect(orders.map { $0.map(\.isPaid) } == [[true], []])
  }

  @Test func everythingIsWired() async throws {
    _ = try await Wiring.checkout()
    #expect(await verifyWiring(root).isEmpty)
  }
}
