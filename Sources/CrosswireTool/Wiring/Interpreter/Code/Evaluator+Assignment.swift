// Writing to locals, properties and subscripts.
extension Evaluator {
  func assign(_ node: Node) -> Value {
    guard let target = node.first, let source = node.rest.head else { return .unknown }
    assign(to: target, at: node) {
      let new = value(source, expected: $0)
      noteCopy(of: new, from: source)
      return new
    }
    return Value(.void)
  }

  /// `new` is given the type of the target. With `isPartial`, the old value stays too.
  func assign(to target: Node, isPartial: Bool = false, at node: Node, _ new: (TypeRef) -> Value) {
    switch target.kind {
    case .name:
      if let index = local(target.text) {
        return assign(local: index, isPartial: isPartial, at: node, new)
      }
      if let (members, receiver) = lookUp(target.text) {
        return write(members, on: receiver, at: target, new)
      }
      // A struct that replaces itself has another dictionary.
      for store in target.text == "self" ? scope.member?.owner?.stores ?? [] : [] {
        replace(store: storage(of: store, on: scope.this, at: node), with: .unknown, at: node)
      }
      if target.text.hasPrefix("_"),
        let (members, receiver) = lookUp(String(target.text.dropFirst()))
      {
        return store(new(wrapperType(of: members[0], on: receiver)), in: members[0], on: receiver)
      }
      escape(host(new(.unknown), ifAssignedTo: target))
    case .member:
      guard let base = target.first else { return }
      if case let globals = qualifiedGlobals(target), !globals.isEmpty {
        write(globals, on: nil, at: target, new)
      } else if let (bag, name) = partOfKey(base) {
        escape(new(.unknown))
        maybe(at: node) { write(named: name, on: bag, at: target) { Value($0) } }
      } else {
        let receiver = link(base)
        maybe(isSure: !receiver.isChained, at: node) {
          write(named: target.text, on: receiver, at: target, new)
        }
        notePartChanged(of: receiver, readBy: base, at: node)
      }
    case .call where target.first?.text == Node.subscriptName:
      guard let base = target.first?.first else { return }
      var call = Call(
        target, name: Node.subscriptName, arguments: Array(target.rest), expected: .unknown)
      let receiver = link(base)
      // An inner dictionary may not be there.
      let isInner = base.kind == .optionalChain && receiver.things.contains(where: \.isStore)
      maybe(isSure: !receiver.isChained && !isInner, at: node) {
        write(subscript: &call, on: receiver, base: base, new)
      }
      notePartChanged(of: receiver, readBy: base, at: node)
    case .optionalChain, .force:
      guard let base = target.first else { return }
      maybe(isSure: target.kind == .force, at: node) {
        assign(to: base, isPartial: true, at: node, new)
      }
    case .try: target.first.map { assign(to: $0, at: node, new) }
    case .binding: _ = new(.unknown)
    case .tuple:
      escape(new(.unknown))
      for part in target.children { assign(to: part, at: node) { Value($0) } }
    default: escape(new(.unknown))
    }
  }

  /// An `inout` argument. The callee may put another container, closure or conformer in its place.
  func lend(_ target: Node, expected: TypeRef, at node: Node) -> Value {
    let lent = value(target, expected: expected)
    loosenVariables(in: node)
    if lent.listParts != nil { append(.unknown, to: target, isExact: false, at: node) }
    if lent.type.isProtocol || !lent.closures.isEmpty
      || lent.objects.contains(where: { $0.isContainer && $0.decl.kind == .class })
    {
      assign(to: target, isPartial: true, at: node) { Value($0) }
    } else {
      writeBack(to: target, at: node)
    }
    return lent
  }

  func notePartChanged(of whole: Value, readBy code: Node, at node: Node) {
    if whole.type.form == .tuple { loosenVariables(in: code) }
    guard let decl = whole.type.decl, decl.isPlain || decl.kind == .struct && !decl.isModel,
      !whole.things.contains(where: \.isStore)
    else { return }
    // A struct's own member may leave it as it is.
    writeBack(to: code, reach: decl.isPlain ? .likely : .doubtful, at: node)
  }

  /// A change in place ends in the setter of a computed property.
  func writeBack(to target: Node, reach: Reach = .likely, at node: Node) {
    guard settableReads.contains(target) else { return }
    maybe(reach: reach, at: node) { assign(to: target, isPartial: true, at: node) { Value($0) } }
  }

  /// For `values.key` in `values.key.part = …`, which may or may not leave the key with a whole value.
  private func partOfKey(_ node: Node) -> (bag: Value, name: String)? {
    guard node.kind == .member, let base = node.first else { return nil }
    guard base.kind == .name, let index = local(base.text) else { return partOfKey(base) }
    let bag = scope.locals[index].value
    return bag.type.decl?.isBag == true && node.text != "container" ? (bag, node.text) : nil
  }

  func write(named name: String, on receiver: Value, at node: Node, _ new: (TypeRef) -> Value) {
    let found = members(named: name, of: receiver).filter(\.isProperty)
    guard found.isEmpty else { return write(found, on: receiver, at: node, new) }
    if name.hasPrefix("_"),
      let wrapped = members(named: String(name.dropFirst()), of: receiver).first
    {
      return store(new(wrapperType(of: wrapped, on: receiver)), in: wrapped, on: receiver)
    }
    let (extensions, guesses) = namesakes(name, for: receiver, fitting: nil)
    let all = (extensions + guesses).filter { $0.isProperty && !$0.unit.isModel }
    let types = all.map { signature(of: $0).result }
    var value = host(
      new(types.allSatisfy { $0 == types[0] } && all.count == 1 ? types[0] : .unknown),
      ifAssignedTo: node)
    let fitting = all.filter { value.type.converts(to: signature(of: $0).result) != false }
    // It is forced only if every property that it may go to is implicitly unwrapped.
    if !fitting.allSatisfy({ $0.annotation?.traits.contains(.isUnwrapped) == true }) {
      value = value.keeping { if case .lookup = $0 { false } else { true } }
    }
    for member in fitting {
      maybe(reach: member.owner?.isModel == true ? .doubtful : .guessed, at: node) {
        write([member], on: anyReceiver(of: member), at: node) { _ in value }
      }
    }
    escape(value)
  }

  private func write(
    _ members: [Member], on receiver: Value?, at node: Node, _ new: (TypeRef) -> Value
  ) {
    let chosen = nearest(members.filter(\.isProperty))
    guard let first = chosen.first else {
      escape(new(.unknown))
      return
    }
    var declared = signature(of: first, bindings: bindings(of: first, on: receiver)).result
    if first.annotation == nil, first.initial != nil {
      declared = read(firstProcedure(of: first, on: receiver).result).type
    }
    let value = new(declared)
    force(value, ifUnwrapped: first.annotation)
    if first.owner?.name == "EnvironmentValues" { provide(value, forKey: first.name) }
    let targets = dispatch(chosen, on: receiver, labels: nil)
    guard !targets.isEmpty else {
      escape(value)
      return
    }
    _ = run(targets, at: node) { member, receiver in
      if member.traits.contains(.isLazy) || isWrapped(member) {
        interpreter.write(.unknown, to: interpreter.field(member).assigned)
      }
      if member.isStored, member.owner?.isBag == true, !member.unit.isModel, let receiver {
        writeEntry(member, in: receiver, at: node)
      } else if member.isStored, isWrapped(member) {
        write(named: "wrappedValue", on: storage(of: member, on: receiver, at: node), at: node) {
          _ in value
        }
      } else if let receiver, member.isContent(ofBox: receiver) {
        replace(store: receiver, with: value, at: node)
      } else if member.isStored {
        if member.isStore, member.isStatic || scope.member?.name != "init" {
          let old = storage(of: member, on: receiver, at: node)
          _ = use(store: old, by: "removeAll", [], at: node)
          if value.things.contains(where: \.isStore) {
            replace(store: old, with: .unknown, at: node)
          }
        }
        if member.isStatic { makeFirstValue(of: member, on: receiver, at: node) }
        store(value, in: member, on: receiver)
        replaceFirstContainer(of: member, with: value, at: node)
        noteChange(of: member, to: value, at: node)
      }
      guard member.node[.setter] != nil, let reach = reachOfSetter(of: member, at: node) else {
        return .empty
      }
      return maybe(reach: reach, isSure: reach == .certain, at: node) {
        access(member, on: receiver, setting: value, at: node)
      }
    }
  }

  /// An initializer's own statements skip the observers, unless they assign through a wrapper's setter.
  private func reachOfSetter(of member: Member, at node: Node) -> Reach? {
    guard let code = scope.member, code.name == "init", member.isStored,
      code.owner === member.owner,
      !code.node.descendants.contains(where: {
        ($0.kind == .defer || $0.kind == .closure) && $0.range.contains(Int(node.index))
      })
    else { return .certain }
    let isWrapped =
      member.node[.attribute] != nil || member.owner?.hasAttribute("Observable") == true
    return isWrapped ? .doubtful : nil
  }

  private func write(
    subscript call: inout Call, on receiver: Value, base: Node, _ new: (TypeRef) -> Value
  ) {
    let found = members(named: call.name, of: receiver, fitting: call.labels)
    let indices = arguments(of: &call, for: found, on: receiver)
    if call.labels == ["keyPath"], case .keyPath(_, let names) = indices[0].constant,
      let name = names.first
    {
      guard names.count > 1 else { return write(named: name, on: receiver, at: call.node, new) }
      maybe(at: call.node) { write(named: name, on: receiver, at: call.node) { Value($0) } }
    } else if let member = overloads(found, for: indices, labels: call.labels).first {
      let value = new(resultType(of: member, on: receiver, with: indices, call))
      _ = invoke(member, on: receiver, with: indices + [value], call, isSetter: true)
    } else if receiver.type.decl?.isBag == true {
      writeEntry(nil, in: receiver, at: call.node)
    } else {
      let value = new(receiver.type.unwrapped.arguments.last ?? .unknown)
      guard use(store: receiver, by: "updateValue", [value] + indices, at: call.node) == nil else {
        return
      }
      append(Value(.unknown, [.listing([value])]), to: base, isExact: false, at: call.node)
    }
  }

}
