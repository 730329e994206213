import Testing

@testable import CrosswireTool

/// A team's own container that may not hold what is asked for.
@Suite(.ownThreads) struct FalseStoreProofTests: ProofSamples {
  private static let ownContainer: String = """
    final class API {}; final class Log {}
    struct Missing: Error {}
    enum DI {
      static var all: [String: Any] = [:]
      static func add<T>(_ type: T.Type, _ value: Any) { all["\\(type)"] = value }
      static func get<T>(_ type: T.Type) throws -> T { guard let it = all["\\(type)"] as? T else { throw Missing() }; return it }
    }
    func wire() { DI.add(API.self, API()) }
    DI.add(Log.self, Log())

    """

  @Test(arguments: [
    ("if let api = try? DI.get(API.self) { keep(api) } else { fatalError() }", Severity.error),
    ("_ = (try? DI.get(API.self))!", .error),
    ("guard let api = try? DI.get(API.self) else { return }", .warning),
    ("do { _ = try DI.get(API.self) } catch { print(error) }", .warning),
    ("do { _ = try DI.get(API.self) } catch { throw error }", .note),
    ("do { _ = try DI.get(API.self) } catch is Timeout { retry() }", .note),
  ])
  func catchingTheErrorOfOnesOwnLookupIsNoProof(code: String, severity: Severity) throws {
    let app = Self.ownContainer + "func run() throws { \(code) }\nHOLE; try run()"
    #expect(try severities(app, "wire()") == [])
    #expect(try severities(app, "") == [severity])
  }

  @Test(arguments: [
    ("DI.add(API.self, HOLE)", "API()", "Log()"),
    ("wire(); HOLE", "DI.all[\"Log\"] = nil", "DI.all[\"API\"] = nil"),
    ("wire(); HOLE", "work()", "DI.all.removeValue(forKey: \"App.API\")"),
    ("wire(); HOLE", "DI.all[\"token\"] = nil", "_ = DI.all.popFirst()"),
    ("wire(); HOLE", "work()", "swap(&DI.all, &others)"),
    ("wire(); HOLE", "work()", "for key in DI.all.keys { DI.all.removeValue(forKey: key) }"),
  ])
  func onesOwnContainerMustStillHoldIt(code: String, sound: String, faulty: String) throws {
    try expectProof(
      of: Self.ownContainer + code + "\n_ = try DI.get(API.self)", with: sound, not: faulty)
  }

  @Test(arguments: [
    ("let lock = HOLE()", "NSRecursiveLock", "NSLock"),
    ("let lock: HOLE = makeLock()", "NSRecursiveLock", "NSLocking"),
  ])
  func aFactoryThatRunsAtItsRegistrationMayWaitForTheLock(
    lock: String, sound: String, faulty: String
  ) throws {
    let code = """
      final class Locator {
        \(lock)
        var all: [String: Any] = [:]
        func add<T>(_ make: () -> T) { lock.lock(); defer { lock.unlock() }; all["\\(T.self)"] = make() }
        func get<T>() -> T { lock.lock(); defer { lock.unlock() }; return all["\\(T.self)"] as! T }
      }
      struct API {}; struct Feed { let api: API }
      let locator = Locator()
      locator.add { API() }
      locator.add { Feed(api: locator.get()) }
      """
    try expectProof(of: code, with: sound, not: faulty)
  }

  @Test(arguments: [
    (
      "func keep(_ api: API) { locator.add(api) }; keep(API()); HOLE", "class Other {}",
      "class Mock: API {}"
    ),
    ("locator.add(API()); HOLE", "work()", "locator.reset()"),
  ])
  func aValueMayBeFiledElsewhereOrLost(code: String, sound: String, faulty: String) throws {
    let head = """
      struct Locator {
        var all: [String: Any] = [:]
        mutating func add<T>(_ value: T) { all["\\(type(of: value))"] = value }
        mutating func reset() { self = Locator() }
        func get<T>() -> T { all["\\(T.self)"] as! T }
      }
      class API {}
      var locator = Locator()

      """
    try expectProof(of: head + code + "\nlet api: API = locator.get()", with: sound, not: faulty)
  }

  @Test(arguments: [
    "work()", #"if flag { all["app"] = inner }"#, #"if flag { return }; all["app"] = inner"#,
  ])
  func aChangedCopyMustBeStoredBack(faulty: String) throws {
    let code = """
      final class API {}
      enum Locator {
        static var all: [String: [String: Any]] = [:]
        static func add<T>(_ value: T) { var inner = all["app"] ?? [:]; inner["\\(T.self)"] = value; HOLE }
        static func get<T>(_ type: T.Type) -> T { all["app"]?["\\(type)"] as! T }
      }
      Locator.add(API()); _ = Locator.get(API.self)
      """
    try expectProof(of: code, with: #"all["app"] = inner"#, not: faulty)
  }

  @Test(arguments: [
    (
      "HOLE", #"lock.lock(); defer { lock.unlock() }; return all["\(type)"]!() as! T"#,
      "NSRecursiveLock()", "NSLock()"
    ),
    (
      "NSLock()", #"lock.lock(); let make = all["\(type)"]!; HOLE; return make() as! T"#,
      "lock.unlock()", "defer { lock.unlock() }"
    ),
    (
      "NSLock()", "HOLE", #"lock.withLock { all["\(type)"]! }() as! T"#,
      #"lock.withLock { all["\(type)"]!() as! T }"#
    ),
    (
      "HOLE", #"lock.around { all["\(type)"]!() as! T }"#, "NSRecursiveLock()", "NSLock()"
    ),
    (
      "DispatchQueue(label: name, attributes: .concurrent)",
      #"lock.sync(HOLE) { all["\(type)"]!() as! T }"#,
      "", "flags: .barrier"
    ),
    (
      "DispatchQueue(label: name HOLE)", #"lock.sync { all["\(type)"]!() as! T }"#,
      ", attributes: .concurrent", ""
    ),
  ])
  func aFactoryMustNotWaitForItsOwnLock(lock: String, lookup: String, sound: String, faulty: String)
    throws
  {
    let code = """
      final class API {}; final class Log {}
      final class Locator {
        var all: [String: () -> Any] = [:]
        let lock = \(lock)
        func add<T>(_ make: @escaping () -> T) { all["\\(T.self)"] = make }
        func get<T>(_ type: T.Type) -> T { \(lookup) }
      }
      extension NSLock { func around<R>(_ work: () -> R) -> R { lock(); defer { unlock() }; return work() } }
      extension NSRecursiveLock { func around<R>(_ work: () -> R) -> R { lock(); defer { unlock() }; return work() } }
      let locator = Locator()
      locator.add { Log() }
      locator.add { () -> API in _ = locator.get(Log.self); return API() }
      _ = locator.get(API.self)
      """
    try expectProof(of: code, with: sound, not: faulty)
  }

  @Test(arguments: [("API?", "work()"), ("API", "locator.pop(API.self)")])
  func whatIsStoredMayBeTakenOut(made: String, then: String) throws {
    func code(_ made: String, _ then: String) -> String {
      """
      final class API {}
      final class Locator {
        var all: [String: Any] = [:]
        subscript<T>(type: T.Type) -> T? { get { all["\\(type)"] as? T } set { all["\\(type)"] = newValue } }
        func pop<T>(_ type: T.Type) { all["\\(type)"]?.removeLast() }
      }
      func make() -> \(made) { load() }
      let locator = Locator()
      locator[API.self] = make(); \(then); _ = locator[API.self]!
      """
    }
    #expect(try severities(code("API", "work()"), "") == [])
    #expect(try severities(code(made, then), "") != [])
  }

  @Test func aFactoryOfAnyMustMakeItsType() throws {
    let code = """
      final class API {}; final class Log {}
      enum Locator {
        static var all: [String: () -> Any] = [:]
        static func add<T>(_ type: T.Type, _ make: @escaping () -> Any) { all["\\(type)"] = make }
        static func get<T>(_ type: T.Type) -> T { all["\\(type)"]?() as! T }
      }
      Locator.add(API.self) { HOLE }
      _ = Locator.get(API.self)
      """
    try expectProof(of: code, with: "API()", not: "Log()")
  }

  @Test func aStructsCopyMissesWhatIsRegisteredAfterIt() throws {
    let code = """
      final class API {}
      struct Locator {
        var all: [String: Any] = [:]
        mutating func add<T>(_ value: T) { all["\\(T.self)"] = value }
        func get<T>(_ type: T.Type) -> T { all["\\(type)"] as! T }
      }
      func run() { var locator = Locator(); HOLE.get(API.self) }
      run()
      """
    try expectProof(
      of: code, with: "locator.add(API()); _ = locator",
      not: "let copy = locator; locator.add(API()); _ = copy")
  }
}
