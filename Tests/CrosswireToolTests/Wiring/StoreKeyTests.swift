import Testing

@testable import CrosswireTool

/// How a team's container makes its keys, and where it keeps them.
@Suite(.ownThreads) struct StoreKeyTests {
  private func outcome(_ members: String, _ code: String) throws -> [String] {
    let app = """
      final class API {}; final class Log {}
      final class Container {
      \(members)
      }
      let container = Container()
      \(code)
      """
    return try check(["App": app]).map { "\($0.severity) \($0.subject)" }
  }

  private func outcome(adding added: String, getting asked: String) throws -> [String] {
    try outcome(
      """
      var all: [String: Any] = [:]
      func name(_ some: Any) -> String { some is Any.Type ? "\\(some)" : "\\(type(of: some))" }
      func add<T>(_ value: T) { all[\(added)] = value }
      func get<T>(_ type: T.Type) -> T { all[\(asked)] as! T }
      """, "container.add(API()); _ = container.get(API.self); _ = container.get(Log.self)")
  }

  @Test(arguments: [
    ("String(describing: T.self)", "\"\\(type)\""), ("name(value)", "name(T.self)"),
    ("String(reflecting: value)", "String(reflecting: T.self)"),
  ])
  func theseSpellingsAgree(added: String, asked: String) throws {
    #expect(try outcome(adding: added, getting: asked) == ["error Log"])
  }

  @Test(arguments: [
    ("String(describing: T.self)", "String(reflecting: T.self)"),
    ("String(describing: value)", "String(describing: T.self)"),
    ("\"App.\\(T.self)\"", "String(reflecting: T.self)"),
    ("NSStringFromClass(T.self)", "\"\\(T.self)\""),
    ("NSStringFromClass(T.self)", "String(reflecting: T.self)"),
  ])
  func theseDiffer(added: String, asked: String) throws {
    #expect(try outcome(adding: added, getting: asked) == ["note API", "error Log"])
  }

  @Test(arguments: [
    "all[ObjectIdentifier(type), default: [:]][name] = value",
    "var named = all[ObjectIdentifier(type)] ?? [:]; named[name] = value; all[ObjectIdentifier(type)] = named",
  ])
  func anInnerDictionarysKeyIsAName(adding: String) throws {
    let members = """
      var all: [ObjectIdentifier: [String: Any]] = [:]
      func add<T>(_ type: T.Type, _ name: String, _ value: T) { \(adding) }
      func get<T>(_ type: T.Type, _ name: String) -> T { all[ObjectIdentifier(type)]?[name] as! T }
      """
    let code = "container.add(API.self, \"live\", API()); _ = container.get(API.self, "
    #expect(try outcome(members, code + "\"live\")") == [])
    #expect(try outcome(members, code + "\"test\")") == ["error API"])
  }

  @Test(arguments: [
    ("work()", []), ("all[scope] = nil", ["note API"]), ("all[scope] = [:]", ["note API"]),
    ("var copy = all[scope] ?? [:]; copy.removeAll()", ["note API"]),
  ])
  func anOuterKeyMayBeDropped(closing: String, expected: [String]) throws {
    let members = """
      enum Scope { case app, session }
      var all: [Scope: [String: Any]] = [:]
      func add<T>(_ value: T, to scope: Scope) { all[scope, default: [:]]["\\(T.self)"] = value }
      func get<T>(_ type: T.Type, from scope: Scope) -> T { all[scope]?["\\(type)"] as! T }
      func close(_ scope: Scope) { \(closing) }
      """
    let code =
      "container.add(API(), to: .session); container.close(.session); _ = container.get(API.self, from: .session)"
    #expect(try outcome(members, code) == expected)
  }

  @Test(arguments: [
    ("work()", ["error Log"]), ("all.change { $0 = [:] }", ["note API", "note Log"]),
    ("all.change { $0.merge(more) { $1 } }", ["note Log"]),
  ])
  func aBoxOfOnesOwnStandsForItsDictionary(changing: String, expected: [String]) throws {
    let members = """
      final class Box<Held> {
        private var held: Held
        init(_ held: Held) { self.held = held }
        var value: Held { queue.sync { held } }
        func change(_ edit: (inout Held) -> Void) { lock.lock(); edit(&held); lock.unlock() }
      }
      let all = Box<[String: Any]>([:])
      func add<T>(_ value: T) { all.change { $0["\\(T.self)"] = value } }
      func get<T>(_ type: T.Type) -> T { all.value["\\(type)"] as! T }
      func change() { \(changing) }
      """
    let code =
      "container.add(API()); container.change(); _ = container.get(API.self); _ = container.get(Log.self)"
    #expect(try outcome(members, code) == expected)
  }

  @Test(arguments: [("cache", []), ("makers", ["error API"])])
  func emptyingOneDictionaryLeavesTheOther(emptied: String, expected: [String]) throws {
    let members = """
      var makers: [String: () -> Any] = [:], cache: [String: Any] = [:]
      func add<T>(_ make: @escaping () -> T) { makers["\\(T.self)"] = make }
      func get<T>(_ type: T.Type) -> T {
        if let known = cache["\\(type)"] as? T { return known }
        return makers["\\(type)"]!() as! T
      }
      func reset() { \(emptied).removeAll() }
      """
    let code = "container.add { API() }; container.reset(); _ = container.get(API.self)"
    #expect(try outcome(members, code) == expected)
  }

  @Test(arguments: ["work()", "if all[\"\\(type)\"] != nil { fatalError() }"])
  func aNeedCountsInAFactoryThatNothingAsksFor(first: String) throws {
    let members = """
      var all: [String: () -> Any] = [:]
      func add<T>(_ type: T.Type, _ make: @escaping () -> T) { \(first); all["\\(type)"] = { make() } }
      func get<T>(_ type: T.Type) -> T { all["\\(type)"]!() as! T }
      """
    let code = "container.add(API.self) { _ = container.get(Log.self); return API() }"
    #expect(try outcome(members, code) == ["note Log"])
  }

  @Test(arguments: [
    ("", ["error Log"]), ("all = [:]", ["error API", "error Log"]),
    ("all[\"Log\"] = Log()", ["note Log"]), ("all = [\"Log\": Log()]", ["note API", "note Log"]),
    ("final class Session { init() { all = [:] } }; _ = Session()", ["error API", "error Log"]),
  ])
  func theDictionaryMayBeGlobal(change: String, expected: [String]) throws {
    let app = """
      final class API {}; final class Log {}
      var all: [String: Any] = [:]
      func add<T>(_ value: T) { all["\\(T.self)"] = value }
      enum Services { static func get<T>(_ type: T.Type) -> T { all["\\(type)"] as! T } }
      add(API()); \(change)
      _ = Services.get(API.self); _ = Services.get(Log.self)
      """
    #expect(try check(["App": app]).map { "\($0.severity) \($0.subject)" } == expected)
  }

  @Test func anotherGlobalDictionaryMayHaveIt() throws {
    let app = """
      final class API {}
      var values: [String: Any] = [:], makers: [String: () -> Any] = [:]
      func add<T>(_ make: @escaping () -> T) { makers["\\(T.self)"] = make }
      func get<T>(_ type: T.Type) -> T {
        let key = "\\(type)"
        if values[key] == nil { values[key] = makers[key]!() }
        return values[key] as! T
      }
      add { API() }; _ = get(API.self)
      """
    #expect(try !check(["App": app]).contains { $0.severity == .error })
  }
}
