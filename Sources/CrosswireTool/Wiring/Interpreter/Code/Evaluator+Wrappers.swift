// Making property wrappers.
extension Evaluator {
  /// The first attribute that names a wrapper whose code matters, as it does if it puts off the first value.
  func wrapper(of variable: Node, in context: Symbols.Context) -> (attribute: Node, type: TypeRef)?
  {
    guard variable.first?.kind == .attribute else { return nil }
    return variable.all(.attribute).lazy.map { ($0, self.symbols.type($0.first, in: context)) }
      .first {
        guard let decl = $0.1.decl, decl.traits.contains(.isPropertyWrapper) else { return false }
        return interpreter.relevance.has(decl)
          || decl.members(named: "init").contains {
            $0.parameters.first?.traits.contains(.isAutoclosure) == true
          }
      }
  }

  /// A lock around a container's dictionary is taken to pass that on.
  func isWrapped(_ member: Member) -> Bool {
    if let known = member.isWrapped { return known }
    member.isWrapped =
      wrapper(of: member.node, in: member.context)?.type.decl.map {
        !member.isStore || interpreter.relevance.wires($0)
      } ?? false
    return member.isWrapped == true
  }

  /// A wrapper may have a static subscript, which is given the object that has the property.
  func wrappedValue(of wrapper: Object, in receiver: Value?, at node: Node) -> Value {
    let (type, labels) = (
      Value(metatype: wrapper.type), ["_enclosingInstance", "wrapped", "storage"]
    )
    guard let receiver, !members(named: Node.subscriptName, of: type, fitting: labels).isEmpty
    else {
      return read(named: "wrappedValue", on: wrapper.value, at: node)
    }
    let outer = exchange(&scope.site, with: wrapper.site)
    defer { scope.site = outer }
    var call = Call(
      node, name: Node.subscriptName, labels: labels, values: [receiver, .unknown, .unknown])
    return self.call(&call, on: type)
  }

  /// For a wrapper of the SDK's, whose generic argument is the property's type.
  func wrapperType(of member: Member, on receiver: Value?) -> TypeRef {
    var type = symbols.type(member.node[.attribute]?.first, in: member.context)
    type.arguments = [signature(of: member, bindings: bindings(of: member, on: receiver)).result]
    return type.decl?.isForeign == true ? type : .unknown
  }

  func hasFirstValue(_ member: Member) -> Bool { member.initial != nil || isWrapped(member) }

  func makeWrapper(_ wrapper: (attribute: Node, type: TypeRef), of variable: Node) -> Value {
    guard let decl = wrapper.type.decl else { return .unknown }
    // An initializer makes it, with arguments of its own.
    if wrapper.attribute.rest.head == nil, variable.initial == nil,
      scope.unit.file?.facts.mentions("_" + variable.text) == true,
      scope.member?.clause?.descendants.contains(where: {
        $0.kind == .assignment && $0.first?.text == "_" + variable.text
      }) == true
    {
      return .empty
    }
    let declared = type(variable.annotation)
    var bindings = symbols.bindings(of: wrapper.type, for: decl)
    unify(decl.members(named: "wrappedValue").first?.annotation, declared, decl.generics, &bindings)
    let type = TypeRef(
      form: .named, decl: decl, arguments: decl.generics.map { bindings[$0] ?? .unknown })
    var call = Call(
      wrapper.attribute, name: decl.name, arguments: Array(wrapper.attribute.rest), expected: type)
    if let initial = variable.initial {
      call.arguments.insert(initial, at: 0)
      call.labels.insert("wrappedValue", at: 0)
    }
    if decl.unit?.library?.isDescribed == true { call.labels = call.labels.map { _ in "" } }
    let outer = scope.site
    scope.site = outer ?? here(wrapper.attribute)
    defer { scope.site = outer }
    let made = construct(type, &call)
    if variable.annotation?.traits.contains(.isUnwrapped) == true,
      decl.unit?.library?.isOurs != true
    {
      for cell in made.objects.flatMap(\.fields.values) { cell.value.lookups.forEach(force) }
    }
    return made
  }
}

extension Call {
  /// What the first argument of a wrapper of the SDK's must be, if this call makes one.
  var wrappedType: [TypeRef] {
    labels.first == "wrappedValue" || labels.first == "initialValue" ? expected.arguments : []
  }
}
