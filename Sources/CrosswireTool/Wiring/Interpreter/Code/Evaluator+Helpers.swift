// Following a helper in place, where its caller says which type it asks for or registers.
extension Evaluator {
  /// In nodes: the largest helper that is followed in place, and all that one call may lead to.
  private static let helperLimit = 600
  private static let inliningLimit = 6000
  private static let idleLimit = 100
  private static let nestingLimit = 24

  /// A generic helper's need belongs to the call that gives it a type, so it is followed there.
  func inlines(_ member: Member, _ call: Call) -> Bool {
    if inlined.isEmpty { inliningBudget = Self.inliningLimit }
    // A container may ask its parent in the same way.
    let turns = member.unit.isModel || member.servesStore ? 3 : 1
    guard inlined.count < Self.nestingLimit, scope.helpers.count(where: { $0 === member }) < turns
    else {
      return false
    }
    if member.unit.isModel { return !member.isLoad }
    let isHelper =
      member.owner?.isBag == true && member.isProperty
      || member.name != "init"
        && call.values?.flatMap(\.closures).contains(where: isPartOfLookup) == true
      || scope.site != nil
        && (member.usesTypeAsValue
          || member.servesStore && member.annotation != nil)
      || (!member.generics.isEmpty || member.owner?.kind == .protocol
        || member.servesStore)
        && interpreter.relevance.wires(member)
        && (!member.generics.isEmpty || member.node.descendants.contains { $0.text == "Self" }
          || scope.site != nil)
    return isHelper && member.node.size < Self.helperLimit && inliningBudget > 0
      && !interpreter.isCrowded && !permutesOverloads(member, call)
      && (!inlined.isEmpty || interpreter.idleUses[member, default: 0] < Self.idleLimit)
  }

  /// A helper that has neither asked nor registered in many calls only looks like one.
  func noteUse(ofHelper helper: Member, with steps: ArraySlice<Step>) {
    let wires = steps.contains { step in
      if case .escape(let closure, _) = step.action {
        closure.steps.contains(where: \.wires)
      } else {
        step.wires
      }
    }
    interpreter.idleUses[helper] = wires ? .min : interpreter.idleUses[helper, default: 0] + 1
  }

  /// Overloads that may each mean any of the others would be followed in every order. Those of what is
  /// known to be a container are, since their needs would otherwise lose their places.
  private func permutesOverloads(_ member: Member, _ call: Call) -> Bool {
    let others = scope.helpers.count {
      $0 !== member && $0.owner === member.owner && $0.name == member.name && $0.fits(call.labels)
    }
    return others >= 2 && member.callsItsNamesake
      && !member.stores.contains { interpreter.space(of: $0).isTrusted }
  }

  /// That of the outer call, if this one passes on its type or a key that is made from that.
  func site(ofCall node: Node, _ values: [Value], _ bindings: Bindings) -> Site {
    guard let outer = scope.site else { return here(node) }
    let own = scope.names.bindings.types
    let isPassedOn =
      scope.unit.isModel || scope.member?.owner?.isBag == true
      || own.isEmpty && scope.member?.owner?.traits.contains(.isPropertyWrapper) == true
      || bindings.types.contains { type in type.isUnknown || own.contains(where: type.contains) }
      || bindings.isEmpty
        && values.contains { $0.mayBeTypeKey && ($0.isGiven || $0.metatype == nil) }
    return isPassedOn ? outer : here(node)
  }

  func inline(
    _ member: Member, this: Value, _ arguments: [Value], _ bindings: Bindings, site: Site?,
    isSetter: Bool
  ) -> Value {
    let (outer, settled) = (scope, exchange(&course.settled, with: []))
    scope = self.scope(of: member, this: this, bindings: bindings)
    (scope.site, scope.isOffMainActor) = (scope.site ?? site, outer.isOffMainActor)
    scope.helpers = outer.helpers + [member]
    inlined.append(member)
    inliningBudget -= member.unit.isModel ? 0 : member.node.size
    defer {
      (scope, course.settled) = (outer, settled)
      inlined.removeLast()
    }
    return enter(member, arguments, isSetter: isSetter)
  }

  /// A container's own closure, as for a lock, is a part of the lookup that makes it.
  func isPartOfLookup(_ closure: Closure) -> Bool {
    closure.creator === procedure && closure.node.kind == .closure && closure.scope.isInContainer
  }

  func inline(_ closure: Closure, with arguments: [Value]) -> Value? {
    guard isPartOfLookup(closure), let member = inlined.last, inlined.count < Self.nestingLimit
    else { return nil }
    let (outer, heldLock, count) = (scope, course.holdsLock, closure.scope.locals.count)
    let sharesLocals =
      closure.scope.helpers == scope.helpers && closure.scope.site == scope.site
      && count <= scope.locals.count
    scope = closure.scope
    if sharesLocals { scope.locals = Array(outer.locals[..<count]) }
    inlined.append(member)
    let result = enter(closure, arguments)
    inlined.removeLast()
    let changed = exchange(&scope, with: outer).locals
    if sharesLocals { scope.locals[..<count] = changed[..<count] }
    course.holdsLock = heldLock
    return result
  }
}

extension Step {
  /// A team's container may only be known for one once it has been asked.
  fileprivate var wires: Bool {
    if case .register(let registration) = action, registration.key.isExact { return true }
    return action.need != nil || changesFacts
  }
}
