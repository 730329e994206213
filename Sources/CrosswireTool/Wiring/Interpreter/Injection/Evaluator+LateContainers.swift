// A container that is put into a property some time after that property exists.
extension Evaluator {
  /// It is taken to be set, except in code that looks whether it has yet to be. Code that cannot do
  /// without it relies on the container having been made.
  func mayBeUnset(_ value: Value, in property: Member, at node: Node) -> Value {
    let held = property.traits.contains(.isConstant) ? [] : containers(in: value, at: node)
    guard value.type.isContainer || !held.isEmpty, !interpreter.isFrozen else { return value }
    let code = scope.member?.node ?? scope.unit.root
    let uses = code.descendants.filter { $0.first?.text == property.name }.map(\.kind)
    if uses.contains(.operator) || uses.contains(.initial) && uses.contains(.assignment) {
      return value.type.form == .optional && value.type.isContainer ? value.adding(.nothing) : value
    }
    let isReliedOn =
      uses.contains(.force) || uses.contains(.optionalChain)
      || property.annotation?.traits.contains(.isUnwrapped) == true
      || code.descendants.contains(where: \.isTrap)
    for container in held where isReliedOn { container.isSetLate = true }
    return value
  }

  /// A static property gives any container that it ever has. Once its first is replaced, that one answers
  /// as its successor does, unless other code has kept it.
  func replaceFirstContainer(of property: Member, with new: Value, at node: Node) {
    guard property.isStatic, property.initial != nil, case .object(let successor) = new.constant,
      successor.isContainer,
      case .object(let first) = read(firstProcedure(of: property, on: nil).result).constant,
      first.site?.member === property, first !== successor
    else { return }
    for space in spaces(of: first.decl, first.decl.stores) {
      emit(.once(firstProcedure(of: property, on: nil)))
      emit(.remove(Containers(first, in: space), nil), reach: .likely)
      let link = Key(space: space, kind: .link, linked: [successor])
      register(link, in: Containers(first, in: space), at: node).isSure =
        read(first.holders).isEmpty
    }
  }

  /// Also those in its constants, as an assembler has one.
  private func containers(in value: Value, depth: Int = 2, at node: Node) -> [Object] {
    let own = value.objects.filter(\.isContainer)
    guard own.isEmpty, depth > 0, let decl = value.type.unwrapped.decl else { return own }
    return decl.storedProperties.filter { $0.isRelevant && $0.traits.contains(.isConstant) }.flatMap
    {
      containers(in: storage(of: $0, on: value.unwrapped, at: node), depth: depth - 1, at: node)
    }
  }
}
