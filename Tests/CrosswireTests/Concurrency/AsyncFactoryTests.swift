import CrosswireTesting
import Testing

@testable import Crosswire

@Suite(.freshContainer, .stopsIfHung) struct AsyncFactoryTests {
  let root = Container()

  @Test func fiftyWaitersShareOneBuildAndOneMayBeCancelled() async throws {
    let (entered, release) = (Signal(), Signal())
    let builds = Log<Int>()
    root.registerAsync(Token.self) {
      builds.add(1)
      entered.fire()
      await release.wait()
      try Task.checkCancellation()
      return Token()
    }
    let first = Task { try await root.resolveAsync(Token.self) }
    await entered.wait()
    let others = (0..<50).map { _ in Task { try await root.resolveAsync(Token.self) } }
    first.cancel()
    await #expect(throws: CancellationError.self) { try await first.value }
    release.fire()
    for other in others { #expect(try await other.value === root.resolve(Token.self)) }
    #expect(builds.entries.count == 1)
  }

  @Test func aThrowIsNotCachedAndASynchronousResolveFailsByName() async throws {
    let attempts = Log<Int>()
    root.registerAsync(Int.self) {
      attempts.add(1)
      if attempts.entries.count == 1 { throw Boom() }
      return 5
    }
    await #expect(throws: Boom.self) { try await root.resolveAsync(Int.self) }
    #expect(
      expectFatalError { _ = root.resolve(Int.self, line: 1) } == """
        Crosswire: 'Int' has an async factory, and is not built yet.
          asked for at: \(#fileID):1
          to fix: first call 'try await container.resolveAsync(Int.self)'
        """)
    root.decorate(Int.self) { $0 * 2 }
    #expect(try await root.resolveAsync(Int.self) == 10)
  }

  @Test func readsAfterASuspensionCountAsUse() async throws {
    root.register((any Source).self, instance: Fixed("real"))
    root.registerAsync(Reader.self) { container in
      await Task.yield()
      return Reader(source: container.resolve())
    }
    root.registerAsync(String.self) { try await $0.resolveAsync(Reader.self).source.text }
    let child = Container(parent: root)
    child.register((any Source).self, instance: Fixed("mock"))
    #expect(try await child.resolveAsync(String.self) == "mock")
    #expect(try await root.resolveAsync(String.self) == "real")
    root.register((any Source).self, instance: Fixed("new"))
    #expect(try await root.resolveAsync(String.self) == "new")
  }

  @Test(arguments: [true, false]) func anAsyncCycleIsNamed(fromBothEnds: Bool) async {
    let (first, second) = (Signal(), Signal())
    root.registerAsync(Int.self) {
      first.fire()
      if fromBothEnds { await second.wait() }
      return try await $0.resolveAsync(String.self).count
    }
    root.registerAsync(String.self) {
      second.fire()
      await first.wait()
      return "\(try await $0.resolveAsync(Int.self))"
    }
    let other = fromBothEnds ? Task { try await root.resolveAsync(String.self) } : nil
    let error = await #expect(throws: ResolutionError.self) {
      try await root.resolveAsync(Int.self)
    }
    #expect(
      error?.code == .cycle && error?.path.count == 3 && error?.path.first == error?.path.last)
    _ = await other?.result
  }

  @Test func itHopsToTheMainActor() async throws {
    root.register(Int.self, isolation: .mainActor) { MainActor.assumeIsolated { 1 } }
    #expect(try await Task.detached { try await root.resolveAsync(Int.self) }.value == 1)
  }

  @MainActor @Test(arguments: [Lifetime.cached, .transient], [true, false])
  func aClosureRunsOnTheActorThatItWasWrittenOn(lifetime: Lifetime, awaits: Bool) async throws {
    root.register(Bool.self, name: "main", lifetime: lifetime) { System.isMainThread }
    root.register(Bool.self, name: "free", lifetime: lifetime) { @Sendable in System.isMainThread }
    root.register([Bool].self, lifetime: lifetime) { @Sendable in
      [$0.resolve(name: "main"), $0.resolve(name: "free")]
    }
    root.decorate([Bool].self, name: "wrapped") { $0 + [System.isMainThread] }
    root.register([Bool].self, name: "wrapped", instance: [])
    let task = Task.detached { [root] in
      let nested = awaits ? try await root.resolveAsync([Bool].self) : root.resolve([Bool].self)
      return nested + root.resolve([Bool].self, name: "wrapped")
    }
    #expect(try await task.value == [true, false, true])
  }

  @MainActor @Test func aResolveThatTheMainThreadWaitsForFailsByName() {
    root.register(Int.self) { 1 }
    let message = onAnotherThread { [root] in
      MainThreadJob.$patience.withValue(0) {
        do { return "\(try root.tryResolve(Int.self))" } catch { return "\(error)" }
      }
    }
    #expect(message.contains("'@Sendable in'"))
  }

  @Test func itAwaitsWhatAnInitializerNeedsAtAnyDepth() async throws {
    struct Page { let reader: Reader, token: Token? }
    root.register(String.self, instance: "a")
    root.registerAsync((any Source).self) { Fixed($0.resolve()) }
    root.registerAsync(Token.self) { Token() }
    root.register(Reader.self, lifetime: .transient, using: Reader.init)
    root.register(Page.self, using: Page.init)
    for text in ["a", "b"] {
      root.register(String.self, instance: text)
      let page = try await root.resolveAsync(Page.self)
      #expect(page.reader.source.text == text && page.token != nil)
    }
  }

  @Test func aFailureThatAChildsOverrideCausedStaysThere() async throws {
    let (entered, release) = (Signal(), Signal())
    root.register(Bool.self, instance: true)
    root.registerAsync(Int.self) {
      entered.fire()
      await release.wait()
      guard $0.resolve(Bool.self) else { throw Boom() }
      return 1
    }
    let child = Container(parent: root)
    child.register(Bool.self, instance: false)
    let inChild = Task { try await child.resolveAsync(Int.self) }
    await entered.wait()
    async let inRoot = root.resolveAsync(Int.self)
    for _ in 0..<20 { await Task.yield() }
    release.fire()
    #expect(try await inRoot == 1)
    await #expect(throws: Boom.self) { try await inChild.value }
  }
}

@MainActor private final class Stage {
  init(token: Token) { MainActor.assertIsolated() }
}

@Suite(.stopsIfHung) struct MainActorInitializerTests {
  @Test func oneIsRegisteredFromAnywhereAndBuiltOnlyThere() async throws {
    let app = Container()
    app.register(Token.self) { Token() }
    app.register(Stage.self, isolation: .mainActor, using: Stage.init)
    let error = #expect(throws: ResolutionError.self) { try app.tryResolve(Stage.self) }
    #expect(error?.code == .wrongIsolation)
    #expect(try await app.resolveAsync(Stage.self) === app.resolve(Stage.self))
  }
}
