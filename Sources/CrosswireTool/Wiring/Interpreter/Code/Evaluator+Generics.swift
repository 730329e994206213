// What a call says about generic parameters.
extension Evaluator {
  /// Sets them by what a call gives: first its `T.self`s, then the type that is asked of it, then the
  /// other arguments.
  func bind(
    _ member: Member, ranges: [Range<Int>], _ values: [Value], expected: TypeRef = .unknown,
    typesOnly: Bool = false, also more: [String] = [], into bindings: inout Bindings
  ) {
    let names = member.generics.map(\.text) + more
    let given = zip(member.parameters, ranges).compactMap { parameter, range in
      parameter.annotation.flatMap {
        range.count == 1 ? (node: $0, value: values[range.lowerBound]) : nil
      }
    }
    let parts = given.filter { $0.node.kind == .typeTuple }.flatMap {
      zip($0.children, $1.list ?? [])
    }
    for (node, value) in given + parts where node.kind == .typeMeta {
      let type = member.unit.isModel ? value.declaredClass ?? value.exactType : value.exactType
      unify(node.first, type, names, &bindings, isFinal: true)
    }
    guard !typesOnly else { return }
    for (node, value) in given where node.text.hasSuffix("KeyPath") {
      let root = symbols.type(node.first, in: context(of: member))
      unify(node.rest.head, type(of: value, from: root), names, &bindings)
    }
    if !expected.unwrapped.isUnknown { unify(member.annotation, expected, names, &bindings) }
    for (node, value) in given where node.kind != .typeMeta {
      guard node.kind == .typeFunction else {
        // Arguments for one generic parameter give it the type that fits them all.
        let type = given.filter { names.contains(node.text) && $0.node.text == node.text }
          .map(\.value.type).filter { !$0.isUnknown }.reduce(value.type) { $0.joined(with: $1) }
        unify(node, value.isNil ? .unknown : type, names, &bindings)
        continue
      }
      unify(resultOf: node, with: value, in: member, names, &bindings)
    }
  }

  /// Sets the generic parameters in the result of a function type by what a function gives back.
  func unify(
    resultOf written: Node?, with function: Value, in member: Member, _ names: [String],
    _ bindings: inout Bindings
  ) {
    guard let written, written.kind == .typeFunction, let result = written.last,
      result.descendants.contains(where: {
        names.contains($0.text) && bindings[$0.text]?.lacksArguments != false
      })
    else { return }
    unify(result, resultType(of: function, taking: written, in: member), names, &bindings)
  }

  func unify(
    _ written: Node?, _ type: TypeRef, _ names: [String], _ bindings: inout Bindings,
    isFinal: Bool = false
  ) {
    guard let written else { return }
    if written.kind == .typeName, names.contains(written.text) {
      if let known = bindings[written.text] {
        if known.lacksArguments, known.decl === type.decl { bindings[written.text] = type }
      } else if isFinal || type.form != .unknown || type.variant == .conformer {
        bindings[written.text] = type
      }
    } else if written.text == "Optional" {
      unify(written.first, type.unwrapped, names, &bindings)
    } else if written.kind == .typeMeta {
      unify(written.first, type.instance ?? .unknown, names, &bindings)
    } else if case let parts = Array(written.children),
      parts.count == type.unwrapped.arguments.count
    {
      for (part, argument) in zip(parts, type.unwrapped.arguments) {
        unify(part, argument, names, &bindings)
      }
    }
  }

  /// What a function gives back. A closure that does not say is followed for it, though not called.
  private func resultType(of function: Value, taking written: Node, in member: Member) -> TypeRef {
    guard let closure = function.closures.first,
      !isPartOfLookup(closure) || member.name == "init" || member.isProperty,
      function.type.result.map({ $0.unwrapped.isUnknown || $0.lacksArguments }) != false
    else {
      return function.type.result ?? .unknown
    }
    let context = context(of: member)
    let parameters = written.children.dropLast().map { Value(symbols.type($0, in: context), []) }
    // No container is current, so what it makes there is tied to none.
    return under(interpreter.appContainer == nil ? ambient : Ambient(current: .empty)) {
      resultType(of: closure, giving: read(procedure(of: closure, with: parameters).result).type)
    }
  }

  func resultType(of member: Member, on receiver: Value?, with values: [Value], _ call: Call)
    -> TypeRef
  {
    signature(of: member, bindings: bindings(of: member, on: receiver, with: values, call)).result
  }

  func bindings(of member: Member, on receiver: Value?, with values: [Value], _ call: Call)
    -> Bindings
  {
    var bindings = bindings(of: member, on: receiver)
    guard !member.generics.isEmpty else { return bindings }
    bind(member, ranges: ranges(of: member, call), values, expected: call.expected, into: &bindings)
    return unbound(member, adding: bindings)
  }

  func ranges(of member: Member, _ call: Call) -> [Range<Int>] {
    member.parameters.ranges(for: call.labels)
      ?? member.parameters.indices.map { $0 < call.labels.count ? $0..<$0 + 1 : 0..<0 }
  }
}

extension TypeRef {
  /// As in `Box.self`, where the compiler takes them from the rest of the call.
  var lacksArguments: Bool {
    form == .named && arguments.isEmpty && decl?.generics.isEmpty == false
  }
}
