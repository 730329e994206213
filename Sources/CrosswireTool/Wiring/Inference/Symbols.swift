/// Works out which declaration a name means, so that two spellings of one type compare equal and
/// same-named types of two modules do not.
final class Symbols {
  struct Declaration {
    let file: SourceFile
    let fact: TypeFact

    /// Unique in the project.
    var id: String {
      let scope =
        fact.traits.contains(.isPrivate) && fact.owner.isEmpty
        ? "@\(file.path.hashValue.magnitude)" : ""
      return "\(file.module.index)\(scope):\(fact.path)"
    }

    var location: Location { file.location(fact.position) }
  }

  struct Member: Hashable {
    let file: SourceFile
    let index: Int

    var fact: MemberFact { file.facts.members[index] }
    var location: Location { file.location(fact.position) }
    var context: Context { Context(file: file, owner: fact.owner) }
  }

  /// Where a name is written.
  struct Context {
    let file: SourceFile
    let owner: String
    /// The ids that generic parameters stand for.
    var bindings: [String: String] = [:]
    /// A call has set them, so one that has no id is unknown.
    var isBound: Bool = false

    fileprivate func generic(_ name: String) -> String {
      bindings[name] ?? (isBound ? TypeSpelling.unknown : TypeSpelling.generic)
    }
  }

  private struct Lookup: Hashable {
    let file: SourceFile
    let owner: String
    let text: String
  }

  let project: Project
  let libraries: Libraries
  private var byPath: [String: [Declaration]] = [:]
  private var byID: [String: Declaration] = [:]
  private var extensions: [String: [Declaration]] = [:]
  private var membersByName: [String: [Member]] = [:]
  private var membersByOwner: [String: [String: [Member]]] = [:]
  private var reach: [Module: Set<Module>] = [:]
  private var types: [Lookup: String] = [:]
  private var nestedNames: Set<String> = []
  private var supertypesByID: [String: Set<String>] = [:]
  private var visibility: [ObjectIdentifier: Set<Module>] = [:]

  /// The files must have been read in full.
  init(_ project: Project, libraries: Libraries) {
    self.project = project
    self.libraries = libraries
    for file in libraries.files {
      for fact in file.facts.types {
        let declaration = Declaration(file: file, fact: fact)
        if fact.kind == .extension {
          extensions[fact.path.lastComponent, default: []].append(declaration)
        } else {
          byPath[fact.path, default: []].append(declaration)
          byID[declaration.id] = declaration
          if fact.path.contains(".") { nestedNames.insert(fact.path.lastComponent) }
        }
      }
      for (index, member) in file.facts.members.enumerated() {
        membersByName[
          member.kind == .initializer ? member.owner.lastComponent + ".init" : member.name,
          default: []
        ].append(Member(file: file, index: index))
      }
    }
  }

  var declarations: [Declaration] {
    libraries.files.flatMap { file in
      file.facts.types.filter { $0.kind != .extension }.map { Declaration(file: file, fact: $0) }
    }
  }

  private lazy var conformersByProtocol: [String: [Declaration]] = declarations.filter {
    [.struct, .class, .actor, .enum].contains($0.fact.kind)
  }
  .reduce(into: [:]) { result, type in
    for supertype in supertypes(of: type.id) {
      result[supertype.withoutGenericArguments, default: []].append(type)
    }
  }

  func conformers(to id: String) -> [Declaration] { conformersByProtocol[id] ?? [] }

  func declaration(_ id: String) -> Declaration? { byID[id.withoutGenericArguments] }

  func isProtocol(_ id: String) -> Bool {
    id.splitOutsideBrackets(at: "&").contains {
      declaration($0).map { $0.fact.kind == .protocol } ?? ($0 == "EventBus")
    }
  }

  func isClass(_ id: String) -> Bool { declaration(id)?.fact.kind == .class }

  func hasMemberwiseInitializer(_ id: String) -> Bool {
    declaration(id)?.fact.kind == .struct
      && members(named: "init", of: id).allSatisfy { $0.fact.traits.contains(.isInExtension) }
  }

  /// What the generic parameters of a type stand for in one of its ids.
  func bindings(of id: String) -> [String: String] {
    let pairs = zip(declaration(id)?.fact.genericParameters ?? [], id.genericArguments)
    return Dictionary(pairs.filter { $1 != TypeSpelling.unknown }) { first, _ in first }
  }

  func extensions(of id: String) -> [Declaration] {
    extensions[Self.display(id).withoutGenericArguments.lastComponent, default: []].filter {
      type($0.fact.path, in: Context(file: $0.file, owner: "")) == id.withoutGenericArguments
    }
  }

  /// Whether code in a file could name a member.
  func file(_ file: SourceFile, sees member: Member) -> Bool {
    let (home, traits) = (member.file.module, member.fact.traits)
    guard home !== file.module else { return member.file === file || !traits.contains(.isPrivate) }
    let reached = reach[file.module] ?? project.uses.reachable(from: [file.module])
    reach[file.module] = reached
    return reached.contains(home) && !traits.contains(.isPrivate)
  }

  /// Of several with one name, the one that a file means.
  func nearest(_ members: [Member], to file: SourceFile) -> Member? {
    let seen = members.filter { self.file(file, sees: $0) }
    return seen.first { $0.file === file } ?? seen.first { $0.file.module === file.module }
      ?? seen.first {
        $0.fact.traits.contains(.isPublic) && modules(seenBy: file).contains($0.file.module)
      } ?? seen.first
  }

  func properties(ofTypeNamed name: String) -> [Member] {
    extensions[name, default: []].map(\.file).uniqued { $0 }.flatMap(\.members).filter {
      $0.fact.kind == .property && $0.fact.owner.lastComponent == name
    }
  }

  /// Those of the nearest of a type and its supertypes that has any. With no type, the global ones.
  func members(named name: String, inheritedBy type: String, from file: SourceFile) -> [Member] {
    guard !members(named: name).isEmpty else { return [] }
    let owners = type.splitOutsideBrackets(at: "&")
    for group in [owners, owners.flatMap { supertypes(of: $0).sorted() }] {
      let found = group.flatMap { members(named: name, of: $0) }.filter {
        self.file(file, sees: $0)
      }
      if !found.isEmpty { return found }
    }
    return []
  }

  func members(named name: String) -> [Member] { membersByName[name] ?? [] }

  func members(named name: String, of type: String) -> [Member] {
    let key =
      name == "init" ? Self.display(type).withoutGenericArguments.lastComponent + ".init" : name
    let byOwner = membersByOwner[key] ?? Dictionary(grouping: members(named: key), by: owner)
    membersByOwner[key] = byOwner
    return byOwner[type.withoutGenericArguments] ?? []
  }

  func owner(of member: Member) -> String {
    member.fact.owner.isEmpty
      ? "" : self.type(member.fact.owner, in: Context(file: member.file, owner: ""))
  }

  /// As a user would write it.
  static func display(_ id: String) -> String {
    var bytes: [UInt8] = []
    for byte in id.utf8 {
      guard byte == UInt8(ascii: ":") else {
        bytes.append(byte)
        continue
      }
      while bytes.last.map("0123456789@".utf8.contains) == true { bytes.removeLast() }
    }
    let text = String(decoding: bytes, as: UTF8.self)
    return text.wrappedType.map { $0 + "?" } ?? text
  }

  // MARK: Types

  /// The id of a spelled type. It has a `_` wherever it is not known.
  func type(_ text: String, in context: Context, depth: Int = 0) -> String {
    guard depth == 0, context.bindings.isEmpty, !context.isBound else {
      return resolve(text, in: context, depth: depth)
    }
    let lookup = Lookup(file: context.file, owner: context.owner, text: text)
    if let known = types[lookup] { return known }
    let found = resolve(text, in: context, depth: 0)
    types[lookup] = found
    return found
  }

  private func resolve(_ text: String, in context: Context, depth: Int) -> String {
    let parts = text.splitOutsideBrackets(at: "&")
    guard parts.count == 1 else {
      // `Sendable` leaves no trace in a type's run-time identity.
      let all = parts.flatMap { type($0, in: context, depth: depth).splitOutsideBrackets(at: "&") }
      return Set(all).subtracting(["Sendable"]).sorted().joined(separator: "&")
    }
    let name = text.withoutGenericArguments
    guard depth < 20, name == text || text.hasSuffix(">") else { return TypeSpelling.unknown }
    if name.hasPrefix(TypeSpelling.generic) {
      return name.contains(".") ? TypeSpelling.unknown : context.generic(name)
    }
    if name == "Self", let known = context.bindings[name] { return known }
    let arguments = text.genericArguments.map { type($0, in: context, depth: depth) }
    let suffix = arguments.isEmpty ? "" : "<\(arguments.joined(separator: ","))>"
    guard let found = lookUp(name, in: context, depth: depth) else {
      return external(name, in: context) + suffix
    }
    switch found.fact.kind {
    case .placeholder: return context.generic(name)
    case .alias:
      var inside = Context(
        file: found.file, owner: found.fact.owner, bindings: context.bindings,
        isBound: context.isBound)
      guard let names = found.fact.genericParameters else {
        return type(found.fact.inherited[0], in: inside, depth: depth + 1) + suffix
      }
      for (index, name) in names.enumerated() {
        inside.bindings[TypeSpelling.generic + name] =
          index < arguments.count ? arguments[index] : TypeSpelling.unknown
      }
      return type(found.fact.inherited[0], in: inside, depth: depth + 1)
    case .protocol where name == "Self": return context.generic(name)
    default: return found.id + suffix
    }
  }

  private func external(_ name: String, in context: Context) -> String {
    if let known = libraries.type(named: name, in: context.file) { return known }
    let parts = name.split(separator: ".").map(String.init)
    let isQualified =
      parts.count > 1
      && (parts[0] == "Swift" || context.file.facts.imports.contains { $0.module == parts[0] })
    // In an extension of a type from elsewhere, these may be its generic parameters.
    let isParameter =
      ["Self", "Element", "Wrapped", "Key", "Value", "Output", "Success"].contains(parts.first)
      && !context.owner.isEmpty
    // Such as an associated type that the compiler infers.
    let isUndeclaredMember = parts.count > 1 && !isQualified && lookUp(parts[0], in: context) != nil
    guard !isUndeclaredMember else { return TypeSpelling.unknown }
    guard !isParameter else {
      return parts.count > 1 ? TypeSpelling.unknown : context.generic(name)
    }
    let path = parts.dropFirst(isQualified ? 1 : 0).joined(separator: ".")
    return path == "TimeInterval" ? "Double" : path
  }

  func lookUp(_ name: String, in context: Context, depth: Int = 0) -> Declaration? {
    guard !name.isEmpty, depth < 20 else { return nil }
    var parts = name.splitOutsideBrackets(at: ".")
    if parts[0] == "Self" {
      parts = context.owner.split(separator: ".").map(String.init) + parts.dropFirst()
    }
    var scope = context.owner.isEmpty ? [] : context.owner.splitOutsideBrackets(at: ".")
    while true {
      if let found = visible((scope + parts).joined(separator: "."), from: context.file) {
        return found
      }
      if let found = inherited(parts, by: scope, from: context.file) { return found }
      guard scope.popLast() != nil else { break }
    }
    guard parts.count > 1 else { return nil }
    let rest = parts.dropFirst().joined(separator: ".")
    if let found = byPath[rest]?.first(where: { $0.file.module.importName == parts[0] }) {
      return found
    }
    if let found = inherited(Array(parts.dropFirst()), by: [parts[0]], from: context.file) {
      return found
    }
    guard let alias = lookUp(parts[0], in: context, depth: depth + 1), alias.fact.kind == .alias
    else { return nil }
    return lookUp(
      "\(alias.fact.inherited[0]).\(rest)", in: Context(file: alias.file, owner: alias.fact.owner),
      depth: depth + 1)
  }

  /// A nested or associated type that the type at `scope` has from a supertype.
  private func inherited(_ parts: [String], by scope: [String], from file: SourceFile)
    -> Declaration?
  {
    guard !scope.isEmpty, nestedNames.contains(parts[0]),
      let owner = visible(scope.joined(separator: "."), from: file)
    else { return nil }
    return supertypes(of: owner.id).sorted().lazy.compactMap(declaration).compactMap {
      self.visible(([$0.fact.path] + parts).joined(separator: "."), from: $0.file)
    }.first
  }

  private func visible(_ path: String, from file: SourceFile) -> Declaration? {
    guard let all = byPath[path] else { return nil }
    if let own = all.first(where: { $0.file === file }) { return own }
    let shared = all.filter { !$0.fact.traits.contains(.isPrivate) }
    if let sibling = shared.first(where: { $0.file.module === file.module }) { return sibling }
    let imported = shared.filter { modules(seenBy: file).contains($0.file.module) }
    return imported.first { $0.fact.traits.contains(.isPublic) } ?? imported.first
  }

  /// What a file imports, and what that re-exports.
  func modules(seenBy file: SourceFile) -> Set<Module> {
    if let known = visibility[ObjectIdentifier(file)] { return known }
    let imports = project.imports(of: file.module).filter { $0.file === file }.compactMap(\.module)
    let seen = project.exported.reachable(from: imports + [file.module])
    visibility[ObjectIdentifier(file)] = seen
    return seen
  }

  /// Everything that a type inherits from or conforms to, at any depth.
  func supertypes(of id: String) -> Set<String> {
    if let known = supertypesByID[id] { return known }
    // Resolving the names below may ask again.
    supertypesByID[id] = []
    var found: Set<String> = []
    var pending = [id]
    while let next = pending.popLast() {
      for clause in [declaration(next)].compactMap({ $0 }) + extensions(of: next)
      where clause.fact.kind != .alias {
        let inherited = clause.fact.inherited.flatMap {
          type($0, in: Context(file: clause.file, owner: clause.fact.owner)).splitOutsideBrackets(
            at: "&")
        }
        pending += inherited.map(\.withoutGenericArguments).filter { found.insert($0).inserted }
      }
    }
    supertypesByID[id] = found
    return found
  }
}

extension SourceFile {
  var members: [Symbols.Member] {
    facts.members.indices.map { Symbols.Member(file: self, index: $0) }
  }
}
