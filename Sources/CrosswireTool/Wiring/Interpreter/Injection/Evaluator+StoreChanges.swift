// The ways in which a team's dictionary may change, other than by one key in place.
extension Evaluator {
  /// A struct's copy and its original part ways if either can still change.
  func noteCopy(of value: Value, from source: Node, isChangeable: Bool = false) {
    for case .object(let object) in value.things
    where object.isContainer && object.decl.kind == .struct && !object.decl.isModel
      && source.isName && source.text != "self" && (isChangeable || mayChange(source, object.decl))
    {
      object.isCopied = true
    }
  }

  /// A local does only if the code goes on to lend it, or to call a `mutating` method on it.
  private func mayChange(_ variable: Node, _ decl: TypeDecl) -> Bool {
    guard variable.kind == .name, let index = local(variable.text) else {
      return lastRead?.node != variable || lastRead?.member.traits.contains(.isConstant) == false
    }
    return scope.locals[index].depth != nil
      && scope.code.descendants.contains { node in
        node.first?.text == variable.text && (node.index > variable.index || course.isInLoop)
          && (node.text == "&" || node.kind == .assignment
            || node.kind == .member
              && decl.members(named: node.text).contains {
                $0.traits.contains(.isMutating) || !$0.isFunction
              })
      }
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
  func mayLoseCopy(changedBy call: Node) -> Bool {
    guard let copy = call.first?.first, copy.kind == .name,
      local(copy.text).flatMap({ scope.locals[$0].depth }) != nil
    else { return false }
    let block = scope.code.descendants.reversed().first {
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
    guard scope.isInContainer, call.name.hasPrefix("remove") || call.name == "popLast",
      call.node.first?.first?.first?.first?.text == Node.subscriptName, let need = lastNeed,
      !need.key.space.isNested
    else { return }
    emit(.remove(need.targets[0].containers, need.key), reach: .likely)
  }

  func mayFill(_ containers: Containers, at node: Node) {
    register(unknownKey(in: containers.space), in: containers, at: node).isSure = false
  }

  func unknownKey(in space: Space) -> Key {
    Key(space: space, kind: .type, type: .unknown, name: .unknown(mayBeNil: true))
  }
}
