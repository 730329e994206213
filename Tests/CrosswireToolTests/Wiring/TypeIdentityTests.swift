import Testing

@testable import CrosswireTool

/// Whether two types are the same at run time, and which type an argument has.
@Suite(.ownThreads) struct TypeIdentityTests {
  private static let head = """
    import Swinject
    final class API {}
    protocol Delegate {}
    struct Screen: Delegate {}
    let container = Container()

    """

  /// `code` asks for an `API` by the call `need(…)`.
  private func findings(taking type: String, _ code: String, mode: LanguageMode? = .v5) throws
    -> [Finding]
  {
    let need = code.replacingOccurrences(
      of: "need(", with: "container.resolve(API.self, argument: ")
    let registration = "container.register(API.self) { (_, _: \(type)) in API() }\n"
    return try check(["App": Self.head + registration + need], mode: mode)
  }

  @Test(arguments: [
    ("(() throws -> Void)", "(() -> Void)"), ("(() async -> Int)", "(() -> Int)"),
    ("(@Sendable () -> Int)", "(() -> Int)"), ("(x: Int, y: Int)", "(Int, Int)"),
    ("Outer<Int>.Inner", "Outer<String>.Inner"),
  ])
  func typesOfOneShapeAreNotTheSame(registered: String, other: String) throws {
    func rules(asking type: String) throws -> [String] {
      let code = """
        struct Outer<T> { struct Inner {} }
        container.register(\(registered).self) { _ in make() }
        _ = container.resolve(\(type).self)!
        """
      return try check(["App": Self.head + code]).map(\.rule)
    }
    #expect(try rules(asking: registered) == [])
    #expect(try rules(asking: other) == [Unproven.id])
  }

  @Test(arguments: [
    ("@escaping @MainActor () -> Void", "let done: @MainActor () -> Void = {}; _ = need(done)!"),
    ("(x: Int, y: Int)", "_ = need((x: 1, y: 2))!"),
    ("Int", #"func go(_ all: [String: Int]) { _ = need(all["a", default: 0])! }; go([:])"#),
    (
      "String?",
      #"func go(_ one: String?, _ other: String?) { _ = need(one ?? other)! }; go("a", nil)"#
    ),
    (
      "Tab",
      "enum Tab { case home, list }\nfunc go(_ isOn: Bool) { _ = need(isOn ? Tab.home : Tab.list)! }; go(true)"
    ),
    ("Int", "var count: Int! = 1; _ = need(count + count)!"),
    ("API?", "func go(_ isOn: Bool) { _ = need(isOn ? API() : nil)! }; go(true)"),
    ("API?", "extension API { func go() { Task { [weak self] in _ = need(self)! } } }\nAPI().go()"),
  ])
  func anArgumentHasTheCompilersType(type: String, code: String) throws {
    #expect(try findings(taking: type, code) == [])
    #expect(try findings(taking: "Bool", code).map(\.rule) != [])
  }

  @Test(arguments: [
    ("@escaping (Int) -> Void", "func handle(_ count: Int) {}\n_ = need(handle)!"),
    ("@escaping () -> Void", "func handle(_ count: Int) {}\n_ = need(handle)!"),
    ("@escaping @MainActor () -> Void", "let done: () -> Void = {}; _ = need(done)!"),
    ("(x: Int, y: Int)", "_ = need((1, 2))!"),
    ("Double", "func go(_ degrees: CLLocationDegrees) { _ = need(degrees)! }; go(1)"),
    ("[String: Any]", "func go(_ query: Parameters) { _ = need(query)! }; go([:])"),
    ("ArraySlice<Int>", "func go(_ all: [Int]) { _ = need(all[0..<1])! }; go([1])"),
    ("Double", "func - (one: Date, other: Date) -> Double { 0 }\n_ = need(Date() - Date())!"),
  ])
  func anArgumentThatMayOrMayNotFitIsUnproven(type: String, code: String) throws {
    #expect(try findings(taking: type, code).map(\.rule) == [Unproven.id])
  }

  @Test(arguments: [
    ("UIViewController", "UINavigationController"), ("Screen", "Parameters"),
  ])
  func noAliasExplainsThese(taken: String, given: String) throws {
    let code = "func go(_ value: \(given)) { _ = need(value)! }; go(make())"
    #expect(try findings(taking: taken, code).map(\.rule) == [Unwired.id])
  }

  /// Swift 6.3 prints these types for the same calls of a generic function.
  @Test(arguments: [("TimeInterval", "Double"), ("Float", "Float32"), ("NSInteger", "Int")])
  func aNumberOfTheSDKHasSeveralNames(registered: String, asked: String) throws {
    let code = """
      container.register(\(registered).self) { _ in 1 }
      _ = container.resolve(\(asked).self)!
      """
    #expect(try check(["App": Self.head + code]).isEmpty)
  }

  @Test func swift6OpensAnExistential() throws {
    let code = "func go(_ delegate: any Delegate) { _ = need(delegate)! }; go(make())"
    #expect(try findings(taking: "Delegate", code) == [])
    #expect(try findings(taking: "Delegate", code, mode: nil).map(\.rule) == [Unproven.id])
    let opened = try findings(taking: "Delegate", code, mode: .v6)
    #expect(opened.map(\.rule) == [Unwired.id])
    #expect(
      text(opened).contains(
        "is given 'some Delegate'; a generic argument has the type of its value, so write 'as any Delegate'"
      ))
    let cast = code.replacingOccurrences(
      of: "need(delegate)", with: "need(delegate as any Delegate)")
    #expect(try findings(taking: "Delegate", cast, mode: .v6) == [])
    let helper = "func ask<T>(_ value: T) { _ = need(value)! }\nask(Screen() as any Delegate)"
    #expect(try findings(taking: "Delegate", helper, mode: .v6) == [])
  }

  @Test(arguments: [
    "func ask<T: Delegate>(_ value: T) { _ = need(value)! }\nlet any: any Delegate = Screen(); ask(any)",
    "extension Delegate { func go() { _ = need(self)! } }\nScreen().go()",
  ])
  func aConformerIsNotItsProtocolInAnyMode(code: String) throws {
    #expect(try findings(taking: "Delegate", code).map(\.rule) == [Unwired.id])
  }

  /// Resolver's key is the type of what the closure gives.
  @Test(arguments: [
    "let all: [Delegate] = [Screen()]; for one in all { Resolver.register { one } }",
    "let all: [Delegate] = [Screen()]; all.forEach { one in Resolver.register { one } }",
    "func pair() -> (Delegate, Int) { (Screen(), 1) }\nlet (one, _) = pair(); Resolver.register { one }",
    "func lend(_ work: (Delegate) -> Void) { work(Screen()) }\nlend { one in Resolver.register { one } }",
    "func wire(_ own: Delegate?) { Resolver.register { own ?? Screen() } }\nwire(nil)",
    "let isMock = false\nResolver.register { isMock ? Mock() as Delegate : Screen() }",
    "let isMock = false\nResolver.register { if isMock { return Mock() as Delegate }; return Screen() }",
    "let isMock = false\nResolver.register { switch isMock { case true: Mock() as Delegate; case false: Screen() } }",
  ])
  func aValueThatIsKnownKeepsItsDeclaredType(code: String) throws {
    func rules(asking type: String) throws -> [String] {
      let head =
        "import Resolver\nprotocol Delegate {}\nstruct Screen: Delegate {}\nstruct Mock: Delegate {}\n"
      return try check(["App": head + code + "\n_ = Resolver.resolve(\(type).self)"]).map(\.rule)
    }
    #expect(try rules(asking: "Delegate") == [])
    #expect(try rules(asking: "Screen") == [Unwired.id])
  }

  @Test(arguments: ["Swinject", "Crosswire"]) func aTypeInAVariableCountsAsItsDeclaredClass(
    library: String
  ) throws {
    func rules(asking type: String) throws -> [String] {
      let code = """
        import \(library)
        class Screen {}
        final class Home: Screen {}
        let container = Container(), type: Screen.Type = Home.self
        container.register(type) { _ in Home() }
        _ = container.resolve(\(type).self)\(library == "Swinject" ? "!" : "")
        """
      return try check(["App": code]).map(\.rule)
    }
    #expect(try rules(asking: "Screen") == [])
    #expect(try rules(asking: "Home") == [Unwired.id])
  }

  @Test func aTeamsContainerFilesAnOpenedValueUnderItsOwnType() throws {
    let code = """
      protocol Mailer {}
      struct SMTP: Mailer {}
      final class Locator {
        var all: [ObjectIdentifier: Any] = [:]
        func add<T>(_ value: T) { all[ObjectIdentifier(T.self)] = value }
        func get<T>(_ type: T.Type) -> T { all[ObjectIdentifier(type)] as! T }
      }
      let locator = Locator(), mailer: any Mailer = SMTP()
      locator.add(mailer)
      _ = locator.get(Mailer.self)
      """
    #expect(try check(["App": code], mode: .v5) == [])
    #expect(try check(["App": code], mode: .v6).map(\.rule) == [Unwired.id])
  }
}
