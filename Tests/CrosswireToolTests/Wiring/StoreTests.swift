import Testing

@testable import CrosswireTool

/// What a team's container keeps in its dictionary, and how it gets there.
@Suite(.ownThreads) struct StoreTests {
  private static let head: String = "protocol Ledger {}; protocol Mailer {}; protocol Clock {}\n"

  private func outcome(_ code: String) throws -> [String] {
    try check(["App": Self.head + code]).map { "\($0.severity) \($0.rule) \($0.subject)" }
  }

  @Test(arguments: [("describing", [Unproven.id]), ("reflecting", [])])
  func typesOfOneShortNameShareAKey(spelling: String, expected: [String]) throws {
    let code = """
      enum Home { final class Model {} }; enum Login { final class Model {} }
      enum Container {
        static var all: [String: Any] = [:]
        static func add<T>(_ value: T) { all[String(\(spelling): T.self)] = value }
        static func get<T>(_ type: T.Type) -> T { all[String(\(spelling): type)] as! T }
      }
      Container.add(Home.Model()); Container.add(Login.Model())
      _ = Container.get(Home.Model.self)
      """
    #expect(try check(["App": code]).map(\.rule) == expected)
  }

  @Test(arguments: [("Client", []), ("Log", [Unproven.id])])
  func aFactorysResultNeedNotBeItsKey(made: String, expected: [String]) throws {
    let code = """
      protocol Port {}; final class Client: Port {}; final class Log {}
      enum Container {
        static var all: [String: () -> Any] = [:]
        static func add<T, R>(_ type: T.Type, _ make: @escaping () -> R) { all["\\(type)"] = make }
        static func get<T>(_ type: T.Type) -> T { all["\\(type)"]!() as! T }
      }
      Container.add(Port.self) { \(made)() }
      _ = Container.get(Port.self)
      """
    #expect(try check(["App": code]).map(\.rule) == expected)
  }

  @Test func aBuildersEntriesGoToTheContainerThatIsInstalled() throws {
    let code = """
      final class API {}; final class Log {}; final class Feed {}
      struct Entry {
        let key: ObjectIdentifier, make: () -> Any
        init<T>(_ make: @escaping () -> T) { key = ObjectIdentifier(T.self); self.make = make }
      }
      final class Container {
        static var main = Container()
        private var all: [ObjectIdentifier: Entry] = [:]
        init() {}
        init(@Entries _ list: () -> [Entry]) { list().forEach { add($0) } }
        init(@Entries _ one: () -> Entry) { add(one()) }
        func add(_ entry: Entry) { all[entry.key] = entry }
        func install() { Self.main = self }
        func get<T>() -> T { all[ObjectIdentifier(T.self)]!.make() as! T }
      }
      Container { Entry { API() }; Entry { Log() } }.install()
      let api: API = Container.main.get()
      let feed: Feed = Container.main.get() // ! error unwired Feed
      """
    try expectMarked(["App": code])
  }

  @Test(arguments: [
    ("as! T", "API.self, API()", "API.self, API.self"),
    ("as! T", "API.self, API()", "API.self, { API() }"),
    ("as! () -> T", "API.self, { API() }", "API.self, { (id: Int) in API() }"),
    ("as! () -> T", "API.self, { API() }", "API.self, API()"),
    ("as! T", "Port.self, Client()", "Port.self, Log()"),
  ])
  func whatIsStoredMustFitTheCast(cast: String, sound: String, faulty: String) throws {
    func rules(_ arguments: String) throws -> [String] {
      try check([
        "App": """
        protocol Port {}; final class API {}; final class Log {}
        final class Client: Port { weak var log: Log? }
        enum Container {
          static var all: [ObjectIdentifier: Any] = [:]
          static func add<T>(_ type: T.Type, _ value: Any) { all[ObjectIdentifier(T.Type.self)] = value }
          static func get<T>(_ type: T.Type) -> Any { all[ObjectIdentifier(T.Type.self)] \(cast) }
        }
        Container.add(\(arguments))
        _ = Container.get(\(arguments.prefix { $0 != "," }))
        """
      ]).map(\.rule)
    }
    #expect(try rules(sound) == [])
    #expect(try rules(faulty) == [Unproven.id])
  }

  @Test func aHelperThatCallsItselfInAClosureComesToAnEnd() throws {
    let code = """
      enum DI {
        static var all: [String: Any] = [:]
        static func get<T>(_ type: T.Type) -> T { all["\\(type)"] as! T }
      }
      func retry<T>(_ type: T.Type) { later { _ = DI.get(type); retry(type) } }
      retry(Ledger.self)
      """
    #expect(Set(try outcome(code)) == ["error unwired Ledger"])
  }

  @Test(arguments: [
    """
    final class Key: Hashable { init(type: Any.Type) {}; func hash(into hasher: inout Hasher) {} }
    enum DI {
      static var all: [Key: () -> Any] = [:]
      static func add<T>(_ type: T.Type, _ make: @escaping () -> T) { all[Key(type: type)] = make }
      static func get<T>(_ type: T.Type) -> T { all[Key(type: type)]!() as! T }
    }
    """,
    """
    struct Entry { var isShared = false; let make: () -> Any }
    enum DI {
      static var all: [String: Entry] = [:]
      static func add<T>(_ type: T.Type, _ make: @escaping () -> T) { all["\\(type)"] = Entry(make: make) }
      static func get<T>(_ type: T.Type) -> T { all["\\(type)"]!.make() as! T }
    }
    """,
    """
    enum Entry { case value(Any), factory(() -> Any) }
    enum DI {
      static var all: [String: Entry] = [:]
      static func add<T>(_ type: T.Type, _ make: @escaping () -> T) { all["\\(type)"] = .factory(make) }
      static func get<T>(_ type: T.Type) -> T {
        switch all["\\(type)"] {
        case .value(let value): return value as! T
        case .factory(let make): return make() as! T
        default: fatalError()
        }
      }
    }
    """,
    """
    struct Entry {
      let name: String, make: () -> Any
      init<T>(_ type: T.Type, _ make: @escaping () -> T) { name = "\\(T.self)"; self.make = make }
    }
    enum DI {
      static var all: [String: Entry] = [:]
      static func add(_ entry: Entry) { all[entry.name] = entry }
      static func add<T>(_ type: T.Type, _ make: @escaping () -> T) { add(Entry(type, make)) }
      static func get<T>(_ type: T.Type) -> T { all["\\(type)"]?.make() as! T }
    }
    """,
  ])
  func aFactoryInAnEntryRunsForWhoeverResolvesIt(container: String) throws {
    let code = """

      DI.add(Ledger.self) { Books(DI.get(Clock.self)) }
      DI.add(Mailer.self) { Post(DI.get(Int.self)) }
      DI.add(Clock.self) { Watch() }

      """
    #expect(try outcome(container + code + "DI.get(Ledger.self)") == ["note unproven Int"])
    #expect(try outcome(container + code + "DI.get(Mailer.self)") == ["error unwired Int"])
  }

  @Test(arguments: [
    ("[ObjectIdentifier(Ledger.self): Books()]", "", ""),
    ("[:]", "all = [ObjectIdentifier(Ledger.self): Books()]", ""),
    ("[:]", "all.merge(load()) { $1 }", ""), ("[:]", "fill(&all)", ""),
    ("[:]", #"all["Ledger"] = Books()"#, ""),
    ("[:]", "", "for value in all.values { if let value = value as? T { return value } }"),
  ])
  func anotherUseOfTheDictionaryHoldsBackAnError(first: String, setup: String, search: String)
    throws
  {
    let code = """
      enum DI {
        static var all: [AnyHashable: Any] = \(first)
        static func setUp() { \(setup) }
        static func get<T>(_ type: T.Type) -> T {
          if let value = all[ObjectIdentifier(type)] as? T { return value }
          \(search)
          fatalError()
        }
      }
      DI.setUp()
      DI.get(Ledger.self)
      """
    #expect(try outcome(code) == ["note unproven Ledger"])
  }

  @Test(arguments: [("ServiceLocator", ["warning unwired-optional Mailer"]), ("Memory", [])])
  func oneThatOnlyGivesNilIsKnownByItsName(name: String, expected: [String]) throws {
    let code = """
      enum \(name) {
        static var all = [String: Any]()
        static subscript<T>(type: T.Type) -> T? { get { all["\\(type)"] as? T } set { all["\\(type)"] = newValue } }
      }
      struct Books: Ledger {}
      \(name)[Ledger.self] = Books()
      print(\(name)[Ledger.self], \(name)[Mailer.self])
      """
    #expect(try outcome(code) == expected)
  }

  @Test(arguments: ["ObjectIdentifier(T.self)", "String(describing: type)"])
  func aHelperMayMakeTheKey(key: String) throws {
    let code = """
      enum DI {
        static var all: [AnyHashable: Any] = [:]
        static func key<T>(for type: T.Type) -> AnyHashable { \(key) }
        static func add<T>(_ value: T) { all[key(for: T.self)] = value }
        static func get<T>() -> T { all[key(for: T.self)] as! T }
      }
      DI.add(Books() as Ledger)
      let ledger: Ledger = DI.get(), mailer: Mailer = DI.get()
      """
    #expect(try outcome(code) == ["error unwired Mailer"])
  }

  @Test func aLookupInTwoDictionariesCanComeTooEarly() throws {
    let code = """
      enum DI {
        static var makers: [String: () -> Any] = [:], values: [String: Any] = [:]
        static func add<T>(_ type: T.Type, _ make: @escaping () -> T) { makers["\\(type)"] = make }
        static func get<T>(_ type: T.Type) -> T {
          if let value = values["\\(type)"] as? T { return value }
          return makers["\\(type)"]!() as! T
        }
      }
      DI.get(Ledger.self)
      DI.add(Ledger.self) { Books() }
      """
    #expect(try outcome(code) == ["error resolved-too-early Ledger"])
  }

  @Test func aStoreThatMakesWhatItLacksNeedsNothing() throws {
    let code = """
      protocol Model { init() }; final class Cart: Model {}
      enum Container {
        static var all: [String: Any] = [:]
        static func get<T: Model>() -> T {
          if let known = all["\\(T.self)"] as? T { return known }
          let new = T()
          all["\\(T.self)"] = new
          return new
        }
      }
      let cart: Cart = Container.get()
      """
    #expect(try outcome(code) == [])
  }

  @Test(arguments: [
    "let wrappedValue: T = DI.get()",
    "@StateObject var object: T; init() { _object = StateObject(wrappedValue: DI.get()) }; var wrappedValue: T { object }",
  ])
  func aWrappersNeedBelongsToItsProperty(members: String) throws {
    let code = """
      enum DI { static var all: [String: Any] = [:]; static func get<T>() -> T { all["\\(T.self)"] as! T } }
      @propertyWrapper struct Inject<T> { \(members) }
      class Cart { @Inject var ledger: Ledger }
      _ = Cart()
      """
    #expect(
      text(try check(["App": Self.head + code])).contains(
        "App.swift:4:14: error: nothing in the app 'App' registers 'Ledger'"))
  }

  @Test func anUnusedNeedIsServedByEitherDictionary() throws {
    let code = """
      enum DI {
        static var makers: [String: () -> Any] = [:], values: [String: Any] = [:]
        static func add<T>(_ type: T.Type, _ make: @escaping () -> T) { makers["\\(type)"] = make }
        static func get<T>(_ type: T.Type) -> T {
          if let make = makers["\\(type)"] { return make() as! T }
          return values["\\(type)"] as! T
        }
      }
      func unused() { _ = DI.get(Ledger.self); _ = DI.get(Mailer.self) }
      DI.add(Ledger.self) { Books() }
      DI.get(Ledger.self)
      """
    #expect(Set(try outcome(code)) == ["note unproven Mailer"])
  }

  @Test func aNilIsAValueOfAnOptionalType() throws {
    let code = """
      enum Injector {
        static var all: [String: Any] = [:]
        static func get<T>() -> T { guard let value = all["\\(T.self)"] as? T else { fatalError() }; return value }
      }
      let ledger: Ledger? = Injector.get()
      """
    #expect(try outcome(code) == ["warning unwired-optional Ledger?"])
  }

  @Test func eachOfManyWrappersKeepsItsOwnKey() throws {
    let types = (1...6).map { "Part\($0)" }
    let code = """
      enum DI {
        static var all: [String: Any] = [:]
        static func add<T>(_ type: T.Type, _ make: () throws -> T) { do { all["\\(type)"] = try make() } catch {} }
        static func get<T>(key: String?) -> T { all[key ?? "\\(T.self)"] as! T }
      }
      @propertyWrapper struct Wired<T> {
        let key: String?
        init(key: String? = nil) { self.key = key }
        var wrappedValue: T { DI.get(key: key) }
      }
      \(types.map { "struct \($0) {}; struct Use\($0) { @Wired var part: \($0) }" }.joined(separator: "\n"))
      \(types.dropLast().map { "DI.add(\($0).self) { \($0)() }" }.joined(separator: "\n"))
      \(types.map { "Use\($0)().part" }.joined(separator: "\n"))
      """
    #expect(try outcome(code) == ["error unwired Part6"])
  }
}
