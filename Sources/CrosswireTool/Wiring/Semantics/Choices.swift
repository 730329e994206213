/// What the code ever gives the app's own flags, and which cases of its enums it ever makes. It goes by
/// names alone, so it may hold back an error and never gives a proof.
final class Choices {
  /// The builds in which some code may set a flag, and those in which it may be `false` or `nil`.
  typealias Flag = (set: Builds, unset: Builds)

  private let symbols: Symbols
  private var flags: [String: Flag] = [:]
  private var unmadeCases: [String: Bool] = [:]

  init(_ symbols: Symbols) { self.symbols = symbols }

  func builds(thatMaySet name: String) -> Builds { flag(named: name).set }

  /// For a flag that is always true, or always false.
  func onlyValue(ofFlag name: String) -> Bool? {
    let (set, unset) = flag(named: name)
    return set.isEmpty == unset.isEmpty ? nil : unset.isEmpty
  }

  /// Whether only patterns and comparisons name a case, and nothing makes one of its enum's by other means.
  func isNeverMade(case name: String) -> Bool {
    if let known = unmadeCases[name] { return known }
    let declared = symbols.membersByName[name, default: []].filter { $0.node.kind == .enumCase }
    var isNeverMade = !declared.isEmpty && declared.allSatisfy { $0.owner?.isMadeByName == true }
    forEachNode(mentioning: isNeverMade ? [name] : []) { node, isPattern, _ in
      if !isPattern, node.isName, node.text == name { isNeverMade = false }
    }
    unmadeCases[name] = isNeverMade
    return isNeverMade
  }

  private func flag(named name: String) -> Flag {
    if let known = flags[name] { return known }
    let declared = symbols.membersByName[name, default: []] + symbols.globals[name, default: []]
    let isOwn = !declared.isEmpty && declared.allSatisfy(\.isSetOnlyByCode)
    var flag: Flag = isOwn ? ([], []) : (.all, .all)
    forEachNode(mentioning: isOwn ? [name, "$" + name, "_" + name] : []) { node, _, builds in
      guard let values = node.values(givenTo: name) else { return }
      if values.contains(true) { flag.set.formUnion(builds) }
      if values.contains(false) { flag.unset.formUnion(builds) }
    }
    flags[name] = flag
    return flag
  }

  /// Visits the nodes that have one of the words, and those around them. It leaves out the binding that
  /// presents a sheet, which can only close it.
  private func forEachNode(
    mentioning words: [String], _ visit: (Node, _ isPattern: Bool, Builds) -> Void
  ) {
    var places: [Int] = []
    func walk(_ node: Node, in unit: Unit, isPattern: Bool, _ builds: Builds) {
      guard places.contains(where: node.range.contains) else { return }
      if node.kind == .ifConfig {
        for case (let clause?, let mask) in CompileCondition.clauses(of: node, in: unit.module) {
          walk(clause, in: unit, isPattern: false, builds.intersection(mask))
        }
        return
      }
      visit(node, isPattern, builds)
      let binding = node.presentedFlag == nil ? nil : node.rest.head
      for child in node.children where child != binding {
        walk(child, in: unit, isPattern: isPattern || node.tests(against: child), builds)
      }
    }
    for word in words {
      for unit in symbols.units(mentioning: word) {
        places = unit.root.skeleton.places(of: word)
        walk(unit.root, in: unit, isPattern: false, unit.builds)
      }
    }
  }
}

extension Node {
  private static let presenting: Set<String> = Set(
    "sheet fullScreenCover popover inspector navigationDestination".words)

  /// The property that a sheet or the like is bound to.
  var presentedFlag: String? {
    guard kind == .call, first.map({ Self.presenting.contains($0.text) }) == true,
      let binding = rest.head, ["isPresented", "item"].contains(binding.label), binding.isName
    else { return nil }
    return binding.text.wrappedName ?? binding.text
  }

  /// With or without a base.
  var isName: Bool { kind == .name || kind == .member || kind == .implied }

  fileprivate func tests(against child: Node) -> Bool {
    switch kind {
    case .case: child.kind != .block && child.kind != .conditions
    case .match: child == first
    case .operator: child.kind == .implied && (text == "==" || text == "!=")
    default: false
    }
  }

  /// What this node may make a flag, or a parameter or a local of the same name.
  fileprivate func values(givenTo name: String) -> Set<Bool>? {
    func values(of source: Node) -> Set<Bool> {
      switch source.kind {
      case .nil: [false]
      case .bool: [source.text == "true"]
      default: source.isName && source.text == name ? [] : [true, false]
      }
    }
    switch kind {
    case .variable where text == name && self[.block] == nil,
      .parameter where text == name && label == name:
      // Not every call shows its labels, as that of an initializer which a container is given.
      if kind == .parameter, annotation?.text != "Bool" { return [true, false] }
      return initial.map(values) ?? (annotation?.text == "Optional" ? [false] : [])
    case .variable, .parameter, .binding: return text == name ? [true, false] : nil
    case _ where label == name: return values(of: self)
    case .assignment where first?.text == name: return rest.head.map(values)
    default:
      let isLent =
        isName && text.wrappedName == name || kind == .keyPath && last?.text == name
        || kind == .operator && text == "&" && first?.text == name
        || kind == .call && first?.kind == .member && first?.first?.text == name
      return isLent ? [true, false] : nil
    }
  }
}

extension Member {
  fileprivate var isSetOnlyByCode: Bool {
    isRequirement
      || isStored && owner?.isDecodable != true && !unit.isModel && !isExposed
        && [nil, "State", "Published"].contains(node[.attribute]?.text)
  }
}

extension TypeDecl {
  /// It has no raw values, no list of its cases and no decoder.
  fileprivate var isMadeByName: Bool {
    !isModel && !isDecodable && !inherits(fromAnyOf: ["CaseIterable", "RawRepresentable"])
      && !lineage.contains(where: \.isPlain)
  }
}
