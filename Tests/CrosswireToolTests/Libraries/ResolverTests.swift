import Testing

@testable import CrosswireTool

@Suite(.ownThreads) struct ResolverTests {
  private static let head: String = """
    import Resolver
    protocol Ledger {}
    protocol Books: Ledger {}
    final class SQLLedger: Books { static let shared = SQLLedger(); static func make() -> Ledger { shared } }

    """

  private static let need: String = "struct S { @Injected var x: Ledger }; S()"

  private func outcome(_ need: String, _ registration: String) throws -> [String] {
    let wiring =
      "\nextension Resolver: ResolverRegistering { public static func registerAllServices() {\n\(registration)\n} }"
    return try check(["App": Self.head + need + wiring]).map {
      "\($0.severity) \($0.rule) \($0.subject)"
    }
  }

  @Test(arguments: [
    "struct S { @Injected var x: Ledger }\nS()",
    "struct S { @LazyInjected var x: any Ledger }\nS().x",
    "struct S { @WeakLazyInjected var x: Ledger? }\nS().x",
    "struct S { @OptionalInjected var x: Ledger! }\nS()",
    "func f() { @Injected var x: Ledger }\nf()",
    "let x = Resolver.main.resolve(Ledger.self, args: 1)",
    "let x: Ledger = Resolver.resolve()", "func f(x: Ledger = Resolver.resolve()) {}\nf()",
    "class S: Resolving { lazy var x: Ledger = resolver.resolve() }\nS().x",
    "class S { let x: Ledger; init(x: Ledger?) { self.x = x ?? Resolver.resolve() } }\nS(x: nil)",
    "struct S { var n = 1; let x: Ledger }\nResolver.register { r in S(x: r.resolve()) }\nResolver.resolve(S.self)",
    "struct S { func set(_ x: Ledger) {} }\nS().set(Resolver.resolve())",
  ])
  func theseNeed(code: String) throws {
    #expect(try outcome(code, "") == ["error unwired Ledger"])
    #expect(try outcome(code, "register { SQLLedger() as Ledger }") == [])
  }

  @Test(arguments: [
    "register(Ledger.self) { SQLLedger() }", "main.register { (_, _) -> Ledger in SQLLedger() }",
    "register { SQLLedger() }.scope(.application).implements(Books.self).implements(Ledger.self)",
    "register { SQLLedger.make() }", "register(factory: SQLLedger.make)",
    "register { flag ? Mock() : SQLLedger() as Ledger }",
    "let ledger: Ledger = SQLLedger()\nregister { ledger }",
    "register { _, args in\nswitch args.optional() ?? 1 { case 1: return Mock() as Ledger\ndefault: fatalError() } }",
    "register {\n#if DEBUG\nMock() as Ledger\n#else\nSQLLedger() as Ledger\n#endif\n}",
  ])
  func theseRegister(code: String) throws {
    #expect(try outcome(Self.need, code) == [])
  }

  @Test func aDebugBuildMaySwapTheRootForAChild() throws {
    let code = """
      import Resolver
      class Ledger {}
      extension Resolver: ResolverRegistering {
        #if DEBUG
          static let doubles = Resolver(parent: main)
        #endif
        public static func registerAllServices() {
          register { Ledger() }
          #if DEBUG
            if isUnderTest { root = doubles }
          #endif
        }
      }
      let ledger: Ledger = Resolver.resolve()
      """
    #expect(try check(["App": code]).isEmpty)
  }

  @Test(arguments: [
    "register { try? open() as? Ledger }", "func make() -> Ledger? { load() }\nregister { make() }",
  ])
  func aFactoryThatMayGiveNilProvesNothing(code: String) throws {
    #expect(try outcome(Self.need, code) == ["note unproven Ledger"])
  }

  @Test(arguments: [
    ("Double", "register { CACurrentMediaTime() }", "note"),
    ("DefaultsAdapter", "register { Defaults.shared }", "note"),
    ("DefaultsAdapter", "register(Defaults.self) { Defaults.shared }", "error"),
    ("DefaultsAdapter", "register { Defaults.shared }\nlet _: Defaults = resolve()", "error"),
    ("Relaying", "register { Client(version: 1) }", "error"),
    ("Relaying", "register { Client() }.implements(Calling.self)", "error"),
    ("[Int]", "register { Set([1]).sorted() }", "note"),
  ])
  func aTypeThatWasNotReadMayHaveAnotherName(needed: String, code: String, severity: String) throws
  {
    #expect(
      try outcome("let x: \(needed) = Resolver.resolve()", code).map { $0.words[0] } == [severity])
  }

  @Test func argumentsForOneGenericParameterGiveItTheTypeThatFitsAll() throws {
    let pick = "func pick<T>(_ one: T, _ other: T) -> T { one }\n"
    #expect(try outcome(pick + Self.need, "register { pick(SQLLedger(), SQLLedger.make()) }") == [])
  }

  @Test(arguments: [
    ("register { SQLLedger() }", "error"), ("register { SQLLedger.shared }", "error"),
    ("register { SQLLedger() as Books }", "error"), ("register { UserDefaults.standard }", "error"),
    ("register { Remote.client(timeout: 1) }", "error"),
    ("register(name: \"other\") { SQLLedger() as Ledger }", "error"),
    ("register { mystery() }", "note"),
  ])
  func aTypeMatchesExactly(code: String, severity: String) throws {
    #expect(
      try outcome(Self.need, code) == [
        "\(severity) \(severity == "note" ? "unproven" : "unwired") Ledger"
      ])
  }

  @Test func namesOptionalsAndCycles() throws {
    try expectMarked([
      "App": Self.head + """
        extension Resolver.Name { static let old = Self("old"); static let new = Self("new") }
        Resolver.register(name: "old") { SQLLedger() as Ledger }
        Resolver.register { Hen() }
        Resolver.register { Egg() }.implements(Shell.self)
        Resolver.register { Cat() }
        class Hen { @Injected var egg: Shell }
        class Egg: Shell { @Injected var hen: Hen } // ! error dependency-cycle Egg
        class Cat { @LazyInjected var cat: Cat }
        protocol Shell {}
        struct S {
          @Injected(name: .old) var a: Ledger
          @Injected(name: .new) var b: Ledger // ! error unwired Ledger
          @OptionalInjected var c: Books? // ! warning unwired-optional Books
        }
        print(S(), Resolver.resolve(Hen.self), Resolver.resolve(Cat.self))
        """
    ])
  }

  @Test func aCopyOfTheLibraryIsKnown() throws {
    let library =
      "public protocol ResolverRegistering {}\npublic final class Resolver { func f<T>(_ t: T.Type) { register(t) { g() } } }"
    try expectMarked([
      "Resolver": library,
      "App": Self.head + Self.need + " // ! error unwired Ledger",
    ])
    // A module of the team's own may have the name.
    try expectMarked([
      "Resolver": "public struct DNS {}", "App": Self.head + Self.need,
    ])
  }

  @Test func oneLibraryDoesNotServeAnother() throws {
    let findings = try check([
      "Core":
        "import Swinject\npublic protocol Ledger {}\nlet x = Container().register(Ledger.self) { _ in L() }",
      "App": "import Core\nimport Resolver\n" + Self.need,
    ])
    #expect(
      findings.flatMap(\.notes).dropFirst() == [
        "near miss: 'Ledger' is registered with Swinject at Sources/Core/Core.swift:3",
        "add: Resolver.register { ... as Ledger }",
      ])
  }

  @Test func aFactoryThatReadsItsArgumentsNeedsSome() throws {
    let code = """
      import Resolver
      final class Page { init(id: Int?) {} }
      Resolver.register { _, args in Page(id: args.get() as Int) }
      Resolver.register(name: "any") { _, args in Page(id: args.optional()) }
      let first: Page = Resolver.resolve(args: 1), any: Page = Resolver.resolve(name: "any")
      let bare: Page = Resolver.resolve() // ! note unproven Page
      let wrong: Page = Resolver.resolve(args: "one") // ! note unproven Page
      let unsure: Page = Resolver.resolve(args: Int(text) as Int?) // ! note unproven Page
      let keyed: Page = Resolver.resolve(args: ["id": 1])
      Resolver.register(name: "optional") { _, args in Page(id: args.get()) }
      let none: Page = Resolver.resolve(name: "optional", args: nil)
      """
    try expectMarked(["App": code])
  }

  @Test func aFetchedExtensionOfResolverMayRegister() throws {
    #expect(
      try outcome(Self.need, "autoregister(Ledger.self, initializer: SQLLedger.init)")
        == ["note unproven Ledger"])
  }
}
