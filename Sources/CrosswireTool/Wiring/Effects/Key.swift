/// What a container finds a dependency by. Each library's model says which parts it fills.
struct Key: Hashable {
  enum Kind: Int {
    case type, key, factory, collection
    /// These are no dependencies: a scope is open, a module is loaded, a container asks another, or
    /// a type's values are wrapped.
    case scope, module, link, decorator
  }

  enum Name: Hashable {
    case none
    case literal(String)
    case unknown(mayBeNil: Bool)

    /// That of the link to a container which is included.
    static let included: Name = .literal("included")

    init(_ value: Value?) {
      guard let value, !value.isNil else {
        self = .none
        return
      }
      var text = value.text
      if case .typeKey(let type, .none, let spelling) = value.constant, type.isExact {
        text = spelling.text(of: type)
      }
      self = text.map(Name.literal) ?? .unknown(mayBeNil: value.mayBeNil)
    }

    var isUnknown: Bool { if case .unknown = self { true } else { false } }

    func mayEqual(_ other: Name) -> Bool {
      switch (self, other) {
      case (.unknown(let mayBeNil), .none), (.none, .unknown(let mayBeNil)): mayBeNil
      case (.unknown, _), (_, .unknown): true
      default: self == other
      }
    }

    /// As it would be written.
    var source: String? {
      switch self {
      case .none: nil
      case .literal(let text): text.quoted
      case .unknown: "..."
      }
    }
  }

  /// How a team's container writes a type down: as itself, as its name without or with those around it,
  /// or as its name in Objective-C.
  enum Spelling {
    case exact, short, full, objectiveC

    /// Nil where that is not known: Swift adds to a private type's name, and Objective-C may have its own.
    fileprivate func text(of type: TypeRef) -> String? {
      guard let decl = type.decl, type.form == .named, type.arguments.isEmpty else { return nil }
      guard self != .short else { return decl.name }
      guard let module = decl.unit?.module,
        !sequence(first: decl, next: \.parent).contains(where: { $0.traits.contains(.isPrivate) }),
        self != .objectiveC || decl.parent == nil && !decl.traits.contains(.isDynamic)
      else { return nil }
      return "\(module.importName).\(decl.path)"
    }
  }
  enum Match: Comparable { case no, maybe, yes }

  /// One library's registration does not serve another's need.
  let space: Space
  var kind: Kind
  var type: TypeRef = .void
  var name: Name = .none
  var spelling: Spelling = .exact
  var slot: Slot?
  /// Nil if not even their number is known.
  var arguments: [TypeRef]? = []
  /// The arguments' types are only what the factory's code asks of them.
  var isInferred: Bool = false
  /// For a link: the container that is asked is one of these. With none, it may be any.
  var linked: [Object] = []

  var isDependency: Bool { kind.rawValue <= Kind.collection.rawValue }
  /// No part of it is unknown.
  var isExact: Bool { serves(self) == .yes }
  var isUntyped: Bool { kind == .factory ? slot == nil : type.isUnknown }

  /// Whether a registration under this key serves a need of the other.
  func serves(_ need: Key) -> Match {
    guard space === need.space, kind == need.kind,
      name.mayEqual(need.name) || spelling != need.spelling,
      type.mayEqual(need.type),
      slot === need.slot || slot == nil || need.slot == nil
    else { return .no }
    guard let arguments, let given = need.arguments else { return .maybe }
    guard arguments.count == given.count else { return .no }
    var match: Match =
      isUntyped || need.isUntyped || !type.isExact || type != need.type ? .maybe : .yes
    if name.isUnknown || need.name.isUnknown || spelling != need.spelling { match = .maybe }
    for (taken, given) in zip(arguments, given) {
      let fits: Bool? =
        space.library?.convertsArguments == true
        ? given.converts(to: taken)
        : taken == given && taken.isExact
          ? true
          : mayBeTaken(given, as: taken) ? nil : false
      match = min(match, fits.map { $0 ? .yes : .no } ?? .maybe)
    }
    return match
  }

  private func mayBeTaken(_ given: TypeRef, as taken: TypeRef) -> Bool {
    // An initializer that was not read may be failable.
    let mayBeOptional = given.decl.map { $0.isForeign && !$0.isPlain } ?? (given.form == .foreign)
    return taken.mayEqual(given, isAliased: true) || mayBeOptional && taken.mayEqual(given.optional)
      || isInferred && given.converts(to: taken) != false
  }

  var subject: String {
    switch kind {
    case .factory: slot?.name ?? "_"
    case .collection: "[\(type.text)]"
    // A team's own container may file a type under its metatype's name.
    default: slot?.name ?? (space.store == nil ? type : type.instance ?? type).text
    }
  }

  /// What it has in common with those that someone might have meant instead.
  var shortName: String { slot?.name ?? type.unwrapped.decl?.name ?? subject }

  /// With quotes, for a message.
  var quoted: String {
    let count = arguments?.count ?? 0
    return "'\(subject)'" + (name.source.map { " named \($0)" } ?? "")
      + (count > 0 ? " with \(count.counted("argument"))" : "")
  }
}

/// The registrations of one library, or of one container that the team wrote.
final class Space: Identity {
  let name: String
  let library: Library?
  /// For the team's own: the dictionary that it keeps them in.
  let store: Member?
  var containers: [Object] = []
  /// For the team's own: its name says that it is a container, or some code stops the program when it
  /// finds nothing. Otherwise it is taken for a cache.
  var isTrusted: Bool = false

  /// For the team's own: a lookup keeps there what it has built.
  var isCache: Bool = false
  /// For the team's own: the values of its dictionary are dictionaries.
  private(set) lazy var isNested: Bool =
    store?.node.descendants.first(where: \.spellsDictionary)?.last?.spellsDictionary == true

  init(library: Library) {
    (name, store, isTrusted) = (library.name, nil, true)
    self.library = library
  }

  init(store: Member) {
    (name, library) = (store.owner?.path ?? store.name, nil)
    self.store = store
    isTrusted = name.namesContainer
  }
}

/// The containers that a value may be.
struct Containers {
  let space: Space
  let known: [Object]
  /// A singleton of Crosswire's is built without the scopes that are open.
  var seesScopes: Bool = true

  init(_ value: Value, in space: Space) {
    self.space = space
    known = value.isOpen ? [] : value.objects.filter(\.isContainer)
  }

  init(_ container: Object, in space: Space) { self.init(container.value, in: space) }

  /// One that cannot be followed is any of those that the app makes.
  var all: [Object] { known.isEmpty ? space.containers : known }
  var value: Value { known.isEmpty ? .unknown : Value(.unknown, known.map(Thing.object)) }

  /// Whether a lookup goes on along a link of this name.
  func follows(_ link: Key.Name) -> Bool { seesScopes || link == .none || link == .included }
}

/// How long a value is kept, as far as a rule asks.
enum Keeping: Hashable {
  case unspecified
  /// Not even for one resolve.
  case transient
  /// Once for the app, whatever it was built from.
  case singleton
  /// Nil if its name is not known.
  case scope(String?)
}

/// A factory, or a key that a macro or a fetched package declares.
final class Slot: Identity {
  let name: String
  let member: Member?
  var valueType: TypeRef = .unknown
  var keeping: Keeping = .unspecified
  /// For a factory: the closure that gives its default, and its library's registrations.
  var fallback: Closure?
  var space: Space?
  var ownDefault: Procedure?

  init(name: String, member: Member?) {
    self.name = name
    self.member = member
  }
}
