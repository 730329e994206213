import CrosswireTesting
import Testing

@testable import Crosswire

@Suite(.freshContainer, .timeLimit(.minutes(2))) struct AsyncFactoryTests {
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

  @MainActor @Test(arguments: [Lifetime.cached, .transient])
  func itHopsForAClassThatTheMainThreadRegistered(lifetime: Lifetime) async throws {
    @MainActor final class Router { nonisolated let isFromMainThread = System.isMainThread }
    actor Worker { nonisolated let isFromMainThread = System.isMainThread }
    root.register(Router.self, lifetime: lifetime) { Router() }
    root.register(Worker.self, lifetime: lifetime) { Worker() }
    root.register(Bool.self, lifetime: lifetime) { System.isMainThread }
    root.register([Bool].self, lifetime: lifetime) { [$0.resolve(Router.self).isFromMainThread] }
    let task = Task.detached { [root] in
      let nested = try await root.resolveAsync([Bool].self)
      root.resetCaches()
      let router = try await root.resolveAsync(Router.self)
      let worker = try await root.resolveAsync(Worker.self)
      return nested + [
        router.isFromMainThread, worker.isFromMainThread, try await root.resolveAsync(),
      ]
    }
    #expect(try await task.value == [true, true, false, false])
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
