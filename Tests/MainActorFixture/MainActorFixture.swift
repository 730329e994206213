import Crosswire
import CrosswireEvents

/// Shares its name, and its factory's, with those of `Swift5Fixture`.
public nonisolated struct Twin {
  public init() {}
}

extension Container {
  nonisolated var twinName: Factory<String> { self { "main actor" }.cached }
  var router: Factory<Router> { self { Router() }.cached.mainActor }
}

public nonisolated func mainActorTwinName() -> String { Container.shared.twinName() }

final class Router {
  var screens: [String] = []
}

final class Screen {
  let router: Router
  init(router: Router) { self.router = router }
}

enum TitleKey: InjectedKey {
  static let liveValue = "home"
}

struct Opened: Event { let title: String }

enum Screens: DependencyModule {
  static func register(in container: Container) {
    container.register(Router.self, isolation: .mainActor) { Router() }
    container.register(Screen.self, isolation: .mainActor, using: Screen.init)
  }
}

public func mainActorNavigation() async throws -> [String] {
  try await Container.shared.load(Screens.self)
  let screen: Screen = Container.shared.resolve()
  @Injected(\.eventBus) var bus
  await withCheckedContinuation { delivered in
    bus.subscribeOnMainActor(Opened.self) { event in
      screen.router.screens.append(event.title)
      delivered.resume()
    }
    bus.publish(Opened(title: Container.shared.values[TitleKey.self]))
  }
  return screen.router.screens + Container.shared.router().screens
}
