// A container that the team wrote: a dictionary whose keys are made from types. To store under such a
// key is to register, and to look one up is a need.
extension Evaluator {
  /// Whether a value is what a container keeps a factory in, as with its scope. A container's own code
  /// makes it, or else a generic initializer that makes the key too.
  func isEntry(_ decl: TypeDecl, given values: [Value]) -> Bool {
    guard decl.isConcrete, !decl.isModel, !decl.isView,
      values.contains(where: { !$0.closures.isEmpty })
    else { return false }
    return scope.isInContainer || decl.members(named: "init").contains(where: \.usesTypeAsValue)
  }

  /// The one closure that an entry or a tuple holds.
  private func factory(in entry: Value) -> Value? {
    let closures = entry.objects.filter(\.isEntry).flatMap { object in
      object.decl.lineage.flatMap(\.storedProperties).flatMap {
        read(object.fields.value(for: $0, or: Cell())).closures
      }
    }
    let all = closures + (entry.type.form == .tuple ? entry.element.closures : [])
    return all.count == 1 ? Value(.unknown, all.map(Thing.closure)) : nil
  }

  /// The one container of a static dictionary.
  func staticContainer(of space: Space) -> Object? {
    if space.containers.isEmpty {
      let owner = space.store?.owner ?? symbols.foreignType("Dictionary")
      let container = Object(owner, type: owner.type)
      container.isContainer = true
      space.containers = [container]
    }
    return space.containers.first
  }

  var lastNeed: Need? { steps.last { $0.action.need != nil }?.action.need }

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
      // A parent's factory may be given the child that was asked.
      let asked = triedLookups(at: node).first?.arguments.first ?? .empty
      let need = need(key, in: containers, absence: .nil, at: node)
      (need.arguments, need.isUnderLock) = (
        [(owner?.value ?? .unknown).adding(asked)], course.holdsLock
      )
      (need.storedType, need.casts) = (
        store.type.unwrapped.arguments.last?.optional ?? .unknown, []
      )
      return Value(need.storedType, [.lookup(need)])
    case _ where removes:
      emit(.remove(containers, key), reach: store.isOpen ? .likely : .certain)
    case "updateValue": put(values[0], under: key, in: containers, at: node)
    default: return nil
    }
    return .unknown
  }

  private func triedLookups(at node: Node) -> [Need] {
    steps.compactMap(\.action.need).filter { $0.site == site(at: node) }
  }

  /// Those that have found something on the way here.
  func foundLookups(at node: Node) -> [Need] {
    course.present + triedLookups(at: node).filter { $0.handling == .stops }
  }

  private func put(_ value: Value, under key: Key, in containers: Containers, at node: Node) {
    // Code that makes what it does not find needs nothing.
    for need in course.absent + triedLookups(at: node)
    where need.handling == nil && need.key == key && !course.present.contains(need) {
      need.handling = .handled
    }
    // What a lookup has just built and keeps for the next time is no new registration.
    guard !foundLookups(at: node).contains(where: { $0.key.type == key.type }) else {
      key.space.isCache = true
      return
    }
    let mayRemove =
      value.type.form == .optional && key.type.form != .optional && value.mayBeNil
    if mayRemove { emit(.remove(containers, key), reach: .likely) }
    let registration = register(key, in: containers, at: node)
    registration.replaces = true
    give(factory(in: value) ?? value, to: registration)
    registration.isSure =
      value.surelyHolds(key.type.instance ?? key.type) && !mayRemove
      && !mayLoseCopy(changedBy: node)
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
}
