import CrosswireTesting
import Foundation
import Testing

@testable import Crosswire

/// Who waits for which build, and where it runs.
// One at a time, since each may block a thread of the cooperative pool until the main actor is free.
@Suite(.freshContainer, .serialized, .stopsIfHung) struct SharingTests {
  let root = Container()

  @Test(arguments: [true, false]) func aSingletonOfABootstrapIsTheOnlyOne(isCommitted: Bool) {
    let (builds, seen) = (Log<Int>(), Log<String>())
    root.register((any Source).self, instance: Fixed("old"))
    root.register(Reader.self, lifetime: .singleton) {
      builds.add(1)
      return Reader(source: $0.resolve())
    }
    var other: Threads?
    try? root.atomically { root in
      root.register((any Source).self, instance: Fixed("staged"))
      _ = root.resolve(Reader.self)
      other = Threads { _ in seen.add(root.resolve(Reader.self).source.text) }
      while Engine.locked({ Engine.shared.blockedThreads.isEmpty }) { sched_yield() }
      if !isCommitted { throw Boom() }
    }
    other?.join()
    #expect(seen.entries == [isCommitted ? "staged" : "old"])
    #expect(builds.entries.count == (isCommitted ? 1 : 2))
  }

  @Test(arguments: [true, false]) func anAsyncResolveEndsWhileItsInputKeepsChanging(decorated: Bool)
    async throws
  {
    root.register(Int.self, instance: 0)
    root.registerAsync(String.self) { [unowned root] in
      let number: Int = $0.resolve()
      await Task.detached { root.register(Int.self, instance: number + 1) }.value
      return "\(number)"
    }
    if decorated { root.decorate(String.self) { $0 } }
    #expect(
      try await [root.resolveAsync(String.self), root.resolveAsync(String.self)] == ["0", "1"])
  }

  @Test func childrenThatGuessedWrongBuildTheirOwnValuesTogether() async throws {
    let (count, arrived, together) = (20, Locked(0), Signal())
    root.registerAsync(String.self) {
      for _ in 0..<50 { await Task.yield() }
      let number: Int = $0.resolve()
      let isLast = arrived.withLock {
        $0 += 1
        return $0 == count
      }
      if isLast { together.fire() }
      try await together.waitUnlessCancelled()
      return "\(number)"
    }
    let requests = (0..<count).map { number in
      Task {
        let child = Container(parent: root)
        child.register(Int.self, instance: number)
        return try await child.resolveAsync(String.self)
      }
    }
    for (number, request) in requests.enumerated() {
      #expect(try await request.value == "\(number)")
    }
  }

  @Test(arguments: [Lifetime.transient, .cached], [true, false])
  func aNestedMainActorFactoryGetsItsHop(lifetime: Lifetime, inAsyncFactory: Bool) async throws {
    root.register(Int.self, lifetime: lifetime, isolation: .mainActor) { container in
      MainActor.assumeIsolated { container.resolve(String.self).count }
    }
    root.register(String.self, instance: "live")
    if inAsyncFactory {
      root.registerAsync(Double.self) { Double($0.resolve(Int.self)) }
    } else {
      root.register(Double.self) { Double($0.resolve(Int.self)) }
    }
    #expect(try await Task.detached { try await root.resolveAsync(Double.self) }.value == 4)
    root.register(String.self, instance: "changed")
    #expect(try await Task.detached { try await root.resolveAsync(Double.self) }.value == 7)
  }

  @MainActor @Test func theMainThreadRunsTheHopOfABuildThatItWaitsFor() async throws {
    let entered = Latch()
    root.register(Int.self, isolation: .mainActor) { 1 }
    root.register(String.self) { @Sendable in
      entered.countDown()
      return "\($0.resolve(Int.self))"
    }
    let other = Task.detached { try await root.resolveAsync(String.self) }
    entered.wait()
    #expect(root.resolve(String.self) == "1")
    #expect(try await other.value == "1")
  }

  @Test(arguments: [1, 13, 150]) func aTaskBelongsToTheOwnerOfItsValueAtAnyDepth(depth: Int) async {
    let go = Signal()
    root.register(String.self, instance: "live")
    root.register(Task<String, Never>.self, name: "\(depth)") {
      Task {
        await go.wait()
        return Container.shared.resolve(String.self)
      }
    }
    for level in 0..<depth {
      root.register(Task<String, Never>.self, name: "\(level)") {
        _ = $0.resolve(String.self)
        return $0.resolve(name: "\(level + 1)")
      }
    }
    let child = Container(parent: root)
    child.register(String.self, instance: "fake")
    let task = onAnotherThread {
      child.withCurrent { child.resolve(Task<String, Never>.self, name: "0") }
    }
    go.fire()
    #expect(await task.value == "live")
  }
}
