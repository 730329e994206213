/// A file of the program: one of the app's, or the model of a library.
final class Unit: Identity {
  /// Nil for a model.
  let file: SourceFile?
  /// Set for a model.
  let library: Library?
  let root: Node
  /// Those that may compile it, and those that surely do.
  var builds: Builds = .all
  var sureBuilds: Builds = .all
  /// Those whose linker leaves it out, because it is in a static library and only adds conformances.
  var droppedBuilds: Builds = []
  /// Another app compiles or links it too.
  var isShared: Bool = false
  /// One of those is not just the same app for another platform.
  var servesOtherApps: Bool = false
  /// What it imports, and what that re-exports.
  var modules: Set<Module> = []
  /// The models whose names it sees, the nearest first.
  var models: [Unit] = []
  var typesByName: [String: TypeDecl] = [:]

  init(_ skeleton: Skeleton, file: SourceFile? = nil, library: Library? = nil) {
    root = skeleton.root
    self.file = file
    self.library = library
  }

  var isModel: Bool { file == nil }
  var module: Module? { file?.module }

  func belongs(toModule name: String) -> Bool {
    module?.importName == name || library?.modules.contains(name) == true
  }

  /// How near a top-level declaration of another unit is. Nil if it cannot be named here.
  func distance(to other: Unit, traits: Traits) -> Int? {
    if other === self { return 0 }
    guard let home = other.module else { return models.firstIndex(of: other).map { 4 + $0 } }
    guard !traits.contains(.isPrivate) else { return nil }
    return home === module ? 1 : !modules.contains(home) ? nil : traits.contains(.isPublic) ? 2 : 3
  }
}

/// A type with all its extensions. One that the repository does not declare has only those.
final class TypeDecl: Identity {
  /// The declaration itself, or an extension.
  struct Clause {
    let node: Node
    let unit: Unit
    let builds: Builds
  }

  let name: String
  /// The name with those of the types around it.
  let path: String
  let parent: TypeDecl?
  /// Both nil for a foreign type.
  let node: Node?
  let unit: Unit?
  let generics: [String]
  /// A well-known value type, to which no other converts.
  let isPlain: Bool
  /// It is one of SwiftUI's protocols whose values take part in a tree of views.
  let isViewProtocol: Bool
  var clauses: [Clause] = []
  var members: [Member] = []
  var membersByName: [String: [Member]] = [:]
  var nested: [String: TypeDecl] = [:]
  /// What its clauses list, each with the clause.
  var supertypes: [(type: TypeRef, clause: Clause)] = []
  /// All that inherit from it or conform to it.
  var subtypes: [TypeDecl] = []

  init(name: String, parent: TypeDecl?, node: Node? = nil, unit: Unit? = nil) {
    self.name = name
    path = parent.map { "\($0.path).\(name)" } ?? name
    self.parent = parent
    self.node = node
    self.unit = unit
    generics = node?.kind == .protocol ? [] : node?.all(.genericParameter).map(\.text) ?? []
    isPlain = node == nil && path.namesPlainType
    isViewProtocol = node == nil && name.namesViewProtocol
  }

  var kind: Node.Kind? { node?.kind }
  var traits: Traits { node?.traits ?? [] }
  var associatedTypes: [String] {
    kind == .protocol ? node?.all(.genericParameter).map(\.text) ?? [] : []
  }
  var type: TypeRef { TypeRef(form: .named, decl: self) }
  /// Those that declare it, as against its extensions, and the builds that have one of them.
  var ownClauses: [Clause] { clauses.filter { $0.node.kind != .extension } }
  var builds: Builds { Builds(ownClauses.map(\.builds)) }
  var isForeign: Bool { node == nil }
  var isModel: Bool { unit?.isModel == true }
  var isConcrete: Bool { !isForeign && kind != .protocol && kind != .alias }
  private(set) lazy var hasSystemClassName: Bool = isForeign && name.namesSystemClass
  var location: Location? { node.flatMap { unit?.file?.location($0.position) } }

  /// It, its superclasses, and then all their protocols, each before those that it refines. Only valid once all supertypes are known.
  private(set) lazy var lineage: [TypeDecl] = {
    let found = [self].closed { $0.bases }
    let protocols = found.dropFirst().filter { $0.kind != .class }.map {
      ($0, [$0].closed { $0.bases }.count)
    }
    return [self] + found.dropFirst().filter { $0.kind == .class }
      + protocols.sorted { $0.1 > $1.1 }.map(\.0)
  }()

  /// What it inherits from directly.
  var bases: [TypeDecl] { supertypes.flatMap(\.type.decls) }

  /// Two files declare it for one build, so the app's folders are really several modules.
  private(set) lazy var isAmbiguous: Bool = {
    guard clauses.count > 1 else { return false }
    let plain = clauses.filter {
      $0.node.kind != .extension && $0.unit.root.children.contains($0.node)
    }
    return plain.count > 1 && !plain[0].unit.sureBuilds.isDisjoint(with: plain[1].unit.sureBuilds)
  }()

  /// The one whose model declares it, or what it inherits from.
  var library: Library? { lineage.lazy.compactMap(\.unit?.library).first }

  func inherits(from other: TypeDecl) -> Bool { lineage.contains(other) }
  func inherits(fromAnyOf names: [String]) -> Bool { lineage.contains { names.contains($0.name) } }
  private(set) lazy var isDecodable: Bool = inherits(fromAnyOf: ["Codable", "Decodable"])
  func hasAttribute(_ name: String) -> Bool {
    node?.all(.attribute).contains { $0.text == name } == true
  }

  /// Its own and those that it inherits, the nearest first.
  func members(named name: String) -> [Member] {
    guard !supertypes.isEmpty else { return membersByName[name] ?? [] }
    return inherited.value(for: name, or: lineage.flatMap { $0.membersByName[name] ?? [] })
  }
  private var inherited: [String: [Member]] = [:]

  /// Whether it is a value type that a method of this name changes.
  func isChanged(by method: String) -> Bool {
    isPlain && method.namesChangeInPlace
      || members(named: method).contains { $0.traits.contains(.isMutating) }
  }

  /// A library's model says that its instances are containers.
  private(set) lazy var holdsRegistrations: Bool = lineage.contains {
    $0.isModel && $0.hasAttribute("Container")
  }

  /// The dictionaries in which a container of the team's own could keep its registrations. It is one
  /// only if its code is then seen to use them so.
  private(set) lazy var stores: [Member] = lineage.flatMap { $0.ownStores }

  private lazy var ownStores: [Member] = {
    guard isConcrete, !isModel,
      lineage.contains(where: { $0.members.contains(where: \.usesTypeAsValue) }),
      let aliases = unit?.root.dictionaryAliases
    else { return [] }
    return members.filter { $0.isStored && $0.node.isDictionary(orAnyOf: aliases) }
  }()

  /// It may be one through a fetched package's protocol, which its members then show.
  private(set) lazy var isView: Bool =
    isConcrete && !hasOtherViewProtocol
    && (lineage.contains(where: \.isViewProtocol)
      || kind == .struct && lineage.contains(where: \.isForeign)
        && (isRepresentable || membersByName["body"]?.contains(where: \.givesView) == true))

  private(set) lazy var isRepresentable: Bool =
    lineage.contains { $0.isViewProtocol && $0.name.hasSuffix("Representable") }
    || ["makeUIView", "makeNSView", "makeUIViewController", "makeNSViewController"].contains {
      membersByName[$0] != nil
    }

  private(set) lazy var isNeverView: Bool =
    isForeign
    ? isPlain && !["Array", "Dictionary", "Set"].contains(name)
    : !([self] + subtypes).contains { decl in
      decl.isView || decl.lineage.contains { $0.isViewProtocol || $0.name.hasSuffix("Shape") }
    }

  private(set) lazy var storedProperties: [Member] = members.filter {
    $0.isStored && !$0.isStatic && kind != .protocol
  }

  /// The stored properties that the initializer which the compiler writes takes. Nil if it writes none.
  private(set) lazy var memberwise: [Member]? =
    kind != .struct || (membersByName["init"] ?? []).contains { $0.clause?.kind == .struct }
    ? nil : storedProperties.filter { !($0.traits.contains(.isConstant) && $0.initial != nil) }

  /// The property that each argument of a call of that initializer sets. Nil if the labels do not fit.
  func properties(setBy labels: [String]) -> [Member]? {
    guard let memberwise, let ranges = memberwise.map(Member.Parameter.init).ranges(for: labels)
    else { return nil }
    return zip(memberwise, ranges).filter { !$1.isEmpty }.map(\.0)
  }
}
