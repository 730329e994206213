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
  private func buildChain(tokenIn scope: ContainerScope?, first: @escaping () -> Void = {}) {
    app.register((any Source).self) {
      Fixed("old")
    } teardown: { [log] _ in
      log.add("source")
    }
    app.register(Reader.self, using: Reader.init)
    func token(from _: Reader) -> Token { Token() }
    app.register(Token.self, scope: scope, using: token) { [self] _ in
      first()
      entered.fire()
      await go.wait()
      log.add("token")
    }
    app.open(.session)
    _ = app.resolve(Token.self)
  }

  /// An unrelated teardown runs meanwhile, which gives the source's a chance to run too early.
  private func expectTokenFirst() async {
    let done = Signal()
    app.register(Int.self) {
      1
    } teardown: { _ in
      done.fire()
    }
    _ = app.resolve(Int.self)
    app.resetCache(Int.self)
    await done.wait()
    #expect(log.entries.isEmpty)
    go.fire()
    await app.shutdown(timeLimit: 600)
    #expect(log.entries == ["token", "source"])
  }

  @Test(arguments: [nil, ContainerScope.session], [true, false])
  func aValueOutlastsTheTeardownOfItsDependent(scope: ContainerScope?, isStepwise: Bool) async {
    buildChain(tokenIn: scope)
    if let scope { app.open(scope) } else { app.resetCache(Token.self) }
    await entered.wait()
    if isStepwise { app.resetCache(Reader.self) }
    app.resetCache((any Source).self)
    await expectTokenFirst()
  }

  @Test func twoEvictionsInARowKeepTheOrder() async {
    buildChain(tokenIn: nil)
    app.resetCache(Reader.self)
    await entered.wait()
    app.resetCache((any Source).self)
    await expectTokenFirst()
  }

  @Test func soDoesAnEvictionThatTheTeardownMakes() async {
    buildChain(tokenIn: .session) { [app] in app.resetCache((any Source).self) }
    app.open(.session)
    await entered.wait()
    await expectTokenFirst()
  }

  @Test func aChildsShutdownReportsItsOwnValuesFault() async {
    app.register(Reader.self, using: Reader.init) { _ in throw Boom() }
    let child = Container(parent: app)
    child.register((any Source).self, instance: Fixed("ada"))
    _ = child.resolve(Reader.self)
    child.resetCache(Reader.self)
    #expect(await child.shutdown().map(\.code) == [.teardownFailed])
    #expect(await app.shutdown().isEmpty)
  }

  @Test func aTeardownReadsWhatWentWithItsValue() async throws {
    app.registerAsync((any Source).self) { Fixed("built") }
    app.register(LazyReader.self) {
      LazyReader()
    } teardown: { [log] in
      log.add($0.source.text)
    }
    _ = (try await app.resolveAsync((any Source).self), app.resolve(LazyReader.self))
    app.resetCaches()
    await app.close(.session, timeLimit: 600)
    #expect(log.entries == ["built"])
  }

  @Test func butAnObjectThatStaysReadsTheNewValue() async {
    app.register(LazyReader.self, lifetime: .singleton) { LazyReader() }
    let supervisor = app.resolve(LazyReader.self)
    app.register((any Source).self) {
      Fixed("old")
    } teardown: { [log] _ in
      log.add(supervisor.source.text)
    }
    _ = supervisor.source
    app.register((any Source).self) { Fixed("new") }
    await app.close(.session, timeLimit: 600)
    #expect(log.entries == ["new"])
  }

  @Test func andNeverAnotherChildsValue() async throws {
    app.register(Int.self, instance: 1)
    app.registerAsync((any Source).self) {
      Fixed("\($0.resolve(String.self))\($0.resolve(Int.self))")
    }
    func reader(_: String, _: Int) -> LazyReader { LazyReader() }
    app.register(LazyReader.self, using: reader) { [log] in log.add($0.source.text) }
    let children = [Container(parent: app), Container(parent: app)]
    for (child, name) in zip(children, ["ada", "grace"]) {
      child.register(String.self, instance: name)
      _ = (try await child.resolveAsync((any Source).self), child.resolve(LazyReader.self))
    }
    app.register(Int.self, instance: 2)
    await app.close(.session, timeLimit: 600)
    withExtendedLifetime(children) { #expect(log.entries == ["grace1", "ada1"]) }
  }

  @Test func aValueThatAPromiseBuiltIsEvictedByItsType() async {
    app.register((any Source).self) {
      Fixed("old")
    } teardown: { [log] in
      log.add($0.text)
    }
    let first = app.promisedSource() as? Fixed
    app.resetCache((any Source).self)
    await app.close(.session, timeLimit: 600)
    #expect(log.entries == ["old"] && app.promisedSource() as? Fixed !== first)
  }

  @Test func aShutdownsTimeLimitCountsForATeardownInTheBackground() async {
    defer { go.fire() }
    buildChain(tokenIn: nil)
    app.resetCache(Token.self)
    await entered.wait()
    let faults = await app.shutdown(timeLimit: 0).map(\.description)
    #expect(faults.contains("Crosswire: the teardown of 'Token' overran its 0.0 seconds."))
  }

  @Test(arguments: [nil, ContainerScope.session])
  func anObjectGoesBeforeWhatItsTransientHasRead(scope: ContainerScope?) async {
    final class Uploader { @Injected var helper: LazyReader }
    app.register((any Source).self, scope: .session) {
      Fixed("")
    } teardown: { [log] _ in
      log.add("source")
    }
    app.register(LazyReader.self, lifetime: .transient) { LazyReader() }
    app.register(Uploader.self, scope: scope) {
      Uploader()
    } teardown: { [log] _ in
      log.add("uploader")
    }
    // With no scope, it is older than the session.
    if scope == nil { _ = app.resolve(Uploader.self) }
    app.open(.session)
    _ = app.resolve(Uploader.self).helper.source
    await app.shutdown()
    #expect(log.entries == ["uploader", "source"])
  }
}
