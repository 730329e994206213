/// What one source file says, read without knowing any other. Types are text in the form that
/// `TypeSpelling` gives; `Symbols` works out what they name.
struct FileFacts: Codable, Sendable {
  var imports: [ImportFact] = []
  var types: [TypeFact] = []
  var members: [MemberFact] = []
  /// In the order of their ids. There are none unless the file was read with a vocabulary.
  var uses: [UseFact] = []
  var macros: [MacroUse] = []
  var unawaitedTasks: [TaskFact] = []
  var bundleUses: [BundleUse] = []
  var ignoredRules: [Int: [String]] = [:]
  /// The names that code outside any member refers to; see `MemberFact.references`.
  var references: String = ""
  /// Each use of a capitalized name, packed as text because there are so many; see `mentions`.
  var packedMentions: String = ""
  var damage: Damage?
  /// False if only the imports were read.
  var isWhole: Bool = false
  var lineCount: Int = 0

  func use(_ id: Int) -> UseFact? {
    var (low, high) = (0, uses.count)
    while low < high {
      let middle = (low + high) / 2
      if uses[middle].id < id { low = middle + 1 } else { high = middle }
    }
    return low < uses.count && uses[low].id == id ? uses[low] : nil
  }

  /// Whether its code has this name, by itself or after a dot.
  func refers(to name: String, upTo limit: NameUses.Condition = .inPreview) -> Bool {
    ([references] + members.map(\.references)).contains {
      NameUses.packed($0, has: name, upTo: limit)
    }
  }

  func mentions(where isWanted: (Substring) -> Bool) -> [Mention] {
    packedMentions.utf8.split(separator: UInt8(ascii: "\n")).compactMap { record in
      guard isWanted(Substring(record.prefix { $0 != UInt8(ascii: " ") })) else { return nil }
      let fields = record.split(separator: UInt8(ascii: " ")).map { String(Substring($0)) }
      guard fields.count >= 3, let line = Int(fields[fields.count - 2]),
        let column = Int(fields[fields.count - 1])
      else { return nil }
      return Mention(name: fields[0], position: Position(line: line, column: column))
    }
  }
}

struct Position: Codable, Hashable, Sendable {
  static let start: Position = Position(line: 1, column: 1)

  let line: Int
  let column: Int
}

struct Mention {
  let name: String
  let position: Position
}

struct ImportFact: Codable, Sendable {
  let module: String
  let position: Position
  let isExported: Bool
  let isTestable: Bool
}

struct Traits: OptionSet, Codable, Sendable {
  let rawValue: Int

  static let isPublic = Traits(rawValue: 1 << 0)
  static let isPrivate = Traits(rawValue: 1 << 1)
  static let isStatic = Traits(rawValue: 1 << 2)
  static let isMain = Traits(rawValue: 1 << 3)
  static let isReducer = Traits(rawValue: 1 << 4)
  /// `override`, `@objc` and the like: called by code that does not name it.
  static let isCalledIndirectly = Traits(rawValue: 1 << 5)
  static let isStored = Traits(rawValue: 1 << 6)
  /// A stored property that the memberwise initializer takes.
  static let isMemberwise = Traits(rawValue: 1 << 7)
  static let callsBootstrap = Traits(rawValue: 1 << 8)
  /// Its type, or its result's, is an implicitly unwrapped optional.
  static let isUnwrapped = Traits(rawValue: 1 << 9)
  /// A property whose type is not written, and at most guessed from its value.
  static let isInferred = Traits(rawValue: 1 << 10)
  static let isInExtension = Traits(rawValue: 1 << 11)
  static let takesAutoclosure = Traits(rawValue: 1 << 12)
  static let isPackage = Traits(rawValue: 1 << 13)
  /// A stored property that an initializer need not set.
  static let hasDefault = Traits(rawValue: 1 << 14)
  static let isConvenience = Traits(rawValue: 1 << 15)
  static let isConstant = Traits(rawValue: 1 << 16)
  static let isPropertyWrapper = Traits(rawValue: 1 << 17)
  static let isDebugOnly = Traits(rawValue: 1 << 18)
  static let isMainActor = Traits(rawValue: 1 << 19)
  static let isNonisolated = Traits(rawValue: 1 << 20)
  /// A property whose type is `some P`.
  static let isOpaque = Traits(rawValue: 1 << 21)
}

struct TypeFact: Codable, Sendable {
  enum Kind: String, Codable {
    case `struct`, `class`, `enum`, actor, `protocol`, `extension`, alias
    /// A generic parameter or an associated type.
    case placeholder
  }

  /// The name with those of the types around it.
  let path: String
  let kind: Kind
  let position: Position
  var traits: Traits = []
  /// For an alias, what it stands for.
  var inherited: [String] = []
  var genericParameters: [String]?
  /// For an extension, the pairs of types that its `where` clause makes the same.
  var equalities: [[String]]?
  /// Nil if it is compiled for all.
  var platforms: Platforms?
  var lineCount: Int = 0

  var owner: String { path.split(separator: ".").dropLast().joined(separator: ".") }
}

/// A function, initializer or property of a type or of the file.
struct MemberFact: Codable, Sendable {
  enum Kind: String, Codable { case function, initializer, property }

  struct Parameter: Codable, Sendable {
    let label: String
    let type: String
    /// Nil if it must be given, and otherwise known only if it is `nil` or a string.
    var fallback: Value?
  }

  /// The path of its type; empty at the top level.
  let owner: String
  let name: String
  let kind: Kind
  let position: Position
  var traits: Traits = []
  /// A property's type or a function's result.
  var type: String?
  var parameters: [Parameter]?
  /// What a property starts as, or its getter gives. It is kept only where it may matter to wiring.
  var value: Value?
  /// The names in its body, as `NameUses` packs them.
  var references: String = ""
}

struct BundleUse: Codable, Sendable {
  let position: Position
  let resource: String?
}

struct TaskFact: Codable, Sendable {
  let position: Position
  let member: Int?
  let callsBootstrap: Bool
  let references: [String]
}
