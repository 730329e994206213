/// What is known of a value: its static type, and the things that it may be.
struct Value: Hashable {
  var type: TypeRef
  var things: [Thing] = []
  /// It may also be something that is not among its things.
  var isOpen: Bool = true
  /// It depends on what the code was handed, so a test of it may go one way for one caller only.
  var isGiven: Bool = false
  /// It is part of an optional chain that may have stopped.
  var isChained: Bool = false
  /// It is the argument for an optional parameter, and is not nil.
  var isSome: Bool = false
  /// In a list, it stands for any number of elements.
  var isRepeated: Bool = false

  init(_ type: TypeRef) { self.type = type }

  init(_ type: TypeRef, _ things: [Thing]) {
    self.type = type
    self.things = things
    isOpen = false
  }

  /// `T.self`.
  init(metatype type: TypeRef) {
    self = type.isUnknown ? Value(type.meta) : Value(type.meta, [.type(type)])
  }

  static var unknown: Value { Value(.unknown) }
  /// Nothing has flowed here yet.
  static var empty: Value { Value(.unknown, []) }
  static var nothing: Value { Value(TypeRef.unknown.optional, [.nothing]) }

  var isEmpty: Bool { !isOpen && things.isEmpty }
  /// The one thing that it surely is.
  var constant: Thing? { !isOpen && things.count == 1 ? things[0] : nil }
  var text: String? { if case .text(let text) = constant { text } else { nil } }
  /// Of a literal: its type is the team's, which may read or compare it in any way.
  var isOwnLiteral: Bool { type.unwrapped.decl.map { $0.isConcrete && !$0.isModel } == true }
  /// Code that is not relevant itself does nothing of note with it.
  var isInert: Bool {
    things.allSatisfy { thing in
      switch thing {
      case .closure(let closure): closure.isInert
      case .list(let elements): elements.allSatisfy(\.isInert)
      case .object(let object): !object.isDistinct
      case .type, .keyPath, .lookup, .answer: true
      default: thing.isLiteral
      }
    }
  }
  var isCallable: Bool {
    type.decl?.members(named: "callAsFunction").contains(where: \.isRelevant) == true
  }
  /// It is or holds a view, or is a box around a container's dictionary. Any of its own code may then
  /// matter, whatever names that has.
  var isFollowedInFull: Bool {
    things.contains {
      if case .object(let object) = $0 { object.holdsViews } else { $0.isView || $0.isStore }
    }
  }
  var mayBeSeveralClosures: Bool { things.count(where: \.isClosure) > (isOpen ? 0 : 1) }
  var mayBeEnumCase: Bool {
    type.decl?.kind == .enum || things.contains { if case .enumCase = $0 { true } else { false } }
  }
  var isNil: Bool { if case .nothing = constant { true } else { false } }

  /// `T`, for `T.self` or a value of that type.
  var metatype: TypeRef? { if case .type(let type) = constant { type } else { type.instance } }

  /// As `metatype`, for a key. A value of `any P.Type` may hold any type that conforms.
  var exactType: TypeRef {
    constant?.exactType ?? (type.instance?.form == .foreign ? .foreign : .unknown)
  }

  var objects: [Object] { things.compactMap { if case .object(let it) = $0 { it } else { nil } } }
  var closures: [Closure] {
    things.compactMap { if case .closure(let it) = $0 { it } else { nil } }
  }
  var lookups: [Need] { things.compactMap { if case .lookup(let it) = $0 { it } else { nil } } }
  var exactTypes: [TypeRef] { things.compactMap(\.exactType) }
  var slot: Slot? { if case .slot(let it) = constant { it } else { nil } }

  var registrations: [Registration] {
    things.compactMap { if case .registration(let it) = $0 { it } else { nil } }
  }

  /// Also those in a list.
  var views: [View] {
    things.flatMap { thing -> [View] in
      switch thing {
      case .view(let view): [view]
      case .list(let elements): elements.flatMap(\.views)
      default: []
      }
    }
  }

  /// The elements of the one list that it surely is.
  var list: [Value]? { listParts.flatMap { $0.contains(where: \.isRepeated) ? nil : $0 } }
  /// The same, where some may be repeated.
  var listParts: [Value]? { if case .list(let parts) = constant { parts } else { nil } }

  /// Any of the elements that it may have.
  var element: Value {
    var all = Value(type.unwrapped.element, [])
    for case .list(let elements) in things { for element in elements { all.add(element) } }
    all.isOpen = all.isOpen || isOpen
    all.isGiven = isGiven
    return all
  }

  var mayBeNil: Bool {
    things.contains(.nothing) || !lookups.isEmpty
      || (isOpen || things.isEmpty) && !isSome && (type.form == .optional || type.isUnknown)
  }

  /// Its type is not enough to say so, since an initializer of the SDK's may fail.
  var isSurelySome: Bool {
    !mayBeNil && (isSome || !things.isEmpty || type.decl?.isForeign == false)
  }

  /// What is left of it where it is not nil.
  var unwrapped: Value {
    var value = keeping { if case .lookup = $0 { false } else { $0 != .nothing } }
    (value.type, value.isOpen, value.isSome) = (type.unwrapped, isOpen || isNil, false)
    return value
  }

  /// Whatever is dropped, it may still be.
  func keeping(_ isKept: (Thing) -> Bool) -> Value {
    guard !things.allSatisfy(isKept) else { return self }
    var value = self
    value.things = things.filter(isKept)
    value.isOpen =
      isOpen || value.things.isEmpty || things.contains { $0 != .nothing && !isKept($0) }
    return value
  }

  /// As it may be once code that is not followed has changed it.
  var withoutLiterals: Value {
    // What is left must not seem to be there for sure.
    let keepsNil = !things.allSatisfy(\.isLiteral)
    var value = keeping { !$0.isLiteral || keepsNil && $0 == .nothing }
    value.isSome = false
    return value
  }

  /// As the argument for a parameter of that type.
  func passed(as type: TypeRef?) -> Value {
    var value = type.map(fitted) ?? self
    value.isSome = type?.form == .optional && isSurelySome
    return value
  }

  /// Without the views and objects that cannot have that type. A guess by name may have brought some
  /// along, which would spread through all the data.
  func fitted(to type: TypeRef) -> Value {
    guard !things.isEmpty else { return self }
    let inner = type.unwrapped.element.isUnknown ? type.unwrapped : type.unwrapped.element.unwrapped
    guard inner.form == .named, let decl = inner.decl, decl.isNeverView else { return self }
    return keeping { thing in
      guard case .object(let object) = thing else { return !thing.isView }
      return decl.isModel || object.decl.isModel || object.decl.inherits(from: decl)
    }
  }

  /// With one view that stands for all of its own.
  func replacingViews(with group: View) -> Value {
    var value = self
    value.things = things.filter { !$0.isView } + [.view(group)]
    return value
  }

  func typed(_ type: TypeRef) -> Value {
    var value = self
    if type.form != .unknown || self.type.form == .unknown { value.type = type }
    return value
  }

  /// Makes it either itself or the other, and leaves its type. Returns whether that is news.
  @discardableResult
  mutating func add(_ other: Value) -> Bool {
    let isNews = other.isOpen && !isOpen || other.isGiven && !isGiven
    (isOpen, isGiven, isSome) = (isOpen || other.isOpen, isGiven || other.isGiven, false)
    let before = things
    let known = things.count > 16 && other.things.count > 16 ? Set(things) : nil
    let new = other.things.filter { !(known?.contains($0) ?? before.contains($0)) }
    guard !new.isEmpty else { return isNews }
    things = before.isEmpty ? new : before + new
    // Only one list is known in order. Of several, only what they may hold counts.
    if new.contains(where: \.isList), things.count(where: \.isList) > 1 {
      things = things.filter { !$0.isList } + [.list([Value(.unknown, things).element]), .list([])]
    }
    return isNews || before != things
  }

  func adding(_ other: Value) -> Value {
    var value = self
    value.add(other)
    return value
  }

  /// As `add`, and its type becomes one that fits both.
  mutating func join(_ other: Value) {
    if isEmpty && type.form == .unknown || isNil {
      type = isNil ? other.type.unwrapped.optional : other.type
    } else if !(other.isEmpty && other.type.form == .unknown) {
      type = other.isNil ? type.unwrapped.optional : type.joined(with: other.type)
    }
    add(other)
  }
}

/// A value that grows as the program is followed. Whoever has read it is followed again when it does.
final class Cell {
  var value: Value = .empty
  var readers: [Procedure] = []
}

/// An instance of a type. Most types have one that stands for all. Containers, wrappers and views
/// are told apart by where they are made, or by what they are given.
final class Object: Identity {
  let decl: TypeDecl
  let type: TypeRef
  /// Puts containers in the order in which they were found.
  var serial: Int = 0
  /// For a wrapper, the place that its needs belong to. For a container, where it is made.
  var site: Site?
  /// It has its own properties, apart from those of the type's other instances.
  var isDistinct: Bool = false
  var isContainer: Bool = false
  /// It is a container that stands for several at one time, as a struct does for its copies, so that a
  /// registration may not reach the one that is asked.
  var isCopied: Bool = false
  /// It is a container that code takes from an optional, and so may ask before it exists.
  var isSetLate: Bool = false
  /// Code takes it from an optional, and does without it until it exists.
  var isLookedFor: Bool = false
  /// A container keeps a factory in it, which runs only for the needs that it serves.
  var isEntry: Bool = false
  /// It is a view that stands for all the uses of its type past the limit.
  var isOverflow: Bool = false
  /// It was given views, or closures that may make some.
  var holdsViews: Bool = false
  /// As for a procedure, by the closures that it was made with.
  var handOvers: Int = 0
  /// Code that was not read has been given it.
  var isHandedOut: Bool = false
  /// The properties whose default its initializer replaces.
  var replaced: [Member] = []
  var fields: [Member: Cell] = [:]
  /// For a container: it is not empty once a property holds it strongly, other than one that makes it.
  private(set) lazy var holders: Cell = Cell()
  /// For one of Crosswire's: those that it is a child of, and those that include it.
  private(set) lazy var parents: Cell = Cell()
  private(set) lazy var hosts: Cell = Cell()

  init(_ decl: TypeDecl, type: TypeRef) {
    self.decl = decl
    self.type = type
  }

  var value: Value { Value(type, [.object(self)]) }
}

/// A closure, a local function, or a function that is named and not called.
final class Closure: Identity {
  let node: Node
  unowned let creator: Procedure
  /// What it captures.
  var scope: Scope
  /// For a function that is named: those that it may be, and what they are called on.
  var functions: [Member] = []
  var receiver: Value?
  /// Those that it is named with, as in `init(name:)`.
  var labels: [String]?
  /// `T.init`.
  var made: TypeRef?
  var expectedResult: TypeRef = .unknown
  /// Its code has nothing to do with wiring, unless it is given something that does.
  var isInert: Bool = false
  /// A control or an event runs it, and nothing shows what it gives.
  var isAction: Bool = false
  /// It is a result builder's, whose statements are each a value.
  var isList: Bool = false
  /// The types that its code asks of the parameters that have none written.
  var inferred: [String: TypeRef] = [:]
  /// What it assigns to the variables that it captures, by their places among the locals.
  var assigned: [Int: Cell] = [:]
  /// Something is seen to take care of it. Otherwise it may be called at any time.
  var isConsumed: Bool = false
  /// It is put into a variable that no code reads.
  var isDropped: Bool = false
  var runsUnderLock: Bool = false
  /// The lookups that have found something where it is made.
  var present: [Need] = []
  var procedures: [Procedure] = []
  /// The one that is then called.
  var unconsumed: Procedure?

  init(_ node: Node, creator: Procedure, scope: Scope) {
    self.node = node
    self.creator = creator
    self.scope = scope
  }

  var site: Site { Site(unit: scope.unit, node: node, member: scope.member) }

  var isAutoclosure: Bool {
    node.kind != .closure && node.kind != .function && functions.isEmpty && made == nil
  }
}

/// What names mean at one point of a body.
struct Scope {
  struct Local: Equatable {
    let name: String
    var value: Value
    /// How many conditions lie around its declaration. Nil for a constant.
    var depth: Int?
    /// It is a variable that some code assigns to, or lends as `inout`.
    var isAssigned: Bool = false
    /// It is a constant that is given an enum's case later.
    var isSetOnce: Bool = false
    /// `value` is its property wrapper.
    var isWrapped: Bool = false
    /// It is an implicitly unwrapped optional.
    var isUnwrapped: Bool = false
    /// For a constant whose value is an integer literal.
    var integer: Int?
  }

  var names: Symbols.Context
  var member: Member?
  /// `self`, which is a metatype in a static member.
  var this: Value = .unknown
  var locals: [Local] = []
  /// In a library's model or a team's generic helper: the call that led here from ordinary code.
  var site: Site?
  /// Those that are followed in place around it. A closure in one of them may call it again.
  var helpers: [Member] = []
  var isOffMainActor: Bool = false

  var unit: Unit { names.unit }
  /// It is in a method of a team's container, which is followed for one call.
  var isInContainer: Bool { site != nil && member?.servesStore == true }
  /// The whole member, or the file for top-level code.
  var code: Node { member?.node ?? unit.root }
}

/// Where something is registered, needed or made.
struct Site: Hashable {
  let unit: Unit
  let node: Node
  let member: Member?

  static func == (one: Site, other: Site) -> Bool {
    one.unit === other.unit && one.node.index == other.node.index
  }

  func hash(into hasher: inout Hasher) {
    hasher.combine(unit)
    hasher.combine(node.index)
  }

  var location: Location {
    unit.file?.location(node.position) ?? Location(path: Path("/"), position: .start)
  }
}

extension Member {
  /// Where it is declared.
  var site: Site { Site(unit: unit, node: node, member: self) }
}
