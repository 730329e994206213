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
    ("wire(); HOLE", "work()", "for key in DI.all.keys { DI.all.removeValue(forKey: key) }"),
  ])
  func onesOwnContainerMustStillHoldIt(code: String, sound: String, faulty: String) throws {
    try expectProof(
      of: Self.ownContainer + code + "\n_ = try DI.get(API.self)", with: sound, not: faulty)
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
