import CrosswireEvents
import CrosswireTesting
import Testing

@testable import Crosswire

@Suite(.freshContainer, .stopsIfHung) struct ModuleTests {
  private let script = Script()
  private let root: Container = .shared
  private var log: [String] { script.log.entries }

  init() { root.register(Script.self, instance: script) }

  @Test func independentModulesStartTogetherYetContributeInOrder() async throws {
    let rightStarted = Signal()
    script.on("start Left") { _ in await rightStarted.wait() }
    script.on("start Right") { _ in rightStarted.fire() }
    #expect(!root.isLoaded(Top.self))
    try await withThrowingTaskGroup(of: Void.self) { group in
      for _ in 0..<20 { group.addTask { try await root.load(Top.self) } }
      group.addTask { try await root.preload([Left.self, Right.self]) }
      try await group.waitForAll()
    }
    #expect(log.sorted() == ["start Base", "start Left", "start Right", "start Top"])
    #expect(log.first == "start Base" && log.last == "start Top" && root.isLoaded(Top.self))
    #expect(root.resolveAll(String.self) == ["Base", "Left", "Right", "Top"])
  }

  @Test func loadedModulesAreListedWithTheirTimes() async throws {
    try await root.load(Left.self)
    let modules = root.loadedModules
    #expect(modules.map { "\($0.type)" } == ["Base", "Left"])
    #expect(modules.allSatisfy { $0.startDuration > 0 })
  }

  @Test func aFailedStartIsUndoneAndCanBeTriedAgain() async throws {
    root.register(String.self, name: "Left", instance: "earlier")
    let leftStarted = Signal()
    script.on("start Left") { _ in leftStarted.fire() }
    script.on("start Right") { _ in
      await leftStarted.wait()
      while !Container.shared.isLoaded(Left.self) { await Task.yield() }
    }
    script.on("start Top") { _ in throw Boom() }
    let error = await #expect(throws: LifecycleError.self) { try await root.load(Top.self) }
    #expect(error?.description == "Crosswire: the module 'Top' failed to start: Boom()")
    #expect(log.suffix(3) == ["stop Right", "stop Left", "stop Base"])
    #expect(root.resolveAll(String.self).isEmpty && root.loadedModules.isEmpty)
    #expect(root.resolveIfRegistered(String.self, name: "Top") == nil)
    #expect(root.resolve(String.self, name: "Left") == "earlier")
    script.on("start Top", nil)
    try await root.load(Top.self)
    #expect(root.loadedModules.count == 4)
  }

  @Test func aFailureSparesWhatAnotherLoadNeeds() async throws {
    let (entered, release) = (Signal(), Signal())
    script.on("start Left") { _ in
      entered.fire()
      await release.wait()
      throw Boom()
    }
    let failing = Task { try await root.load(Left.self) }
    await entered.wait()
    try await root.load(Right.self)
    release.fire()
    await #expect(throws: LifecycleError.self) { try await failing.value }
    #expect(log == ["start Base", "start Right"] && root.isLoaded(Base.self))
  }

  @Test func aFailureCancelsASiblingThatIsStillStarting() async {
    let entered = Signal()
    script.on("start Left") { _ in
      entered.fire()
      try await Signal().waitUnlessCancelled()
    }
    script.on("start Right") { _ in
      await entered.wait()
      throw Boom()
    }
    let error = await #expect(throws: LifecycleError.self) { try await root.load(Top.self) }
    #expect(error?.subject == "Right" && log == ["start Base", "stop Base"])
  }

  @Test func cyclesAreErrorsWithTheirPath() async {
    let declared = await #expect(throws: LifecycleError.self) { try await root.load(Hen.self) }
    #expect(declared?.description == "Crosswire: modules need each other: Hen -> Egg -> Hen")
    script.on("start Base") { try await $0.load(Left.self) }
    let nested = await #expect(throws: LifecycleError.self) { try await root.load(Base.self) }
    let cause = nested?.underlyingError as? LifecycleError
    #expect(cause?.description == "Crosswire: modules need each other: Base -> Left -> Base")
  }

  @Test func cancellingOneWaiterSparesTheOthers() async throws {
    let (entered, release) = (Signal(), Signal())
    script.on("start Base") { _ in
      entered.fire()
      await release.wait()
      try Task.checkCancellation()
    }
    let first = Task { try await root.load(Base.self) }
    await entered.wait()
    let second = Task { try await root.load(Base.self) }
    first.cancel()
    await #expect(throws: CancellationError.self) { try await first.value }
    release.fire()
    try await second.value
    #expect(log == ["start Base"])
  }

  @Test func shutdownRunsOnceInReverseAndTearsDownOnlyWhatWasBuilt() async throws {
    try await root.load(Left.self)
    root.register(Int.self) {
      $0.resolve(String.self, name: "Base").count
    } teardown: { [script] _ in
      script.log.add("close its user")
      throw Boom()
    }
    _ = root.resolve(Int.self)
    async let first = root.shutdown()
    async let second = root.shutdown()
    let failures = await Set((first + second).map(\.description))
    #expect(log.dropFirst(2) == ["stop Left", "stop Base", "close its user", "close Base"])
    #expect(failures == ["Crosswire: the teardown of 'Int' threw: Boom()"])
    #expect(!root.isLoaded(Base.self) && root.resolveIfRegistered(Int.self) == nil)
  }

  @Test func theRealTimeLimitEndsAStopThatNeverReturns() async throws {
    let release = Signal()
    defer { release.fire() }
    script.on("stop Base") { _ in await release.wait() }
    try await root.load(Base.self)
    let faults = await root.shutdown(timeLimit: 0).map(\.description)
    #expect(faults == ["Crosswire: the stop of 'Base' overran its 0.0 seconds."])
    #expect(!root.isLoaded(Base.self))
  }

  @Test func aChildEndsOnlyWhatBelongsToIt() async throws {
    try await root.load(Base.self)
    let child = Container(parent: root)
    try await child.load(Left.self)
    _ = ["Base", "Left"].map { child.resolve(String.self, name: $0) }
    #expect(child.isLoaded(Base.self) && !root.isLoaded(Left.self))
    await child.shutdown()
    #expect(log == ["start Base", "start Left", "stop Left", "close Left"])
    #expect(root.isLoaded(Base.self))
  }

  @Test func aTestReplacesAWholeModule() async throws {
    root.replace(Base.self, with: Fake.self)
    try await root.load(Left.self)
    #expect(log == ["start Fake", "start Left"] && root.isLoaded(Base.self))
    #expect(
      expectFatalError { root.replace(Left.self, with: Fake.self) }?.contains("loaded already")
        == true)
  }

  @Test(arguments: ["shutdown", "reset", "failure"])
  func subscriptionsMadeInStartEndWithTheModule(ending: String) async throws {
    let bus = root.values.eventBus
    script.on("start Base") { [script] _ in bus.subscribe(Ping.self) { _ in script.log.add("ping") }
    }
    script.on("start Left") { _ in
      bus.publish(Ping())
      if ending == "failure" { throw Boom() }
    }
    try? await root.load(Left.self)
    if ending == "shutdown" { await root.shutdown() } else if ending == "reset" { root.reset() }
    bus.publish(Ping())
    #expect(log.filter { $0 == "ping" }.count == 1)
  }

  @Test func aFailedLoadLeavesWhatWasThereBefore() async {
    let root = Container.freshRoot()
    enum Failing: DependencyModule {
      static func register(in container: Container) {}
      static func start(in container: Container) async throws { throw Boom() }
    }
    try? await root.load(Failing.self)
    #expect(root.wired() == "auto")

    root.register(Script.self, instance: script)
    root.register(Int.self, instance: 0)
    root.register(Bool.self, lifetime: .singleton) {
      $0.resolve(Int.self) == 0
    } teardown: { [script] _ in
      script.log.add("closed")
    }
    _ = root.resolve(Bool.self)
    script.on("start Base") { $0.register(Int.self, instance: 1) }
    script.on("start Left") {
      $0.register(Int.self, instance: 2)
      throw Boom()
    }
    try? await root.load(Left.self)
    #expect(root.resolve(Int.self) == 0 && log == ["start Base", "stop Base"])
  }

  @Test func theSubscriptionOfAChildsValueEndsWithTheChild() async {
    root.register(Reader.self) { [script] in
      $0.values.eventBus.subscribe(Ping.self) { _ in script.log.add("ping") }
      return Reader(source: $0.resolve())
    }
    let session = Container(parent: root)
    session.register((any Source).self, instance: Fixed("user"))
    _ = session.resolve(Reader.self)
    root.values.eventBus.publish(Ping())
    await session.shutdown()
    root.values.eventBus.publish(Ping())
    #expect(log == ["ping"])
  }

  @Test func shutdownWaitsForAValueThatIsBeingBuiltAndTearsItDown() async {
    let (entered, release) = (Signal(), Signal())
    root.registerAsync(Token.self) {
      entered.fire()
      await release.wait()
      return Token()
    } teardown: { [script] _ in
      try await Task.sleep(nanoseconds: 20_000_000)
      script.log.add("closed")
    }
    async let token = root.resolveAsync(Token.self)
    await entered.wait()
    async let faults = root.shutdown(timeLimit: 100)
    while root.isRegistered(Token.self) { await Task.yield() }
    release.fire()
    _ = await (faults, try? token)
    #expect(log == ["closed"])
  }
}
