// A container that the team wrote: a dictionary whose keys are made from types. To store under such a
// key is to register, and to look one up is a need.
extension Evaluator {
  /// It is following a container's method for one call.
  var isInContainer: Bool { scope.site != nil && scope.member?.owner?.stores.isEmpty == false }

  /// A string that is made of these parts.
  func text(joining parts: [Value]) -> Value {
    let (texts, string) = (parts.compactMap(\.text), type(named: "String"))
    return texts.count == parts.count
      ? Value(string, [.text(texts.joined())]) : typeKey(parts, as: string, .short)
  }

  /// `String(describing:)` or `String(reflecting:)`. A plain object is described by its type's full name.
  func text(describing value: Value, isFull: Bool) -> Value? {
    if value.mayBeTypeKey {
      return typeKey([value], as: type(named: "String"), isFull ? .full : .short)
    }
    guard scope.site != nil, let decl = value.type.decl, decl.kind == .class, decl.subtypes.isEmpty,
      !decl.lineage.contains(where: { $0.isSystemClass || $0.name.hasSuffix("StringConvertible") })
    else { return nil }
    return typeKey([Value(metatype: value.type)], as: type(named: "String"), .full)
  }

  /// A value that is made from these parts, such as a type and a name.
  func typeKey(_ parts: [Value], as type: TypeRef, _ spelled: Key.Spelling = .exact) -> Value {
    var result = Value(type)
    result.isGiven = parts.contains(where: \.isGiven)
    guard let index = parts.firstIndex(where: \.mayBeTypeKey) else { return result }
    var (subject, name, spelling) = (TypeRef.unknown, Key.Name.none, spelled)
    switch parts[index].constant {
    case .type(let known): subject = known
    case .typeKey(let known, let own, let first): (subject, name, spelling) = (known, own, first)
    default: break
    }
    for part in parts[..<index] + parts[(index + 1)...] where !part.isNil && part.text != "" {
      var text = part.text ?? part.metatype?.text
      if case .enumCase(let member) = part.constant, member.parameters.isEmpty {
        text = member.name
      }
      switch (name, text) {
      case (.none, let text?): name = .literal(text)
      case (.literal(let before), let text?): name = .literal(before + text)
      default: name = .unknown(mayBeNil: true)
      }
    }
    return Value(type, [.typeKey(subject, name, spelling)])
  }

  /// Whether a value is what a container keeps a factory in, as with its scope. A container's own code
  /// makes it, or else a generic initializer that makes the key too.
  func isEntry(_ decl: TypeDecl, given values: [Value]) -> Bool {
    guard decl.isConcrete, !decl.isModel, !decl.isView,
      values.contains(where: { !$0.closures.isEmpty })
    else { return false }
    return isInContainer || decl.members(named: "init").contains(where: \.usesTypeAsValue)
  }

  /// The one closure that an entry holds.
  private func factory(in entry: Value) -> Value? {
    let closures = entry.objects.filter(\.isEntry).flatMap { object in
      object.decl.lineage.flatMap(\.storedProperties).flatMap {
        read(object.fields.value(for: $0, or: Cell())).closures
      }
    }
    return closures.count == 1 ? Value(.unknown, closures.map(Thing.closure)) : nil
  }

  /// A struct's copy and its original part ways if either can still change.
  func noteCopy(of value: Value, from source: Node, isChangeable: Bool) {
    guard source.kind == .name || source.kind == .member, source.text != "self",
      isChangeable || local(source.text).map({ scope.locals[$0].depth != nil }) == true
    else { return }
    for object in value.objects where object.decl.kind == .struct && !object.decl.isModel {
      object.isCopied = true
    }
  }

  /// The one container of a static dictionary.
  func staticContainer(of space: Space) -> Object? {
    if space.containers.isEmpty, let owner = space.store?.owner {
      let container = Object(owner, type: owner.type)
      container.isContainer = true
      space.containers = [container]
    }
    return space.containers.first
  }

  /// A box's dictionary, or one that a closure was lent, is given another value.
  func replace(store: Value, with new: Value, at node: Node) {
    guard case .store(let space, let owner, _) = store.things.first,
      !new.things.contains(where: \.isStore)
    else { return }
    let containers = Containers(owner?.value ?? .unknown, in: space)
    emit(.remove(containers, nil), reach: .likely)
    mayFill(containers, at: node)
  }

  /// A change to a variable's copy of the dictionary counts only if the same block goes on to store that.
  private func mayLoseCopy(changedBy call: Node) -> Bool {
    guard let copy = call.first?.first, copy.kind == .name,
      local(copy.text).flatMap({ scope.locals[$0].depth }) != nil
    else { return false }
    let block = (scope.member?.node ?? scope.unit.root).descendants.reversed().first {
      $0.kind == .block && $0.range.contains(Int(call.index))
    }
    let later = block?.children.filter { $0.index > call.index }.prefix { !$0.mayLeave } ?? []
    return !later.contains {
      ($0.kind == .assignment || $0.first?.text == "updateValue")
        && $0.rest.contains { $0.kind == .name && $0.text == copy.text }
    }
  }

  /// A call of the SDK's may change a dictionary that it is lent, or shorten the list under one key.
  func noteChanges(by call: Call, _ values: [Value]) {
    for (argument, lent) in zip(call.arguments, values) where argument.text == "&" {
      replace(store: lent, with: .unknown, at: call.node)
    }
    guard isInContainer, call.name.hasPrefix("remove") || call.name == "popLast",
      call.node.first?.first?.first?.first?.text == Node.subscriptName, let need = lastNeed,
      !need.key.space.isNested
    else { return }
    emit(.remove(need.targets[0].containers, need.key), reach: .likely)
  }

  var lastNeed: Need? { steps.last { $0.action.need != nil }?.action.need }

  private func mayFill(_ containers: Containers, at node: Node) {
    register(unknownKey(in: containers.space), in: containers, at: node).isSure = false
  }

  private func unknownKey(in space: Space) -> Key {
    Key(space: space, kind: .type, type: .unknown, name: .unknown(mayBeNil: true))
  }

  /// Nil if the receiver is no such dictionary, or the call is not about a type.
  func use(store: Value, by method: String, _ values: [Value], at node: Node) -> Value? {
    guard case .store(let space, let owner, var outer) = store.things.first else { return nil }
    let containers = Containers(owner?.value ?? .unknown, in: space)
    if ["removeAll", "remove", "popFirst"].contains(method) {
      let isWhole = method == "removeAll" && values.isEmpty && outer.isEmpty && !store.isOpen
      emit(.remove(containers, nil), reach: isWhole ? .certain : .likely)
      return method == "removeAll" ? Value(.void) : .unknown
    }
    if method == "merge" { mayFill(containers, at: node) }
    // The key of an inner dictionary is a part of each key in that one.
    if space.isNested, outer.isEmpty, let first = values.first {
      if method == Node.subscriptName {
        return Value(store.type.arguments.last ?? .unknown, [.store(space, owner, outer: [first])])
      }
      if method == "updateValue", first.things.contains(where: \.isStore) { return .unknown }
      if ["updateValue", "removeValue"].contains(method) {
        emit(.remove(containers, nil), reach: .likely)
      }
      outer = [.unknown]
    }
    let removes = method == "removeValue" || method == "updateValue" && values[0].isNil
    // A key that is written out may be the name of a type.
    if removes || method == "updateValue", outer.isEmpty, let text = values.last?.text {
      var key = unknownKey(in: space)
      key.type = symbols.type(named: text, in: scope.names)
      guard !removes else {
        let isOneType = key.type.decl?.isForeign == false || !text.contains(where: \.isUppercase)
        emit(.remove(containers, isOneType ? key : nil), reach: .likely)
        return .unknown
      }
      key.name = .none
      register(key, in: containers, at: node).isSure = false
      // Or it names a value, which another lookup falls back on.
      if scope.site != nil, values[0].type.isExact {
        let named = Key(space: space, kind: .type, type: values[0].type, name: .literal(text))
        register(named, in: containers, at: node).isSure = false
      }
    }
    guard let index = values.last,
      (outer + [index]).contains(where: \.mayBeTypeKey)
        || removes || method == "updateValue" && index.things.isEmpty
    else { return nil }
    var key = unknownKey(in: space)
    if case .typeKey(let type, let name, let spelling) = typeKey(outer + [index], as: .unknown)
      .constant
    {
      (key.type, key.name, key.spelling) = (type, name, spelling)
    }
    switch method {
    case Node.subscriptName:
      let need = need(key, in: containers, absence: .nil, at: node)
      (need.arguments, need.isUnderLock) = ([owner?.value ?? .unknown], course.holdsLock)
      (need.storedType, need.casts) = (
        store.type.unwrapped.arguments.last?.optional ?? .unknown, []
      )
      return Value(need.storedType, [.lookup(need)])
    case _ where removes:
      emit(.remove(containers, key), reach: store.isOpen ? .likely : .certain)
    case "updateValue":
      // Code that makes what it does not find needs nothing.
      let tried = steps.compactMap(\.action.need).filter { $0.site == site(at: node) }
      for need in course.absent + tried where need.handling == nil && need.key == key {
        need.handling = .handled
      }
      // What a lookup has just built and keeps for the next time is no new registration.
      let forced = tried.filter { $0.handling == .stops }
      guard !(course.present + forced).contains(where: { $0.key.type == key.type }) else {
        space.isCache = true
        break
      }
      let mayRemove =
        values[0].type.form == .optional && key.type.form != .optional && values[0].mayBeNil
      if mayRemove { emit(.remove(containers, key), reach: .likely) }
      let registration = register(key, in: containers, at: node)
      registration.replaces = true
      give(factory(in: values[0]) ?? values[0], to: registration)
      registration.isSure =
        values[0].surelyHolds(key.type.instance ?? key.type) && !mayRemove
        && !mayLoseCopy(changedBy: node)
    default: return nil
    }
    return .unknown
  }
}

extension Member {
  /// A box around a container's dictionary, such as a lock, stands for that dictionary.
  func isContent(ofBox box: Value) -> Bool {
    isStored && box.things.contains(where: \.isStore)
      && owner?.generics.contains(annotation?.text ?? "") == true
  }
}

extension TypeDecl {
  fileprivate var isWeakBox: Bool {
    !storedProperties.isEmpty && storedProperties.allSatisfy { $0.traits.contains(.isWeak) }
  }
}

extension Value {
  /// A weak box is empty once nothing else holds its value, and an `Any` may be of another type.
  fileprivate func surelyHolds(_ wanted: TypeRef) -> Bool {
    guard case .object(let object) = constant else { return !things.contains(.nothing) }
    return object.decl.isWeakBox
      ? object.decl.type.converts(to: wanted) == true
      : type.decl?.name != "Any" || object.type.converts(to: wanted) != false
  }

  var mayBeTypeKey: Bool {
    type.form == .meta
      || things.contains {
        switch $0 {
        case .type, .typeKey: true
        default: false
        }
      }
  }
}
