import SwiftSyntax

/// Collects a file's types and members.
struct Declarations {
  private(set) var types: [TypeFact] = []
  var members: [MemberFact] = []
  private var open: [TypeFact] = []
  /// The offsets of the latest public member's signature.
  private var publicSignature: Range<Int> = 0..<0
  private let lines: LineTable

  init(lines: LineTable) { self.lines = lines }

  var owner: String { open.last?.path ?? "" }

  func isInPublicSignature(_ node: some SyntaxProtocol) -> Bool {
    publicSignature.contains(node.position.utf8Offset)
  }

  mutating func openType(_ node: some DeclGroupSyntax, _ kind: TypeFact.Kind) {
    let name = node.asProtocol((any NamedDeclSyntax).self)?.name
    let extended = node.as(ExtensionDeclSyntax.self).map {
      TypeSpelling()($0.extendedType).withoutGenericArguments
    }
    let position = name.map(lines.position(of:)) ?? lines.position(of: node)
    var type = TypeFact(
      path: extended ?? path(of: name?.plainText ?? ""), kind: kind, position: position)
    type.traits = traits(node.modifiers, node.attributes)
    type.inherited = node.inheritanceClause?.inheritedTypes.map { TypeSpelling()($0.type) } ?? []
    if type.inherited.contains(where: { $0 == "Reducer" || $0 == "ReducerProtocol" }) {
      type.traits.insert(.isReducer)
    }
    type.lineCount =
      lines.position(at: node.endPositionBeforeTrailingTrivia.utf8Offset).line - position.line + 1
    types.append(type)
    open.append(type)
    for parameter in node.asProtocol((any WithGenericParametersSyntax).self)?
      .genericParameterClause?.parameters ?? []
    {
      addPlaceholder(parameter.name)
    }
  }

  mutating func closeType() { _ = open.popLast() }

  mutating func addPlaceholder(_ name: TokenSyntax) {
    types.append(
      TypeFact(
        path: path(of: name.plainText), kind: .placeholder, position: lines.position(of: name)))
  }

  mutating func add(_ node: TypeAliasDeclSyntax) {
    let traits = traits(node.modifiers, node.attributes)
    types.append(
      TypeFact(
        path: path(of: node.name.plainText), kind: .alias, position: lines.position(of: node.name),
        traits: traits,
        inherited: [TypeSpelling()(node.initializer.value)],
        genericParameters: node.genericParameterClause?.parameters.map(\.name.text)))
    if traits.contains(.isPublic) { markPublic(node) }
  }

  mutating func add(_ node: FunctionDeclSyntax) {
    add(node.name.plainText, .function, node, signature: node.signature)
  }

  mutating func add(_ node: InitializerDeclSyntax) {
    add("init", .initializer, node, signature: node.signature)
  }

  private mutating func add(
    _ name: String, _ kind: MemberFact.Kind,
    _ node: some WithModifiersSyntax & WithAttributesSyntax & WithGenericParametersSyntax,
    signature: FunctionSignatureSyntax
  ) {
    let spell = TypeSpelling(node.genericParameterClause)
    var member = MemberFact(
      owner: owner, name: name, kind: kind, position: lines.position(of: node))
    member.traits = traits(node.modifiers, node.attributes)
    member.type = signature.returnClause.map { spell($0.type) }
    member.parameters = signature.parameterClause.parameters.map {
      .init(label: $0.firstName.plainText, type: spell($0.type))
    }
    let takesAutoclosure = signature.parameterClause.parameters.contains {
      $0.type.as(AttributedTypeSyntax.self)?.attributes.names.contains("autoclosure") == true
    }
    if takesAutoclosure { member.traits.insert(.takesAutoclosure) }
    if member.traits.contains(.isPublic) { markPublic(signature) }
    members.append(member)
  }

  mutating func add(_ node: VariableDeclSyntax, mayWire: Bool) {
    var shared = traits(node.modifiers, node.attributes)
    let attributes = node.attributes.names
    for binding in node.bindings {
      guard let name = binding.name else { continue }
      var member = MemberFact(
        owner: owner, name: name, kind: .property, position: lines.position(of: binding))
      let value = binding.initializer?.value
      member.type =
        binding.typeAnnotation.map { TypeSpelling()($0.type) } ?? value.flatMap(Self.evidentType)
      let getter = binding.getter
      if getter == nil { shared.insert(.isStored) }
      member.traits = shared
      let isConstant = node.bindingSpecifier.text == "let" && value != nil
      if getter == nil, !isConstant, !shared.contains(.isStatic),
        !attributes.contains(where: { $0.lastComponent == "Injected" })
      {
        member.traits.insert(.isMemberwise)
      }
      if shared.contains(.isPublic), let annotation = binding.typeAnnotation {
        markPublic(annotation)
      }
      if mayWire {
        addWiring(to: &member, from: getter?.result ?? value, attributes: node.attributes)
      }
      members.append(member)
    }
  }

  private static func evidentType(of value: ExprSyntax) -> String? {
    value.is(StringLiteralExprSyntax.self) ? "String" : TypeSpelling().made(by: value)
  }

  /// Notes what a property is if it is a container, a key's accessor or default, or a factory.
  private func addWiring(
    to member: inout MemberFact, from result: ExprSyntax?, attributes: AttributeListSyntax
  ) {
    if attributes.injectsContainer { member.container = .current }
    guard let result else { return }
    if member.name == "liveValue" { member.implementation = TypeSpelling().made(by: result) }
    if owner.lastComponent == "InjectedValues" {
      member.key = result.as(SubscriptCallExprSyntax.self)?.arguments.unlabeledFirst.map(
        TypeSpelling().metatype)
    } else if member.factoryValueType != nil {
      var core = result
      while let base = (core.as(FunctionCallExprSyntax.self)?.calledExpression ?? core).access?
        .base,
        !["self", "Crosswire"].contains(base.identifier)
      {
        core = base
      }
      guard let call = core.as(FunctionCallExprSyntax.self) else { return }
      let made = call.trailingClosure?.statements.result
      if call.calleeName == "promised" { member.traits.insert(.isPromise) }
      if made?.is(NilLiteralExprSyntax.self) == true { member.traits.insert(.defaultsToNil) }
      member.implementation = made.flatMap(TypeSpelling().made)
    } else if member.container == nil {
      member.container = ReceiverLookup(owner: owner).evident(result, boundTo: member.name)
    }
  }

  private mutating func markPublic(_ node: some SyntaxProtocol) {
    publicSignature = node.position.utf8Offset..<node.endPosition.utf8Offset
  }

  private func path(of name: String) -> String { open.isEmpty ? name : "\(owner).\(name)" }

  private func traits(_ modifiers: DeclModifierListSyntax, _ attributes: AttributeListSyntax)
    -> Traits
  {
    var traits: Traits = open.last?.kind == .extension ? .isInExtension : []
    if let outer = open.last, outer.kind == .extension || outer.kind == .protocol {
      traits.formUnion(outer.traits.intersection(.isPublic))
    }
    for word in modifiers.filter({ $0.detail == nil }).map(\.name.text) + attributes.names {
      switch word {
      case "public", "open": traits.insert(.isPublic)
      case "package": traits.insert(.isPackage)
      case "private", "fileprivate": traits.insert(.isPrivate)
      case "static", "class": traits.insert(.isStatic)
      case "main", "UIApplicationMain", "NSApplicationMain": traits.insert(.isMain)
      case "Reducer": traits.insert(.isReducer)
      case "override", "objc", "IBAction", "_cdecl", "dynamic": traits.insert(.isCalledIndirectly)
      default: break
      }
    }
    return traits
  }
}

extension MemberFact {
  var takesContainer: Bool {
    ["Container", "DIContainer"].contains(parameters?.first?.type.lastComponent)
  }

  /// `T`, for a property of type `Factory<T>` or `ParameterFactory<A, T>`.
  var factoryValueType: String? {
    guard kind == .property, let type, type.hasSuffix(">"),
      ["Factory", "ParameterFactory"].contains(type.withoutGenericArguments.lastComponent)
    else { return nil }
    return type.genericArguments.last
  }
}
