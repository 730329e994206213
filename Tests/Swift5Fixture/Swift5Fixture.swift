import Crosswire
import CrosswireEvents

/// Shares its name, and its factory's, with those of `MainActorFixture`.
public struct Twin {
  public init() {}
}

extension Container {
  var twinName: Factory<String> { self { "swift 5" }.cached }
  public var exported: Factory<String> { self { "default" } }
}

public func swift5TwinName() -> String { Container.shared.twinName() }

public func readExportedInItsModule() -> String { Container.shared.exported() }

protocol Speaker { var word: String { get } }

final class Parrot: Speaker {
  var word: String
  init(_ word: String) { self.word = word }
}

enum SpeakerKey: InjectedKey {
  static var liveValue: Speaker = Parrot("live")
}

extension InjectedValues {
  var speaker: Speaker {
    get { self[SpeakerKey.self] }
    set { self[SpeakerKey.self] = newValue }
  }
}

struct Spoke: Event { let word: String }

final class Listener {
  @Injected(\.eventBus) var bus
  @Injected(\.speaker) var speaker
  var heard: [String] = []

  func listen() async {
    bus.subscribe(Spoke.self) { [weak self] in self?.heard.append($0.word) }
    listenAsOwner()
  }

  private func listenAsOwner() {
    bus.subscribe(Spoke.self, owner: self) { owner, event in owner.heard.append(event.word + "!") }
  }
}

public func swift5Conversation() async throws -> [String] {
  let parrot = Parrot("hello")
  Container.shared.register(key: SpeakerKey.self) { parrot }
  Container.shared.registerAsync(Parrot.self) { parrot }
  let listener = Listener()
  await listener.listen()
  listener.bus.publish(Spoke(word: listener.speaker.word))
  return listener.heard + [try await Container.shared.resolveAsync(Parrot.self).word]
}

@MainActor final class Stage {
  init(speaker: Speaker) {}
}

/// A main-actor initializer can be registered from anywhere.
func registerStage(in container: Container) {
  container.register(Stage.self, isolation: .mainActor, using: Stage.init)
  container.register(Stage.self, argument: Speaker.self, isolation: .mainActor, using: Stage.init)
  container.contribute(Stage.self, isolation: .mainActor, using: Stage.init)
}
