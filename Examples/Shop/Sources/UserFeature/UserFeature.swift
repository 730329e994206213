import Crosswire
import CrosswireEvents
import SharedModels

/// Way 3: the feature is an interface behind a key, and its coordinator stays internal.
public enum UserModule {
  public static func register(in container: Container) {
    container.register(key: SignInFlowKey.self) { SignInCoordinator() }
  }
}

struct SignInCoordinator: SignInFlow {
  @Injected var api: any ShopAPI
  @Injected(\.navigator) var navigator
  @Injected(\.eventBus) var bus
  @Injected(\.container) var container

  func signIn(as name: String) throws -> Container {
    let session = Container(parent: container)
    session.values.currentUser = try api.user(named: name)
    session.open(.session)
    navigator.show("Welcome, \(name).")
    bus.publish(SignedIn(session: session))
    return session
  }

  func signOut(of session: Container) async {
    for fault in await session.close(.session) { navigator.show("\(fault)") }
    session.reset()
    navigator.show("Signed out.")
  }
}
