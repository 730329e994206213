import CrosswireTesting
import Testing

@testable import Crosswire

extension Container {
  fileprivate var page: ParameterFactory<Int, Fixed> { self { Fixed("\($0)") }.cached }
}

@Suite struct ArgumentTests {
  let container = Container()

  @Test func anArgumentConvertsAsInAnyCall() {
    func close() {}
    @Sendable func count() -> Int { 3 }
    container.register(Reader.self, argument: (any Source).self) { Reader(source: $1) }
    container.register(Int.self, argument: (width: Int, height: Int).self) { $1.width * $1.height }
    container.register(Int.self, argument: (() throws -> Int).self) { try $1() }
    container.register(Bool.self, argument: (@MainActor @Sendable () -> Void).self) { _, _ in true }
    container.register(String.self, argument: Int?.self) { "\($1 ?? 0)" }
    #expect(container.resolve(Reader.self, argument: Fixed("a")).source.text == "a")
    #expect(container.resolve(Reader?.self, argument: Fixed("b"))?.source.text == "b")
    #expect(container.resolve(Int.self, argument: (2, 4)) == 8)
    #expect(container.resolve(Int.self, argument: count) == 3)
    #expect(container.resolve(Bool.self, argument: close))
    #expect(container.resolve(String.self, argument: 5) == "5")
    container.register(Double.self, argument: (() -> Int)?.self) { Double($1?() ?? 0) }
    #expect(container.resolve(Double.self, argument: count) == 3)
  }

  @Test func oneThatDoesNotConvertFailsByName() {
    container.register(Int.self, argument: (() -> Int).self) { $1() }
    for resolve in [
      { _ = container.resolve(Int.self, argument: { "text" }) },
      { _ = container.resolve(Int.self, argument: { () throws -> Int in 1 }) },
      { _ = container.resolve(Int.self, argument: { () async -> Int in 1 }) },
    ] {
      #expect(expectFatalError(resolve)?.contains("near miss: 'Int(() -> Int)'") == true)
    }
  }

  @Test func aFunctionKeepsItsActorIfItMayBeSent() {
    @MainActor func refresh() {}
    container.register(Int.self, argument: (() -> Void).self) { _, _ in 1 }
    container.register(Bool.self, argument: (@Sendable () -> Void).self) { _, _ in true }
    #expect(container.resolve(Int.self, argument: refresh) == 1)
    let message = expectFatalError { _ = container.resolve(Bool.self, argument: refresh) }
    #expect(message?.contains("near miss: 'Bool(") == true)
  }

  @Test func oneValueIsCachedForEachArgument() {
    container.register(String.self, instance: "a")
    container.register(Fixed.self, argument: Int.self, lifetime: .cached) {
      Fixed($0.resolve(String.self) + "\($1)")
    }
    func value(_ number: Int, in container: Container) -> Fixed {
      container.resolve(argument: number)
    }
    let one = value(1, in: container)
    let child = Container(parent: container)
    #expect(value(1, in: child) === one && value(2, in: container).text == "a2")
    child.register(String.self, instance: "b")
    #expect(value(1, in: child).text == "b1" && value(1, in: container) === one)
    container.resetCache(Fixed.self)
    #expect(value(1, in: container) !== one)
    container.register(Fixed.self, argument: Int.self, lifetime: .cached) { Fixed("new \($1)") }
    #expect(value(1, in: child).text == "new 1")

    let page = container.page(1)
    #expect(container.page(1) === page && container.page(2).text == "2")
    container.page.reset()
    #expect(container.page(1) !== page)
  }

  @Test func anArgumentIsReleasedWithItsValue() {
    final class Key: Hashable {
      static func == (one: Key, other: Key) -> Bool { one === other }
      func hash(into hasher: inout Hasher) {}
    }
    container.register(Token.self, argument: Key.self, lifetime: .cached) { _, _ in Token() }
    weak var key: Key?
    do {
      let strong = Key()
      key = strong
      _ = container.resolve(Token.self, argument: strong)
    }
    #expect(key != nil)
    container.resetCaches()
    #expect(key == nil)
  }

  @Test func theArgumentsOfWeakValuesThatAreGoneDoNotPileUp() {
    struct Room: Hashable {
      let number: Int
      let canary: Canary
      static func == (one: Room, other: Room) -> Bool { one.number == other.number }
      func hash(into hasher: inout Hasher) { hasher.combine(number) }
    }
    let (container, freed) = (Container(), Log<Int>())
    container.register(Token.self, argument: Room.self, lifetime: .weak) { _, _ in Token() }
    func token(_ number: Int) -> Token {
      container.resolve(
        Token.self, argument: Room(number: number, canary: Canary { freed.add(number) }))
    }
    let kept = token(0)
    for number in 1...1000 { _ = token(number) }
    #expect(freed.entries.count > 950 && !freed.entries.contains(0))
    #expect(token(0) === kept)
  }
}
