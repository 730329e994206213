/// Not every way in which Swift calls code is followed. So code is taken never to run only if the code
/// that does run has no name that could mean nothing else.
struct Mentions {
  private static let unnamedMethods: Set<String> = Set(
    "buildBlock buildExpression dynamicallyCall appendInterpolation".words)

  private let symbols: Symbols
  private let running: Set<Member>
  private let membersByUnit: [Unit: [Member]]

  init(_ program: Program) {
    symbols = program.symbols
    running = Set(program.reach.procedures.compactMap(\.member))
    membersByUnit = Dictionary(grouping: symbols.members, by: \.unit)
  }

  /// A place that may lead to a member, though no call was seen there.
  func place(thatMayCall start: Member) -> Site? {
    var (pending, seen) = (running.contains(start) ? [] : [start], Set([start]))
    while let member = pending.popLast() {
      if isCalledUnnamed(member) {
        return member.site
      }
      for site in sites(naming: member) {
        if site.member.map(running.contains) != false {
          if site.isUnconditional { return site }
        } else if let user = site.member, seen.insert(user).inserted {
          pending.append(user)
        }
      }
    }
    return nil
  }

  private func isCalledUnnamed(_ member: Member) -> Bool {
    guard member.name == "init" else {
      return member.name.first.map { $0.isLetter || $0 == "_" } != true
        || Self.unnamedMethods.contains(member.name)
    }
    let label = member.labels.first ?? ""
    return member.owner?.isForeign == true || label.hasSuffix("Literal") || label == "wrappedValue"
  }

  /// An initializer or a first value goes by its type. A name that other types share says nothing.
  private func sites(naming member: Member) -> [Site] {
    let isByType =
      member.name == "init"
      || member.isStored && !member.isStatic && !member.traits.contains(.isLazy)
    let name = isByType ? member.owner?.name ?? "" : member.name
    let namesakes = (symbols.membersByName[name] ?? []) + (symbols.globals[name] ?? [])
    guard isByType || namesakes.allSatisfy({ $0.owner === member.owner }) else { return [] }
    return symbols.units(mentioning: name).flatMap { unit in
      unit.root.uses(of: name, asType: isByType).map { node in
        Site(
          unit: unit, node: node,
          member: membersByUnit[unit]?.first { $0.node.range.contains(Int(node.index)) })
      }
    }
  }
}

extension Node {
  fileprivate func uses(of name: String, asType: Bool) -> [Node] {
    guard ![.annotation, .inherited, .bound].contains(kind), !(kind == .macro && text == "Preview")
    else { return [] }
    // A type is called, or is given to code that may call it.
    let isUse =
      asType
      ? [.call, .array, .typeName, .attribute, .macro].contains(kind)
        && children.contains { $0.text == name && ($0.kind == .typeName || $0 == first) }
      : isName && text == name
    return (isUse ? [self] : []) + children.flatMap { $0.uses(of: name, asType: asType) }
  }
}

extension Site {
  /// A place under a condition, or after an early exit, may be one that was seen not to run.
  fileprivate var isUnconditional: Bool {
    !(member?.node ?? unit.root).descendants.contains { other in
      other.index < node.index
        && (other.kind == .return && other.range.upperBound <= node.index && member != nil
          || [.if, .ifConfig, .switch].contains(other.kind)
            && other.range.contains(Int(node.index)))
    }
  }
}
