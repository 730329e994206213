/// What the code ever gives the app's own properties, and which cases of its enums it ever makes. It finds
/// that code by name.
final class Choices {
  /// The builds in which some code may set a flag, and those in which it may be `false` or `nil`.
  typealias Flag = (set: Builds, unset: Builds)

  private let symbols: Symbols
  private var flags: [String: Flag] = [:]
  private var unread: [Member: Bool] = [:]
  private var fixedTexts: [Member: Bool] = [:]
  private var unmadeCases: [Member: Bool] = [:]

  init(_ symbols: Symbols) { self.symbols = symbols }

  func builds(thatMaySet name: String) -> Builds { flag(named: name).set }

  /// For a property that is always true or an object, or always false or nil.
  func onlyValue(of property: Member) -> Bool? {
    let (set, unset) = flag(named: property.name)
    return set.isEmpty == unset.isEmpty ? nil : unset.isEmpty
  }

  /// Whether it is a case that only patterns and comparisons name.
  func isNeverMade(_ member: Member) -> Bool {
    if let known = unmadeCases[member] { return known }
    var isNeverMade = member.node.kind == .enumCase && member.owner?.isFilledOnlyByName == true
    forEachNode(mentioning: [member.name], while: isNeverMade) { node, isPattern, _ in
      if !isPattern, node.isName, node.text == member.name { isNeverMade = false }
    }
    unmadeCases[member] = isNeverMade
    return isNeverMade
  }

  /// Whether code only ever assigns to the property. `self.name = name` reads a parameter.
  func isNeverRead(_ property: Member) -> Bool {
    if let known = unread[property] { return known }
    let name = property.name
    var uses = property.isSetOnlyByName && !property.traits.contains(.isOverride) ? 0 : 1
    forEachNode(mentioning: [name, "$" + name], while: uses <= 0) { node, _, _ in
      if node.isName, node.text.wrappedName ?? node.text == name { uses += 1 }
      guard node.kind == .assignment, node.first?.text == name else { return }
      uses -= node.last?.kind == .name && node.last?.text == name ? 2 : 1
    }
    unread[property] = uses == 0
    return uses == 0
  }

  /// Whether it is a static variable that keeps the text which it starts with.
  func isFixedText(_ property: Member) -> Bool {
    guard property.isStatic, property.initial?.kind == .string, !property.unit.isModel,
      property.node[.attribute] == nil, property.isSetOnlyByName,
      property.annotation?.text != "Optional"
    else { return false }
    return fixedTexts.value(for: property, or: symbols.changes(to: property).isEmpty)
  }

  /// Whether one assignment is all the code that may change the property.
  func isAssignedOnce(_ property: Member) -> Bool {
    guard property.traits.contains(.isPrivate) && !property.isExposed || property.isSetOnlyByName,
      property.owner?.kind == .class, property.owner?.subtypes.isEmpty == true
    else { return false }
    let changes = symbols.changes(to: property).filter { node in
      guard node.kind == .assignment, let target = node.first, target.kind != .tuple else {
        return true
      }
      // In another type, the bare name is a property of that.
      return target.kind == .member && target.first?.text != "self"
        || property.owner?.lineage.flatMap(\.clauses).contains {
          $0.node.skeleton === node.skeleton && $0.node.range.contains(Int(node.index))
        } == true
    }
    return changes.count == 1
  }

  private func flag(named name: String) -> Flag {
    if let known = flags[name] { return known }
    let declared = symbols.membersByName[name, default: []] + symbols.globals[name, default: []]
    let isOwn = !declared.isEmpty && declared.allSatisfy(\.isSetOnlyByName)
    let isBool = declared.allSatisfy { $0.annotation?.text == "Bool" || $0.initial?.kind == .bool }
    var flag: Flag = isOwn ? ([], []) : (.all, .all)
    forEachNode(mentioning: [name, "$" + name, "_" + name], while: flag != (.all, .all)) {
      node, _, builds in
      let values = node.values(givenTo: name, isBool: isBool) { made in
        declared.allSatisfy {
          !$0.traits.contains(.isWeak) && symbols.neverFails(made, in: $0.context)
        }
      }
      if values.contains(true) { flag.set.formUnion(builds) }
      if values.contains(false) { flag.unset.formUnion(builds) }
    }
    flags[name] = flag
    return flag
  }

  /// Visits the nodes that have one of the words, and those around them, until a file settles the question. It
  /// leaves out the binding that presents a sheet, which can only close it.
  private func forEachNode(
    mentioning words: [String], while isOpen: @autoclosure () -> Bool,
    _ visit: (Node, _ isPattern: Bool, Builds) -> Void
  ) {
    var places: ArraySlice<Int> = []
    func walk(_ node: Node, in unit: Unit, isPattern: Bool, _ builds: Builds) {
      places = places.drop { $0 < node.index }
      guard places.first.map(node.range.contains) == true else { return }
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
    for word in words where isOpen() {
      for unit in symbols.units(mentioning: word) where isOpen() {
        places = unit.root.skeleton.places(of: word)[...]
        walk(unit.root, in: unit, isPattern: false, unit.builds)
      }
    }
  }
}

extension Symbols {
  /// The code that assigns to a property of this name or lends it, wherever that can see this one.
  func changes(to property: Member) -> [Node] {
    let name = property.name
    return units(mentioning: name).filter(property.isVisible).flatMap(\.root.descendants).filter {
      $0.kind == .assignment && $0.first?.text == name || $0.lends(name)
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

  fileprivate func tests(against child: Node) -> Bool {
    switch kind {
    case .case: child.kind != .block && child.kind != .conditions
    case .match: child == first
    case .operator: child.kind == .implied && (text == "==" || text == "!=")
    default: false
    }
  }

  /// What this node may make a flag. A Bool is also followed through the parameters of its name.
  fileprivate func values(givenTo name: String, isBool: Bool, isObject: (String) -> Bool) -> Set<
    Bool
  > {
    func values(of source: Node) -> Set<Bool> {
      if source.kind == .nil { return [false] }
      if isBool, source.kind == .bool { return [source.text == "true"] }
      if source.kind == .call, isObject(source.first?.text ?? "") { return [true] }
      return isBool && source.kind == .name && source.text == name ? [] : [true, false]
    }
    switch kind {
    case .variable where text == name && initial?.text == name: return []
    case .variable where text == name && self[.block] == nil,
      .parameter where text == name && label == name && isBool:
      return initial.map(values) ?? (annotation?.text == "Optional" ? [false] : [])
    case .variable, .parameter, .binding: return text == name ? [true, false] : []
    case _ where label == name: return values(of: self)
    case .assignment where first?.text == name: return rest.head.map(values) ?? []
    default: return lends(name) ? [true, false] : []
    }
  }

  /// Whether it lets other code change the property.
  fileprivate func lends(_ name: String) -> Bool {
    switch kind {
    case .name, .member:
      text.wrappedName == name
        || text == name && sequence(first: self, next: \.first).contains { $0.text.hasPrefix("$") }
    case .keyPath: last?.text == name
    case .operator: first?.text == name && !["!", "&&", "||", "==", "!=", "??"].contains(text)
    case .call: first?.kind == .member && first?.first?.text == name
    case .assignment: first?.kind == .tuple && first?.children.contains { $0.text == name } == true
    default: false
    }
  }
}

extension Member {
  fileprivate var isSetOnlyByName: Bool {
    isRequirement
      || isStored && !isExposed && [nil, "State", "Published"].contains(node[.attribute]?.text)
        && (owner?.isView == true || owner?.isFilledOnlyByName != false)
  }
}

extension TypeDecl {
  /// No decoder, raw value, macro or delegate's caller can make its cases or set its properties.
  fileprivate var isFilledOnlyByName: Bool {
    !isModel && !isDecodable && !traits.contains(.isDynamic) && !hasMacro && !hasAttribute("Model")
      && lineage.allSatisfy { other in
        !other.isForeign || other.isViewProtocol || Self.plainProtocols.contains(other.name)
          || other.isSystemClass && other.name != "NSManagedObject"
      }
  }

  private static let plainProtocols: Set<String> = Set(
    """
    Equatable Hashable Comparable Identifiable Sendable Error LocalizedError CustomStringConvertible \
    AnyObject ObservableObject
    """.words)
}
