import Foundation

/// The names that a piece of code refers to: `name`, `Type.name`, `.name` on a value, or `*.name`
/// on a type that is not written.
struct NameUses {
  /// When a use runs, from the widest to the narrowest.
  enum Condition: UInt8, Comparable {
    case always, inBranch, inDebug, inPreview

    static func < (one: Condition, other: Condition) -> Bool { one.rawValue < other.rawValue }
  }

  struct Use {
    let name: Substring
    let condition: Condition
    let platforms: Platforms
  }

  /// Stands for `register` in `register(T.self)`, so that it is no call of a `register(in:)`.
  static let typedRegister: String = "register()"

  /// Stands for a call of a type's initializer, beside the type's own name.
  static func made(_ type: String) -> String { type + "(_)" }

  private var conditions: [String: (condition: Condition, platforms: Platforms)] = [:]
  /// The code so far has made a container, which the calls after it may be wiring.
  var hasOwnContainer: Bool = false

  var names: some Collection<String> { conditions.keys }

  mutating func add(_ name: String, under given: Condition, on platforms: Platforms) {
    let condition = hasOwnContainer ? max(given, .inBranch) : given
    let known = conditions[name] ?? (condition, platforms)
    conditions[name] = (min(known.condition, condition), known.platforms.union(platforms))
  }

  /// A line for each name, between its condition's digit and any platforms. Text is far quicker to cache.
  var packed: String {
    conditions.map {
      "\($1.condition.rawValue)\($0)" + ($1.platforms == .all ? "" : "\t\($1.platforms.rawValue)")
    }.sorted().joined(separator: "\n")
  }

  static func packed(_ packed: String, has name: String, upTo limit: Condition) -> Bool {
    Data(packed.utf8).contains(text: name)
      && unpack(packed).contains {
        $0.condition <= limit && String($0.name).lastComponent.dropping("()") == name
      }
  }

  static func unpack(_ packed: String) -> [Use] {
    packed.utf8.split(separator: UInt8(ascii: "\n")).map { line in
      let condition = Condition(rawValue: line[line.startIndex] &- UInt8(ascii: "0"))
      let end = line.firstIndex(of: UInt8(ascii: "\t")) ?? line.endIndex
      let mask = end == line.endIndex ? nil : Int(Substring(line[end...].dropFirst()))
      return Use(
        name: Substring(line[..<end].dropFirst()), condition: condition ?? .always,
        platforms: mask.map(Platforms.init(rawValue:)) ?? .all)
    }
  }
}
