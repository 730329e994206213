// Only the uses of a team's dictionary by one key are followed. Any other may serve a need too.
extension Space {
  /// A place that fills the dictionary in another way, or where generic code searches it.
  func unfollowedUse(_ symbols: Symbols) -> Site? {
    guard let store else { return nil }
    if store.initial?.isEmptyCollection == false {
      return store.site
    }
    let units = symbols.units(mentioning: store.name).filter(store.isVisible)
    let statements = units.flatMap { unit in
      unit.root.children.filter(\.isStatement).map { Site(unit: unit, node: $0, member: nil) }
    }
    for code in symbols.members.filter({ units.contains($0.unit) }).map(\.site) + statements {
      let isOwn =
        store.owner.map { owner in
          code.member?.owner.map { $0.inherits(from: owner) || owner.inherits(from: $0) } == true
        } ?? true
      func isStore(_ node: Node?) -> Bool {
        guard let node, node.text == store.name else { return false }
        return node.kind == .member && node.first?.text != "self"
          || isOwn && (node.kind == .name || node.kind == .member)
      }
      let searches = isOwn && code.member?.generics.isEmpty == false
      let use = code.node.descendants.first { node in
        switch node.kind {
        case .assignment: isStore(node.first) && node.rest.head?.isEmptyCollection == false
        case .operator: node.text == "&" && isStore(node.first)
        case .member:
          isStore(node.first)
            && (node.text == "merge" || searches && Self.searching.contains(node.text))
        case .call: !isNested && isStore(node.first?.first) && node.last?.label == "default"
        case .for: searches && isStore(node.rest.head)
        default: false
        }
      }
      if let use { return Site(unit: code.unit, node: use, member: code.member) }
    }
    // The initializer that the compiler writes may be given one that is full.
    return store.initial == nil && store.owner?.memberwise != nil
      ? store.site : nil
  }

  private static let searching: Set<String> = Set(
    "values first last filter compactMap compactMapValues lazy".words)
}

extension Node {
  /// It is written with nothing but types, as `[:]` and `Mutex([String: Any]())` are.
  fileprivate var isEmptyCollection: Bool {
    !descendants.contains { node in
      switch node.kind {
      case .name, .member: !node.text.isCapitalized && node.text != "init"
      case .dictionary: node.first.map { $0.kind == .call || $0.kind == .interpolation } == true
      default: node.kind == .string
      }
    }
  }
}
