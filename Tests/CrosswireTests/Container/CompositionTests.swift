import Crosswire
import CrosswireTesting
import Testing

@Suite(.freshContainer) struct CompositionTests {
  let root = Container()

  private func wrap(_ container: Container, _ mark: String) {
    container.decorate((any Source).self) { Fixed("\(mark)(\($0.text))") }
  }

  private func text(_ container: Container) -> String { container.resolve((any Source).self).text }

  @Test func contributionsKeepTheirOrderAndAChildAppends() {
    #expect(root.resolveAll(Int.self).isEmpty)
    let child = Container(parent: root)
    child.contribute(Int.self) { 3 }
    root.contribute(Int.self) { 1 }
    root.contribute(Int.self) { 2 }
    #expect(root.resolveAll(Int.self) == [1, 2])
    #expect(child.resolveAll(Int.self) == [1, 2, 3])
    #expect(root.resolveIfRegistered(Int.self) == nil)
  }

  @Test func readingACollectionCountsAsUse() {
    root.register(String.self) { "\($0.resolveAll(Int.self))" }
    #expect(root.resolve(String.self) == "[]")
    let child = Container(parent: root)
    child.contribute(Int.self) { 2 }
    #expect(child.resolve(String.self) == "[2]")
    root.contribute(Int.self) { 1 }
    #expect([root, child].map { $0.resolve(String.self) } == ["[1]", "[1, 2]"])
  }

  @Test func aLongCollectionIsFreedWithoutRecursion() {
    let count = onAnotherThread(stackSize: 512 << 10) {
      let container = Container()
      for number in 0..<20_000 { container.contribute(Int.self, lifetime: .transient) { number } }
      return container.resolveAll(Int.self).count
    }
    #expect(count == 20_000)
  }

  @Test func decoratorsApplyWheneverTheyWereMade() {
    wrap(root, "a")
    root.register((any Source).self) { Fixed("x") }
    wrap(root, "b")
    #expect(text(root) == "b(a(x))")
    root.register((any Source).self, instance: Fixed("y"))
    #expect(text(root) == "b(a(y))")
    #expect(root.values.source.text == "b(a(y))")
  }

  @Test(arguments: [Lifetime.transient, .cached, .singleton])
  func aDecoratorHasTheLifetimeOfWhatItWraps(lifetime: Lifetime) {
    root.register(Reader.self, lifetime: lifetime) { Reader(source: Fixed("")) }
    root.decorate(Reader.self) { Reader(source: $0.source) }
    #expect((root.resolve(Reader.self) === root.resolve(Reader.self)) == (lifetime != .transient))
  }

  @Test func aChildDecoratesItsParentsValueForItselfAlone() {
    root.register((any Source).self) { Fixed("x") }
    root.register(Reader.self, using: Reader.init)
    wrap(root, "a")
    let (decorating, overriding) = (Container(parent: root), Container(parent: root))
    wrap(decorating, "b")
    overriding.register((any Source).self, instance: Fixed("mock"))
    let texts = { [root, decorating, overriding].map { $0.resolve(Reader.self).source.text } }
    #expect(texts() == ["a(x)", "b(a(x))", "mock"])
    root.register((any Source).self) { Fixed("y") }
    #expect(texts() == ["a(y)", "b(a(y))", "mock"])
  }

  @Test func keysAndFactoriesAreDecoratedOverTheirDefaults() {
    root.decorate(key: SourceKey.self) { Fixed("k(\($0.text))") }
    root.origin.decorate { Fixed("f(\($0.text))") }
    #expect([root.values.source.text, root.origin().text] == ["k(test)", "f(default)"])
    root.register((any Source).self, instance: Fixed("x"))
    #expect(root.values.source.text == "k(x)")
  }

  @Test func aBootstrapSeesItsOwnWorkAndOthersWaitUntilItEnds() {
    root.register((any Source).self, instance: Fixed("old"))
    root.register(Reader.self, using: Reader.init)
    wrap(root, "a")
    _ = root.resolve(Reader.self)
    var (inside, other, seen) = (nil as Reader?, nil as Threads?, Log<String>())
    root.withCurrent {
      Container.bootstrap { container in
        #expect(container === root)
        container.register((any Source).self, instance: Fixed("new"))
        inside = container.resolve()
        other = Threads { [seen] _ in seen.add(root.resolve(Reader.self).source.text) }
        sleepOneMillisecond()
        container.register((any Source).self, name: "other", instance: Fixed(""))
        #expect(seen.entries.isEmpty)
      }
    }
    other?.join()
    #expect(inside?.source.text == "a(new)" && seen.entries == ["a(new)"])
    #expect(root.resolve(Reader.self) === inside)
  }

  @Test func aThrowDiscardsOnlyItsOwnBootstrapAndWhatWasBuiltFromIt() {
    Container.shared.register(String.self, lifetime: .singleton) { "\($0.resolve(Int.self))" }
    Container.bootstrap { outer in
      outer.register(Int.self, instance: 1)
      try? Container.bootstrap { inner in
        inner.register(Int.self, instance: 2)
        #expect(inner.resolve(String.self) == "2")
        throw Boom()
      }
      Container.bootstrap { $0.register(Bool.self, instance: true) }
    }
    #expect(Container.shared.resolve(String.self) == "1")
    #expect(Container.shared.resolve(Bool.self))
  }

  @Test func aFailedBootstrapTakesWhatReachedItThroughASingleton() {
    root.register((any Source).self, instance: Fixed("real"))
    root.register(Reader.self, lifetime: .singleton, using: Reader.init)
    root.register(String.self) { $0.resolve(Reader.self).source.text }
    try? root.atomically { root in
      root.register((any Source).self, instance: Fixed("staged"))
      #expect(root.resolve(String.self) == "staged")
      throw Boom()
    }
    #expect(root.resolve(String.self) == "real")
  }

  @Test func aFailedBootstrapGivesBackTheValuesThatItEvicted() {
    root.register((any Source).self, instance: Fixed("real"))
    let child = Container(parent: root)
    child.register(Reader.self, using: Reader.init)
    let before = child.resolve(Reader.self)
    try? root.atomically { root in
      root.register((any Source).self, instance: Fixed("staged"))
      #expect(child.resolve(Reader.self).source.text == "staged")
      throw Boom()
    }
    #expect(child.resolve(Reader.self) === before)
    root.register((any Source).self, instance: Fixed("new"))
    #expect(child.resolve(Reader.self).source.text == "new")
  }
}
