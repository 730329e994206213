/// One declaration, statement, expression or type of a `Skeleton`.
struct Node: Equatable, Sendable {
  /// Each comment lists the children. `text` is the node's name, and `label` its argument label.
  enum Kind: UInt8, Sendable {
    // Declarations. A type has attributes, generic parameters, `inherited`, members and an `end`.
    case `struct`, `class`, `enum`, actor, `protocol`, `extension`, alias, end
    /// Attributes, generic parameters, parameters, an `annotation`, a `block` and a `setter`.
    case function
    /// Attributes, an `annotation`, an `initial`, a getter's `block` and `setter`s.
    case variable
    /// An `initial` for its raw value, or a parameter for each associated value.
    case enumCase
    /// An `annotation` and an `initial`, which is its default.
    case parameter
    /// Its bound. An associated type is one too.
    case genericParameter
    /// The two types of `where A == B`.
    case sameType
    /// The `B` of `where A: B`, whose text is `A`.
    case bound
    /// Its type, and then its arguments.
    case attribute
    case inherited, annotation, initial, setter

    /// `#if`: its `clause`s, each with a `conditions` unless it is `#else`, and then what it holds.
    case ifConfig, clause

    // Statements.
    case block, conditions, `return`, `throw`, `break`, `defer`
    /// `conditions`, a branch, and perhaps another. A ternary is one too.
    case `if`
    /// `conditions` and a `block`.
    case `guard`, `while`
    /// The subject, and then `case`s, each with its patterns and a `block`.
    case `switch`, `case`
    /// A pattern, the sequence and a `block`.
    case `for`
    /// A `block`, and one for each `catch`.
    case `do`
    /// A pattern and a value, as in `if case` and `let (a, b) =`.
    case match
    /// A name in a pattern. `if let` is a `variable`.
    case binding

    // Expressions. An operator has its operands, and a call its callee and then its arguments.
    case name, member, implied, call, `operator`, assignment, `super`
    case string, interpolation, number, bool, `nil`, array, dictionary, tuple
    /// A `block`, its parameters and an `annotation`.
    case closure
    /// An `annotation` for its root, and a `name` for each property.
    case keyPath
    /// The value and the type. `text` is `as`, `as?`, `as!` or `is`.
    case cast
    /// Its text is `()` if parentheses end an optional chain before it.
    case force
    case optionalChain, `try`, macro
    /// A function that is named with its labels, which are the `text`.
    case reference
    /// A value and the `ifConfig` that continues its chain, where each clause starts at a `receiver`.
    case conditionalChain, receiver
    /// Anything else, with the expressions in it.
    case other

    // Types. A name has its generic arguments, a member its base before them, and a function its
    // parameters and then its result. A function's `text` is its effects and attributes, and a tuple's its labels.
    case typeName, typeMember, typeFunction, typeTuple, typeComposition, typeOpaque, typeMeta

    var isTypeDeclaration: Bool { rawValue <= Kind.extension.rawValue }
    var isType: Bool { rawValue >= Kind.typeName.rawValue }
  }

  /// The label of a trailing closure that has none.
  static let trailing: String = "{}"
  /// A subscript is a function of this name.
  static let subscriptName: String = "[]"

  let skeleton: Skeleton
  let index: Int32

  static func == (one: Node, other: Node) -> Bool {
    one.index == other.index && one.skeleton === other.skeleton
  }

  private var record: Skeleton.Record { skeleton.records[Int(index)] }
  var kind: Kind { record.kind }
  var traits: Traits { Traits(rawValue: record.kindAndTraits >> 8) }
  var text: String { skeleton.strings[Int(record.text)] }
  /// Empty if it has none.
  var label: String { skeleton.strings[Int(record.label)] }
  /// Its place among the skeleton's records.
  var range: Range<Int> { Int(index)..<Int(record.end) }
  /// How many nodes it is made of.
  var size: Int { Int(record.end - index) }

  /// Where it starts. Most expressions start where their first child does.
  var position: Position {
    let start = sequence(first: self, next: \.first).first { $0.record.offset >= 0 }
    return skeleton.lines.position(at: Int(start?.record.offset ?? 0))
  }

  var children: Children { Children(skeleton: skeleton, place: index + 1, end: record.end) }
  var first: Node? { size > 1 ? Node(skeleton: skeleton, index: index + 1) : nil }
  var last: Node? { children.reduce(nil) { $1 } }
  /// The children after the first.
  var rest: Children {
    Children(skeleton: skeleton, place: first?.record.end ?? record.end, end: record.end)
  }
  /// It, and all that it is made of.
  var descendants: some Sequence<Node> {
    (index..<record.end).lazy.map { [skeleton] in Node(skeleton: skeleton, index: $0) }
  }

  subscript(kind: Kind) -> Node? {
    var place = index + 1
    while place < record.end {
      let child = skeleton.records[Int(place)]
      if child.kind == kind { return Node(skeleton: skeleton, index: place) }
      place = child.end
    }
    return nil
  }

  func all(_ kind: Kind) -> [Node] { children.filter { $0.kind == kind } }

  /// The type that is written for it.
  var annotation: Node? { self[.annotation]?.first }
  var initial: Node? { self[.initial]?.first }
  /// What its `where` clause says that a generic parameter, or `Self`, inherits from.
  func bounds(of name: String) -> [Node] {
    children.filter { $0.kind == .bound && $0.text == name }.compactMap(\.first)
  }

  /// The `text` of a tuple type whose elements have these labels.
  static func text(ofLabels labels: [String]) -> String {
    labels.allSatisfy(\.isEmpty) ? "" : labels.joined(separator: ":") + ":"
  }

  /// Of a type: `T` for `T?`.
  var withoutOptional: Node? { text == "Optional" ? first : self }

  struct Children: Sequence, IteratorProtocol {
    let skeleton: Skeleton
    var place: Int32
    let end: Int32

    mutating func next() -> Node? {
      guard place < end else { return nil }
      defer { place = skeleton.records[Int(place)].end }
      return Node(skeleton: skeleton, index: place)
    }

    var head: Node? { place < end ? Node(skeleton: skeleton, index: place) : nil }
  }
}

struct Traits: OptionSet, Sendable {
  let rawValue: UInt32

  static let isPublic = Traits(rawValue: 1 << 0)
  static let isPackage = Traits(rawValue: 1 << 1)
  static let isPrivate = Traits(rawValue: 1 << 2)
  static let isStatic = Traits(rawValue: 1 << 3)
  static let isMain = Traits(rawValue: 1 << 4)
  static let isReducer = Traits(rawValue: 1 << 5)
  static let isOverride = Traits(rawValue: 1 << 6)
  /// `@objc`, `@IBAction` and the like: called by code that does not name it.
  static let isDynamic = Traits(rawValue: 1 << 7)
  static let isConstant = Traits(rawValue: 1 << 8)
  static let isLazy = Traits(rawValue: 1 << 9)
  static let isConvenience = Traits(rawValue: 1 << 10)
  static let isPropertyWrapper = Traits(rawValue: 1 << 11)
  static let isMainActor = Traits(rawValue: 1 << 12)
  static let isNonisolated = Traits(rawValue: 1 << 13)
  static let isFailable = Traits(rawValue: 1 << 14)
  static let isVariadic = Traits(rawValue: 1 << 15)
  /// Of a type: it is an implicitly unwrapped optional.
  static let isUnwrapped = Traits(rawValue: 1 << 16)
  /// Of a parameter.
  static let isAutoclosure = Traits(rawValue: 1 << 17)
  static let isWeak = Traits(rawValue: 1 << 18)
  static let isAsync = Traits(rawValue: 1 << 19)
  static let isThrowing = Traits(rawValue: 1 << 20)
  /// Of a pattern or a condition: it binds with `var`.
  static let bindsVariables = Traits(rawValue: 1 << 21)
  static let isMutating = Traits(rawValue: 1 << 22)
}

extension Node {
  /// With or without a base.
  var isName: Bool { kind == .name || kind == .member || kind == .implied }

  /// Of an attribute: it is `@Environment(T.self)`.
  var readsEnvironmentType: Bool { text == "Environment" && rest.head?.kind.isType == true }

  /// Of a variable: its type or its first value is or holds a dictionary, or one of these aliases.
  func isDictionary(orAnyOf aliases: Set<String> = []) -> Bool {
    [annotation, initial].contains {
      $0?.descendants.contains { $0.spellsDictionary || aliases.contains($0.text) } == true
    }
  }

  /// Of a file: its type aliases that are or hold a dictionary.
  var dictionaryAliases: Set<String> {
    Set(descendants.filter { $0.kind == .alias && $0.isDictionary() }.map(\.text))
  }

  var spellsDictionary: Bool { kind == .dictionary || text.hasSuffix("Dictionary") }
}
