import Crosswire
import Foundation

public enum SignInFlowKey: PromisedKey {
  public typealias Value = any SignInFlow
}

public enum NavigatorKey: PromisedKey {
  public typealias Value = any Navigator
}

enum CurrentUserKey: InjectedKey {
  static let liveValue: User = .guest
}

enum OrdersFileKey: InjectedKey {
  static var liveValue: URL {
    FileManager.default.temporaryDirectory.appending(path: "crosswire-shop-orders.json")
  }
}

extension ContainerScope {
  /// From signing in to signing out.
  public static let session: ContainerScope = ContainerScope("session")
}

extension InjectedValues {
  public var signInFlow: any SignInFlow { self[SignInFlowKey.self] }

  public var navigator: any Navigator {
    get { self[NavigatorKey.self] }
    set { self[NavigatorKey.self] = newValue }
  }

  public var currentUser: User {
    get { self[CurrentUserKey.self] }
    set { self[CurrentUserKey.self] = newValue }
  }

  public var ordersFile: URL {
    get { self[OrdersFileKey.self] }
    set { self[OrdersFileKey.self] = newValue }
  }
}

extension Container {
  /// Declared here, implemented in Database, used in PaymentFeature and joined in DI.
  public var ledger: Factory<any Ledger> { promised() }
}
