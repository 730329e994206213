// Calls that may inject, though no model of a known library has them.
extension Evaluator {
  private static let registeringStems: [String] = ["regist", "inject", "assembl", "bootstrap"]

  /// A member of a library that its model lacks may register, and so may unread code that is named so.
  func noteWiring(by call: Call, on receiver: Value?, _ values: [Value]) {
    let owner = receiver?.type.subject.decl
    guard owner?.isModel == true || owner?.type.isContainer == true, let library = owner?.library
    else {
      if Self.registeringStems.contains(where: call.name.hasPrefix),
        owner?.name.hasSystemPrefix != true, !call.labels.contains(where: { $0.hasPrefix("for") }),
        receiver == nil || receiver?.type.instance?.form == .named
      {
        interpreter.foreignWiring = here(call.node)
      }
      return
    }
    let type = values.first?.metatype
    guard
      call.name.hasStem(of: Self.registeringStems)
        || type != nil && values.contains(where: { !$0.closures.isEmpty }),
      !call.name.hasPrefix("un"), !call.name.hasPrefix("is")
    else { return }
    let space = interpreter.space(of: library)
    let key = Key(
      space: space, kind: .type, type: type ?? .unknown, name: .unknown(mayBeNil: true),
      arguments: nil)
    register(key, in: Containers(receiver ?? .unknown, in: space), at: call.node).isSure = false
  }

  /// A fetched package's `resolve` or `forceResolve` on a library's container is taken to ask that for its type. What
  /// it does on a miss is not known.
  func noteLookup(by call: Call, on receiver: Value?, _ values: [Value]) {
    guard let receiver, receiver.type.isContainer,
      let library = receiver.type.subject.decl?.library,
      call.name.lowercased().hasSuffix("resolve"), !call.isStatement, !scope.unit.isModel
    else { return }
    let space = interpreter.space(of: library)
    let type = values.first?.metatype
    var key = Key(space: space, kind: .type, type: type ?? call.expected.unwrapped)
    if values.count > (type == nil ? 0 : 1) {
      (key.name, key.arguments) = (.unknown(mayBeNil: true), nil)
    }
    maybe(reach: .doubtful, at: call.node) {
      need(key, in: Containers(receiver, in: space), absence: .stops, at: call.node).arguments = [
        receiver
      ]
    }
  }

  /// Code that was not read may load a module of registrations that it is given, into any container.
  func mayLoad(_ value: Value) {
    let listed = value.things.contains(where: \.isList) ? value.element.objects : []
    for object in value.objects + listed { mayLoad(module: object) }
  }

  private func mayLoad(module: Object) {
    for requirement in module.decl.moduleProtocol?.members ?? []
    where requirement.isRequirement && requirement.isFunction {
      let own = module.decl.members(named: requirement.name).filter { !$0.unit.isModel }
      if let witness = own.first {
        emit(.escape(callback(witness, on: module.value)), reach: .likely)
      }
    }
  }

  /// A call of a library that the configuration describes, by its name and its first label.
  func describedCall(_ call: inout Call) -> Value? {
    guard
      let member = symbols.globals[call.name]?.first(where: {
        $0.unit.isModel && $0.hasAttribute("AnyReceiver")
          && $0.labels[0] == call.labels.first ?? ""
      })
    else { return nil }
    let values = arguments(of: &call, for: [])
    guard values.first.map({ $0.type.form == .meta }) ?? scope.unit.models.contains(member.unit)
    else { return nil }
    var first = Call(
      call.node, name: call.name, labels: Array(call.labels.prefix(1)),
      values: Array(values.prefix(1)))
    first.expected = call.expected
    let result = invoke(member, on: nil, with: first.values ?? [], first)
    for value in values.dropFirst() {
      guard let registration = result.registrations.first, !value.closures.isEmpty else {
        escape(value)
        continue
      }
      give(value, to: registration)
    }
    return result
  }

}

extension TypeDecl {
  /// The library's protocol that makes it a module of registrations.
  var moduleProtocol: TypeDecl? {
    lineage.first { $0.isModel && $0.name == $0.unit?.library?.moduleProtocol }
  }
}

extension TypeRef {
  var mayBeModules: Bool {
    decl?.moduleProtocol != nil || arguments.contains(where: \.mayBeModules)
  }
}

extension Value {
  var hasDescribedRegistration: Bool {
    registrations.contains { $0.key.space.library?.isDescribed == true }
      || things.contains(where: \.isList) && element.hasDescribedRegistration
  }
}
