/// Which functions and modules of registrations of an app something refers to.
///
/// It goes by names, and errs toward "referred to": the opposite is reported as an error.
final class Reachability {
  /// A function, or a module of registrations with all its members.
  private struct Unit {
    var references: [NameUses.Use] = []
    /// The names that would refer to it.
    var names: [String] = []
    var isRoot = false
    var isModule = false
  }

  private let symbols: Symbols
  private let moduleProtocols: Set<String>
  /// Those that call no function of their subtypes.
  private let plainSupertypes: Set<String>
  private let entryPoints: Set<String>
  private var units: [Unit] = []
  private var unitOfMember: [ObjectIdentifier: [Int]] = [:]
  private var unitsByName: [Substring: [Int]] = [:]
  private var modules: [String: Int] = [:]
  private var reached: [NameUses.Condition: [Platforms]] = [:]

  init(files: [SourceFile], symbols: Symbols) {
    self.symbols = symbols
    let libraries = symbols.libraries.dialects.map(\.library)
    moduleProtocols = Set(libraries.flatMap(\.moduleProtocols))
    plainSupertypes = moduleProtocols.union(
      libraries.flatMap(\.plainSupertypes) + ["Sendable", "Equatable", "Hashable", "AnyObject"])
    entryPoints = Set(libraries.flatMap(\.entryPoints) + ["main", "callAsFunction"])
    var kinds: [String: Kind] = [:]
    for file in files {
      units.append(Unit(references: NameUses.unpack(file.facts.references), isRoot: true))
      var indices: [Int] = []
      for (index, fact) in file.facts.members.enumerated() {
        let key = "\(file.module.index) \(fact.owner)"
        let kind = kinds[key] ?? self.kind(of: Symbols.Member(file: file, index: index))
        kinds[key] = kind
        indices.append(add(fact, of: kind))
      }
      unitOfMember[ObjectIdentifier(file)] = indices
    }
    for (index, unit) in units.enumerated() {
      for name in unit.names { unitsByName[name[...], default: []].append(index) }
    }
  }

  /// Those on which some chain of references leads to it, none under a narrower condition than `limit`.
  func platforms(of place: Place, upTo limit: NameUses.Condition) -> Platforms {
    guard let unit = unit(place.site.member, in: place.file) else { return .all }
    let units = reached[limit] ?? spread(upTo: limit)
    reached[limit] = units
    return units[unit]
  }

  func isInModule(_ place: Place) -> Bool {
    unit(place.site.member, in: place.file).map { units[$0].isModule } ?? false
  }

  /// Whether one of the names leads to a member that `matches`, through a few calls at most.
  func leads(from names: [String], to matches: (MemberFact) -> Bool, among files: [SourceFile])
    -> Bool
  {
    var reached = Set(names.flatMap { targets(of: $0[...]) })
    for _ in 0..<2 {
      reached.formUnion(reached.flatMap { units[$0].references.map(\.name).flatMap(targets) })
    }
    return files.contains { file in
      file.facts.members.indices.contains {
        matches(file.facts.members[$0]) && unit($0, in: file).map(reached.contains) == true
      }
    }
  }

  /// What the members of one type have in common.
  private struct Kind {
    var id = ""
    var isModule = false
    var isMain = false
    var isPrivate = false
    /// Its static functions can be called under another type's name.
    var isInherited = false
    /// Code outside the project may call any of its functions.
    var hasForeignSupertype = false
    var protocols: [String] = []
  }

  private func kind(of member: Symbols.Member) -> Kind {
    guard !member.fact.owner.isEmpty else { return Kind() }
    let id = symbols.owner(of: member)
    let supertypes = symbols.supertypes(of: id)
    let declared = symbols.declaration(id)?.fact
    let isModuleKind = !moduleProtocols.isDisjoint(with: supertypes.union([id]))
    let isConcrete = declared?.kind != .protocol && declared != nil
    return Kind(
      id: id, isModule: isModuleKind && isConcrete,
      isMain: declared?.traits.contains(.isMain) == true,
      isPrivate: declared?.traits.contains(.isPrivate) == true,
      isInherited: declared?.kind != .struct && declared?.kind != .enum,
      hasForeignSupertype: isModuleKind
        || supertypes.subtracting(plainSupertypes).contains {
          symbols.declaration($0) == nil
        },
      protocols: supertypes.filter { symbols.declaration($0) != nil })
  }

  private func add(_ fact: MemberFact, of kind: Kind) -> Int {
    let references = NameUses.unpack(fact.references)
    let type = fact.owner.lastComponent
    if kind.isModule {
      let index = modules[kind.id] ?? units.count
      if modules.updateValue(index, forKey: kind.id) == nil {
        units.append(Unit(names: [type], isRoot: kind.isMain, isModule: true))
      }
      units[index].references += references
      return index
    }
    var unit = Unit(
      references: references,
      isRoot: fact.kind != .function || fact.traits.contains(.isCalledIndirectly))
    if !unit.isRoot {
      let isWitness =
        (kind.isPrivate || !fact.traits.contains(.isPrivate))
        && (kind.hasForeignSupertype
          || kind.protocols.contains { !symbols.members(named: fact.name, of: $0).isEmpty })
      unit.isRoot =
        isWitness || isEntryPoint(fact, of: kind)
        || fact.name.first?.isLetter != true && fact.name.first != "_"
      let spellings =
        [fact.name]
        + (fact.name == "register" && !fact.takesContainer ? [NameUses.typedRegister] : [])
      let isByTypeOnly = fact.traits.contains(.isStatic) && !kind.isInherited
      let prefixes = isByTypeOnly ? ["", "\(type).", "*."] : ["", "."]
      unit.names = prefixes.flatMap { prefix in spellings.map { prefix + $0 } }
      // Whoever has the metatype may call it.
      if isByTypeOnly { unit.names.append("\(type).self") }
    }
    units.append(unit)
    return units.count - 1
  }

  private func isEntryPoint(_ fact: MemberFact, of kind: Kind) -> Bool {
    guard !entryPoints.isDisjoint(with: [fact.name, "\(fact.owner.lastComponent).\(fact.name)"])
    else {
      return false
    }
    let wanted = symbols.libraries.dialects.compactMap {
      $0.library.protocolsOfEntryPoints[fact.name]
    }
    return wanted.isEmpty || !symbols.isClass(kind.id)
      || wanted.contains(where: symbols.supertypes(of: kind.id).contains)
  }

  private func targets(of name: Substring) -> [Int] {
    let exact = unitsByName[name] ?? []
    guard let dot = name.utf8.firstIndex(of: UInt8(ascii: ".")), dot != name.startIndex else {
      return exact
    }
    let (type, member) = (name[..<dot], name[dot...])
    return exact + (unitsByName[member] ?? [])
      + (type == "Self" || aliases.contains(type) ? unitsByName["*" + member] ?? [] : [])
  }

  private lazy var aliases: Set<Substring> = Set(
    symbols.declarations.filter { $0.fact.kind == .alias }.map { $0.fact.path.lastComponent[...] })

  private func spread(upTo limit: NameUses.Condition) -> [Platforms] {
    var reached: [Platforms] = units.map { $0.isRoot ? .all : [] }
    var pending = units.indices.filter { units[$0].isRoot }
    var followed: [Substring: Platforms] = [:]
    while let index = pending.popLast() {
      for use in units[index].references where use.condition <= limit {
        let platforms = use.platforms.intersection(reached[index])
        guard !platforms.isSubset(of: followed[use.name] ?? []) else { continue }
        followed[use.name, default: []].formUnion(platforms)
        for target in targets(of: use.name) where !platforms.isSubset(of: reached[target]) {
          reached[target].formUnion(platforms)
          pending.append(target)
        }
      }
    }
    return reached
  }

  private func unit(_ member: Int?, in file: SourceFile) -> Int? {
    member.flatMap { unitOfMember[ObjectIdentifier(file)]?[$0] }
  }
}
