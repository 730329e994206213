import Baseline
import Crosswire
import Harness
import Services

private final class PlainOwner {
  let clock = Statics.clock, store = Statics.store, feed = Statics.feed
}

private final class BaselineOwner {
  @BaselineInjected var clock: any Clock
  @BaselineInjected var store: any Store
  @BaselineInjected var feed: any Feed
}

private final class Owner {
  @Injected var clock: any Clock
  @Injected(\.store) var store
  @Injected(\.feed) var feed
}

func addCachedCases(to rounds: Rounds) {
  Baseline.shared.register((any Clock).self, instance: makeClock())
  Baseline.shared.register((any Store).self, instance: makeStore())
  Baseline.shared.register((any Feed).self, instance: makeFeed())
  Container.shared.register((any Clock).self) { makeClock() }

  rounds.add("floor cached") { keep(Statics.clock) }
  rounds.add("baseline cached") { keep(Baseline.shared.resolve((any Clock).self)) }
  rounds.add("type") { keep(Container.shared.resolve((any Clock).self)) }
  rounds.add("key") { keep(Container.shared.values.store) }
  rounds.add("factory") { keep(Container.shared.feed()) }

  let (plain, baseline, owner) = (PlainOwner(), BaselineOwner(), Owner())
  keep((plain, baseline, owner))
  rounds.add("floor property") { keep(plain.clock) }
  rounds.add("baseline property") { keep(baseline.clock) }
  rounds.add("property type") { keep(owner.clock) }
  rounds.add("property key") { keep(owner.store) }
  rounds.add("property factory") { keep(owner.feed) }

  rounds.add("floor object") {
    let owner = PlainOwner()
    keep((owner, owner.clock, owner.store, owner.feed))
  }
  rounds.add("baseline object") {
    let owner = BaselineOwner()
    keep((owner, owner.clock, owner.store, owner.feed))
  }
  rounds.add("object") {
    let owner = Owner()
    keep((owner, owner.clock, owner.store, owner.feed))
  }
}

/// Cached reads that have more to do than a plain one.
func addHarderCachedCases(to rounds: Rounds) {
  let (container, times) = (Container(), 100_000)
  container.register((any Clock).self) { makeClock() }
  container.register((any Store).self, lifetime: .weak) { makeStore() }
  container.register(Double.self) { container in
    seconds { for _ in 0..<times { keep(container.resolve((any Clock).self)) } }
  }
  rounds.addTimed("in factory") {
    container.resetCaches()
    return container.resolve(Double.self) * 1e9 / Double(times)
  }
  // What a launch does: each factory reads each of its dependencies once.
  for type in manyTypes.prefix(1000) { type.register(in: container) }
  container.register(Float.self) { container in
    Float(seconds { for type in manyTypes.prefix(1000) { type.resolve(from: container) } })
  }
  rounds.addTimed("first in factory") {
    container.resetCache(Float.self)
    for type in manyTypes.prefix(1000) { type.resolve(from: container) }
    return Double(container.resolve(Float.self)) * 1e9 / 1000
  }
  rounds.addTimed("weak") {
    withExtendedLifetime(container.resolve((any Store).self)) {
      seconds { for _ in 0..<times { keep(container.resolve((any Store).self)) } } * 1e9
        / Double(times)
    }
  }
  rounds.addAsync("async", times: times) {
    keep(try await container.resolveAsync((any Clock).self))
  }
}

func addTransientCases(to rounds: Rounds) {
  let (baseline, container) = (Baseline.shared, Container.shared)
  baseline.register((any Job).self) { makeJob() }
  container.register((any Job).self, lifetime: .transient) { makeJob() }
  rounds.add("floor transient") { keep(makeJob()) }
  rounds.add("baseline transient") { keep(Baseline.shared.make((any Job).self)) }
  rounds.add("transient type") { keep(Container.shared.resolve((any Job).self)) }
  rounds.add("transient factory") { keep(Container.shared.job()) }

  func leaf<T>(_ make: @escaping () -> T) {
    baseline.register(T.self, factory: make)
    container.register(T.self, lifetime: .transient, factory: make)
  }
  _ = (leaf(makeN4), leaf(makeN5), leaf(makeN6), leaf(makeN7), leaf(makeN8), leaf(makeN9))
  baseline.register((any N0).self) { makeN0(baseline.make(), baseline.make(), baseline.make()) }
  baseline.register((any N1).self) { makeN1(baseline.make(), baseline.make()) }
  baseline.register((any N2).self) { makeN2(baseline.make(), baseline.make()) }
  baseline.register((any N3).self) { makeN3(baseline.make(), baseline.make()) }
  container.register((any N0).self, lifetime: .transient) {
    makeN0($0.resolve(), $0.resolve(), $0.resolve())
  }
  container.register((any N1).self, lifetime: .transient) { makeN1($0.resolve(), $0.resolve()) }
  container.register((any N2).self, lifetime: .transient) { makeN2($0.resolve(), $0.resolve()) }
  container.register((any N3).self, lifetime: .transient) { makeN3($0.resolve(), $0.resolve()) }
  rounds.add("floor graph", times: 10_000) {
    keep(makeN0(makeN1(makeN4(), makeN5()), makeN2(makeN6(), makeN7()), makeN3(makeN8(), makeN9())))
  }
  rounds.add("baseline graph", times: 10_000) { keep(Baseline.shared.make((any N0).self)) }
  rounds.add("graph", times: 10_000) { keep(Container.shared.resolve((any N0).self)) }
}

func addOverrideCases(to rounds: Rounds) {
  let mock = makeStore()
  func override() {
    withInjectedValues {
      $0.store = mock
    } operation: {
      keep(Container.shared.values.store)
    }
  }
  rounds.add("override", times: 30_000) { override() }
  // A process with no task-local container skips looking for one, so this is the other case.
  rounds.addTimed("type in override") {
    withInjectedValues {
      $0.store = mock
    } operation: {
      seconds { for _ in 0..<100_000 { keep(Container.shared.resolve((any Clock).self)) } } * 1e9
        / 100_000
    }
  }
  rounds.addTimed("override crowded") {
    let crowded = Container()
    for type in manyTypes { type.register(in: crowded) }
    return crowded.withCurrent { seconds { for _ in 0..<30_000 { override() } } * 1e9 / 30_000 }
  }
}

func addScopeCases(to rounds: Rounds) {
  let (app, request) = (Container(), ContainerScope("request"))
  app.register((any Job).self, scope: request) { makeJob() }
  rounds.addAsync("scope", times: 10_000) {
    app.open(request)
    keep(app.resolve((any Job).self))
    await app.close(request)
  }
  rounds.addAsync("scope in a child", times: 10_000) {
    await app.withScope(request) { keep($0.resolve((any Job).self)) }
  }
}

func addThreadCases(to rounds: Rounds) {
  func add(
    _ name: String, _ first: @escaping @Sendable (Int) -> Void,
    _ second: @escaping @Sendable (Int) -> Void
  ) {
    rounds.addTimed("\(name) 1 thread") { perThread([first]) }
    rounds.addTimed("\(name) 2 threads") { perThread([first, second]) }
  }
  Container.shared.register((any Mailer).self) { makeMailer() }
  add(
    "baseline", { for _ in 0..<$0 { keep(Baseline.shared.resolve((any Clock).self)) } },
    { for _ in 0..<$0 { keep(Baseline.shared.resolve((any Store).self)) } })
  add(
    "threads type", { for _ in 0..<$0 { keep(Container.shared.resolve((any Clock).self)) } },
    { for _ in 0..<$0 { keep(Container.shared.resolve((any Mailer).self)) } })
  add(
    "threads key", { for _ in 0..<$0 { keep(Container.shared.values.store) } },
    { for _ in 0..<$0 { keep(Container.shared.values.keyedFeed) } })
  add(
    "threads factory", { for _ in 0..<$0 { keep(Container.shared.feed()) } },
    { for _ in 0..<$0 { keep(Container.shared.madeStore()) } })
}
