import Crosswire
import CrosswireEvents

/// What the modules of one test do, found through its container.
final class Script: Sendable {
  let log = Log<String>()
  let steps: Locked<[String: @Sendable (Container) async throws -> Void]> = Locked([:])

  func on(_ step: String, _ action: (@Sendable (Container) async throws -> Void)?) {
    steps.withLock { $0[step] = action }
  }

  func play(_ step: String, in container: Container) async throws {
    try await steps.withLock { $0[step] }?(container)
    log.add(step)
  }
}

protocol Scripted: DependencyModule {}

extension Scripted {
  static func register(in container: Container) {
    container.register(String.self, name: "\(self)") {
      "\(self)"
    } teardown: { [weak container] in
      container?.resolve(Script.self).log.add("close \($0)")
    }
    container.contribute(String.self) { "\(self)" }
  }
  static func start(in container: Container) async throws {
    try await container.resolve(Script.self).play("start \(self)", in: container)
  }
  static func stop(in container: Container) async {
    try? await container.resolve(Script.self).play("stop \(self)", in: container)
  }
}

enum Base: Scripted {}
enum Fake: Scripted {}
enum Left: Scripted { static let requires: [any DependencyModule.Type] = [Base.self] }
enum Right: Scripted { static let requires: [any DependencyModule.Type] = [Base.self] }
enum Top: Scripted {
  static let requires: [any DependencyModule.Type] = [Left.self, Right.self]
}
enum Hen: Scripted { static var requires: [any DependencyModule.Type] { [Egg.self] } }
enum Egg: Scripted { static var requires: [any DependencyModule.Type] { [Hen.self] } }
struct Ping: Event {}
