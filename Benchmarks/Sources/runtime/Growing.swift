import CHeap
import Crosswire
import CrosswireEvents
import Foundation
import Harness

/// Work whose time must grow in proportion to its size, and that must leave no memory behind.
struct Growth {
  let name: String
  let size: Int
  let work: @Sendable (_ size: Int) async throws -> Void

  private struct Request { let number: Int }
  private struct Handler { let request: Request }
  private struct Tick: Event {}

  static let all: [Growth] = [
    Growth(name: "children", size: 1000) { size in
      let app = Container()
      app.registerAsync(Handler.self) { container in
        await Task.yield()
        return Handler(request: container.resolve())
      }
      try await concurrently(size) { number in
        let child = Container(parent: app)
        child.register(Request.self, instance: Request(number: number))
        keep(try await child.resolveAsync(Handler.self))
      }
    },
    Growth(name: "requests with a scope", size: 1000) { size in
      let (app, scope) = (Container(), ContainerScope("request"))
      app.register(Handler.self, scope: scope) {
        Handler(request: $0.resolve())
      } teardown: {
        keep($0)
      }
      try await concurrently(size) { number in
        await app.withScope(scope) { child in
          child.register(Request.self, instance: Request(number: number))
          keep(child.resolve(Handler.self))
          await Task.yield()
        }
      }
    },
    Growth(name: "modules", size: 300) { size in
      let app = Container()
      try await app.preload(manyTypes.prefix(size).map { $0.module })
      await app.shutdown()
    },
    Growth(name: "subscribers", size: 1000) { size in
      let bus = LocalEventBus()
      let subscriptions = (0..<size).map { _ in bus.subscribe(Tick.self) { keep($0) } }
      bus.publish(Tick())
      for subscription in subscriptions { subscription.cancel() }
    },
    Growth(name: "waiters", size: 1000) { size in
      let app = Container()
      let (arrivals, arrive) = AsyncStream<Void>.makeStream()
      app.registerAsync(Request.self) {
        for await _ in arrivals.prefix(size) {}
        return Request(number: 0)
      }
      try await concurrently(size) { _ in
        arrive.yield()
        keep(try await app.resolveAsync(Request.self))
      }
    },
    Growth(name: "decorators", size: 200) { size in
      let app = Container()
      app.register(Int.self) { 0 }
      for _ in 0..<size { app.decorate(Int.self) { $0 + 1 } }
      // On the main thread, whose stack is the largest.
      await MainActor.run { keep(app.resolve(Int.self)) }
    },
    Growth(name: "replacements", size: 1000) { size in
      let (app, names) = (Container(), (0..<size).map(String.init))
      for name in names {
        app.register(Int.self, name: name, instance: 1)
        app.register(Request.self, name: name) { Request(number: $0.resolve(name: name)) }
        keep(app.resolve(Request.self, name: name))
      }
      for name in names { app.register(Int.self, name: name, instance: 2) }
    },
  ]

  /// How many times the CPU time ten times the size takes, and the bytes left for each item.
  func measure() async throws -> (ratio: Double, bytesLeft: Double) {
    var (small, large, bytes) = (Double.infinity, Double.infinity, Double.infinity)
    for _ in 0..<7 {
      small = min(small, try await cpuSeconds(size))
      let before = heap_bytes()
      large = min(large, try await cpuSeconds(10 * size))
      bytes = min(bytes, max(0, Double(heap_bytes() - before) / Double(10 * size)))
    }
    return (large / small, bytes)
  }

  private func cpuSeconds(_ size: Int) async throws -> Double {
    let start = clock()
    try await work(size)
    return Double(clock() - start) / Double(CLOCKS_PER_SEC)
  }
}

func concurrently(_ count: Int, _ body: @escaping @Sendable (Int) async throws -> Void) async throws
{
  // Not a task group, which itself takes quadratic time when its children end out of order.
  for task in (0..<count).map({ number in Task { try await body(number) } }) {
    try await task.value
  }
}

private enum Feature<Service: Numbered>: DependencyModule {
  static func register(in container: Container) {
    container.register(Service.self) {
      Service()
    } teardown: { _ in
    }
  }

  static func start(in container: Container) { Service.resolve(from: container) }
}

extension Numbered {
  fileprivate static var module: any DependencyModule.Type { Feature<Self>.self }
}
