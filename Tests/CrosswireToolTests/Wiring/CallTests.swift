import Testing

@testable import CrosswireTool

/// The ways in which Swift calls code. In each sample, the call leads to `work`.
@Suite(.ownThreads) struct CallTests {
  private static let register: String = "DI.all.register(API.self) { _ in API() }"
  private static let resolve: String = "_ = DI.all.resolve(API.self)!"

  private func outcome(_ call: String, _ more: String, work: String, then next: String = "") throws
    -> [String]
  {
    let code = """
      import Swinject
      final class API {}
      enum DI { static let all = Container() }
      func work() { \(work) }
      \(more)
      @main enum Main {
        static func main() async throws {
          \(call)
          \(next)
        }
      }
      """
    return try check(["App": code]).map { "\($0.severity)" }
  }

  static let followed: [(call: String, more: String)] = [
    ("App.work()", ""), ("let go = App.work; go()", ""),
    ("_ = App.once", "let once: Void = work()"),
    ("Part.make()", "struct Part { init() { work() }; static func make() { _ = Self() } }"),
    (
      "Part.make()",
      "class Part { required init() { work() }; static func make() { _ = self.init() } }"
    ),
    (
      "make(Part.self)",
      "protocol P { init() }; struct Part: P { init() { work() } }; func make<T>(_: T.Type) where T: P { _ = T() }"
    ),
    (
      "Part().start()",
      "class Base { func go() { work() } }; protocol P {}; extension P where Self: Base { func start() { go() } }; class Part: Base, P {}"
    ),
    (
      "start(Part())",
      "class Base { func go() { work() } }; protocol P where Self: Base {}; class Part: Base, P {}; func start(_ p: P) { p.go() }"
    ),
    (
      "UILabel().go()",
      "protocol P {}; extension P { func go() { work() } }; extension UIView: P {}"
    ),
    (
      "Part().go()",
      "struct A { func go() {} }; struct B { func go() { work() } }\n#if DEBUG\ntypealias Part = A\n#else\ntypealias Part = B\n#endif"
    ),
    ("go(.b)", "enum A { case a }; enum B { case b }; func go(_: A) {}; func go(_: B) { work() }"),
    (
      "Sub().go(mystery)",
      "class Base { func go(_: Int) { work() } }; class Sub: Base { func go(_: String) {} }"
    ),
    ("do { throw Failure() } catch {}", "struct Failure: Error { init() { work() } }"),
    (
      "do { try load() } catch where isBad() {} catch {}",
      "func isBad() -> Bool { work(); return true }"
    ),
    (
      "switch count { case limit(): break; default: break }",
      "func limit() -> Int { work(); return 1 }"
    ),
    (
      "_ = Part().size",
      """
      @propertyWrapper struct Shared {
        static subscript<T>(_enclosingInstance owner: T, wrapped a: KeyPath<T, Int>, storage b: KeyPath<T, Self>) -> Int { work(); return 1 }
        var wrappedValue: Int { fatalError() }
      }
      class Part { @Shared var size: Int }
      """
    ),
  ]

  static let notFollowed: [(call: String, more: String)] = [
    ("_ = Part()", "class Part { let (a, b) = (work(), 1) }"),
    ("Part().size += 1", "class Part { var size: Int { get { 1 } set { work() } } }"),
    (
      "_ = Part() + Part() + Part()",
      "struct Part {}; func + (a: Part, b: Part) -> Part { work(); return a }"
    ),
    ("_ = [Part()].filter(\\.isOn)", "struct Part { var isOn: Bool { work(); return true } }"),
    (
      "_ = UILabel(size: 1)",
      "extension UIView { convenience init(size: Int) { work(); self.init() } }"
    ),
    ("_ = Part()", "struct Part { @Fetched(work()) var size: Int }"),
    (
      #"let part: Part = "a""#,
      "struct Part: ExpressibleByStringLiteral { init(stringLiteral: String) { work() } }"
    ),
    ("start()", "func start() { struct Local { func go() { work() } }; Local().go() }"),
  ]

  @Test(arguments: followed) func aNeedThereIsFound(call: String, more: String) throws {
    #expect(try outcome(call, more, work: Self.resolve) == ["error"])
  }

  @Test(arguments: followed + notFollowed)
  func aRegistrationThereHoldsBackAnError(call: String, more: String) throws {
    #expect(try !outcome(call, more, work: Self.register, then: Self.resolve).contains("error"))
  }

  @Test(arguments: [
    #"if NSClassFromString("XCTestCase") != nil { work() }"#, "#if os(Windows)\nwork()\n#endif",
  ])
  func aCallThatIsSeenNotToRunHoldsBackNothing(call: String) throws {
    #expect(try outcome(call, "", work: Self.register, then: Self.resolve) == ["error"])
  }

  @Test(arguments: [
    ("if #available(iOS 15, *) { work() }", "error"),
    ("if #available(iOS 15, *) {} else { work() }", "note"),
    ("if #unavailable(iOS 15) { work() }", "note"),
  ])
  func anAppMayNotSupportOlderSystems(call: String, expected: String) throws {
    #expect(try outcome(call, "", work: Self.resolve) == [expected])
  }
}
