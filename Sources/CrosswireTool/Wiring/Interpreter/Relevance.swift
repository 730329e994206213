/// Which code could have anything to do with wiring, going by names alone. It errs toward "could", and
/// the rest is not followed: most of an app lays out screens or works on data.
final class Relevance {
  /// For each of a unit's strings, its number among those of the whole program.
  private var numbers: [Unit: [Int32]] = [:]
  private var ids: [String: Int32] = [:]
  private var isRelevant: [Bool] = []
  /// The names of the libraries' types, of the team's own containers, of views, and of what is decoded.
  private var isFollowed: [Bool] = []
  /// The names of what registers or resolves the type that it is given.
  private var isHelper: [Bool] = []
  private var relevantTypes: Set<TypeDecl> = []
  /// For a type's name, the aliases that have it in them.
  private var aliases: [String: [String]] = [:]
  private var holders: [String: [Member]]?
  private var helperTypes: [TypeDecl: Bool] = [:]

  init(_ symbols: Symbols) {
    for unit in symbols.units { numbers[unit] = unit.root.skeleton.strings.map(id) }
    let models = symbols.members.filter { $0.unit.isModel && $0.name != "init" }
    let containers = symbols.decls.filter {
      $0.isModel && $0.parent == nil || !$0.stores.isEmpty || $0.holdsRegistrations
    }
    let helpers = models.filter {
      $0.owner == nil || $0.isModifier || $0.name == "optional"
        || $0.name.hasStem(of: String.wiringStems)
    }
    let seeds =
      helpers.map(\.name) + symbols.members.filter(\.isStore).map(\.name)
      + containers.filter(\.isModel).map(\.name)
    let views =
      ["EnvironmentObject", "environmentObject", "environment"]
      + SDKRole.unarchiving.rawValue.words
    for name in seeds + views + symbols.decls.map(\.name) { _ = id(name) }
    isHelper = Array(repeating: false, count: ids.count)
    (isRelevant, isFollowed) = (isHelper, isHelper)
    for name in seeds { isHelper[Int(id(name))] = true }
    for decl in containers { isFollowed[Int(id(decl.name))] = true }
    let own = symbols.members.filter { !$0.unit.isModel }
    findHelpers(among: own.filter { !$0.generics.isEmpty || $0.servesStore })
    // A macro makes the reducers that others name.
    relevantTypes = Set(symbols.decls.filter { $0.traits.contains(.isReducer) })
    for decl in symbols.decls where decl.isView || decl.isDecodable {
      isFollowed[Int(id(decl.name))] = true
    }
    for alias in symbols.decls where alias.kind == .alias {
      for part in alias.node?.descendants.dropFirst().filter(\.kind.isType) ?? [] {
        aliases[part.text, default: []].append(alias.name)
      }
    }
    let traps = own.filter { !$0.generics.isEmpty && $0.onlyTraps }.map(\.name)
    spread(from: seeds + views + traps + (containers + relevantTypes).map(\.name), among: own)
  }

  func has(_ name: String) -> Bool { ids[name].map { isRelevant[Int($0)] } ?? false }
  func has(_ decl: TypeDecl) -> Bool { decl.isModel || relevantTypes.contains(decl) }

  /// Whether it is a struct that no code makes by its name, and that is not decoded.
  func isNeverMade(_ decl: TypeDecl) -> Bool {
    decl.kind == .struct && !decl.isDecodable && !isCalled(decl.name)
  }

  /// Whether any code calls something of this name, or names its initializer.
  func isCalled(_ name: String) -> Bool { ids[name].map(called.contains) == true }

  private lazy var called: Set<Int32> = Set(
    numbers.flatMap { unit, numbers in
      let (records, initializer) = (unit.root.skeleton.records, ids["init"])
      return zip(records, records.dropFirst()).compactMap {
        $0.kind == .call || $0.kind == .member && numbers[Int($0.text)] == initializer
          ? numbers[Int($1.text)] : nil
      }
    })

  /// Whether the code names something relevant.
  func matters(_ code: Node, in unit: Unit) -> Bool {
    guard let numbers = numbers[unit], !unit.isModel else { return true }
    var found = false
    forEachName(in: code, numbers) { id, isSeed in
      found = isSeed || isRelevant[id]
      return !found
    }
    return found
  }

  /// Whether its own code registers or resolves, itself or through a generic helper.
  func wires(_ member: Member) -> Bool {
    member.unit.isModel || wires(member.node, in: member.unit)
  }

  func wires(_ closure: Closure) -> Bool {
    wires(closure.node, in: closure.scope.unit) || closure.functions.contains(where: wires)
  }

  func wires(_ code: Node, in unit: Unit) -> Bool {
    guard let numbers = numbers[unit] else { return true }
    return code.skeleton.records[code.range].contains { isHelper[Int(numbers[Int($0.text)])] }
  }

  /// Whether its generic arguments, or the place where it is made, could be a part of a need.
  func wires(_ decl: TypeDecl) -> Bool {
    helperTypes.value(
      for: decl, or: decl.lineage.contains { $0.isModel || $0.members.contains(where: wires) })
  }

  private func isUsed(_ name: String) -> Bool { ids[name] != nil }

  private func id(_ name: String) -> Int32 {
    let next = Int32(ids.count)
    return ids.value(for: name, or: next)
  }

  private func findHelpers(among members: [Member]) {
    var left = members
    while case let found = left.filter(wires), !found.isEmpty {
      for member in found where member.isFunction && member.name != "init" {
        isHelper[Int(id(member.name))] = true
      }
      left.removeAll(where: found.contains)
    }
  }

  private func spread(from seeds: [String], among members: [Member]) {
    var users = [[Member]](repeating: [], count: ids.count)
    var (pending, found) = ([Int](), [Member]())
    func mark(_ name: String) {
      let id = Int(id(name))
      guard !isRelevant[id] else { return }
      isRelevant[id] = true
      pending.append(id)
      aliases[name]?.forEach(mark)
    }
    for member in members {
      forEachName(in: member.node, numbers[member.unit] ?? []) { id, isSeed in
        if isSeed {
          found.append(member)
        } else if users[id].last !== member {
          users[id].append(member)
        }
        return !isSeed
      }
      if member.owner?.isModel == true || member.makesGenericValue { found.append(member) }
      if let owner = member.owner, member.makesItsOwnType {
        for decl in [owner] + owner.subtypes { users[Int(id(decl.name))].append(member) }
      }
    }
    seeds.forEach(mark)
    while !pending.isEmpty || !found.isEmpty {
      while let id = pending.popLast() { found += users[id] }
      while let member = found.popLast() {
        guard !member.isRelevant else { continue }
        member.isRelevant = true
        // A stored property's first value is made with its owner, and an initializer goes by that too.
        let isWithOwner =
          member.isStored && !member.isStatic && !member.traits.contains(.isLazy)
          && member.node[.setter] == nil
        if member.name != "init",
          !isWithOwner || member.node.first?.kind == .attribute || mayHoldWiring(member)
        {
          mark(member.name)
          if member.isStored {
            ["$" + member.name, "_" + member.name].filter(isUsed).forEach(mark)
          }
        }
        if member.name == "callAsFunction", let owner = member.owner {
          for holder in callables(of: owner, among: members) { mark(holder.name) }
        }
        guard let owner = member.owner, !owner.isForeign || member.name == "init",
          !member.isStatic || !owner.subtypes.isEmpty || !owner.supertypes.isEmpty
            || owner.traits.contains(.isPropertyWrapper)
        else { continue }
        for decl in [owner] + (owner.isForeign ? [] : owner.subtypes)
        where relevantTypes.insert(decl).inserted { mark(decl.name) }
      }
    }
  }

  /// The properties whose declarations name the type, or one of its protocols.
  private func callables(of decl: TypeDecl, among members: [Member]) -> [Member] {
    holders =
      holders
      ?? Dictionary(grouping: members.filter(\.isStored)) {
        ($0.annotation ?? $0.initial?.first)?.text ?? ""
      }
    return decl.lineage.filter { !$0.isForeign }.flatMap { holders?[$0.name] ?? [] }
  }

  private func mayHoldWiring(_ property: Member) -> Bool {
    let numbers = numbers[property.unit] ?? []
    return property.node.skeleton.records[property.node.range].contains {
      isFollowed[Int(numbers[Int($0.text)])]
    }
      || property.initial.map {
        [.array, .closure, .dictionary].contains($0.kind)
          || $0.kind == .call && wires($0, in: property.unit)
      } == true
  }

  /// Gives the number of each name that the code uses, until `visit` returns false. To write a type in
  /// an annotation is not to use it, unless its values are followed. A seed is relevant whatever its name.
  private func forEachName(
    in code: Node, _ numbers: [Int32], visit: (_ id: Int, _ isSeed: Bool) -> Bool
  ) {
    let (records, end) = (code.skeleton.records, code.range.upperBound)
    var (index, annotationEnd) = (code.range.lowerBound, 0)
    while index < end {
      let record = records[index]
      let id = Int(numbers[Int(record.text)])
      var (isUse, isSeed) = (false, false)
      switch record.kind {
      case .annotation: annotationEnd = max(annotationEnd, Int(record.end))
      case .name, .operator: isUse = true
      case .member:
        // A type in a variable may be any.
        let node = Node(skeleton: code.skeleton, index: Int32(index))
        (isUse, isSeed) = (
          true,
          node.isInitializer && !node.isDelegation && node.first?.text.isCapitalized == false
        )
      case .string: isSeed = code.skeleton.strings[Int(record.text)].isSignOfTests
      case .typeName, .typeMember: isUse = index >= annotationEnd || isFollowed[id]
      case .implied: (isUse, isSeed) = (true, code.skeleton.strings[Int(record.text)] == "init")
      case .attribute:
        isSeed = Node(skeleton: code.skeleton, index: Int32(index)).readsEnvironmentType
      default: break
      }
      if isUse || isSeed, !visit(id, isSeed) { return }
      index += 1
    }
  }
}
