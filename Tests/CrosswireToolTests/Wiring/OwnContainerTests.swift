import Testing

@testable import CrosswireTool

/// Containers that no library's model describes.
@Suite(.ownThreads) struct OwnContainerTests {
  /// Each has `DI.shared.add` and `DI.shared.get`.
  static let containers: [String] = [
    """
    final class DI {
      static let shared = DI()
      private var all: [ObjectIdentifier: Any] = [:]
      func add<T>(_ type: T.Type, _ value: T) { all[ObjectIdentifier(type)] = value }
      func get<T>(_ type: T.Type) -> T { all[ObjectIdentifier(type)] as! T }
    }
    """,
    """
    final class DI {
      static let shared = DI()
      private var makers = [String: () -> Any]()
      func add<T>(_ type: T.Type, _ value: @autoclosure @escaping () -> T) { makers["\\(type)"] = value }
      func get<T>(_ type: T.Type) -> T {
        guard let value = makers[String(describing: T.self)]?() as? T else { fatalError() }
        return value
      }
    }
    """,
    """
    final class DI {
      static let shared = DI(parent: nil)
      private var all: [String: () -> Any] = [:]
      private let parent: DI?
      init(parent: DI?) { self.parent = parent }
      func add<T>(_ type: T.Type, _ value: T, name: String? = nil) { all["\\(type)" + (name ?? "")] = { value } }
      func get<T>(_ type: T.Type) -> T { find(type)! }
      private func find<T>(_ type: T.Type) -> T? { all["\\(type)"]?() as? T ?? parent?.find(type) }
    }
    """,
    """
    struct DI {
      static let shared = DI()
      private static var all: [String: Any] = [:]
      func add<T>(_ type: T.Type, _ value: T) { lock.withLock { Self.all[key(type)] = value } }
      func get<T>(_ type: T.Type) -> T { find(type)! }
      private func find<T>(_ type: T.Type) -> T? { Self.all[key(type)] as? T }
      private func key<T>(_ type: T.Type) -> String { String(reflecting: type) }
    }
    """,
    """
    final class DI {
      static let shared = DI()
      private var all: [String: Any] = [:]
      func add<T>(_ interface: T, _ value: Any) { all[String(describing: T.self)] = value }
      func get<T>(_: T.Type) -> T { all[String(describing: type(of: T.self))] as! T }
    }
    """,
    """
    final class DI {
      static let shared = DI()
      private var all: [ObjectIdentifier: Any] = [:]
      func add<T>(_ type: T.Type?, _ value: T) { all[.init(T.self)] = value }
      func get<T>(_ type: T.Type) -> T {
        var found: T?
        queue.sync { found = all[.init(type)] as? T }
        guard let found else { fatalError() }
        return found
      }
    }
    """,
    """
    final class DI {
      private typealias Table = [String: Any]
      static let shared = DI()
      private var all = Table()
      func add<T>(_ type: T.Type, _ value: T) { all["\\(type)"] = value }
      func get<T>(_ type: T.Type) -> T { all["\\(type)"] as! T }
    }
    """,
    """
    final class DI {
      static let shared = DI()
      private var makers: [String: () -> Any] = [:], values: [String: Any] = [:]
      private var parent: DI?
      func add<T>(_ type: T.Type, _ value: T) { makers["\\(type)"] = { value } }
      func get<T>(_ type: T.Type) -> T {
        guard let make = find("\\(type)") else { fatalError() }
        return values["\\(type)"] as? T ?? make() as! T
      }
      private func find(_ key: String) -> (() -> Any)? { makers[key] ?? parent?.find(key) }
    }
    """,
    """
    final class DI {
      static let shared = DI()
      private var makers: [String: () -> Any] = [:], values: [String: Any] = [:]
      func add<T>(_ type: T.Type, _ value: T) { makers["\\(type)"] = { value } }
      func get<T>(_ type: T.Type) -> T {
        if let value = queue.sync(execute: { values["\\(type)"] as? T }) { return value }
        guard let make = makers["\\(type)"] else { fatalError() }
        let value = make() as! T
        queue.sync(flags: .barrier) { values["\\(type)"] = value }
        return value
      }
    }
    """,
    """
    @propertyWrapper struct Atomic<Value> {
      private var value: Value
      init(wrappedValue: Value) { value = wrappedValue }
      var wrappedValue: Value { get { lock.withLock { value } } set { lock.withLock { value = newValue } } }
    }
    final class DI {
      static let shared = DI()
      @Atomic private var all: [String: Any] = [:]
      func add<T>(_ type: T.Type, _ value: T) { all["\\(type)"] = value }
      func get<T>(_ type: T.Type) -> T { all["\\(type)"] as! T }
    }
    """,
  ]
  static let use: String = """

    protocol Ledger {}; protocol Mailer {}; protocol Clock {}; struct Live: Ledger, Clock {}
    @propertyWrapper struct Wired<T> { var wrappedValue: T { DI.shared.get(T.self) } }
    struct Till { @Wired var ledger: Ledger; @Wired var mailer: Mailer } // ! error unwired Mailer
    DI.shared.add(Ledger.self, Live())
    print(Till().ledger, Till().mailer)
    DI.shared.get(Clock.self) // ! error resolved-too-early Clock
    DI.shared.add(Clock.self, Live())
    """

  @Test(arguments: containers) func itIsCheckedWithNoConfiguration(container: String) throws {
    try expectMarked(["App": container + Self.use])
  }

  @Test(arguments: [
    "class Cache { var all: [String: Any] = [:]; func put<T>(_ v: T, key: String) { all[key] = v }; func get<T>(_ key: String) -> T { all[key] as! T } }\nlet x: Int = Cache().get(\"a\")",
    "class Bus { var all: [ObjectIdentifier: [Any]] = [:]; func on<E>(_ t: E.Type, _ f: (E) -> Void) { all[ObjectIdentifier(t), default: []].append(f) }; func send<E>(_ e: E) { for f in all[ObjectIdentifier(E.self)] ?? [] { (f as! (E) -> Void)(e) } } }\nBus().send(1)",
    "class Memo { var all: [String: Any] = [:]; func get<T>(_ t: T.Type, or make: () -> T) -> T { if let v = all[\"\\(t)\"] as? T { return v }; let v = make(); all[\"\\(t)\"] = v; return v } }\nMemo().get(Int.self) { 1 }",
    "extension UITableView { func register<T>(_ t: T.Type) { register(t, forCellReuseIdentifier: \"\\(t)\") }; func cell<T>(_ t: T.Type) -> T { dequeueReusableCell(withIdentifier: \"\\(t)\") as! T } }\nUITableView().cell(Row.self)",
  ])
  func theseAreNoContainers(code: String) throws { #expect(try check(["App": code]) == []) }

  @Test(arguments: [("weak var", ["note unproven"]), ("var", [])])
  func aWeakBoxProvesNothing(introducer: String, expected: [String]) throws {
    let code = """
      struct Box { \(introducer) value: AnyObject? }
      final class DI {
        static let shared = DI()
        private var all: [ObjectIdentifier: Box] = [:]
        func add<T: AnyObject>(_ value: T) { all[ObjectIdentifier(T.self)] = Box(value: value) }
        func get<T>(_ type: T.Type) -> T { all[ObjectIdentifier(type)]!.value as! T }
      }
      final class Ledger {}
      DI.shared.add(Ledger())
      print(DI.shared.get(Ledger.self))
      """
    #expect(try check(["App": code]).map { "\($0.severity) \($0.rule)" } == expected)
  }

  @Test(arguments: [
    """
    final class DI {
      static let shared = DI()
      private var values: [String: Any] = [:], makers: [String: () -> Any] = [:]
      func add<T>(_ type: T.Type, _ value: T) { values["\\(type)"] = value }
      func get<T>(_ type: T.Type) -> T {
        if let value = values["\\(type)"] as? T { return value }
        if let make = makers["\\(type)"] { return make() as! T }
        fatalError()
      }
    }
    """,
    """
    final class DI {
      static let shared = DI()
      private var values: [String: Any] = [:], makers: [String: () -> Any] = [:]
      func add<T>(_ type: T.Type, _ value: T) { makers["\\(type)"] = { value } }
      func get<T>(_ type: T.Type) -> T {
        if let value = values["\\(type)"] as? T { return value }
        let value = makers["\\(type)"]!() as! T
        values["\\(type)"] = value
        return value
      }
    }
    """,
  ])
  func itMayTrySeveralDictionaries(container: String) throws {
    let use = """

      DI.shared.add(Ledger.self, Live())
      print(DI.shared.get(Ledger.self))
      print(DI.shared.get(Mailer.self)) // ! error unwired Mailer
      """
    try expectMarked(["App": "protocol Ledger {}; protocol Mailer {}\n" + container + use])
  }

  @Test func whatAnotherDictionaryHasIsNoError() throws {
    let code = """
      final class DI {
        static let shared = DI()
        private var values: [String: Any] = [:], makers: [String: () -> Any] = [:]
        func add<T>(_ type: T.Type, _ value: T) { values["\\(type)"] = value }
        func get<T>(_ type: T.Type) -> T {
          if isCaching, let value = values["\\(type)"] { return value as! T }
          return makers["\\(type)"]!() as! T
        }
      }
      DI.shared.add(Ledger.self, Live())
      print(DI.shared.get(Ledger.self))
      """
    #expect(try check(["App": code]).map { "\($0.severity) \($0.rule)" } == ["note unproven"])
  }

  private static let fetched: String = """
    import Locator
    protocol Ledger {}; protocol Mailer {}; protocol Clock {}
    struct Till { @Located var ledger: Ledger; @Located var mailer: Mailer } // ! error unwired Mailer
    Registry.main.add(Service(type: Ledger.self) { Live() })
    print(Till().ledger, Till().mailer)
    Registry.main.find(Clock.self)?.tick() // ! warning unwired-optional Clock
    """

  @Test func aFetchedOneIsDescribedInTheConfiguration() throws {
    try expectMarked(
      ["App": Self.fetched],
      configuration: """
        {"rules": {"unproven": "note"}, "containers": [
          {"module": "Locator", "register": ["Service(type:)"], "resolve": ["@Located"], "resolveOptional": ["find(_:)"]}]}
        """)
  }

  @Test func aDescribedLibraryAsksItsSubclassesForRegistrations() throws {
    let code = """
      import Locator
      struct Till { @Located var ledger: Ledger } // ! error resolved-too-early Ledger
      class Wiring: Assembly {
        override class func services() -> [Service] { [Service(type: Ledger.self) { A() }, Service(type: Ledger.self) { B() }] }
      }
      print(Till().ledger)
      let wiring = Wiring()
      struct Shop { @Located var ledger: Ledger }
      print(Shop().ledger)
      """
    try expectMarked(
      ["App": code],
      configuration: """
        {"rules": {"unproven": "note"}, "containers": [{"module": "Locator", "register": ["Service(type:)"], "resolve": ["@Located"]}]}
        """)
  }

  private func printedByCheck(of main: String) throws -> String {
    let folder = try Folder([
      Configuration.fileName: #"{"apps": [{"name": "Shop", "sources": ["App"]}]}"#,
      "App/main.swift": main,
    ])
    let run = folder.run("check")
    return run.output + run.errors
  }

  @Test func oneThatIsNotDescribedGetsAStartingEntry() throws {
    let printed = try printedByCheck(
      of:
        "import Locator\nstruct Till { @Inject var ledger: Ledger }\nregistry.register(Ledger.self) { Live() }"
    )
    #expect(
      printed.contains(
        #"{"module": "Locator", "register": ["register(_:)"], "resolve": ["@Inject"]}"#))
    #expect(!printed.contains("no use of dependency injection"))
  }

  @Test func theStartingEntryNamesTheCallThatIsGivenWhatTheAppAsksFor() throws {
    let printed = try printedByCheck(
      of: """
        import Locator
        struct Till { @Inject var ledger: Ledger }
        table.register(cell: Row.self)
        registry.store(Recipe(type: Ledger.self) { Live() })
        """)
    #expect(printed.contains(#""register": ["Recipe(type:)"]"#))
  }

  @Test func aTypeMayBeWrittenAfterAWrappersFirstValue() throws {
    let code = """
      import Resolver
      protocol Ledger {}
      @propertyWrapper class Inject<T> { init() {}; lazy var wrappedValue = Resolver.resolve() as T }
      struct Till { @Inject var ledger: Ledger } // ! error unwired Ledger
      print(Till().ledger)
      """
    try expectMarked(["App": code])
  }

  @Test func aBareResolveIsASignOfInjection() throws {
    let printed = try printedByCheck(
      of: "import Dip\nlet ledger: Ledger = try! container.resolve()")
    #expect(
      printed.contains(
        #"{"module": "Dip", "register": ["register(_:)"], "resolve": ["resolve(_:)"]}"#))
  }

  @Test func registrationsThatOnlyAFetchedPackageAsksForAreNotCalledUnused() throws {
    let folder = try Folder([
      "Package.swift": manifest(
        dependencies: #".package(url: "https://example.com/Injector.git", from: "1.0.0")"#,
        #".executableTarget(name: "App", dependencies: [.product(name: "Injector", package: "Injector")])"#
      ),
      "Sources/App/main.swift": LaunchTests.head.replacingOccurrences(
        of: "container.resolve(API.self)!", with: "Injector(container).build(API.self)")
        + "wire(); use()",
    ])
    let printed = folder.run("check").output
    #expect(
      printed.contains("the injection was not checked")
        && !printed.contains("[unused-registration]"))
  }

  @Test func oneThatCannotBeFollowedIsNamed() throws {
    let printed = try printedByCheck(
      of:
        "class Services { var all: [Any] = []; func resolve<T>() -> T { all.compactMap { $0 as? T }[0] } }"
    )
    #expect(printed.contains("the injection was not checked"))
  }

  @Test(arguments: [("try?", Severity.warning), ("try!", .error)])
  func aFactorysErrorGoesToWhoeverAsks(attempt: String, expected: Severity) throws {
    let code = """
      final class DI {
        private var all: [String: (DI) throws -> Any] = [:]
        func add<T>(_ type: T.Type, _ make: @escaping (DI) throws -> T) { all["\\(type)"] = make }
        func get<T>(_ type: T.Type) throws -> T {
          guard let make = all["\\(type)"] else { throw Missing() }
          return try make(self) as! T
        }
      }
      struct Mailer {}; struct Till { let mailer: Mailer }
      let all = DI()
      all.add(Till.self) { Till(mailer: try $0.get(Mailer.self)) }
      _ = \(attempt) all.get(Till.self)
      """
    #expect(try check(["App": code]).map(\.severity) == [expected])
  }

  @Test func aDescribedLibraryMayBeAFrontForAKnownOne() throws {
    try expectMarked(
      [
        "App": """
        import Swinject
        import Locator
        protocol Ledger {}; protocol Mailer {}
        struct Shop {
          @Located var ledger: Ledger // ! note unproven Ledger
          @Located var mailer: Mailer // ! error unwired Mailer
        }
        let container = Container()
        container.register(Ledger.self) { _ in load() }
        Settings.resolver = container
        print(container.resolve(Ledger.self)!, Shop().ledger, Shop().mailer)
        """
      ],
      configuration: """
        {"rules": {"unproven": "note"}, "containers": [{"module": "Locator", "register": ["add(_:)"], "resolve": ["@Located"]}]}
        """)
  }

  @Test func oneThatOnlyUnusedCodeAsksIsRecognised() throws {
    let main = """
      enum Services {
        static var all: [String: Any] = [:]
        static func resolve<T>(_ type: T.Type) -> T { all["\\(type)"] as! T }
      }
      struct Unused { let count = Services.resolve(Int.self) }
      """
    #expect(try printedByCheck(of: main).contains("0 of 1 need proven"))
  }

  @Test func oneWithNoDictionaryIsSaidNotToBeChecked() throws {
    let main = """
      final class ServiceContainer {
        func register<T>(_ service: T, at path: ReferenceWritableKeyPath<ServiceContainer, T?>) { self[keyPath: path] = service }
      }
      """
    #expect(try printedByCheck(of: main).contains("the injection was not checked"))
  }
}
