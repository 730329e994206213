import CrosswireEvents
import CrosswireTesting
import Testing

@testable import Crosswire

/// Loads and shutdowns that overlap, fail or come late.
@Suite(.freshContainer, .stopsIfHung) struct LifecycleTests {
  private let script = Script()
  private let root: Container = .shared
  private var log: [String] { script.log.entries }

  init() { root.register(Script.self, instance: script) }

  private func registerDatabase(
    in container: Container, opening: Signal? = nil, until: Signal? = nil
  ) {
    container.registerAsync(Token.self) { [script] in
      _ = $0.resolveAll(String.self)
      opening?.fire()
      await until?.wait()
      script.log.add("open")
      return Token()
    } teardown: { [script] _ in
      script.log.add("close")
    }
  }

  @Test func aRollbackTearsDownAValueThatWasStillBeingBuilt() async {
    let (opening, release) = (Signal(), Signal())
    script.on("start Left") { container in
      registerDatabase(in: container, opening: opening, until: release)
      defer { release.fire() }
      _ = try await container.resolveAsync(Token.self)
    }
    script.on("start Right") { _ in
      await opening.wait()
      throw Boom()
    }
    try? await root.load(Top.self)
    await root.shutdown()
    #expect(log.sorted() == ["close", "open", "start Base", "stop Base"])
  }

  @Test func aRollbackGivesBackTheValuesThatCannotBeBuiltAgain() async throws {
    registerDatabase(in: root)
    root.register(Fixed.self, lifetime: .singleton) { Fixed("one") }
    let (database, singleton) = (try await root.resolveAsync(Token.self), root.resolve(Fixed.self))
    script.on("start Base") { container in
      container.register(Token.self) { Token() }
      container.register(Fixed.self) { Fixed("two") }
      throw Boom()
    }
    try? await root.load(Base.self)
    #expect(try root.tryResolve(Token.self) === database && root.resolve(Fixed.self) === singleton)
    await root.shutdown()
    #expect(log == ["open", "close"])
  }

  @Test func aRollbackEndsTheSubscriptionsOfFailedAndPerArgumentFactories() async {
    let bus = root.values.eventBus
    script.on("start Base") { [script] container in
      func listen() { bus.subscribe(Ping.self) { _ in script.log.add("ping") } }
      container.register(Token.self, argument: Int.self, lifetime: .cached) { _, _ in
        listen()
        return Token()
      }
      container.register(Fixed.self) {
        listen()
        throw Boom()
      }
      _ = container.resolve(Token.self, argument: 1)
      _ = try container.tryResolve(Fixed.self)
    }
    try? await root.load(Base.self)
    bus.publish(Ping())
    #expect(log.isEmpty)
  }

  @Test func aPerArgumentValueEndsWithItsModule() async throws {
    script.on("start Left") { [script] container in
      container.register(Token.self, argument: Int.self, lifetime: .cached) { _, _ in
        Token()
      } teardown: { _ in
        script.log.add("close")
      }
    }
    try await root.load(Left.self)
    _ = root.resolve(Token.self, argument: 1)
    await root.shutdown()
    #expect(log.suffix(3) == ["stop Left", "stop Base", "close"])
  }

  @Test func aValueThatLandsAfterTheShutdownIsTornDown() async throws {
    let (opening, release, closed) = (Signal(), Signal(), Signal())
    root.registerAsync(Token.self) {
      opening.fire()
      await release.wait()
      return Token()
    } teardown: { _ in
      closed.fire()
    }
    async let token = root.resolveAsync(Token.self)
    await opening.wait()
    #expect(await root.shutdown(timeLimit: 0).map(\.code) == [.timedOut])
    release.fire()
    _ = try await token
    try await closed.waitUnlessCancelled()
  }

  @Test func aRollbackTearsDownWhatItEvictsAndNothingElse() async throws {
    for name in ["user", "bystander"] {
      root.register(Reader.self, name: name) {
        Reader(source: name == "user" ? $0.resolve() : $0.values.source)
      } teardown: { [script] _ in
        script.log.add("close \(name)")
      }
    }
    root.values.source = Fixed("key")
    let bystander = root.resolve(Reader.self, name: "bystander")
    let child = Container(parent: root)
    child.register(Int.self) {
      $0.resolve((any Source).self).text.count
    } teardown: { [script] _ in
      script.log.add("close the child's")
    }
    script.on("start Base") { container in
      container.register((any Source).self) { Fixed("module") }
      _ = (container.resolve(Reader.self, name: "user"), child.resolve(Int.self))
      throw Boom()
    }
    try? await root.load(Base.self)
    #expect(log == ["close the child's", "close user"])
    #expect(root.resolve(Reader.self, name: "bystander") === bystander)
    await root.shutdown()
    #expect(log.dropFirst(2) == ["close bystander"])
  }

  @Test func aLaterLoadSparesAnAsyncValueAndOwesTheOthersTheirTeardowns() async throws {
    root.register(Int.self) {
      $0.resolveAll(String.self).count
    } teardown: { [script] in
      script.log.add("close \($0)")
    }
    script.on("start Base") { container in
      registerDatabase(in: container)
      _ = (try await container.resolveAsync(Token.self), container.resolve(Int.self))
    }
    try await root.load(Base.self)
    let database = root.resolve(Token.self)
    try await root.load(Left.self)
    #expect(root.resolve(Token.self) === database && root.resolve(Int.self) == 2)
    await root.shutdown()
    #expect(log.filter { $0.hasPrefix("close") }.sorted() == ["close", "close 1", "close 2"])
  }

  @Test func aTaskThatStartBeginsMayLoadADependent() async throws {
    let background = Locked<Task<Void, any Error>?>(nil)
    script.on("start Base") { container in
      background.withLock { $0 = Task { try await container.load(Left.self) } }
      while Engine.locked({ container.moduleRegistry.runs.count }) != 2 {
        await Task.yield()
      }
    }
    try await TimeLimit.$patience.withValue(100) { try await root.load(Base.self) }
    try await background.withLock { $0 }?.value
    #expect(log == ["start Base", "start Left"])
  }

  @Test func aStartThatWaitsForSuchATaskIsACycleAfterAll() async {
    script.on("start Base") { container in
      try await Task { try await container.load(Left.self) }.value
    }
    let error = await #expect(throws: LifecycleError.self) {
      try await TimeLimit.$patience.withValue(0) { try await root.load(Base.self) }
    }
    #expect((error?.underlyingError as? LifecycleError)?.code == .cycle)
  }

  @Test(arguments: ["shutdown", "reset"], [true, false])
  func aStartThatEndsLateLeavesNothingRunning(ending: String, succeeds: Bool) async throws {
    let (entered, release, late) = (Signal(), Signal(), Signal())
    let bus = LocalEventBus()
    script.on("start Base") { [script] container in
      entered.fire()
      await release.wait()
      bus.subscribe(Ping.self) { _ in script.log.add("ping") }
      container.register(Script.self, instance: script)
      late.fire()
      if !succeeds { throw Boom() }
    }
    let load = Task { try await root.load(Base.self) }
    await entered.wait()
    if ending == "reset" { root.reset() } else { await root.shutdown(timeLimit: 0) }
    let error = await #expect(throws: LifecycleError.self) { try await load.value }
    #expect(error?.code == .interrupted)
    release.fire()
    await late.wait()
    while root.resolveIfRegistered(Script.self) != nil {
      try await Task.sleep(nanoseconds: 100_000)
    }
    bus.publish(Ping())
    #expect(log == (succeeds ? ["start Base", "stop Base"] : []))
  }

  @Test func aResetWhileAFailedLoadIsTakenBackLetsBothEnd() async {
    script.on("start Left") { _ in throw Boom() }
    script.on("stop Base") { $0.reset() }
    let error = await #expect(throws: LifecycleError.self) { try await root.load(Left.self) }
    #expect(error?.code == .startFailed)
    #expect(await root.shutdown().isEmpty)
    #expect(log == ["start Base", "stop Base"])
  }

  @Test func aLateStartIsTakenBackIfItReturnsWhileOtherModulesStop() async throws {
    let (entered, release, lateStop, ended) = (Signal(), Signal(), Signal(), Signal())
    script.on("start Base") { [script] container in
      entered.fire()
      await release.wait()
      container.register(Script.self, instance: script)
    }
    script.on("stop Fake") { _ in
      release.fire()
      await lateStop.wait()
    }
    script.on("stop Base") { _ in
      lateStop.fire()
      await ended.wait()
    }
    try await root.load(Fake.self)
    Task { try? await root.load(Base.self) }
    await entered.wait()
    let late = Engine.locked { root.run(of: DependencyID(Base.self))! }
    root.reset()
    _ = await root.end(draining: false) {}
    ended.fire()
    while Engine.locked({ late.journal.isStarting }) { await Task.yield() }
    #expect(root.resolveIfRegistered(Script.self) == nil)
  }

  @Test(arguments: [true, false])
  func whatAHandlerDoesIsNotThePublishersWork(fromAFactory: Bool) async throws {
    struct SignedIn: Event {}
    let (bus, flow) = (LocalEventBus(), Container(parent: root))
    bus.subscribe(SignedIn.self) { [script] _ in
      bus.subscribe(Ping.self) { _ in script.log.add("ping") }
    }
    flow.register(Void.self) { bus.publish(SignedIn()) }
    script.on("start Base") { fromAFactory ? $0.resolve(Void.self) : bus.publish(SignedIn()) }
    try await flow.load(Base.self)
    await flow.shutdown()
    bus.publish(Ping())
    #expect(log.last == "ping")
  }

  @Test func aShutdownKeepsNoTimerOfAFinishedTeardown() async {
    weak var child: Container?
    weak var token: Token?
    do {
      let request = Container(parent: root)
      request.register(Token.self, factory: Token.init) { _ in }
      (child, token) = (request, request.resolve(Token.self))
      await request.shutdown(timeLimit: 600)
    }
    while child != nil || token != nil, !Task.isCancelled { await Task.yield() }
    #expect(child == nil && token == nil)
  }
}
