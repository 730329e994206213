import Testing

@testable import CrosswireTool

/// A team's own generic code is a need or a registration where it is called.
@Suite(.ownThreads) struct HelperTests {
  private static let head: String =
    "import Swinject\nprotocol Ledger {}\nstruct L: Ledger {}\nlet container = Container()\n"

  @Test(arguments: [
    ("func get<T>(_ t: T.Type) -> T { container.resolve(t)! }", "_ = get(Ledger.self)"),
    (
      "func get<T>(_ t: T.Type = T.self) -> T { container.resolve(T.self)! }",
      "let x: Ledger = get()"
    ),
    (
      "enum DI { static func find<T>(_ t: T.Type) -> T? { container.resolve(t) } }",
      "_ = DI.find(Ledger.self)!"
    ),
    (
      "extension Resolver { func force<T>(_ t: T.Type) -> T { resolve(t)! } }",
      "container.register(Int.self) { $0.force(Ledger.self).n }; container.resolve(Int.self)"
    ),
    (
      "extension Resolver { func resolve<T>() -> T { if let v = resolve(T.self) { return v }; fatalError() } }",
      "let x: Ledger = container.resolve()"
    ),
    (
      "func a<T>(_ t: T.Type) -> T? { container.resolve(t) }\nfunc b<U>() -> U { a(U.self)! }",
      "func f() -> Ledger { b() }; f()"
    ),
    (
      "protocol P { func get<T>(_ t: T.Type) -> T }\nstruct I: P { func get<T>(_ t: T.Type) -> T { container.resolve(t)! } }",
      "func f(p: P) { _ = p.get(Ledger.self) }; f(p: I())"
    ),
    (
      "struct DI { subscript<T>(t: T.Type) -> T { container.resolve(t)! } }",
      "_ = DI()[Ledger.self]"
    ),
    (
      "@propertyWrapper struct Wired<T> { var wrappedValue: T { container.resolve(T.self)! } }",
      "struct S { @Wired var x: Ledger }; S().x"
    ),
    (
      "@propertyWrapper struct Inject<T> { let name: String?; init(name: String? = nil) { self.name = name }; var wrappedValue: T { container.resolve(T.self, name: name)! } }",
      "struct S { @Inject var x: Ledger }; S().x"
    ),
    (
      "@propertyWrapper class Late<K, V> { var wrappedValue: V!; init(as: K.Type) {}; func fill() { wrappedValue = (container.resolve(K.self) as! V) } }\nextension Late where K == V { convenience init() { self.init(as: V.self) } }",
      "struct S { @Late() var x: Ledger!; init() { _x.fill() } }; S()"
    ),
    (
      "@propertyWrapper struct Kept<T> { var v: T?; var wrappedValue: T { mutating get { if v == nil { v = container.resolve(T.self) }; return v! } } }",
      "struct S { @Kept var x: Ledger }; S().x"
    ),
  ])
  func aNeedIsAtTheCall(helper: String, call: String) throws {
    let code = helper + "\n" + call
    try expectMarked(["App": Self.head + code + " // ! error unwired Ledger"])
    try expectMarked(["App": Self.head + "container.register(Ledger.self) { _ in L() }\n" + code])
  }

  @Test(arguments: [
    (
      "func bind<T>(_ t: T.Type, _ make: @escaping (Resolver) -> T) { container.register(t, factory: make) }",
      "bind(%.self) { _ in x }"
    ),
    (
      "func bind<T>(_ make: @escaping () -> T) { container.register(T.self) { _ in make() } }",
      "bind { x as % }"
    ),
    (
      "extension Container { func keep<T>(_ value: T) { register(T.self) { _ in value } } }",
      "container.keep(x as %)"
    ),
  ])
  func aRegistrationIsAtTheCall(helper: String, call: String) throws {
    func outcome(_ type: String) throws -> [Severity] {
      try check([
        "App": Self.head + "\(helper)\n" + call.replacingOccurrences(of: "%", with: type)
          + "\n_ = container.resolve(Ledger.self)!"
      ]).map(\.severity)
    }
    #expect(try outcome("Ledger") == [] && outcome("Int") == [.error])
  }

  @Test func aSubclassSaysWhatAGenericClassNeeds() throws {
    try expectMarked([
      "App": Self.head + """
        class Screen<M> { let model = container.resolve(M.self)! } // ! error unwired Ledger
        class Books: Screen<Ledger> {}
        Books()
        """
    ])
  }

  @Test func whatAHelperCopesWithIsNoError() throws {
    try expectMarked([
      "App": Self.head + """
        func get<T>(_ t: T.Type, or other: T) -> T { container.resolve(t) ?? other }
        _ = get(Ledger.self, or: L()) // ! warning unwired-optional Ledger
        """
    ])
  }

  @Test func aDefaultNameIsReadAsAnyOther() throws {
    try expectMarked([
      "App": Self.head + #"""
        func get<T>(_ t: T.Type, name: String = "caf\u{E9}") -> T { container.resolve(t, name: name)! }
        container.register(Ledger.self, name: "café") { _ in L() }
        _ = get(Ledger.self)
        _ = get(Ledger.self, name: "tea") // ! error unwired Ledger
        """#
    ])
  }

  @Test func overloadsThatCallEachOtherEnd() throws {
    let overloads = (1...5).map {
      "func pass<T>(_ t: T.Type, a\($0): Int = 0) -> T { pass(t); return container.resolve(t)! }"
    }
    let findings = try check([
      "App": Self.head + overloads.joined(separator: "\n") + "\n_ = pass(Ledger.self)"
    ])
    #expect(Set(findings.map(\.subject)) == ["Ledger"])
  }

  @Test func aClosureFitsOnlyAFunctionWithAsManyParameters() throws {
    let code = """
      func each(_ work: (Int, Int) -> Void) { _ = container.resolve(Ledger.self)! }
      func each(_ work: (Int, Int, Int) -> Void) {}
      each { one, two, three in }
      """
    #expect(try check(["App": Self.head + code]).filter { $0.severity == .error }.isEmpty)
  }

  @Test func aNeedOfUnknownTypeIsUnproven() throws {
    try expectMarked(
      ["App": "import Resolver\nshow(Resolver.resolve()) // ! error unproven _"],
      configuration: #"{"rules": {"unproven": "error"}}"#)
  }

  @Test func aClosuresParametersChooseAmongAHelpersOverloads() throws {
    let code = """
      import Swinject
      final class API {}; final class Page {}
      let container = Container()
      func add<T>(_ type: T.Type, make: @escaping () -> T) { container.register(type) { _ in make() } }
      func add<T, A>(_ type: T.Type, make: @escaping (A) -> T) { container.register(type) { (_, a: A) in make(a) } }
      add(API.self) { API() }
      add(Page.self) { (id: Int) in Page() }
      _ = container.resolve(API.self)!
      _ = container.resolve(Page.self)! // ! error unwired Page
      """
    try expectMarked(["App": code])
  }

  @Test(arguments: [("Ledger", []), ("Mailer", ["note Mailer"])])
  func aLookupThatAFetchedPackageAddsIsANeed(asked: String, expected: [String]) throws {
    let app = """
      import Swinject
      protocol Ledger {}; protocol Mailer {}
      func use(_ service: \(asked)) {}
      let container = Container()
      container.register(Ledger.self) { _ in load() }
      use(container.forceResolve())
      """
    #expect(try check(["App": app]).map { "\($0.severity) \($0.subject)" } == expected)
  }

  @Test(arguments: [("fill(from: resolver)", []), ("", ["note Ledger"])])
  func aWrapperThatAMirrorFillsNeedsItsOwnerToBeReflected(filling: String, expected: [String])
    throws
  {
    let app = """
      import Swinject
      protocol Ledger {}; protocol Fillable { func take(from resolver: Resolver) }; protocol Wired {}
      @propertyWrapper final class Slot<T>: Fillable {
        var wrappedValue: T!
        func take(from resolver: Resolver) { wrappedValue = resolver.resolve(T.self)! }
      }
      extension Wired {
        func fill(from resolver: Resolver) { Mirror(reflecting: self).children.forEach { ($0.value as? Fillable)?.take(from: resolver) } }
      }
      final class Till: Wired { @Slot var ledger: Ledger!; init(_ resolver: Resolver) { fill(from: resolver) } }
      final class Shop: Wired { @Slot var ledger: Ledger!; init(_ resolver: Resolver) { \(filling) } }
      let container = Container()
      container.register(Ledger.self) { _ in load() }
      func describe(_ some: Any) { print(Mirror(reflecting: some)) }
      describe([container])
      _ = (Till(container).ledger, Shop(container).ledger)
      """
    #expect(try check(["App": app]).map { "\($0.severity) \($0.subject)" } == expected)
  }
}
