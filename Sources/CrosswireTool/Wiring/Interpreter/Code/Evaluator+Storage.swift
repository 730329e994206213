// What stored properties hold: their first values, and what is written to them.
extension Evaluator {
  /// All that a stored property is ever given, which for a wrapped one is its wrapper. No code runs for it.
  func contents(of member: Member, on receiver: Value?) -> Value {
    var value = Value.empty
    if hasFirstValue(member), member.annotation != nil, !member.isRelevant, !isWrapped(member),
      member.node.size > 12
    {
      value = .unknown
    } else if startsWithFirstValue(member, on: receiver) {
      value = read(firstProcedure(of: member, on: receiver).result)
      if !member.isStatic, value.type.isContainer {
        value.add(read(interpreter.field(member).firstContainers))
      }
    }
    guard !isFixed(member) else { return value }
    let (field, owners) = (interpreter.field(member), member.distinctOwners(in: receiver))
    let own = owners.map { $0.fields.value(for: member, or: Cell()) }
    for cell in owners.isEmpty ? [field.all] : own + [field.unowned] { value.add(read(cell)) }
    return value
  }

  private func isFixed(_ member: Member) -> Bool {
    member.traits.contains(.isConstant) && hasFirstValue(member)
      || interpreter.choices.isFixedText(member)
  }

  private func startsWithFirstValue(_ member: Member, on receiver: Value?) -> Bool {
    let owners = member.distinctOwners(in: receiver)
    return hasFirstValue(member)
      && (owners.isEmpty || !owners.allSatisfy { $0.replaced.contains(member) })
  }

  private func isMadeOnFirstRead(_ member: Member) -> Bool {
    member.isStatic && (member.owner != nil || !interpreter.entry.scripts.contains(member.unit))
      || member.traits.contains(.isLazy) || member.hasAttribute("Entry")
      || scope.member?.name == "init" && member.hasAttribute("StateObject")
  }

  /// For one that is lazy. A static's is also made before the first assignment.
  func makeFirstValue(of member: Member, on receiver: Value?, at node: Node) {
    guard member.isRelevant, isMadeOnFirstRead(member), startsWithFirstValue(member, on: receiver)
    else { return }
    noteFirstRead(of: member)
    let (first, reach) = (firstProcedure(of: member, on: receiver), reachOfFirstRead(of: member))
    maybe(reach: reach, isSure: reach == .certain, at: node) { emit(.once(first)) }
  }

  /// Reads a stored property, or the wrapper of a wrapped one.
  func storage(of member: Member, on receiver: Value?, at node: Node) -> Value {
    let bindings = bindings(of: member, on: receiver)
    if let box = receiver, member.isContent(ofBox: box) {
      return box.typed(signature(of: member, bindings: bindings).result)
    }
    makeFirstValue(of: member, on: receiver, at: node)
    var value = contents(of: member, on: receiver)
    let owners = member.distinctOwners(in: receiver)
    let (isDistinct, isFixed) = (!owners.isEmpty, isFixed(member))
    guard !isWrapped(member) else { return value }
    if !isDistinct, !isFixed, value.things.count(where: \.isView) > 1 {
      value = anyOfTheViews(in: value, of: member)
    }
    let declared =
      signature(of: member, bindings: bindings).result
    if !declared.isUnknown {
      value.type = declared
    } else if value.type.isUnknown {
      value.type = suppliedType(of: member) ?? declared
    }
    let hasAttribute = member.node.first?.kind == .attribute
    if !isFixed, !isDistinct || hasAttribute { value = value.withoutLiterals }
    if value.things.isEmpty, value.type.form == .optional, isDistinct, !value.isOpen,
      member.owner?.isView != true
    {
      return Value.nothing.typed(value.type)
    }
    if value.things.isEmpty {
      value.isOpen = value.isOpen || !value.type.isContainer
    } else if !isFixed, !isDistinct, !value.type.isContainer {
      value.isOpen =
        value.isOpen || member.unit.isModel && !member.isStatic || mayBeGivenUnseen(member, value)
      if value.type.form == .optional { value.add(Value(.unknown, [.nothing])) }
    }
    if value.type.form == .optional || member.annotation?.traits.contains(.isUnwrapped) == true,
      !isFixed
    {
      value = mayBeUnset(value, in: member)
    }
    if hasAttribute, member.isEnvironmentObject || member.isEnvironmentType {
      emit(.read(member, isOfNewView: receiver?.things.contains(where: \.isView) == true))
    }
    if member.hasAttribute("Entry") { value.isOpen = true }
    if member.owner?.isView == true { value.isGiven = member.isGivenToView }
    if hasAttribute, let key = ownKey(readBy: member) {
      value = self.value(ofKey: key, readBy: member, at: node).typed(value.type)
      value.isGiven = true
    }
    if member.isStore {
      let space = interpreter.space(of: member)
      value = Value(
        value.type,
        [
          .store(
            space,
            member.isStatic
              ? staticContainer(of: space) : owners.count == 1 ? owners[0] : nil)
        ])
    }
    return value
  }

  /// Code that gives a property nothing of note is followed only if it has a relevant name: the property's, or for a
  /// constant its type's. For a constant, only a closure or a list that goes unseen could change a proof.
  private func mayBeGivenUnseen(_ member: Member, _ seen: Value) -> Bool {
    guard member.traits.contains(.isConstant) else {
      return !(member.isRelevant && interpreter.relevance.has(member.name))
    }
    return seen.things.contains { $0.isClosure || $0.isList }
      && member.owner.map(interpreter.relevance.has) == false
  }

  /// Which of the views that any object was given belongs to this one is not known. All readers get
  /// one group and none of their objects, or each copy from one to another would store a new one.
  private func anyOfTheViews(in value: Value, of member: Member) -> Value {
    let group = interpreter.storedViews.value(
      for: member, or: View(site: member.site))
    let known = Set(group.children + [group])
    group.isDoubtful = true
    for case .view(let view) in value.things where !known.contains(view) {
      group.children.append(view)
    }
    return value.keeping { $0.exactType?.decl?.isView != true }.replacingViews(with: group)
  }

  /// What a lazy or wrapped property would resolve is not asked for if a value is assigned first.
  func reachOfFirstRead(of member: Member) -> Reach {
    read(interpreter.field(member).assigned).isEmpty && !member.isReplacedStateObject
      ? .certain : .doubtful
  }

  /// The procedure that gives a stored property its first value.
  func firstProcedure(of member: Member, on receiver: Value?, under given: Ambient? = nil)
    -> Procedure
  {
    let ambient = given ?? ambient(ofFirstValue: member)
    var context = Procedure.Context(body: .initial(member), ambient: ambient)
    if let owner = member.owner, !owner.generics.isEmpty, interpreter.relevance.wires(owner) {
      context.bindings = bindings(of: member, on: receiver)
    }
    // What a wrapper's property needs belongs to the place that uses the wrapper.
    let usesSelf =
      member.traits.contains(.isLazy)
      || !member.isStatic && member.owner?.traits.contains(.isPropertyWrapper) == true
    if usesSelf, member.isRelevant, let receiver {
      context.this = Value(.unknown).adding(receiver.unwrapped)
      context.this.isOpen = receiver.isOpen
    }
    return interpreter.procedure(
      context.bindings.isEmpty && context.this.things.isEmpty
        ? Procedure.Context(body: .initial(member), ambient: ambient)
        : interpreter.narrowed(context, wires: false))
  }

  func firstValue(of member: Member) -> Value {
    if let wrapper = wrapper(of: member.node, in: member.context) {
      return makeWrapper(wrapper, of: member.node)
    }
    if !member.isStatic, !member.traits.contains(.isLazy) {
      scope.this = Value(metatype: member.owner?.type ?? .unknown)
    }
    let declared = type(member.annotation)
    let first = member.initial.map { value($0, expected: declared) } ?? .unknown
    force(first, ifUnwrapped: member.annotation)
    noteClosures(in: first, givenTo: member)
    noteHolder(member, of: first)
    member.initial.map {
      noteCopy(of: first, from: $0, isChangeable: !member.traits.contains(.isConstant))
    }
    return first.typed(declared)
  }

  /// A variable at the top level of `main.swift` gets its value in order.
  func initialize(global node: Node) {
    guard let member = symbols.globals[node.text]?.first(where: { $0.node == node }),
      member.isStored,
      hasFirstValue(member)
    else { return }
    emit(.call(firstProcedure(of: member, on: nil)))
  }

  private func noteClosures(in value: Value, givenTo property: Member) {
    for closure in value.closures
    where !closure.isInert && !property.unit.isModel && interpreter.choices.isNeverRead(property) {
      closure.isDropped = true
    }
  }

  /// Keeps only what is worth following from one place to another.
  func store(_ new: Value, in member: Member, on receiver: Value?) {
    noteClosures(in: new, givenTo: member)
    let given = isWrapped(member) ? new : new.passed(as: signature(of: member).result)
    noteHolder(member, of: given)
    let objects = member.distinctOwners(in: receiver)
    let isDistinct = !objects.isEmpty
    var shared = interpreter.trimmed(
      given.withoutLiterals.keeping {
        $0.exactType == nil || !Value(.unknown, [$0]).objects.isEmpty || member.isRelevant
      }, to: .literals, keepsText: false)
    if given.isNil { shared = .empty }
    if objects.contains(where: \.isEntry) { shared = .unknown }
    let field = interpreter.field(member)
    if given.isNil, member.isRelevant { interpreter.write(.unknown, to: field.mayBeEmpty) }
    // Only where something is followed does it matter that there may be something else.
    guard
      isDistinct || !shared.things.isEmpty || member.isRelevant || member.owner?.isView == true
        || signature(of: member).result.isProtocol || !given.closures.isEmpty
    else { return }
    interpreter.write(shared, to: field.all)
    guard isDistinct else {
      return interpreter.write(
        given.isNil ? Value(.unknown, [.nothing]) : shared, to: field.unowned)
    }
    var own =
      member.owner?.isView == true
      ? interpreter.trimmed(given, to: .literals, keepsText: false) : given
    own.isGiven = false
    for object in objects {
      interpreter.write(own, to: object.fields.value(for: member, or: Cell()))
    }
  }
}

extension Member {
  /// The objects that the receiver may be, if each of them has a value of its own for this property.
  fileprivate func distinctOwners(in receiver: Value?) -> [Object] {
    let objects = receiver.map { $0.isOpen || isStatic ? [] : $0.objects } ?? []
    return objects.allSatisfy(\.isDistinct) ? objects : []
  }
}
