import Crosswire
import CrosswireTesting
import MainActorFixture
import Swift5Fixture
import Testing

@Suite(.freshContainer) struct RegistrationTests {
  let container = Container()

  @Test func lifetimes() {
    for (name, lifetime) in ["t": Lifetime.transient, "c": .cached, "s": .singleton, "w": .weak] {
      container.register(Token.self, name: name, lifetime: lifetime) { Token() }
    }
    let same = ["t", "c", "s", "w"].map { name in
      let first = container.resolve(Token.self, name: name)
      return first === container.resolve(Token.self, name: name)
    }
    #expect(same == [false, true, true, true])
  }

  @Test func aWeakValueIsBuiltAgainOnceNobodyHoldsIt() {
    let builds = Log<Int>()
    container.register((any Source).self, lifetime: .weak) {
      builds.add(1)
      return Fixed("weak")
    }
    do {
      let held = container.resolve((any Source).self)
      #expect(container.resolve((any Source).self) as AnyObject === held as AnyObject)
    }
    #expect(container.resolve((any Source).self).text == "weak")
    #expect(builds.entries.count == 2)
  }

  @Test func onlyAnObjectCanBeHeldWeakly() {
    func builds<T>(of value: T) -> Int {
      var count = 0
      container.register(T.self, lifetime: .weak) {
        count += 1
        return value
      }
      for _ in 0..<3 { _ = container.resolve(T.self) }
      return count
    }
    let (object, text) = (Fixed(""), "a")
    let plain = [
      builds(of: 1), builds(of: true), builds(of: Token?.none), builds(of: (1, text)),
      builds(of: [object]), builds(of: 1 as Any), builds(of: ()),
    ]
    let held = [
      builds(of: object), builds(of: Optional(object)), builds(of: object as Any),
      builds(of: object as (any Source)?),
    ]
    #expect(plain.allSatisfy { $0 == 3 } && held.allSatisfy { $0 == 1 })
  }

  @Test func valuesOfAnySizeSurvive() {
    typealias Large = (String, String, String, SIMD8<Double>)
    let large: Large = ("a", "b", String(repeating: "c", count: 99), .init(repeating: 2))
    container.register(Large.self, instance: large)
    container.register(Large.self, name: "built") { large }
    container.register(Void.self) {}
    container.register((() -> Int).self, instance: { 7 })
    #expect(container.resolve(Large.self) == large)
    #expect(container.resolve(Large.self, name: "built") == large)
    #expect(container.resolveIfRegistered(Void.self) != nil)
    #expect(container.resolve((() -> Int).self)() == 7)
  }

  @Test func namesAreComparedAsStrings() {
    container.register(Int.self, name: "caf\u{E9}", instance: 1)
    container.register(Int.self, name: "", instance: 2)
    #expect(container.resolve(Int.self, name: "cafe\u{301}") == 1)
    #expect(container.resolveIfRegistered(Int.self) == nil)
  }

  @Test func anInitializersOptionalParametersMayBeUnregistered() {
    struct Page { let source: (any Source)?, token: Token?, count: Int }
    container.register((any Source).self, instance: Fixed("found"))
    container.register(Int.self, instance: 3)
    container.register(Page.self, using: Page.init)
    let page: Page = container.resolve()
    #expect(page.source?.text == "found" && page.token == nil && page.count == 3)
  }

  @Test func aFactoryWithAnArgumentMayRecurse() {
    container.register(Int.self, argument: Int.self) { container, number in
      number == 0 ? 1 : number * container.resolve(Int.self, argument: number - 1)
    }
    #expect(container.resolve(Int.self, argument: 5) == 120)
    #expect(container.resolveIfRegistered(Int.self) == nil)
  }

  @Test func sameNamedTypesAndFactoriesOfTwoModulesStayApart() {
    container.register(Swift5Fixture.Twin.self, instance: .init())
    #expect(container.resolveIfRegistered(MainActorFixture.Twin.self) == nil)
    #expect([swift5TwinName(), mainActorTwinName()] == ["swift 5", "main actor"])
    Container.shared.exported.register { "from here" }
    #expect(readExportedInItsModule() == "from here")
  }

  @Test func clientsInOtherLanguageModes() async throws {
    #expect(try await swift5Conversation() == ["hello", "hello!", "hello"])
    #expect(try await mainActorNavigation() == ["home"])
  }

  @Test func aSubclassIsReachedDirectlyOrIncluded() {
    final class Mail: Container, @unchecked Sendable {
      static let shared = Mail()
      var subject: Factory<String> { self { "hello" } }
      override init() {
        super.init()
        register((any Source).self, instance: Fixed("mail"))
        register(Reader.self, using: Reader.init)
      }
    }
    @Injected(from: Mail.shared) var direct: Reader
    @Injected(\Mail.subject, from: Mail.shared) var subject
    container.include(Mail.shared)
    #expect(direct.source.text == "mail" && subject == "hello")
    #expect(container.resolve(Reader.self).source.text == "mail")
    #expect(container.resolve(Reader.self) === direct)
  }

  @Test func resetDropsEverythingAndResetCachesOnlyValues() {
    container.register(Token.self, lifetime: .singleton) { Token() }
    let first = container.resolve(Token.self)
    container.resetCaches()
    #expect(container.resolve(Token.self) !== first)
    container.reset()
    #expect(container.resolveIfRegistered(Token.self) == nil)
  }

  @Test func aTypeInAVariableCountsAsItsDeclaredClass() async throws {
    class Screen {}
    final class Home: Screen {}
    let type: Screen.Type = Home.self
    container.register(Home.self) { Home() }
    #expect(container.resolveIfRegistered(type) == nil)
    container.register(type) { Screen() }
    container.contribute(type) { Screen() }
    #expect(try await container.resolveAsync(type) === container.resolve(Screen.self))
    #expect(
      container.resolveAll(type).count == 1
        && container.resolve(Home.self) !== container.resolve(type))
  }

  @Test func registrationsAreListedWithLifetimeAndLine() {
    container.register(Token.self, name: "a", lifetime: .weak, line: 10) { Token() }
    container.decorate(Token.self, name: "a", line: 11) { $0 }
    container.origin.register(line: 12) { Fixed("") }
    container.register(key: CityKey.self, line: 13) { "" }
    #expect(
      container.registrations == [
        "CityKey (cached) at \(#fileID):13", "Container.origin (transient) at \(#fileID):12",
        "Token named \"a\" (weak) at \(#fileID):10",
        "Token named \"a\" (decorator) at \(#fileID):11",
      ])
  }

  @Test func valuesAndArgumentsOfNoSizeOrWithPadding() async throws {
    struct Empty: Equatable {}
    struct Padded: Equatable {
      // Not one wide vector: Swift 6.3 miscounts the frame that keeps one across an `await`.
      var first = SIMD2<Int>.one
      var second = SIMD2<Int>.one
      var third = SIMD2<Int>.one
      var last = true
    }
    func check<T: Equatable>(_ value: T) async throws {
      let (root, copy) = (Container(), Container())
      root.register(T.self, instance: value)
      root.register(T.self, name: "built") { value }
      root.decorate(T.self, name: "built") { $0 }
      root.registerAsync(T.self, name: "async") { value }
      root.register(Bool.self, argument: T.self) { $1 == value }
      copy.include(root)
      #expect(copy.resolve(T.self) == value && copy.resolve(T.self, name: "built") == value)
      #expect(try await copy.resolveAsync(T.self, name: "async") == value)
      #expect(copy.resolve(Bool.self, argument: value))
    }
    try await check(Empty())
    try await check(Padded())
  }
}
