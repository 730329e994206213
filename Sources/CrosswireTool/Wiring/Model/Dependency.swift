/// A dependency, in the same form wherever it is named.
struct Dependency: Hashable, Comparable {
  enum Kind: Int {
    case type, key, factory, collection
  }

  enum Name: Hashable {
    case none
    case literal(String)
    /// The raw value of an enum's case, which no other case of that enum has.
    case rawValue(of: String, in: String)
    /// Two that are written alike are taken to be the same.
    case computed(String, mayBeNil: Bool)

    /// As it would be written.
    var source: String? {
      switch self {
      case .none: nil
      case .literal(let text): text.quoted
      case .rawValue(let name, let type): "\(Symbols.display(type)).\(name).rawValue"
      case .computed(let text, _): text
      }
    }

    func mayEqual(_ other: Name) -> Bool {
      switch (self, other) {
      case (.computed(_, let mayBeNil), .none), (.none, .computed(_, let mayBeNil)): mayBeNil
      case (.none, _), (_, .none), (.literal, .literal): self == other
      case (.rawValue(_, let one), .rawValue(_, let another)): one != another || self == other
      default: true
      }
    }
  }

  let kind: Kind
  /// A type's id; for a factory, its module's index and its property after the name of its owner.
  var id: String
  /// One library's registration does not serve another's need. Empty for a factory.
  var library: String = ""
  var name: Name = .none
  /// How many arguments it is asked with. Nil if that is not known.
  var argumentCount: Int? = 0

  static func < (one: Dependency, other: Dependency) -> Bool {
    (one.kind.rawValue, one.id, one.library, one.name.source ?? "", one.argumentCount ?? -1)
      < (
        other.kind.rawValue, other.id, other.library, other.name.source ?? "",
        other.argumentCount ?? -1
      )
  }

  /// The id of the type, if it is asked for by type.
  var type: String? { kind == .type ? id : nil }

  /// Its type without generic arguments, if it is asked for by type and that much is known.
  var head: String? { type.map(\.withoutGenericArguments).flatMap { $0.isUncertain ? nil : $0 } }

  /// What it has in common with those that someone might have meant instead.
  var shortName: String { subject.lastComponent.filter { $0 != "?" } }

  var subject: String {
    switch kind {
    case .type, .key: Symbols.display(id)
    case .factory: id.lastComponent
    case .collection: "[\(Symbols.display(id))]"
    }
  }

  /// As in `Ledger.self`.
  var metatype: String { subject.contains("&") ? "(\(subject)).self" : "\(subject).self" }

  /// With quotes, for a message.
  var quoted: String {
    let count = argumentCount ?? 0
    return "'\(subject)'" + (name.source.map { " named \($0)" } ?? "")
      + (count > 0 ? " with \(count.counted("argument"))" : "")
  }

  var isUncertain: Bool { id.isUncertain || argumentCount == nil }

  func with(id: String) -> Dependency {
    var copy = self
    copy.id = id
    return copy
  }

  /// Whether a registration of this might turn out to be one of `needed`.
  func mayBe(_ needed: Dependency) -> Bool {
    guard kind == needed.kind, library == needed.library, name.mayEqual(needed.name),
      argumentCount == nil || argumentCount == needed.argumentCount
    else { return false }
    let (head, other) = (id.withoutGenericArguments, needed.id)
    if head == Frame.foreign { return !other.withoutGenericArguments.contains(":") }
    return id == other || head.isUncertain
      || head == other.withoutGenericArguments && (id.isUncertain || head == id || head == other)
  }
}
