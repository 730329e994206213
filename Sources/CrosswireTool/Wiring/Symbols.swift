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

  struct Member {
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
  }

  let project: Project
  /// Those that can see the library.
  let wiredModules: Set<Module>
  private var byPath: [String: [Declaration]] = [:]
  private var byID: [String: Declaration] = [:]
  private var extensions: [String: [Declaration]] = [:]
  private var membersByName: [String: [Member]] = [:]
  private var membersByOwner: [String: [String: [Member]]] = [:]
  private var factoriesByName: [String: [Member]] = [:]
  private var nestedNames: Set<String> = []
  private var supertypesByID: [String: Set<String>] = [:]
  private var visibility: [ObjectIdentifier: Set<Module>] = [:]

  init(_ project: Project) {
    self.project = project
    let direct = project.allModules.filter {
      project.imports(of: $0).contains { $0.fact.module == "Crosswire" }
        && $0.package?.isCrosswire != true
    }
    wiredModules = project.imported.reversed.reachable(from: direct)
    project.readInFull(project.allModules.flatMap(\.files))
    for file in project.allModules.flatMap(\.files) {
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
      guard wiredModules.contains(file.module) || !direct.isEmpty else { continue }
      for (index, member) in file.facts.members.enumerated() {
        membersByName[
          member.kind == .initializer ? member.owner.lastComponent + ".init" : member.name,
          default: []
        ].append(Member(file: file, index: index))
      }
    }
  }

  var declarations: [Declaration] {
    project.allModules.flatMap(\.files).flatMap { file in
      file.facts.types.filter { $0.kind != .extension }.map { Declaration(file: file, fact: $0) }
    }
  }

  private lazy var conformersByProtocol: [String: [Declaration]] = declarations.filter {
    [.struct, .class, .actor, .enum].contains($0.fact.kind)
  }
  .reduce(into: [:]) { result, type in
    for supertype in supertypes(of: type.id) { result[supertype, default: []].append(type) }
  }

  func conformers(to id: String) -> [Declaration] { conformersByProtocol[id] ?? [] }

  func declaration(_ id: String) -> Declaration? { byID[id.withoutGenericArguments] }

  func isProtocol(_ id: String) -> Bool {
    id.splitOutsideBrackets(at: "&").contains {
      declaration($0).map { $0.fact.kind == .protocol } ?? ($0 == "EventBus")
    }
  }

  func factories(named name: String) -> [Member] {
    let found =
      factoriesByName[name] ?? members(named: name).filter { $0.fact.factoryValueType != nil }
    factoriesByName[name] = found
    return found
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
    let parts = text.splitOutsideBrackets(at: "&")
    guard parts.count == 1 else {
      // `Sendable` leaves no trace in a type's run-time identity.
      let all = parts.flatMap { type($0, in: context, depth: depth).splitOutsideBrackets(at: "&") }
      return Set(all).subtracting(["Sendable"]).sorted().joined(separator: "&")
    }
    let name = text.withoutGenericArguments
    guard depth < 20, name == text || text.hasSuffix(">") else { return TypeSpelling.unknown }
    let arguments = text.genericArguments.map { type($0, in: context, depth: depth) }
    let suffix = arguments.isEmpty ? "" : "<\(arguments.joined(separator: ","))>"
    guard let found = lookUp(name, in: context, depth: depth) else {
      return external(name, in: context) + suffix
    }
    switch found.fact.kind {
    case .placeholder: return TypeSpelling.unknown
    case .alias where found.fact.genericParameters != nil:
      let head = found.fact.inherited[0].withoutGenericArguments
      guard found.fact.genericParameters?.contains(String(head.prefix { $0 != "." })) != true
      else { return TypeSpelling.unknown }
      return type(head, in: Context(file: found.file, owner: found.fact.owner), depth: depth + 1)
        .withoutGenericArguments + "<\(TypeSpelling.unknown)>"
    case .alias:
      return type(
        found.fact.inherited[0], in: Context(file: found.file, owner: found.fact.owner),
        depth: depth + 1) + suffix
    case .protocol where name == "Self": return TypeSpelling.unknown
    default: return found.id + suffix
    }
  }

  private func external(_ name: String, in context: Context) -> String {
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
    guard !isParameter, !isUndeclaredMember else { return TypeSpelling.unknown }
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

  /// Whether a file imports the module of this name, itself or through a re-export.
  func file(_ file: SourceFile, sees name: String) -> Bool {
    file.facts.imports.contains { $0.module == name }
      || modules(seenBy: file).contains {
        project.imports(of: $0).contains { $0.fact.isExported && $0.fact.module == name }
      }
  }

  /// Everything that a type inherits from or conforms to, at any depth.
  func supertypes(of id: String) -> Set<String> {
    if let known = supertypesByID[id] { return known }
    // Resolving the names below may ask again.
    supertypesByID[id] = []
    var found: Set<String> = []
    var pending = [id]
    while let next = pending.popLast() {
      let extended = extensions[Self.display(next).withoutGenericArguments.lastComponent]?.filter {
        !$0.fact.inherited.isEmpty
          && type($0.fact.path, in: Context(file: $0.file, owner: ""))
            == next.withoutGenericArguments
      }
      for clause in [declaration(next)].compactMap({ $0 }) + (extended ?? [])
      where clause.fact.kind != .alias {
        let inherited = clause.fact.inherited.flatMap {
          type($0, in: Context(file: clause.file, owner: clause.fact.owner)).splitOutsideBrackets(
            at: "&")
        }
        pending += inherited.filter { found.insert($0).inserted }
      }
    }
    supertypesByID[id] = found
    return found
  }
}
