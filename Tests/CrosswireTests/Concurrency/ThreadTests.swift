import Testing

@testable import Crosswire

@Suite(.serialized) struct ThreadTests {
  let root = Container()

  @Test(arguments: [true, false]) func sixtyFourThreadsBuildOnceWhileOthersGoOn(viaChildren: Bool) {
    let (asking, building, release) = (Latch(64), Latch(), Latch())
    let (builds, tokens) = (Log<Int>(), Log<Token>())
    root.register(Token.self) {
      builds.add(1)
      building.countDown()
      release.wait()
      return Token()
    }
    root.register(Int.self) { 1 }
    let threads = Threads(64) { _ in
      asking.meet()
      tokens.add((viaChildren ? Container(parent: root) : root).resolve())
    }
    building.wait()
    // The factory cannot end before these do, so they do not wait for it.
    root.register(String.self) { "\($0.resolve(Int.self))" }
    #expect((0..<10_000).allSatisfy { _ in root.resolve(String.self) == "1" })
    release.countDown()
    threads.join()
    #expect(builds.entries.count == 1)
    #expect(Set(tokens.entries.map(ObjectIdentifier.init)).count == 1)
  }

  @Test func childrenThatEachNeedTheirOwnValueBuildAtTheSameTime() {
    let together = Latch(8)
    let results = Log<String>()
    root.register(String.self) {
      let number: Int = $0.resolve()
      together.meet()
      return "\(number)"
    }
    Threads(8) { index in
      let request = Container(parent: root)
      request.register(Int.self, instance: index)
      results.add(request.resolve())
    }.join()
    #expect(results.entries.sorted() == (0..<8).map(String.init))
  }

  @Test func aCycleEnteredFromOppositeEndsIsNamed() {
    let entered = Latch(2)
    let paths = Log<[String]>()
    root.register(Int.self) {
      entered.meet()
      return try $0.tryResolve(Bool.self) ? 1 : 0
    }
    root.register(Bool.self, lifetime: .transient) { try $0.tryResolve(String.self).isEmpty }
    root.register(String.self) {
      entered.meet()
      return "\(try $0.tryResolve(Int.self))"
    }
    Threads(2) { index in
      do {
        _ = index == 0 ? try root.tryResolve(Int.self) : try root.tryResolve(String.self).count
      } catch {
        if let error = error as? ResolutionError, error.code == .cycle { paths.add(error.path) }
      }
    }.join()
    #expect(
      Set(paths.entries) == [
        ["Int", "Bool", "String", "Int"], ["String", "Int", "Bool", "String"],
      ])
  }

  @Test func aDiamondEnteredFromOppositeEndsIsNoCycle() {
    let entered = Latch(2)
    let (builds, sums) = (Log<Int>(), Log<Int?>())
    root.register(Int.self) {
      builds.add(1)
      return 1
    }
    for side in ["left", "right"] {
      root.register(Int.self, name: side) {
        entered.meet()
        return try $0.tryResolve(Int.self)
      }
    }
    for (top, sides) in ["0": ["left", "right"], "1": ["right", "left"]] {
      root.register(Int.self, name: top) { container in
        try sides.reduce(0) { try $0 + container.tryResolve(Int.self, name: $1) }
      }
    }
    Threads(2) { sums.add(try? root.tryResolve(Int.self, name: "\($0)")) }.join()
    #expect(sums.entries == [2, 2] && builds.entries.count == 1)
  }

  @Test func changesDuringResolvesGiveTheOldValueOrTheNew() {
    @Sendable func install(_ version: Int) {
      root.atomically { root in
        root.register(Fixed.self, name: "first") { Fixed("\(version)") }
        root.register(Fixed.self, name: "second", instance: Fixed("\(version)"))
      }
    }
    install(0)
    root.register(Reader.self) { Reader(source: $0.resolve(Fixed.self, name: "first")) }
    let isDone = Locked(false)
    let faults = Log<String>()
    let readers = Threads(4) { index in
      let container = index.isMultiple(of: 2) ? root : Container(parent: root)
      while !isDone.withLock({ $0 }) {
        let versions = [
          container.resolve(Fixed.self, name: "first"),
          container.resolve(Fixed.self, name: "second"),
          container.resolve(Reader.self).source, container.resolve(Fixed.self, name: "first"),
        ].map { Int($0.text) ?? -1 }
        if versions != versions.sorted() { faults.add("\(versions)") }
      }
    }
    for version in 1...1000 {
      install(version)
      if version.isMultiple(of: 3) { root.resetCaches() }
    }
    isDone.withLock { $0 = true }
    readers.join()
    #expect(faults.entries == [])
    #expect(root.resolve(Reader.self).source.text == "1000")
  }

  @Test func aResetDuringResolvesNeverShowsAnUnwiredRoot() {
    let root = Container.freshRoot()
    root.context = .live
    let isDone = Locked(false)
    let faults = Log<String>()
    let readers = Threads(3) { _ in
      while !isDone.withLock({ $0 }) {
        // A default shows at once if a reader finds the table half cleared.
        for _ in 0..<100 where root.startCount() == 0 { faults.add("default") }
        let text = root.wired()
        if text != "auto" && text != "explicit" { faults.add(text) }
      }
    }
    for _ in 0..<20_000 {
      root.wired.register { "explicit" }
      root.reset()
    }
    isDone.withLock { $0 = true }
    readers.join()
    #expect(faults.entries == [])
  }

  @Test func otherThreadsWaitForAutoRegister() {
    struct Wiring: AutoRegistering, Sendable {
      let others: Latch, results: Log<Int?>
      func autoRegister() {
        let root = Container.shared
        let started = Latch(4)
        Threads(4) { _ in
          started.countDown()
          results.add(root.resolveIfRegistered(Int.self))
          others.countDown()
        }
        started.wait()
        root.register(Int.self, instance: 1)
      }
    }
    let wiring = Wiring(others: Latch(4), results: Log())
    Container.$extraWiring.withValue(wiring) { _ = Container.freshRoot().wired() }
    wiring.others.wait()
    #expect(wiring.results.entries == [1, 1, 1, 1])
  }

  @Test func aValueBuiltFromARegistrationThatChangedMeanwhileIsNotCached() {
    root.register(Int.self, instance: 1)
    root.register(String.self) { [unowned root] in
      let number: Int = $0.resolve()
      if number == 1 { onAnotherThread { root.register(Int.self, instance: 2) } }
      return "\(number)"
    }
    #expect([root.resolve(String.self), root.resolve(String.self)] == ["1", "2"])
  }

  @Test func aFactoryOrADeinitMayUseTheContainerFromAnyThread() {
    let results = Log<Int>()
    @Sendable func useContainer() {
      root.register(Int.self) { results.entries.count }
      results.add(onAnotherThread { root.resolve(Int.self) })
    }
    root.register(Canary.self) {
      useContainer()
      return Canary(useContainer)
    }
    _ = root.resolve(Canary.self)
    root.resetCaches()
    root.register(Canary.self, instance: Canary(useContainer))
    root.reset()
    #expect(results.entries == [0, 1, 2])
  }

  @Test func aDeinitThatAPropertyReadSetsOffMayChangeAContainer() {
    let property = Injected(\Container.withHelper, from: root)
    #expect(onAnotherThread { property() === property() })
  }
}

extension Container {
  fileprivate var withHelper: Factory<Token> {
    let helper = Canary { self.register(Int.self, instance: 1) }
    return self { withExtendedLifetime(helper) { Token() } }.cached
  }
}
