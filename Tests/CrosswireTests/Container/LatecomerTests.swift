import CrosswireTesting
import Testing

@testable import Crosswire

private final class Watcher { @Injected(\.container) var container }
private protocol Routing: AnyObject {}
@MainActor private final class Router: @MainActor Routing {}

/// Those who come after an end, or are still at work during one.
@Suite(.freshContainer, .stopsIfHung) struct LatecomerTests {
  private let app: Container = .shared
  private let log = Log<String>()

  @Test func whatALateObjectChangesReachesNoSuccessor() async {
    app.register(LazyReader.self, scope: .session) { LazyReader() }
    app.logIn("ada")
    let late = app.resolve(LazyReader.self)
    await app.close(.session)
    app.logIn("grace")
    let current = app.resolve(LazyReader.self)
    late.container.register(Int.self, instance: 1)
    late.container.resetCache(LazyReader.self)
    late.container.resetCaches()
    late.container.open(.session)
    late.container.reset()
    #expect(!app.isRegistered(Int.self))
    #expect(app.resolve(LazyReader.self) === current && current.source.text == "grace")
  }

  @Test func aSessionsObjectCanChangeAccounts() async {
    app.register(LazyReader.self, scope: .session) { LazyReader() }
    app.register(Watcher.self, scope: .session) { Watcher() }
    app.logIn("ada")
    let (settings, bystander) = (app.resolve(LazyReader.self), app.resolve(Watcher.self))
    for name in ["grace", "alan"] {
      await settings.container.close(.session)
      bystander.container.open(.session)
      #expect(!app.isOpen(.session))
      settings.container.open(.session) { $0.register((any Source).self, instance: Fixed(name)) }
      await bystander.container.close(.session)
      #expect(app.resolve((any Source).self).text == name)
    }
    app.logIn("edsger")
    await settings.container.close(.session)
    #expect(app.isOpen(.session))
  }

  @Test(arguments: [true, false]) func aTurnEndsWithTheNextSessionOrAReset(resets: Bool) async {
    app.register(Watcher.self, scope: .session) { Watcher() }
    app.logIn("ada")
    let late = app.resolve(Watcher.self)
    await late.container.close(.session)
    app.logIn("grace")
    if resets { app.reset() } else { await app.close(.session) }
    late.container.open(.session)
    #expect(!app.isOpen(.session))
  }

  @Test func aLoginThatThrewCanBeTriedAgain() async {
    app.register(Watcher.self, scope: .session) { Watcher() }
    app.logIn("ada")
    let settings = app.resolve(Watcher.self)
    await settings.container.close(.session)
    #expect(throws: CancellationError.self) {
      try settings.container.open(.session) { _ in throw CancellationError() }
    }
    settings.container.open(.session)
    #expect(app.isOpen(.session))
  }

  @Test func anObjectMayOutliveTheContainerWhoseScopeItClosed() async {
    var own: Container? = Container()
    own?.register(Watcher.self, scope: .session) { Watcher() }
    own?.open(.session)
    let late = own!.resolve(Watcher.self)
    await late.container.close(.session)
    own = nil
    #expect(await late.container.close(.session).isEmpty)
  }

  @Test func whatAPropertysTransientWasBuiltFromOutlastsItsObject() async {
    let log = log
    app.register(String.self) {
      "host"
    } teardown: { _ in
      log.add("host")
    }
    app.register((any Source).self, lifetime: .transient) { Fixed($0.resolve()) }
    app.register(LazyReader.self) {
      LazyReader()
    } teardown: { _ in
      log.add("reader")
    }
    _ = app.resolve(LazyReader.self).source
    await app.shutdown()
    #expect(log.entries == ["reader", "host"])
  }

  @Test func aChildCannotCloseItsParentsScopeAndSaysSo() async {
    let child = Container(parent: app)
    #expect(await child.close(.session).isEmpty)
    app.logIn("ada")
    #expect(await child.close(.session).map(\.code) == [.stillOpen])
    child.open(.session)
    #expect(await child.close(.session).isEmpty)
    #expect(app.isOpen(.session))
  }

  @Test(arguments: [true, false])
  func whatAPropertyHasReadIsTornDownAfterItsObject(closes: Bool) async {
    let log = log
    app.register(String.self, scope: .session) {
      "host"
    } teardown: { _ in
      log.add("host")
    }
    app.register((any Source).self, scope: .session) {
      Fixed($0.resolve())
    } teardown: { _ in
      log.add("source")
    }
    app.register(LazyReader.self, scope: .session) {
      LazyReader()
    } teardown: { _ in
      log.add("reader")
    }
    app.register(Int.self, scope: .session) {
      $0.resolve(LazyReader.self).source.text.count
    } teardown: { _ in
      log.add("count")
    }
    app.open(.session)
    _ = app.resolve(LazyReader.self).source
    _ = app.resolve(Int.self)
    if !closes { app.resetCaches() }
    await app.close(.session)
    #expect(log.entries == ["count", "reader", "source", "host"])
  }

  @Test func whatWasBuiltFromAnObjectGoesFirstThoughThatReadsIt() async {
    let log = log
    app.register(LazyReader.self) {
      LazyReader()
    } teardown: { _ in
      log.add("reader")
    }
    app.register((any Source).self) { container in
      _ = container.resolve(LazyReader.self)
      return Fixed("source")
    } teardown: { _ in
      log.add("source")
    }
    _ = app.resolve(LazyReader.self).source
    await app.shutdown()
    #expect(log.entries == ["source", "reader"])
  }

  @Test func anEvictedObjectsTeardownReadsWhatWasReplaced() async {
    let log = log
    app.register((any Source).self, instance: Fixed("ada"))
    app.register(LazyReader.self) {
      let reader = LazyReader()
      _ = reader.source
      return reader
    } teardown: {
      log.add($0.source.text)
    }
    _ = app.resolve(LazyReader.self)
    app.register((any Source).self, instance: Fixed("grace"))
    await app.shutdown()
    #expect(log.entries == ["ada"])
  }

  @Test func shutdownWaitsForABuildThatOutlastedItsSession() async {
    let (log, began, mayEnd) = (log, Signal(), Signal())
    app.registerAsync(Int.self, scope: .session) {
      began.fire()
      await mayEnd.wait()
      return 1
    } teardown: { _ in
      log.add("torn down")
    }
    app.open(.session)
    let caller = Task { [app] in try await app.resolveAsync(Int.self) }
    await began.wait()
    await app.close(.session)
    Task { [app] in
      while Engine.locked({ app.node.endings.isEmpty }), log.entries.isEmpty { await Task.yield() }
      mayEnd.fire()
    }
    await app.shutdown()
    #expect(log.entries == ["torn down"])
    log.add("over")
    _ = await caller.result
  }

  @Test func anOverrideKeepsWhatIsSetOnceItHasReturned() async {
    let mayEnd = Signal()
    let (reader, task) = withInjectedValues { _ in
    } operation: {
      (LazyReader(), Task { await mayEnd.wait() })
    }
    reader.container.register((any Source).self, instance: Fixed("mock"))
    mayEnd.fire()
    await task.value
    for _ in 0..<100 { await Task.yield() }
    #expect(reader.source.text == "mock")
  }

  @Test func anOptionalReadOfWhatWasBuiltFromASessionIsNilAfterIt() async {
    struct Badge { @Injected var reader: Reader? }
    app.register(Reader.self, using: Reader.init)
    app.logIn("ada")
    let badge = Badge()
    #expect(badge.reader?.source.text == "ada")
    await app.close(.session)
    #expect(badge.reader == nil && app.resolveIfRegistered(Reader.self) == nil)
    #expect(throws: ResolutionError.self) { try app.tryResolve(Reader.self) }
  }

  @Test(arguments: [true, false])
  func aRequestGoesOnSeeingTheAppThatEndsMeanwhile(isInChild: Bool) async {
    weak var gone: Token?
    app.register(Token.self) { Token() }
    app.register((any Source).self) { Fixed("old") }
    await (isInChild ? Container(parent: app) : app).withScope(.session) { request in
      gone = request.resolve(Token.self)
      await app.shutdown()
      app.register((any Source).self) { Fixed("new") }
      #expect(gone != nil && request.resolveIfRegistered(Token.self) === gone)
      #expect(request.resolveIfRegistered((any Source).self)?.text == "old")
    }
    #expect(gone == nil)
  }

  @Test func aRequestInASessionGoesOnSeeingIt() async {
    let session = app.open(.session) { $0.register((any Source).self, instance: Fixed("ada")) }
    await session.withScope(ContainerScope("request")) { request in
      await app.close(.session)
      app.logIn("grace")
      #expect(request.resolveIfRegistered((any Source).self)?.text == "ada")
    }
  }

  @Test func whatARunningBuildChangesReachesNoSuccessor() async {
    let (entered, go) = (Signal(), Signal())
    app.registerAsync(Token.self, scope: .session) { container in
      entered.fire()
      await go.wait()
      container.register(Int.self, instance: 1)
      await container.close(.session)
      return Token()
    }
    app.logIn("ada")
    async let token = app.resolveAsync(Token.self)
    await entered.wait()
    app.logIn("grace")
    go.fire()
    _ = try? await token
    #expect(app.isOpen(.session) && !app.isRegistered(Int.self))
  }

  @Test func aRequestDoesNotKeepTheOneThatStartedIt() async {
    let (app, started, done) = (app, Signal(), Signal())
    weak var first: Token?
    app.register(Token.self, scope: .session) { Token() }
    await app.withScope(.session) { request in
      first = request.resolve(Token.self)
      Task {
        await app.withScope(.session) { _ in
          _ = Task { await done.wait() }
        }
        started.fire()
      }
    }
    await started.wait()
    for _ in 0..<5000 where first != nil { try? await Task.sleep(nanoseconds: 1_000_000) }
    #expect(first == nil)
    done.fire()
  }

  @Test func aRequestThatWasResetStillEnds() async {
    await app.withScope(.session) { [log] request in
      request.reset()
      request.register(Token.self, factory: { Token() }, teardown: { _ in log.add("closed") })
      _ = request.resolve(Token.self)
    }
    #expect(log.entries == ["closed"])
  }

  @Test func anOverrideKeepsAMockThatWasSetAfterAnObjectWasMade() {
    app.register(LazyReader.self, lifetime: .transient) { LazyReader() }
    let reader = withInjectedValues {
      _ = $0.container.resolve(LazyReader.self)
      $0.container.register((any Source).self, instance: Fixed("mock"))
    } operation: {
      let reader = LazyReader()
      Container.shared.register(Int.self, instance: 1)
      reader.container.withCurrent {}
      #expect(Container.shared.isRegistered(Int.self))
      return reader
    }
    #expect(reader.source.text == "mock")
  }

  @MainActor @Test func aWeakValueWithAnIsolatedConformanceIsReadOnAnyThread() async {
    app.register((any Routing).self, lifetime: .weak) { Router() }
    let router: AnyObject = app.resolve((any Routing).self)
    let seen = await Task.detached { [app] in ObjectIdentifier(app.resolve((any Routing).self)) }
      .value
    let isSame = seen == ObjectIdentifier(router)
    #expect(isSame)
  }

  @Test func shutdownWaitsForASessionsValueThatIsBeingBuilt() async {
    let (entered, go) = (Signal(), Signal())
    app.register(Token.self, factory: { Token() }, teardown: { [log] _ in log.add("database") })
    app.registerAsync(Int.self, scope: .session) {
      _ = $0.resolve(Token.self)
      entered.fire()
      await go.wait()
      return 1
    } teardown: { [log] _ in
      log.add("socket")
    }
    app.open(.session)
    async let socket = app.resolveAsync(Int.self)
    await entered.wait()
    async let faults = app.shutdown(timeLimit: 100)
    while app.isRegistered(Token.self) { await Task.yield() }
    go.fire()
    _ = await (faults, try? socket)
    #expect(log.entries == ["socket", "database"])
  }

  @Test func aWeakValueThatComesAndGoesDuringABuildDoesNotOutdateIt() {
    app.register(Token.self, lifetime: .weak) { Token() }
    app.register(Reader.self) {
      for _ in 0..<2 { _ = $0.resolve(Token.self) }
      return Reader(source: Fixed(""))
    }
    #expect(app.resolve(Reader.self) === app.resolve(Reader.self))
  }

  @Test func anIncludedContainerKeepsItsAsyncValuesAndItsScopes() async throws {
    let payments = Container()
    payments.registerAsync(Token.self) { Token() }
    payments.register(Int.self, scope: .session) { 1 }
    let database = try await payments.resolveAsync(Token.self)
    app.include(payments)
    #expect(try app.tryResolve(Token.self) === database)
    payments.open(.session)
    #expect(payments.resolveIfRegistered(Int.self) == 1)
    await payments.close(.session)
    #expect(!payments.isOpen(.session))
    await payments.withScope(.session) { #expect($0.resolveIfRegistered(Token.self) === database) }
  }
}
