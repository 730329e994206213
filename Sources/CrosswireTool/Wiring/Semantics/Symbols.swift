/// The declarations of one program, and what a name means where it is written. Two spellings of one
/// type compare equal, and same-named types of two modules do not.
final class Symbols {
  /// Where a name is written.
  struct Context {
    let unit: Unit
    var owner: TypeDecl?
    var bindings: Bindings = Bindings()
  }

  /// In an extension of a foreign type, these are most likely its generic parameters.
  private static let usualParameters: Set<String> = Set(
    "Element Wrapped Key Value Output Success Failure Content Base Body State Action".words)

  let units: [Unit]
  private(set) var decls: [TypeDecl] = []
  private(set) var members: [Member] = []
  private(set) var globals: [String: [Member]] = [:]
  /// The members of all types.
  private(set) var membersByName: [String: [Member]] = [:]
  /// A file may see one that only another imports, as through a bridging header.
  private let modules: Set<String>
  private var topLevel: [String: [TypeDecl]] = [:]
  /// The names of nested types, generic parameters and associated types.
  private var innerNames: Set<String> = []
  private var foreign: [String: TypeDecl] = [:]
  private var variants: [String: UInt16] = [:]
  private var extensions: [TypeDecl.Clause] = []
  private var localDecls: [(node: Node, decl: TypeDecl)] = []

  init(_ units: [Unit]) {
    self.units = units
    modules = Set(
      units.flatMap { $0.file?.facts.imports.map(\.module) ?? [] }
        + units.compactMap(\.module?.importName) + ["Swift", "Foundation"])
    for unit in units { declare(unit.root, in: unit, owner: nil, clause: nil, builds: unit.builds) }
    // A nested type may itself be declared in an extension.
    var count = Int.max
    while extensions.count < count {
      count = extensions.count
      extensions = extensions.sorted { $0.node.text.utf8.count < $1.node.text.utf8.count }.filter {
        clause in
        let decl = type(clause.node.annotation, in: Context(unit: clause.unit)).decl
        decl.map { add(clause, to: $0) }
        return decl == nil
      }
    }
    link(decls)
    findGlobalStores()
  }

  private func findGlobalStores() {
    for store in members where store.owner == nil && store.isStored && store.node.isDictionary() {
      let users = members.filter { member in
        member.unit === store.unit && member.node.descendants.contains { $0.text == store.name }
      }
      guard !store.unit.isModel, users.contains(where: \.usesTypeAsValue) else { continue }
      for user in users { user.globalStores.append(store) }
    }
  }

  /// The files that have the word anywhere.
  func units(mentioning word: String) -> [Unit] { unitsByWord[word] ?? [] }

  private lazy var unitsByWord: [String: [Unit]] = units.filter { !$0.isModel }.reduce(into: [:]) {
    for word in $1.root.skeleton.strings { $0[word, default: []].append($1) }
  }

  /// A type that the repository does not declare.
  func foreignType(_ name: String, of parent: TypeDecl? = nil) -> TypeDecl {
    let path = parent.map { "\($0.path).\(name)" } ?? name
    if let known = foreign[path] { return known }
    let decl = TypeDecl(name: name, parent: parent)
    foreign[path] = decl
    decls.append(decl)
    return decl
  }

  /// Most types have a capital, but `iOSApp` is one too.
  func mayNameType(_ name: String) -> Bool { name.isCapitalized || lowerCaseNames.contains(name) }

  private lazy var lowerCaseNames: Set<String> = Set(
    decls.filter { !$0.isForeign && !$0.name.isCapitalized }.map(\.name))

  /// Whether the name is that of a type of the app's whose initializers never give nil.
  func neverFails(_ name: String, in context: Context) -> Bool {
    guard mayNameType(name), let decl = type(named: name, in: context).decl else { return false }
    return decl.isConcrete && decl.kind != .enum
      && !decl.lineage.contains { $0.isSystemClass && $0.name != "NSObject" }
      && !decl.members(named: "init").contains { $0.traits.contains(.isFailable) }
  }

  /// A type that is declared inside a body.
  func localType(_ node: Node, in context: Context) -> TypeDecl {
    if let known = localDecls.first(where: { $0.node == node }) { return known.decl }
    let first = decls.count
    let decl = TypeDecl(name: node.text, parent: context.owner, node: node, unit: context.unit)
    localDecls.append((node, decl))
    decls.append(decl)
    add(TypeDecl.Clause(node: node, unit: context.unit, builds: context.unit.builds), to: decl)
    link(Array(decls[first...]))
    return decl
  }

  private func declare(_ list: Node, in unit: Unit, owner: TypeDecl?, clause: Node?, builds: Builds)
  {
    for node in list.children {
      switch node.kind {
      case .extension: extensions.append(TypeDecl.Clause(node: node, unit: unit, builds: builds))
      case .struct, .class, .enum, .actor, .protocol, .alias:
        add(
          TypeDecl.Clause(node: node, unit: unit, builds: builds), to: decl(for: node, unit, owner))
      case .function, .variable, .enumCase:
        let member = Member(node, unit: unit, owner: owner, clause: clause, builds: builds)
        members.append(member)
        guard let owner else {
          globals[member.name, default: []].append(member)
          continue
        }
        owner.members.append(member)
        owner.membersByName[member.name, default: []].append(member)
        membersByName[member.name, default: []].append(member)
      case .ifConfig:
        for (branch, mask) in CompileCondition.clauses(of: node, in: unit.module) {
          guard let branch, !builds.isDisjoint(with: mask) else { continue }
          declare(branch, in: unit, owner: owner, clause: clause, builds: builds.intersection(mask))
        }
      default: break
      }
    }
  }

  /// The clauses of a `#if` may each declare one name, and are then one type.
  private func decl(for node: Node, _ unit: Unit, _ owner: TypeDecl?) -> TypeDecl {
    let twin =
      owner.map { $0.nested[node.text] }
      ?? topLevel[node.text]?.first {
        $0.unit.flatMap { unit.distance(to: $0, traits: node.traits) } ?? 9
          <= ($0.traits.contains(.isPrivate) ? 0 : 1)
      }
    if let twin { return twin }
    let decl = TypeDecl(name: node.text, parent: owner, node: node, unit: unit)
    decls.append(decl)
    if let owner {
      owner.nested[node.text] = decl
      innerNames.insert(node.text)
    } else {
      topLevel[node.text, default: []].append(decl)
    }
    return decl
  }

  private func add(_ clause: TypeDecl.Clause, to decl: TypeDecl) {
    decl.clauses.append(clause)
    innerNames.formUnion(clause.node.all(.genericParameter).map(\.text))
    declare(clause.node, in: clause.unit, owner: decl, clause: clause.node, builds: clause.builds)
  }

  private func link(_ decls: [TypeDecl]) {
    for decl in decls {
      decl.supertypes = decl.clauses.flatMap { clause in
        var context = Context(unit: clause.unit, owner: decl.parent)
        let bounds = clause.node.kind == .protocol ? clause.node.bounds(of: "Self") : []
        return (clause.node.all(.inherited).compactMap(\.first) + bounds).flatMap { written in
          let head = type(written, in: context)
          if let alias = head.decl, alias.kind == .alias {
            return meanings(of: alias).map { (type: $0, clause: clause) }
          }
          // Its arguments may be the type's own nested types.
          context.owner = decl
          defer { context.owner = decl.parent }
          let whole = type(written, in: context)
          return [(whole.decl === head.decl ? whole : head, clause)]
        }
      }
      if decl.kind == .alias, decl.ownClauses.count > 1 {
        decl.subtypes = meanings(of: decl).compactMap(\.decl)
      }
      if decl.hasAttribute("Reducer") {
        decl.supertypes.append((foreignType("Reducer").type, decl.clauses[0]))
      }
    }
    for decl in decls {
      for supertype in decl.lineage.dropFirst() { supertype.subtypes.append(decl) }
    }
  }

  // MARK: Types

  func type(_ node: Node?, in context: Context, depth: Int = 0) -> TypeRef {
    guard let node, depth < 20 else { return .unknown }
    func types(_ nodes: Node.Children) -> [TypeRef] {
      nodes.map { type($0, in: context, depth: depth) }
    }
    switch node.kind {
    case .typeName: return type(named: node.text, types(node.children), in: context, depth: depth)
    case .typeMember:
      let arguments = types(node.rest)
      if let base = node.first, base.kind == .typeName, isModule(base.text, in: context) {
        return type(
          named: node.text, arguments, ofModule: base.text, in: context.unit, depth: depth)
      }
      let base = type(node.first, in: context, depth: depth)
      if node.text == "Type" || node.text == "Protocol" { return base.meta }
      var nested =
        type(named: node.text, arguments, inside: base, depth: depth)
        ?? (base.form == .named && base.decl?.isForeign == true
          ? TypeRef(form: .named, decl: foreignType(node.text, of: base.decl), arguments: arguments)
          : .unknown)
      if nested.form == .named, nested.decl?.parent === base.decl {
        nested.variant = variant(spelled: base.arguments.map(\.text).joined(separator: ","))
      }
      return nested
    case .typeFunction, .typeTuple:
      return TypeRef(
        form: node.kind == .typeTuple ? .tuple : .function, variant: variant(spelled: node.text),
        arguments: types(node.children))
    case .typeMeta: return type(node.first, in: context, depth: depth).meta
    case .typeOpaque: return TypeRef(form: .unknown, decl: type(node.first, in: context).decl)
    case .typeComposition:
      // `Sendable`, and what another part inherits, leave no trace in a type's run-time identity.
      let all = types(node.children).flatMap { $0.form == .composition ? $0.arguments : [$0] }
      let implied = all.compactMap(\.decl).flatMap(\.bases).closed { $0.bases }
      let parts = all.filter {
        $0.decl?.name != "Sendable" && $0.decl.map(implied.contains) != true
      }
      .uniqued { $0 }.sorted { $0.text < $1.text }
      return parts.count == 1 ? parts[0] : TypeRef(form: .composition, arguments: parts)
    default: return .unknown
    }
  }

  func type(named name: String, _ arguments: [TypeRef] = [], in context: Context, depth: Int = 0)
    -> TypeRef
  {
    if name == "Optional", arguments.count == 1 { return arguments[0].optional }
    if let bound = context.bindings[name] { return bound }
    if name == "Self", let owner = context.owner {
      return owner.isConcrete && owner.subtypes.isEmpty
        ? owner.type : TypeRef(form: .unknown, decl: owner)
    }
    if context.owner?.kind == .protocol, let this = context.bindings["Self"],
      context.owner?.lineage.contains(where: { $0.associatedTypes.contains(name) }) == true,
      let own = type(named: name, arguments, inside: this, depth: depth + 1)
    {
      return own
    }
    for owner in sequence(first: context.owner, next: { $0?.parent }) {
      guard let owner else { break }
      if let found = type(named: name, arguments, in: owner, context.bindings, depth) {
        return found
      }
    }
    let decl = topLevelType(named: name, in: context.unit)
    if decl.isForeign {
      if name == "Void" { return .void }
      if context.owner?.isForeign == true, Self.usualParameters.contains(name) { return .unknown }
    }
    return applying(arguments, to: decl, context.bindings, depth)
  }

  func variant(spelled text: String) -> TypeRef.Variant {
    guard !text.isEmpty else { return .plain }
    let next = UInt16(clamping: variants.count)
    return .spelled(variants.value(for: text, or: next))
  }

  /// A nested, inherited or associated type.
  func type(named name: String, _ arguments: [TypeRef] = [], inside base: TypeRef, depth: Int = 0)
    -> TypeRef?
  {
    guard let decl = base.decl else { return nil }
    let bindings = bindings(of: base, for: decl)
    if let bound = bindings[name] { return bound }
    let found = type(named: name, arguments, in: decl, bindings, depth)
    guard name == "Value", found?.isUnknown != false, depth < 20 else { return found }
    // The compiler infers a key's `Value` from its defaults.
    return ["liveValue", "testValue"].flatMap(decl.members(named:)).lazy.map {
      self.type($0.annotation, in: Context(unit: $0.unit, owner: $0.owner), depth: depth + 1)
    }.first { !$0.isUnknown } ?? found
  }

  private func type(
    named name: String, _ arguments: [TypeRef], in owner: TypeDecl, _ bindings: Bindings,
    _ depth: Int
  ) -> TypeRef? {
    guard innerNames.contains(name) else { return nil }
    // Not `lineage`, since supertypes are still being linked when this is first asked.
    var (pending, seen) = ([owner], 0)
    while let decl = pending.popLast(), seen < 50 {
      if let found = decl.nested[name] { return applying(arguments, to: found, bindings, depth) }
      if decl.kind == .protocol || decl === owner && !decl.generics.isEmpty,
        let parameter = decl.node?.children.first(where: {
          $0.kind == .genericParameter && $0.text == name
        }), let unit = decl.unit
      {
        let bound = type(
          parameter.first, in: Context(unit: unit, owner: decl.parent), depth: depth + 1)
        return TypeRef(form: .unknown, decl: bound.decl)
      }
      for supertype in decl.supertypes { supertype.type.decl.map { pending.append($0) } }
      seen += 1
    }
    return nil
  }

  private func applying(_ arguments: [TypeRef], to decl: TypeDecl, _ outer: Bindings, _ depth: Int)
    -> TypeRef
  {
    guard decl.kind == .alias else {
      return TypeRef(
        form: decl.kind == .protocol && decl.isAmbiguous ? .unknown : .named, decl: decl,
        arguments: arguments)
    }
    let all = meanings(of: decl, arguments, outer, depth)
    return all.count == 1 ? all[0] : TypeRef(form: .unknown, decl: decl)
  }

  /// The clauses of a `#if` may give an alias several. Those that only choose an SDK count as one.
  private func meanings(
    of alias: TypeDecl, _ arguments: [TypeRef] = [], _ outer: Bindings = Bindings(),
    _ depth: Int = 0
  ) -> [TypeRef] {
    let all = alias.ownClauses.map { clause in
      var inside = Context(unit: clause.unit, owner: alias.parent)
      if alias.parent != nil { inside.bindings = outer }
      for (index, name) in alias.generics.enumerated() {
        inside.bindings[name] = index < arguments.count ? arguments[index] : .unknown
      }
      var found = type(clause.node.annotation, in: inside, depth: depth + 1)
      if alias.generics.isEmpty, !arguments.isEmpty, found.form == .named {
        found.arguments = arguments
      }
      return found
    }
    return all.contains { $0.decl?.isForeign == false } ? all.uniqued { $0 } : Array(all.prefix(1))
  }

  private func topLevelType(named name: String, in unit: Unit) -> TypeDecl {
    if let known = unit.typesByName[name] { return known }
    let found =
      nearest(topLevel[name] ?? [], to: unit)
      ?? foreignType(name.withoutSDKAlias)
    unit.typesByName[name] = found
    return found
  }

  private func nearest(_ decls: [TypeDecl], to unit: Unit) -> TypeDecl? {
    decls.compactMap { decl in
      decl.unit.flatMap { unit.distance(to: $0, traits: decl.traits) }.map { (decl, $0) }
    }.min { $0.1 < $1.1 }?.0
  }

  /// What its name means in the builds that lack a type: another of the app's, or one of the SDK's that matters.
  func namesake(of decl: TypeDecl, in unit: Unit) -> TypeDecl? {
    guard decl.isConcrete, decl.parent == nil, decl.builds != .all else { return nil }
    let others = topLevel[decl.name]?.filter { !$0.builds.isSubset(of: decl.builds) } ?? []
    return nearest(others, to: unit)
      ?? SDKRole.byName[decl.name].map { _ in foreignType(decl.name) }
  }

  /// A type of that name comes first, unless it is a library's and named like it.
  func isModule(_ name: String, in context: Context) -> Bool {
    let unit = context.unit
    guard modules.contains(name) else { return false }
    return topLevelType(named: name, in: unit).isForeign && context.owner?.nested[name] == nil
  }

  func type(
    named name: String, _ arguments: [TypeRef], ofModule module: String, in unit: Unit,
    depth: Int = 0
  )
    -> TypeRef
  {
    if name == "Optional", arguments.count == 1 { return arguments[0].optional }
    let decl = topLevel[name]?.first { $0.unit?.belongs(toModule: module) == true }
    // An app that lists only folders may have that module's source among its own.
    if decl == nil, unit.module?.target.declaresDependencies == false,
      !Project.systemModules.contains(module), module != "Swift",
      let own = topLevel[name]?.first(where: { !$0.isModel })
    {
      return TypeRef(form: .unknown, decl: own)
    }
    return applying(arguments, to: decl ?? foreignType(name), Bindings(), depth)
  }

  /// Whether the type is seen to meet the `where` clause of one of its extensions.
  func surelyApplies(_ clause: TypeDecl.Clause, to type: TypeRef) -> Bool {
    guard clause.node.kind == .extension, let owner = type.decl else { return true }
    let context = Context(unit: clause.unit, owner: owner, bindings: bindings(of: type, for: owner))
    return clause.node.all(.sameType).allSatisfy {
      let left = self.type($0.first, in: context)
      return left.isExact && left == self.type($0.last, in: context)
    }
      && clause.node.all(.bound).allSatisfy {
        self.type(named: $0.text, in: context).converts(to: self.type($0.first, in: context))
          == true
      }
  }

  /// What the generic parameters of `owner` stand for in `type`, which is it or a subclass.
  func bindings(of type: TypeRef, for owner: TypeDecl, depth: Int = 0) -> Bindings {
    var found = Bindings()
    guard !owner.generics.isEmpty, let decl = type.decl, depth < 20 else { return found }
    for (name, argument) in zip(decl.generics, type.arguments) where argument.form != .unknown {
      found[name] = argument
    }
    guard decl !== owner else { return found }
    guard let clause = decl.clauses.first, let written = clause.node[.inherited]?.first else {
      return Bindings()
    }
    let inherited = self.type(written, in: Context(unit: clause.unit, owner: decl, bindings: found))
    return bindings(of: inherited, for: owner, depth: depth + 1)
  }

  // MARK: Members

  /// The top-level functions and variables of a name that a unit means.
  func globals(named name: String, in unit: Unit) -> [Member] {
    guard let all = globals[name] else { return [] }
    let seen = all.compactMap { member in
      unit.distance(to: member.unit, traits: member.traits).map { (member, $0) }
    }
    let nearest = seen.map(\.1).min()
    return seen.filter { $0.0.isFunction || $0.1 == nearest }.sorted { $0.1 < $1.1 }.map(\.0)
  }
}

extension Member {
  var context: Symbols.Context { Symbols.Context(unit: unit, owner: owner) }

  /// Members leak through imports, so only `private` hides one, and not from a library's selector.
  func isVisible(from other: Unit) -> Bool {
    unit === other || !traits.contains(.isPrivate) || other.isModel && isExposed
  }
}
