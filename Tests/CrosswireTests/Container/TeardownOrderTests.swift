import CrosswireTesting
import Testing

@testable import Crosswire

/// Teardowns that different changes have started.
@Suite(.freshContainer, .stopsIfHung) struct TeardownOrderTests {
  private let app: Container = .shared
  private let log = Log<String>()
  private let entered = Signal()
  private let go = Signal()

  /// A token is built from a reader, which has no teardown, and that from the source.
  private func buildChain(tokenIn scope: ContainerScope?) {
    app.register((any Source).self) {
      Fixed("old")
    } teardown: { [log] _ in
      log.add("source")
    }
    app.register(Reader.self, using: Reader.init)
    app.register(Token.self, scope: scope, using: { (_: Reader) in Token() }) { [self] _ in
      entered.fire()
      await go.wait()
      log.add("token")
    }
    app.open(.session)
    _ = app.resolve(Token.self)
  }

  private func evictSomethingElse() async {
    let done = Signal()
    app.register(Int.self) {
      1
    } teardown: { _ in
      done.fire()
    }
    _ = app.resolve(Int.self)
    app.resetCache(Int.self)
    await done.wait()
  }

  @Test(arguments: [nil, ContainerScope.session], [true, false])
  func aValueOutlastsTheTeardownOfItsDependent(scope: ContainerScope?, isStepwise: Bool) async {
    buildChain(tokenIn: scope)
    if let scope { app.open(scope) } else { app.resetCache(Token.self) }
    await entered.wait()
    if isStepwise { app.resetCache(Reader.self) }
    app.resetCache((any Source).self)
    await evictSomethingElse()
    #expect(log.entries.isEmpty)
    go.fire()
    await app.shutdown(timeLimit: 600)
    #expect(log.entries == ["token", "source"])
  }

  @Test func aShutdownsTimeLimitCountsForATeardownInTheBackground() async {
    defer { go.fire() }
    buildChain(tokenIn: nil)
    app.resetCache(Token.self)
    await entered.wait()
    let faults = await app.shutdown(timeLimit: 0).map(\.description)
    #expect(faults.contains("Crosswire: the teardown of 'Token' overran its 0.0 seconds."))
  }
}
