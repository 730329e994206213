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
    ("NSStringFromClass(T.self)", "\"\\(T.self)\""),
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

  @Test func aBoxOfOnesOwnStandsForItsDictionary() throws {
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
      """
    let code = "container.add(API()); _ = container.get(API.self); _ = container.get(Log.self)"
    #expect(try outcome(members, code) == ["error Log"])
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

  @Test func aNeedCountsInAFactoryThatNothingAsksFor() throws {
    let members = """
      var all: [String: () -> Any] = [:]
      func add<T>(_ type: T.Type, _ make: @escaping () -> T) { all["\\(type)"] = { make() } }
      func get<T>(_ type: T.Type) -> T { all["\\(type)"]!() as! T }
      """
    let code = "container.add(API.self) { _ = container.get(Log.self); return API() }"
    #expect(try outcome(members, code) == ["note Log"])
  }
}
