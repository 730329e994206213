import SwiftSyntax

/// Collects a file's types and members.
struct Declarations {
  private(set) var types: [TypeFact] = []
  var members: [MemberFact] = []
  private var open: [TypeFact] = []
  private let lines: LineTable

  init(lines: LineTable) { self.lines = lines }

  var owner: String { open.last?.path ?? "" }

  mutating func openType(
    _ node: some DeclGroupSyntax, _ kind: TypeFact.Kind, on platforms: Platforms, isDebugOnly: Bool
  ) {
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
    if isDebugOnly { type.traits.insert(.isDebugOnly) }
    type.platforms = platforms == .all ? nil : platforms
    type.equalities = node.genericWhereClause?.requirements.compactMap {
      $0.requirement.as(SameTypeRequirementSyntax.self).map {
        [$0.leftType.trimmedDescription, $0.rightType.trimmedDescription]
      }
    }
    let generics = node.asProtocol((any WithGenericParametersSyntax).self)?.genericParameterClause
    type.genericParameters = generics?.parameters.map(\.name.plainText)
    types.append(type)
    open.append(type)
    for parameter in generics?.parameters ?? [] { addPlaceholder(parameter.name) }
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
        inherited: [TypeSpelling(node.genericParameterClause)(node.initializer.value)],
        genericParameters: node.genericParameterClause?.parameters.map(\.name.text)))
  }

  mutating func add(_ node: FunctionDeclSyntax) {
    add(
      node.name.plainText, .function, node, node.signature.parameterClause,
      node.signature.returnClause)
  }

  mutating func add(_ node: InitializerDeclSyntax) {
    add("init", .initializer, node, node.signature.parameterClause, nil)
  }

  mutating func add(_ node: SubscriptDeclSyntax) {
    add(Value.subscriptName, .function, node, node.parameterClause, node.returnClause)
  }

  private mutating func add(
    _ name: String, _ kind: MemberFact.Kind,
    _ node: some WithModifiersSyntax & WithAttributesSyntax & WithGenericParametersSyntax,
    _ clause: FunctionParameterClauseSyntax, _ result: ReturnClauseSyntax?
  ) {
    let spell = TypeSpelling(node.genericParameterClause)
    var member = MemberFact(
      owner: owner, name: name, kind: kind, position: lines.position(of: node))
    member.traits = traits(node.modifiers, node.attributes, type: result?.type)
    member.type = result.map { spell($0.type) }
    member.parameters = clause.parameters.map { parameter in
      let isLazy =
        parameter.type.as(AttributedTypeSyntax.self)?.attributes.names.contains("autoclosure")
        == true
      if isLazy { member.traits.insert(.takesAutoclosure) }
      let (type, fallback) = (spell(parameter.type), parameter.defaultValue?.value)
      let isLabelled = name != Value.subscriptName || parameter.secondName != nil
      return MemberFact.Parameter(
        label: isLabelled ? parameter.firstName.plainText : "_",
        type: isLazy ? type.signature?.result ?? type : type,
        fallback: fallback?.is(NilLiteralExprSyntax.self) == true
          ? .nothing
          : fallback.map { Value($0.as(StringLiteralExprSyntax.self)) ?? .unknown }
            ?? parameter.ellipsis.map { _ in .unknown })
    }
    members.append(member)
  }

  mutating func add(_ node: VariableDeclSyntax, uses: UseCollector?) {
    let wrapper = node.attributes.lazy.compactMap { $0.as(AttributeSyntax.self) }.first {
      uses?.vocabulary.hasAttribute($0.name) == true
    }
    let isSetByWrapper = node.attributes.contains {
      $0.as(AttributeSyntax.self).map { $0.name.isCapitalized && $0.arguments != nil } == true
    }
    for binding in node.bindings {
      guard let name = binding.name else { continue }
      let (annotation, value) = (binding.typeAnnotation, binding.initializer?.value)
      var member = MemberFact(
        owner: owner, name: name, kind: .property, position: lines.position(of: binding))
      member.type = annotation.map { TypeSpelling()($0.type) } ?? value.flatMap(Self.evidentType)
      member.traits = traits(node.modifiers, node.attributes, type: annotation?.type)
      let (isStored, isLet) = (binding.getter == nil, node.bindingSpecifier.text == "let")
      let found: [(Traits, Bool)] = [
        (.isStored, isStored), (.isConstant, isLet), (.isInferred, annotation == nil),
        (
          .isMemberwise,
          isStored && !(isLet && value != nil) && !member.traits.contains(.isStatic)
            && wrapper == nil
        ),
        (
          .isOpaque,
          annotation?.type.as(SomeOrAnyTypeSyntax.self)?.someOrAnySpecifier.text == "some"
        ),
        (.hasDefault, value != nil || isSetByWrapper || !isLet && member.type?.wrappedType != nil),
      ]
      member.traits.formUnion(Traits(found.filter(\.1).map(\.0)))
      if let wrapper {
        member.value = .use(wrapper.useID)
      } else if let uses, Self.hasValueThatMatters(member, value, uses.vocabulary) {
        member.value = uses.value(of: binding)
      }
      members.append(member)
    }
  }

  private static func evidentType(of value: ExprSyntax) -> String? {
    switch value.kind {
    case .stringLiteralExpr: "String"
    case .integerLiteralExpr: "Int"
    case .floatLiteralExpr: "Double"
    case .booleanLiteralExpr: "Bool"
    default: TypeSpelling().made(by: value)
    }
  }

  /// It may be a container, a factory, a key's accessor or a name, or its type is not plain to see.
  private static func hasValueThatMatters(
    _ member: MemberFact, _ value: ExprSyntax?, _ vocabulary: Vocabulary
  ) -> Bool {
    guard let type = member.type else { return true }
    return ["ontainer", "Factory", "Name", "Scope"].contains(where: type.contains) || type == "Self"
      || vocabulary.bags.contains(member.owner.lastComponent)
      || vocabulary.properties.contains(member.name)
      || type == "String" && member.traits.contains(.isConstant)
      || member.traits.contains(.isInferred) && value?.is(MemberAccessExprSyntax.self) == true
  }

  private func path(of name: String) -> String { open.isEmpty ? name : "\(owner).\(name)" }

  private func traits(
    _ modifiers: DeclModifierListSyntax, _ attributes: AttributeListSyntax, type: TypeSyntax? = nil
  )
    -> Traits
  {
    var traits: Traits = open.last?.kind == .extension ? .isInExtension : []
    if type?.is(ImplicitlyUnwrappedOptionalTypeSyntax.self) == true { traits.insert(.isUnwrapped) }
    if let outer = open.last, outer.kind == .extension || outer.kind == .protocol {
      traits.formUnion(outer.traits.intersection(.isPublic))
    }
    for word in Array(modifiers).filter({ $0.detail == nil }).map(\.name.text) + attributes.names {
      switch word {
      case "public", "open": traits.insert(.isPublic)
      case "package": traits.insert(.isPackage)
      case "private", "fileprivate": traits.insert(.isPrivate)
      case "static", "class": traits.insert(.isStatic)
      case "main", "UIApplicationMain", "NSApplicationMain": traits.insert(.isMain)
      case "convenience": traits.insert(.isConvenience)
      case "propertyWrapper": traits.insert(.isPropertyWrapper)
      case "MainActor": traits.insert(.isMainActor)
      case "nonisolated": traits.insert(.isNonisolated)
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
}
