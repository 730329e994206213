/// A small program with a container of its own, in one of the shapes that teams write. Like a
/// `RandomProgram`, it is an enum with a `main`.
struct RandomContainer {
  private var random: Generator
  private(set) var source: String = ""

  /// What the dictionary holds, how that is made from `make`, and how a value is had from `entry`.
  private static let entries: [(type: String, made: String, build: String)] = [
    ("Make", "make", "return try entry(self) as! T"),
    (
      "Make", "{ try make($0) }",
      "if let old = «values[key]» as? T { return old }; let new = try entry(self); «values[key] = new»; return new as! T"
    ),
    (
      "Recipe", "Recipe(isKept: true, make: make)",
      "if entry.isKept, let old = «values[key]» { return old as! T }; let new = try entry.make(self) as! T; «values[key] = new»; return new"
    ),
    ("(isKept: Bool, make: Make)", "(true, make)", "return try entry.make(self) as! T"),
    (
      "Slot", ".factory(make)",
      "switch entry { case .value(let old): return old as! T; case .factory(let make): let new = try make(self); «makers[key] = .value(new)»; return new as! T }"
    ),
  ]

  init(name: String, seed: UInt64) {
    random = Generator(state: seed)
    // What goes around the code between « and » to run it under the lock.
    let lock = random.pick([
      "$", "lock.withLock({ $ })", "queue.sync(execute: { $ })", "locked({ $ })",
    ])
    let (keyType, key) = random.pick([
      ("ObjectIdentifier", "ObjectIdentifier(T.self)"), ("String", "String(describing: type)"),
      ("String", #""\(T.self)""#), ("String", "name(of: type)"),
    ])
    let entry = random.pick(Self.entries)
    let failure = random.pick(["fatalError()", "throw CancellationError()"])
    let (lookup, missing) = random.pick([
      ("«makers[key]»", "if let parent { return try parent.resolve(type) }; \(failure)"),
      ("find(key)", failure),
    ])
    let body = random.pick([
      "guard let entry = \(lookup) else { \(missing) }; \(entry.build)",
      "let found = \(lookup); if let entry = found { \(entry.build) }; \(missing)",
    ])
    let statements = (0...random.number(below: 4)).map { _ in statement() } + [need()]
    source = """
      import Foundation
      enum \(name) {
        typealias Make = (Store) throws -> Any
        struct Recipe { let isKept: Bool; let make: Make }
        enum Slot { case factory(Make), value(Any) }
        final class Store {
          private var makers: [\(keyType): \(entry.type)] = [:], values: [\(keyType): Any] = [:]
          private let parent: Store?, lock = NSRecursiveLock(), queue = DispatchQueue(label: "store")
          init(parent: Store?) { self.parent = parent }
          func register<T>(_ type: T.Type, _ make: @escaping (Store) throws -> T) {
            let key = \(key)
            «makers[key] = \(entry.made)»
          }
          func resolve<T>(_ type: T.Type) throws -> T { let key = \(key); \(body) }
          private func find(_ key: \(keyType)) -> \(entry.type)? { «makers[key]» ?? parent?.find(key) }
          private func name(of type: Any.Type) -> String { String(reflecting: type) }
          private func locked<R>(_ work: () -> R) -> R { lock.lock(); defer { lock.unlock() }; return work() }
        }
        struct A {}; struct B { let a: A }
        static let app = Store(parent: nil), child = Store(parent: app)
        static func main() async {
          \(statements.joined(separator: "\n"))
        }
      }

      """
    let around = lock.split(separator: "$", omittingEmptySubsequences: false)
    source = source.replacing("«", with: around[0]).replacing("»", with: around[1])
  }

  private mutating func statement() -> String {
    let store = random.pick(["app", "app", "app", "child"])
    return random.pick([
      "\(store).register(A.self) { _ in A() }", "\(store).register(A.self) { _ in A() }",
      "\(store).register(B.self) { B(a: try $0.resolve(A.self)) }",
    ])
  }

  private mutating func need() -> String {
    "_ = try! \(random.pick(["app", "child"])).resolve(\(random.pick(["A", "B"])).self)"
  }
}
