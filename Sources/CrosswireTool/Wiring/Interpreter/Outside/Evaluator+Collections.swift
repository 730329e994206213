// What the standard library's collections do with their elements.
extension Evaluator {
  private static let keepingElements: Set<String> = Set(
    "filter sorted reversed shuffled prefix suffix dropFirst dropLast values lazy compactMap".words)

  /// What a closure is given for a sequence, an optional, a binding or a type.
  func elementOrContent(of source: Value) -> Value {
    var type = source.type
    if type.decl?.name == "Binding" { type = type.arguments.first ?? .unknown }
    if let instance = type.instance { return Value(instance) }
    if type.form == .optional, type.unwrapped.element.isUnknown {
      return source.unwrapped.typed(type.unwrapped)
    }
    var element = source.element
    element.isOpen = element.isOpen || element.things.isEmpty
    return element
  }

  func callOnList(_ list: Value, _ call: Call, _ values: [Value]) -> Value? {
    let base = call.node.first?.first
    if call.name == "forEach", let closure = values.first?.closures.first,
      !closure.isInert || !list.isInert
    {
      _ = forEach(in: list, code: closure.node) {
        invoke(closure, with: [$0.isEmpty ? Value($0.type) : $0])
      }
      return Value(.void)
    }
    if call.name == "append", values.count == 1, let base {
      append(
        call.labels == ["contentsOf"] ? values[0] : Value(.unknown, [.listing(values)]), to: base,
        at: call.node)
      return Value(.void)
    }
    let isList =
      list.type.unwrapped.decl?.isPlain == true && !list.type.unwrapped.arguments.isEmpty
      || list.listParts != nil
    guard isList else { return nil }
    if call.name.namesChangeInPlace, let base {
      append(
        Value(.unknown, [.listing(call.name == "insert" ? Array(values.prefix(1)) : [])]), to: base,
        isExact: false, at: call.node)
    }
    if ["map", "flatMap", "compactMap"].contains(call.name), values.count == 1,
      let mapped = map(list, by: values[0], at: call.node), let results = mapped.list
    {
      guard call.name != "map" else { return mapped }
      return concatenate(
        results.filter { !$0.isNil }.map {
          call.name == "flatMap" && $0.objects.isEmpty ? $0 : listed($0)
        })
    }
    if call.name == "joined", values.isEmpty, let parts = list.list,
      parts.allSatisfy({ $0.list != nil })
    {
      return concatenate(parts)
    }
    if call.name == "enumerated" {
      let pair = TypeRef(
        form: .tuple, arguments: [type(named: "Int"), list.type.unwrapped.element])
      let pairs = list.list?.map { Value(pair, [.listing([Value(pair.arguments[0]), $0])]) }
      return pairs.map { Value(type(named: "Array", pair), [.listing($0)]) }
        ?? Value(type(named: "Array", pair))
    }
    if call.name == Node.subscriptName {
      var element = anyElement(of: list, at: call.node)
      (element.isOpen, element.isGiven) = (true, list.isGiven)
      let type = list.type.unwrapped
      guard type.decl?.name == "Dictionary" else {
        // A range gives a slice.
        let isRange =
          call.arguments.first?.text.hasPrefix("..") == true
          || values.first?.type.decl?.name.contains("Range") == true
        if isRange { element.type = .unknown }
        return element
      }
      let stored = type.arguments.last
      return element.typed((call.labels.last == "default" ? stored : stored?.optional) ?? .unknown)
    }
    guard Self.keepingElements.contains(call.name) || call.name == "first" else {
      if let base, call.role != .iterating { loosenVariables(in: base) }
      return nil
    }
    let views = values.flatMap {
      escape($0, calledWith: [elementOrContent(of: list)])
    }
    var result =
      call.name == "first"
      ? anyElement(of: list, at: call.node).typed(list.type.unwrapped.element.optional) : list
    // The others give a slice, a view or an array, which has its elements but not its type.
    let isArray = list.type.unwrapped.decl?.name == "Array"
    if !(["first", "filter"] + (isArray ? ["sorted", "shuffled"] : [])).contains(call.name) {
      result.type.form = .unknown
    }
    if call.name == "compactMap" { result.type = .unknown }
    result.things += views.map(Thing.view)
    result.isOpen = true
    return result
  }

  /// Which view is picked may go with what is provided for it.
  private func anyElement(of list: Value, at node: Node) -> Value {
    doubting(list.element, at: node)
  }

  private static let listLimit = 1000

  /// Nil unless the list is known, or the function is a key path.
  private func map(_ list: Value, by function: Value, at node: Node) -> Value? {
    func apply(to element: Value) -> Value {
      function.closures.first.map { invoke($0, with: [element]) }
        ?? read(function, from: element, at: node)
    }
    let isPath = function.type.decl?.name == "KeyPath"
    guard let elements = list.list, elements.count <= 20 || listsWiring(elements),
      isPath || function.closures.first.map({ !$0.isInert || list.holdsObjects }) == true
    else {
      if isPath { maybe(at: node) { apply(to: elementOrContent(of: list)) } }
      return nil
    }
    let results = elements.map(apply)
    return Value(
      type(
        named: "Array",
        results.first.map { first in
          results.allSatisfy { $0.type == first.type } ? first.type : .unknown
        } ?? .unknown), [.listing(results)])
  }

  func collection(_ node: Node, expected: TypeRef) -> Value {
    let wanted = expected.unwrapped
    let elements = node.children.enumerated().map { index, child in
      let part =
        node.kind == .array
        ? wanted.element
        : wanted.arguments.dropFirst(node.kind == .tuple ? index : index % 2).first ?? .unknown
      return value(child, expected: part)
    }
    if node.kind == .tuple {
      let labels = symbols.variant(spelled: Node.text(ofLabels: node.children.map(\.label)))
      let type = TypeRef(form: .tuple, variant: labels, arguments: elements.map(\.type))
      return Value(type, [.listing(elements)])
    }
    let common = elements.dropFirst().reduce(elements.first?.type ?? .unknown) {
      $0.joined(with: $1.type)
    }
    let own =
      node.kind == .array
      ? type(named: "Array", common) : type(named: "Dictionary", .unknown, .unknown)
    let type = wanted.form == .named && wanted.decl?.name != "Any" ? wanted : own
    let hasOrder = node.kind == .array && type.decl?.name != "Set"
    guard !hasOrder || elements.count > Self.listLimit else {
      return Value(type, [.listing(elements)])
    }
    var some = Value(type)
    let followed = elements.map(\.withoutLiterals).filter { !$0.things.isEmpty }
    if !followed.isEmpty { some.things = [.listing(followed)] }
    return some
  }

  /// The list that has the value, unless that is nil.
  func listed(_ value: Value) -> Value {
    var list = Value(type(named: "Array", value.type.unwrapped), [.listing([value.unwrapped])])
    list.isOpen = value.mayBeNil
    return list
  }

  func concatenate(_ lists: [Value]) -> Value {
    let type = (lists.first { !$0.type.element.isUnknown } ?? lists.first)?.type ?? .unknown
    let parts = lists.flatMap { $0.listParts ?? [anyNumber(of: $0)] }
    if parts.count <= Self.listLimit, parts.isEmpty || !parts.allSatisfy(\.isRepeated) {
      return Value(type, [.listing(parts)])
    }
    var some = Value(type)
    for list in lists { some.add(list) }
    return some
  }

  private func anyNumber(of list: Value) -> Value {
    var element = elementOrContent(of: list.unwrapped)
    element.isRepeated = true
    return element
  }

  /// Adds the elements of a list to the one in a variable. Unless it `isExact`, that may lose some too.
  func append(_ more: Value, to target: Node, isExact: Bool = true, at node: Node) {
    guard target.kind == .name || target.kind == .member,
      target.descendants.allSatisfy({ $0.kind != .call })
    else { return }
    if target.kind == .name, let index = local(target.text), !scope.locals[index].isWrapped {
      let old = scope.locals[index].value
      guard !old.things.isEmpty || !more.things.isEmpty else { return }
      var added = more
      added.isOpen = added.isOpen || scope.locals[index].depth != course.depth
      scope.locals[index].value = concatenate([old, added]).typed(old.type)
      if !isExact { scope.locals[index].value.isOpen = true }
      return
    }
    var some = interpreter.trimmed(more, to: .structure, keepsText: false)
    some.things += more.element.closures.isEmpty ? [] : [.listing([more.element])]
    some.isOpen = true
    let place =
      target.kind == .name
      ? lookUp(target.text)
      : target.first.map { link($0) }.map { (members(named: target.text, of: $0), Optional($0)) }
    if let (members, receiver) = place, let member = members.first, member.isStored,
      !isWrapped(member)
    {
      store(some, in: member, on: receiver)
    }
  }
}

extension Value {
  fileprivate var holdsObjects: Bool {
    !objects.isEmpty || list?.contains(where: \.holdsObjects) == true
  }
}
