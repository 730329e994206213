/// A type, in the same form however it is spelled.
struct TypeRef: Hashable {
  enum Form: UInt8 {
    /// With a `decl`, that is its bound.
    case unknown
    /// Some type that the repository does not declare.
    case foreign
    case named
    /// These have their parts as `arguments`. A function's last one is its result.
    case optional, meta, function, tuple, composition
  }

  /// What tells apart types of one form and the same parts.
  enum Variant: Hashable {
    case plain
    /// `Symbols` numbers a function's effects and attributes, a tuple's labels, and the generic arguments
    /// around a nested type.
    case spelled(UInt16)
    /// That of a closure or a named function, which the compiler works out.
    case inferred
    /// For an unknown type: it conforms to its bound, and so is no protocol itself.
    case conformer
  }

  var form: Form
  var variant: Variant = .plain
  var decl: TypeDecl?
  var arguments: [TypeRef] = []

  static var unknown: TypeRef { TypeRef(form: .unknown) }
  static var foreign: TypeRef { TypeRef(form: .foreign) }
  static var void: TypeRef { TypeRef(form: .tuple) }

  var optional: TypeRef { TypeRef(form: .optional, arguments: [self]) }
  var meta: TypeRef { TypeRef(form: .meta, arguments: [self]) }
  /// Some type that conforms to this protocol.
  var conformer: TypeRef { TypeRef(form: .unknown, variant: .conformer, decl: decls.first) }
  /// The type itself, or what it wraps if it is optional.
  var unwrapped: TypeRef { form == .optional ? arguments[0] : self }
  /// `T`, for the type of `T.self`.
  var instance: TypeRef? { form == .meta ? arguments[0] : nil }
  /// `T`, for `T`, the type of `T.self`, or an optional of either.
  var subject: TypeRef {
    form == .optional ? arguments[0].instance ?? arguments[0] : instance ?? self
  }
  var result: TypeRef? { unwrapped.form == .function ? unwrapped.arguments.last : nil }
  var isUnknown: Bool { form == .unknown || form == .foreign }

  /// What a loop over it gives.
  var element: TypeRef {
    arguments.count == 1 && ["Array", "Set"].contains(decl?.name) ? arguments[0] : .unknown
  }

  /// The types that give it members.
  var decls: [TypeDecl] {
    form == .composition ? arguments.compactMap(\.decl) : decl.map { [$0] } ?? []
  }

  /// No part of it is unknown.
  var isExact: Bool {
    !isUnknown && variant != .inferred && arguments.allSatisfy(\.isExact)
      && arguments.count >= decl?.generics.count ?? 0
  }

  var isProtocol: Bool { !isUnknown && decls.contains { $0.kind == .protocol } }

  /// The declarations that code must see in order to write it.
  var declaredParts: [TypeDecl] {
    (decl?.unit?.file == nil ? [] : decls) + arguments.flatMap(\.declaredParts)
  }

  func contains(_ part: TypeRef) -> Bool {
    self == part || arguments.contains { $0.contains(part) }
  }

  /// Whether the two could turn out to be the same once their unknown parts are known.
  /// Variants may, since the language mode adds attributes. With `isAliased`, so may two names from outside.
  func mayEqual(_ other: TypeRef, isAliased: Bool = false) -> Bool {
    if form == .unknown || other.form == .unknown {
      return
        !(variant == .conformer && other.isProtocol || other.variant == .conformer && isProtocol)
    }
    if form == .function, other.form == .function,
      variant == .inferred || other.variant == .inferred
    {
      return true
    }
    if isAliased, mayBeAlias(of: other) || other.mayBeAlias(of: self) { return true }
    if form == .foreign || other.form == .foreign {
      return (form == .foreign ? other : self).decl?.unit?.file == nil
    }
    return form == other.form && decl === other.decl
      && (arguments.count == other.arguments.count
        ? zip(arguments, other.arguments).allSatisfy { $0.mayEqual($1, isAliased: isAliased) }
        : form == .named && (arguments.isEmpty || other.arguments.isEmpty))
  }

  private func mayBeAlias(of other: TypeRef) -> Bool {
    form == .named && decl?.mayBeAlias == true && decl !== other.decl && other.form != .optional
      && other.declaredParts.count <= declaredParts.count
  }

  /// Whether a value of it converts to `other`. Nil if what was read does not tell.
  func converts(to other: TypeRef) -> Bool? {
    if self == other && isExact || other.decl?.name == "Any" { return true }
    if form == .optional && other.form != .optional {
      return unwrapped.converts(to: other) == false ? false : nil
    }
    let (from, to) = (unwrapped, other.unwrapped)
    guard !from.isUnknown, !to.isUnknown else { return nil }
    guard let source = from.decl, let goal = to.decl else {
      if to.form == .composition, to.arguments.allSatisfy({ from.converts(to: $0) == true }) {
        return true
      }
      let isOpen = [from, to].contains { $0.form == .composition || $0.decl?.isForeign == true }
      return from.form == to.form || isOpen ? nil : false
    }
    if source.inherits(from: goal) { return source !== goal || from == to ? true : nil }
    return goal.isForeign && !(goal.isPlain && (source.isPlain || !source.isForeign))
      || source.isForeign && !source.isPlain && goal.kind == .protocol ? nil : false
  }

  /// As a user would write it.
  var text: String {
    let parts = arguments.map(\.text)
    return switch form {
    case .unknown where variant == .conformer: "some \(decl?.path ?? "_")"
    case .unknown, .foreign: "_"
    case .named: (decl?.path ?? "") + (parts.isEmpty ? "" : "<\(parts.joined(separator: ","))>")
    case .optional: parts[0] + "?"
    case .meta: parts[0] + ".Type"
    case .function: "(\(parts.dropLast().joined(separator: ", "))) -> \(parts.last ?? "")"
    case .tuple: "(\(parts.joined(separator: ", ")))"
    case .composition: parts.joined(separator: "&")
    }
  }

  /// The type of a value that is one or the other.
  func joined(with other: TypeRef) -> TypeRef {
    if self == other { return self }
    if form == .optional || other.form == .optional {
      return unwrapped.joined(with: other.unwrapped).optional
    }
    if converts(to: other) == true { return other }
    if other.converts(to: self) == true { return self }
    // Since the code compiles, what is joined with a protocol conforms to it.
    let isConcrete = [self, other].map { $0.form == .named && !$0.isProtocol }
    return isProtocol && isConcrete[1] ? self : other.isProtocol && isConcrete[0] ? other : .unknown
  }
}

/// What the names of generic parameters and local types stand for.
struct Bindings: Hashable {
  private(set) var names: [String] = []
  private(set) var types: [TypeRef] = []

  var isEmpty: Bool { names.isEmpty }

  subscript(name: String) -> TypeRef? {
    get { names.lastIndex(of: name).map { types[$0] } }
    set {
      if let index = names.lastIndex(of: name) {
        types[index] = newValue ?? .unknown
        return
      }
      names.append(name)
      types.append(newValue ?? .unknown)
    }
  }
}

/// A class whose instances are equal only to themselves.
protocol Identity: AnyObject, Hashable {}

extension Identity {
  static func == (one: Self, other: Self) -> Bool { one === other }
  func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }

  /// Sets and dictionaries call this in place of their keyed hash, which takes longer than the lookup.
  func _rawHashValue(seed: Int) -> Int {
    let mixed = UInt64(truncatingIfNeeded: Int(bitPattern: ObjectIdentifier(self)) ^ seed)
    return Int(truncatingIfNeeded: (mixed &* 0x9E37_79B9_7F4A_7C15) >> 32)
  }
}
