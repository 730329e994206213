// Declaring local variables, and what changes them.
extension Evaluator {
  func declare(_ variable: Node) {
    var local = Scope.Local(name: variable.text, value: .empty)
    let declared = type(variable.annotation)
    if let wrapper = wrapper(of: variable, in: scope.names) {
      (local.value, local.isWrapped) = (makeWrapper(wrapper, of: variable), true)
    } else if let code = variable.initial ?? variable[.block] {
      let isPutOff = code.kind == .block || variable.traits.contains(.isLazy)
      local.value = maybe(isSure: !isPutOff, at: variable) {
        code.kind == .block
          ? enter(body: code, expected: declared) : value(code, expected: declared)
      }.typed(declared)
      // It runs when the variable is read, which may be at any later time.
      if isPutOff { _ = closure(code, expected: .unknown) }
      if variable.isWeakCapture {
        let type = local.value.type.unwrapped.optional
        local.value = course.hasLostCaptures ? .nothing : local.value.passed(as: type).typed(type)
      } else if variable.traits.contains(.isWeak) {
        local.value.type = local.value.type.unwrapped.optional
      }
      noteCopy(of: local.value, from: code, isChangeable: !variable.traits.contains(.isConstant))
    } else {
      local.value.type = declared
    }
    for closure in local.value.closures where closure.node == variable.initial {
      closure.isDropped = !scope.code.descendants.contains {
        $0.kind == .name && $0.text == local.name
      }
    }
    for observer in variable.all(.setter) { _ = closure(observer, expected: .unknown) }
    let isChangeable = !variable.traits.contains(.isConstant) || variable.initial == nil
    local.isAssigned = isChangeable && scope.code.changes(local.name)
    local.isUnwrapped = variable.annotation?.traits.contains(.isUnwrapped) == true
    if local.isUnwrapped { local.value.lookups.forEach(force) }
    if !variable.traits.contains(.isConstant) {
      // A closure or an `inout` may change it unseen.
      local.value = local.value.withoutLiterals
      local.value.isOpen =
        local.value.isOpen || variable.traits.contains(.isWeak)
        || local.value.things.contains(where: \.isStore)
        || local.value.things.isEmpty && (!declared.isContainer || declared.form == .optional)
        || local.value.objects.contains { $0.isContainer && $0.decl.kind == .class }
          && local.isAssigned
    }
    local.integer = variable.integerConstant
    if isChangeable {
      local.depth = course.depth
      local.isSetOnce = variable.traits.contains(.isConstant) && declared.decl?.kind == .enum
    }
    scope.locals.append(local)
  }

  func assign(local index: Int, isPartial: Bool, at node: Node, _ new: (TypeRef) -> Value) {
    let local = scope.locals[index]
    guard !local.isWrapped else {
      return write(named: "wrappedValue", on: local.value, at: node, new)
    }
    var value = leaving(new(local.value.type), at: node).typed(local.value.type)
    replace(store: local.value, with: value, at: node)
    if let bag = local.value.type.decl, bag.isBag, bag.holdsRegistrations, !isPartial {
      return replaceEntries(of: local.value, at: node)
    }
    if !local.isSetOnce { value = value.withoutLiterals }
    if local.isUnwrapped { value.lookups.forEach(force) }
    if case .closure(let closure) = procedure.context.body, inlined.isEmpty,
      index < closure.scope.locals.count
    {
      interpreter.write(value, to: closure.assigned.value(for: index, or: Cell()))
    }
    if isPartial || local.depth != course.depth { value.add(scope.locals[index].value) }
    scope.locals[index].value = value
  }

  /// The code is skipped, repeated or run later, so the variables that it names may change unseen. A list or an
  /// optional can without an assignment.
  func loosenVariables(in code: Node) {
    lazy var names = Set(code.descendants.lazy.filter { $0.kind == .name }.map(\.text))
    for (index, local) in scope.locals.enumerated() where local.depth != nil {
      let isHolder = local.value.listParts != nil || local.value.type.form == .optional
      guard local.isAssigned || isHolder && !local.value.isOpen, !local.value.type.isContainer,
        names.contains(local.name)
      else { continue }
      scope.locals[index].value.isOpen = true
      // It may be called after any later assignment, which therefore replaces nothing.
      if code.kind == .closure || code.kind == .function { scope.locals[index].depth = -1 }
    }
  }
}

extension Node {
  /// Whether the code assigns to the name, or lends it as `inout`.
  fileprivate func changes(_ name: String) -> Bool {
    descendants.contains { node in
      (node.kind == .assignment || node.text == "&")
        && (node.first?.text == name
          || node.first?.kind == .tuple
            && node.first?.children.contains { $0.text == name } == true)
    }
  }
}
