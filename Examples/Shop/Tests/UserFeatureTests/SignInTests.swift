import Crosswire
import CrosswireTesting
import SharedModels
import Testing
import UserFeature

private struct OnlyAda: ShopAPI {
  func user(named name: String) throws -> User {
    guard name == "ada" else { throw ShopError.unknownUser(name) }
    return User(name: name)
  }
  func product(named name: String) throws -> Product { throw ShopError.unknownProduct(name) }
}

private struct NoScreen: Navigator {
  func show(_ screen: String) {}
}

@Suite(
  .freshContainer { container in
    UserModule.register(in: container)
    container.register((any ShopAPI).self, instance: OnlyAda())
    container.values.navigator = NoScreen()
  })
struct SignInTests {
  var flow: any SignInFlow { Container.shared.values.signInFlow }

  @Test func aSessionHoldsTheUserUntilSignOut() async throws {
    let recorder = EventRecorder()
    let session = try flow.signIn(as: "ada")
    #expect(recorder.events(of: SignedIn.self).map(\.session.values.currentUser.name) == ["ada"])
    #expect(Container.shared.values.currentUser == .guest)
    await flow.signOut(of: session)
    #expect(session.values.currentUser == .guest)
  }

  @Test func anUnknownUserIsRefused() {
    #expect(throws: ShopError.unknownUser("eve")) { try flow.signIn(as: "eve") }
  }
}
