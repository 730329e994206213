/// A dependency, in the same form wherever it is named.
enum Dependency: Hashable, Comparable {
  /// `name` is source text, so a literal has its quotes.
  case type(String, name: Name)
  case parameterized(String, name: Name)
  case key(String)
  /// By the module that declares it and its property, after the name of a container subclass.
  case factory(Module, String)
  case collection(String)

  enum Name: Hashable, Comparable {
    case none
    case literal(String)
    case computed(String)

    init(_ source: String?) {
      self =
        source.map { $0.hasPrefix("\"") && !$0.contains("\\(") ? .literal($0) : .computed($0) }
        ?? .none
    }

    var source: String? {
      switch self {
      case .none: nil
      case .literal(let text), .computed(let text): text
      }
    }

    func mayEqual(_ other: Name) -> Bool {
      switch (self, other) {
      case (.computed, _), (_, .computed): self != .none && other != .none
      default: self == other
      }
    }
  }

  var typeAndName: (type: String, name: Name)? {
    switch self {
    case .type(let type, let name), .parameterized(let type, let name): (type, name)
    default: nil
    }
  }

  /// Its type without generic arguments, if it is asked for by type and that much is known.
  var head: String? {
    typeAndName.map(\.type.withoutGenericArguments).flatMap { $0.isUncertain ? nil : $0 }
  }

  /// What it has in common with those that someone might have meant instead.
  var shortName: String { subject.lastComponent.filter { $0 != "?" } }

  var subject: String {
    switch self {
    case .type(let type, _), .parameterized(let type, _), .key(let type): Symbols.display(type)
    case .factory(_, let property): property.lastComponent
    case .collection(let type): "[\(Symbols.display(type))]"
    }
  }

  /// With quotes, for a message.
  var quoted: String { "'\(subject)'" + (typeAndName?.name.source.map { " named \($0)" } ?? "") }

  var isUncertain: Bool {
    switch self {
    case .key(let name), .factory(_, let name): name.isUncertain
    default: typeAndName?.type.isUncertain == true
    }
  }

  /// Whether a registration of this might turn out to be one of `needed`.
  func mayBe(_ needed: Dependency) -> Bool {
    switch (self, needed) {
    case (.type(let type, let name), .type(let other, let otherName)),
      (.parameterized(let type, let name), .parameterized(let other, let otherName)):
      let head = type.withoutGenericArguments
      let isAlike =
        head.isUncertain
        || head == other.withoutGenericArguments
          && (type.isUncertain || head == type || head == other)
      return (type == other || isAlike) && name.mayEqual(otherName)
    case (.key, .key), (.factory, .factory): return isUncertain || self == needed
    default: return self == needed
    }
  }
}

/// Which container a registration goes to, or a need is asked of.
enum Holder: Hashable {
  case app
  case child(String)
  case root(String)
  /// It may be one of ours, or not.
  case uncertain
}

/// A key or a factory.
struct Slot {
  let dependency: Dependency
  let valueType: String
  let location: Location
  let module: Module
  let isPromise: Bool
  /// It is nil until it is registered.
  let isOptionalPromise: Bool
  /// The member whose code gives its default.
  let defaultSource: Symbols.Member?
  /// The protocol whose registration it follows.
  let followed: Dependency?
}

struct Provider {
  let dependency: Dependency
  let target: Holder
  let file: SourceFile
  let fact: RegistrationFact

  var location: Location { file.location(fact.site.position) }
}

struct Need {
  let dependency: Dependency
  let target: Holder
  let file: SourceFile
  let fact: NeedFact
  let isOptional: Bool

  var location: Location { file.location(fact.site.position) }
  var member: Symbols.Member? { fact.site.member.map { Symbols.Member(file: file, index: $0) } }
}
