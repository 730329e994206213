/// The names that a piece of code refers to: `name`, `Type.name`, `.name` on a value, or `*.name`
/// on a type that is not written.
struct NameUses {
  /// When a use runs, from the widest to the narrowest.
  enum Condition: UInt8, Comparable {
    case always, inBranch, inDebug, inPreview

    static func < (one: Condition, other: Condition) -> Bool { one.rawValue < other.rawValue }
  }

  typealias Use = (name: Substring, condition: Condition)

  /// Stands for `register` in `register(T.self)`, so that it is no call of a `register(in:)`.
  static let typedRegister: String = "register()"

  private var conditions: [String: Condition] = [:]
  /// The code so far has made a container, which the calls after it may be wiring.
  var hasOwnContainer: Bool = false

  var names: some Collection<String> { conditions.keys }

  mutating func add(_ name: String, under given: Condition) {
    let condition = hasOwnContainer ? max(given, .inBranch) : given
    conditions[name] = min(conditions[name] ?? condition, condition)
  }

  /// A line for each name, after its condition's digit. Text is far quicker to cache.
  var packed: String {
    conditions.map { "\($1.rawValue)\($0)" }.sorted().joined(separator: "\n")
  }

  static func unpack(_ packed: String) -> [Use] {
    packed.utf8.split(separator: UInt8(ascii: "\n")).map { line in
      let condition = Condition(rawValue: line[line.startIndex] &- UInt8(ascii: "0"))
      return (Substring(line.dropFirst()), condition ?? .always)
    }
  }
}
