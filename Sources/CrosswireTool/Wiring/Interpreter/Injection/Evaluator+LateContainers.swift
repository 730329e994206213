// A container that is put into a property some time after that property exists.
extension Evaluator {
  /// It is taken to be set, except in code that looks whether it has yet to be. Code that cannot do
  /// without it relies on the container having been made.
  func mayBeUnset(_ value: Value, in property: Member) -> Value {
    let held = property.traits.contains(.isConstant) ? [] : containers(in: value)
    guard value.type.isContainer || !held.isEmpty, !interpreter.isFrozen,
      scope.member.flatMap(interpreter.latch)?.flag !== property
    else { return value }
    let uses = scope.code.descendants.filter { $0.first?.text == property.name }.map(\.kind)
    if uses.contains(.operator) || uses.contains(.initial) && uses.contains(.assignment) {
      for container in held { container.isLookedFor = true }
      return value.type.form == .optional && value.type.isContainer ? value.adding(.nothing) : value
    }
    if !read(interpreter.field(property).cleared).isEmpty
      || property.traits.contains(.isWeak) && !value.objects.allSatisfy(isKeptAlive)
    {
      emptyHolder = property
    }
    let isForced =
      uses.contains(.force) || property.annotation?.traits.contains(.isUnwrapped) == true
    // A chain through it gives nil, at which the code may stop.
    let mayStop =
      value.objects.contains(where: \.isContainer)
      && scope.code.descendants.contains { $0.isTrap || $0.kind == .force && !$0.text.isEmpty }
    for container in held {
      container.isSetLate = container.isSetLate || isForced || mayStop
      container.isLookedFor = container.isLookedFor || !isForced
    }
    let registers =
      uses.contains(.optionalChain)
      && scope.code.descendants.contains {
        $0.kind == .member && $0.first?.kind == .optionalChain
          && $0.first?.first?.text == property.name && $0.text.hasStem(of: ["regist"])
      }
    return registers && !read(interpreter.field(property).mayBeEmpty).isEmpty
      ? value.adding(.nothing) : value
  }

  private func isKeptAlive(_ object: Object) -> Bool {
    guard object.isContainer, let site = object.site else { return true }
    return site.member.map { $0.isStored && !$0.traits.contains(.isWeak) } == true
      || !read(object.holders).isEmpty
  }

  func noteHolder(_ property: Member, of value: Value) {
    for object in value.objects
    where object.isContainer && object.site?.member !== property
      && !property.traits.contains(.isWeak)
    {
      interpreter.write(.unknown, to: object.holders)
    }
  }

  /// Code that comes before this assignment may find the property empty though its container exists, and so may
  /// code that comes after one of nil.
  func noteChange(of property: Member, to new: Value, at node: Node) {
    guard scope.member?.name != "init" else { return }
    if new.isNil { interpreter.write(.unknown, to: interpreter.field(property).cleared) }
    // One that the assignment itself makes comes after its target.
    let exists = new.objects.contains { object in
      object.isContainer
        && object.site.map {
          $0.member === scope.member && $0.unit === scope.unit && $0.node.index > node.index
        } != true
    }
    if exists, property.initial?.kind ?? .nil == .nil {
      interpreter.write(.unknown, to: interpreter.field(property).mayBeEmpty)
    }
  }

  /// A static property gives any container that it ever has. Once a team's first one is replaced, that
  /// answers as its successor does, unless other code may have kept it.
  func replaceFirstContainer(of property: Member, with new: Value, at node: Node) {
    guard property.isStatic, property.initial != nil, case .object(let successor) = new.constant,
      successor.isContainer,
      case .object(let first) = read(firstProcedure(of: property, on: nil).result).constant,
      first.site?.member === property, first !== successor
    else { return }
    for space in first.decl.stores.map(interpreter.space(of:)) {
      let link = Key(space: space, kind: .link, linked: [successor])
      register(link, in: Containers(first, in: space), at: node).isSure =
        read(first.holders).isEmpty && isOnlyUsedInPlace(property)
    }
  }

  /// Wherever it is named, it is assigned to or one of its members is used.
  private func isOnlyUsedInPlace(_ property: Member) -> Bool {
    symbols.units(mentioning: property.name).allSatisfy { unit in
      zip(unit.root.descendants, unit.root.descendants.dropFirst()).allSatisfy { before, node in
        node.text != property.name || !node.isName
          || before.first == node && [.member, .assignment].contains(before.kind)
          || node.kind == .member && node.first?.text.isCapitalized == true
            && !["Self", property.owner?.name].contains(node.first?.text)
      }
    }
  }

  /// Also those in its properties, as an assembler has one.
  private func containers(in value: Value, depth: Int = 2) -> [Object] {
    let own = value.objects.filter(\.isContainer)
    guard own.isEmpty, depth > 0, let decl = value.type.unwrapped.decl else { return own }
    return decl.storedProperties.filter {
      $0.isRelevant && !isWrapped($0) && !$0.traits.contains(.isLazy)
    }.flatMap {
      let held = contents(of: $0, on: value.unwrapped).typed(signature(of: $0).result)
      return containers(in: held, depth: depth - 1)
    }
  }
}
