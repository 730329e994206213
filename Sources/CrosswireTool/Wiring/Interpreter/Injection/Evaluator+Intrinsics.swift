// The macros of the libraries' models. The first argument of most names a key: `type:`, `key:`, `slot:`
// for a factory, `all:` for a collection, or `opening:`, `module:`, `link:` and `decorating:`.
extension Evaluator {
  func intrinsic(_ node: Node, expected: TypeRef) -> Value {
    guard let library = scope.unit.library else { return .unknown }
    let space = interpreter.space(of: library)
    let parts = Array(node.children)
    func runTrailingClosure() -> Value {
      parts.last?.first.map { enter(body: $0, expected: expected) } ?? .unknown
    }
    switch node.text {
    case "providing":
      let containers = Containers(value(parts[0]), in: space)
      return providing(containers, runTrailingClosure)
    // The first makes a container current, and the second only reads from it.
    case "under", "from":
      let container = value(parts[0])
      if node.text == "under", !interpreter.isFrozen { interpreter.everCurrent.add(container) }
      return under(Ambient(current: container), runTrailingClosure)
    case "underAnyOverride": return limiting(to: .guessed, runTrailingClosure)
    case "later":
      let closures = closure(parts[0], expected: .unknown).closures
      for closure in closures {
        closure.isConsumed = true
        emit(.later(interpreter.procedure(of: closure, with: [])), reach: .likely)
      }
      return Value(.void)
    default: break
    }
    let given = Arguments(labels: parts.map(\.label), values: parts.map { value($0) })
    let first = given.values.first ?? .unknown
    func truth(_ holds: Bool) -> Value { value(of: Test(truth: holds)) }
    switch node.text {
    case "register": return register(given, in: space, at: node)
    case "resolve": return resolve(given, in: space, at: node)
    case "construct": return construct(given, in: space, at: node)
    case "forward":
      for original in first.registrations {
        var key = original.key
        (key.type, key.name) = (given["type"]?.metatype ?? .unknown, Key.Name(given["name"]))
        let forwarded = register(key, in: original.containers, at: node)
        if original.key.name != .none, let factory = given["ifNamed"] {
          give(factory, to: forwarded)
        } else {
          forwarded.original = original
        }
      }
    case "note": note(given)
    case "remove":
      let isSure = given["sure"].map { $0.constant == .truth(true) } != false
      let key = given.labels.first == "in" ? nil : key(given, in: space)
      emit(
        .remove(Containers(given["in"] ?? .unknown, in: space), key),
        reach: isSure ? .certain : .likely)
    case "link":
      link(first, given, in: space, at: node)
    case "current": return currentContainer
    case "reader": return readingContainer
    case "viewContainers":
      if !given.values.isEmpty { interpreter.write(first, to: interpreter.viewContainers) }
      return read(interpreter.viewContainers).adding(currentContainer).typed(currentContainer.type)
    case "requires":
      if !interpreter.isFrozen, let module = first.metatype?.decl,
        let required = given.values[1].constant?.exactType?.decl
      {
        interpreter.requirements[module, default: []].insert(required)
      }
    case "replace", "replacement":
      let cell = first.metatype?.decl.map { interpreter.replacements.value(for: $0, or: Cell()) }
      if let cell, let other = given["with"] {
        let isSure = course.reach == .certain && course.builds == .all
        interpreter.write(isSure ? other : other.adding(.nothing), to: cell)
      }
      return cell.map(read).flatMap { $0.isEmpty ? nil : $0 } ?? .nothing
    case "bootstraps": procedure.bootstraps = true
    case "leavesLiveContext": procedure.contextChange = site(at: node)
    case "ignore": for closure in first.closures { closure.isConsumed = true }
    case "root":
      guard case .keyPath(let root?, _) = first.constant, !root.isModel else {
        return given["or"] ?? .unknown
      }
      return Value(metatype: root.type)
    case "listed":
      let types = first.closures.flatMap { closure in
        (closure.isList, closure.isConsumed) = (true, true)
        let callee = interpreter.procedure(of: closure, with: [])
        emit(.call(callee))
        return callee.listed
      }
      return Value(.unknown, [.listing(types.filter { $0 != .void }.map { Value(metatype: $0) })])
    case "declares":
      let wanted = given.values[1].metatype?.decl
      return truth(
        first.objects.flatMap(\.decl.lineage).contains {
          !$0.isModel && $0.supertypes.contains { $0.type.decl === wanted }
        })
    case "inherits":
      return truth(first.metatype?.decl?.inherits(fromAnyOf: given.texts("")) == true)
    case "typeOf":
      return first.type.form == .optional && !first.isSurelySome
        ? .nothing : Value(metatype: first.type.unwrapped)
    case "mayCast":
      let wanted = given["to"]?.metatype ?? .unknown
      guard !first.isNil else { return truth(wanted.form == .optional) }
      // A dictionary, or the library's own box, holds the value under a key.
      let own = first.metatype.flatMap {
        $0.decl?.isModel == true || $0.decl?.name == "Dictionary" ? nil : $0
      }
      return truth(
        own.map { $0.converts(to: wanted) != false || wanted.converts(to: $0) != false } ?? true)
    case "mentions":
      return truth(!symbols.units(mentioning: first.text ?? "").isEmpty)
    default: return .unknown
    }
    return Value(.void)
  }

  struct Arguments {
    let labels: [String]
    let values: [Value]

    subscript(label: String) -> Value? { labels.firstIndex(of: label).map { values[$0] } }
    func isSet(_ label: String) -> Bool { self[label].map { !$0.isNil } ?? false }
    func texts(_ label: String) -> [String] {
      labels.lastIndex(of: label).flatMap { values[$0].list }?.compactMap(\.text) ?? []
    }
  }

  func key(_ given: Arguments, in space: Space) -> Key {
    let first = given.values[0]
    var key = Key(space: space, kind: .type, name: Key.Name(given["name"]))
    let type = first.exactType
    switch given.labels[0] {
    case "type": key.type = type
    case "key": (key.kind, key.type) = (.key, type)
    case "all": (key.kind, key.type) = (.collection, type)
    case "module": (key.kind, key.type) = (.module, type)
    case "slot": (key.kind, key.slot) = (.factory, first.slot)
    case "decorating": (key.kind, key.type) = (.decorator, type)
    case "opening": (key.kind, key.name) = (.scope, Key.Name(first))
    case "link": (key.kind, key.name) = (.link, Key.Name(first))
    default: (key.type, key.name, key.arguments) = (.unknown, .unknown(mayBeNil: true), nil)
    }
    if let values = given["arguments"] {
      key.arguments = values.list?.map { $0.isNil && !$0.type.isExact ? .unknown : $0.type }
    }
    if let types = given["argumentTypes"] {
      key.arguments = types.list?.map { $0.metatype ?? .unknown }
    }
    // Swinject's `resolver ~> (T.self, argument: 1)`.
    if let parts = given["tuple"] {
      (key.name, key.arguments) = (.unknown(mayBeNil: true), parts.list?.count == 1 ? [] : nil)
    }
    return key
  }
}
