import SwiftSyntax

extension SkeletonWriter {
  func write(_ declaration: DeclSyntax) {
    switch declaration.as(DeclSyntaxEnum.self) {
    case .variableDecl(let variable): write(variable)
    case .functionDecl(let function):
      let effects = function.signature.effectSpecifiers
      let traits: Traits = effects?.asyncSpecifier == nil ? [] : .isAsync
      amend(traits: effects?.throwsClause == nil ? traits : traits.union(.isThrowing)) {
        write(function: function.name.plainText, function, function.signature.parameterClause) {
          write(annotation: function.signature.returnClause?.type)
          function.body.map { write(block: $0.statements) }
        }
      }
    case .initializerDecl(let function):
      amend(traits: function.optionalMark == nil ? [] : .isFailable) {
        write(function: "init", function, function.signature.parameterClause) {
          function.body.map { write(block: $0.statements) }
        }
      }
    case .subscriptDecl(let function):
      write(function: Node.subscriptName, function, function.parameterClause) {
        write(annotation: function.returnClause.type)
        write(function.accessorBlock)
      }
    case .deinitializerDecl(let function):
      node(.function, "deinit", traits: .isDynamic, at: function.positionAfterSkippingLeadingTrivia)
      {
        function.body.map { write(block: $0.statements) }
      }
    case .structDecl(let type): write(.struct, type, type.name, type.genericParameterClause)
    case .classDecl(let type): write(.class, type, type.name, type.genericParameterClause)
    case .enumDecl(let type): write(.enum, type, type.name, type.genericParameterClause)
    case .actorDecl(let type): write(.actor, type, type.name, type.genericParameterClause)
    case .protocolDecl(let type): write(.protocol, type, type.name, nil)
    case .extensionDecl(let type): write(.extension, type, nil, nil)
    case .typeAliasDecl(let alias):
      node(
        .alias, alias.name.plainText, traits: Self.traits(alias.modifiers, alias.attributes),
        at: alias.name.positionAfterSkippingLeadingTrivia
      ) {
        write(alias.genericParameterClause)
        write(annotation: alias.initializer.value)
      }
    case .associatedTypeDecl(let type):
      node(.genericParameter, type.name.plainText) {
        type.inheritanceClause?.inheritedTypes.first.map { write($0.type) }
      }
    case .enumCaseDecl(let cases): cases.elements.forEach(write)
    case .ifConfigDecl(let directive): write(directive)
    case .macroExpansionDecl(let macro): write(macro: macro)
    case .importDecl(let line):
      guard let name = line.path.first?.name else { return }
      let attributes = line.attributes.names
      imports.append(
        ImportFact(
          module: name.plainText, position: lines.position(of: name),
          isExported: attributes.contains("_exported"), isTestable: attributes.contains("testable"),
          conditions: conditions)
      )
    default: break
    }
  }

  func write(annotation: TypeSyntax?) {
    if let annotation { node(.annotation) { write(annotation) } }
  }

  private func write(
    _ kind: Node.Kind, _ type: some DeclGroupSyntax, _ name: TokenSyntax?,
    _ generics: GenericParameterClauseSyntax?
  ) {
    let extended = type.as(ExtensionDeclSyntax.self)?.extendedType
    let inherited = type.inheritanceClause?.inheritedTypes.map(\.type) ?? []
    var traits = Self.traits(type.modifiers, type.attributes)
    if inherited.contains(where: { ["Reducer", "ReducerProtocol"].contains($0.trimmedDescription) })
    {
      traits.insert(.isReducer)
    }
    node(
      kind, name?.plainText ?? String(extended?.trimmedDescription.prefix { $0 != "<" } ?? ""),
      traits: traits, at: (name.map(Syntax.init) ?? Syntax(type)).positionAfterSkippingLeadingTrivia
    ) {
      write(annotation: extended)
      write(type.attributes)
      write(generics)
      write(type.genericWhereClause)
      for supertype in inherited { node(.inherited) { write(supertype) } }
      for member in type.memberBlock.members { write(member.decl) }
      node(.end, at: type.memberBlock.rightBrace.positionAfterSkippingLeadingTrivia)
    }
  }

  private func write(
    function name: String,
    _ function: some WithModifiersSyntax & WithAttributesSyntax & WithGenericParametersSyntax,
    _ clause: FunctionParameterClauseSyntax, body: () -> Void
  ) {
    node(
      .function, name, traits: Self.traits(function.modifiers, function.attributes),
      at: function.positionAfterSkippingLeadingTrivia
    ) {
      write(function.attributes)
      write(function.genericParameterClause)
      write(function.genericWhereClause)
      for parameter in clause.parameters {
        let label = parameter.firstName.plainText
        let isLabelled = label != "_" && (name != Node.subscriptName || parameter.secondName != nil)
        let isVariadic =
          parameter.ellipsis != nil || parameter.type.is(PackExpansionTypeSyntax.self)
        var traits: Traits = isVariadic ? .isVariadic : []
        if parameter.type.as(AttributedTypeSyntax.self)?.attributes.names.contains("autoclosure")
          == true
        {
          traits.insert(.isAutoclosure)
        }
        node(
          .parameter, parameter.secondName?.plainText ?? label, label: isLabelled ? label : "",
          traits: traits
        ) {
          write(annotation: parameter.type)
          if let fallback = parameter.defaultValue { node(.initial) { write(fallback.value) } }
        }
      }
      body()
    }
  }

  private func write(_ variable: VariableDeclSyntax) {
    var traits = Self.traits(variable.modifiers, variable.attributes)
    if variable.bindingSpecifier.tokenKind == .keyword(.let) { traits.insert(.isConstant) }
    for binding in variable.bindings {
      guard let name = binding.name ?? (binding.pattern.is(WildcardPatternSyntax.self) ? "_" : nil)
      else {
        let traits = variable.bindingSpecifier.bindingTraits
        write(match: binding.pattern, binding.initializer?.value, traits: traits)
        continue
      }
      node(.variable, name, traits: traits, at: binding.positionAfterSkippingLeadingTrivia) {
        write(variable.attributes)
        write(annotation: binding.typeAnnotation?.type)
        if let value = binding.initializer?.value { node(.initial) { write(value) } }
        write(binding.accessorBlock)
      }
    }
  }

  private func write(_ accessors: AccessorBlockSyntax?) {
    switch accessors?.accessors {
    case .getter(let body): write(block: body)
    case .accessors(let list):
      for accessor in list {
        guard let body = accessor.body?.statements else { continue }
        if ["get", "_read"].contains(accessor.accessorSpecifier.text) {
          write(block: body)
        } else {
          node(.setter, accessor.parameters?.name.plainText ?? "newValue") { write(block: body) }
        }
      }
    default: break
    }
  }

  private func write(_ element: EnumCaseElementSyntax) {
    node(
      .enumCase, element.name.plainText, traits: .isStatic,
      at: element.positionAfterSkippingLeadingTrivia
    ) {
      if let raw = element.rawValue { node(.initial) { write(raw.value) } }
      for parameter in element.parameterClause?.parameters ?? [] {
        let label = parameter.firstName?.plainText ?? "_"
        node(.parameter, label: label == "_" ? "" : label) {
          write(annotation: parameter.type)
          if let fallback = parameter.defaultValue { node(.initial) { write(fallback.value) } }
        }
      }
    }
  }

  /// Only those that may be a property wrapper, a result builder or a macro.
  private func write(_ attributes: AttributeListSyntax) {
    for case .attribute(let attribute) in attributes {
      let name = attribute.name
      guard name.isCapitalized, name != "MainActor", !name.hasPrefix("IB") else { continue }
      node(.attribute, name, at: attribute.positionAfterSkippingLeadingTrivia) {
        write(attribute.attributeName)
        attribute.arguments?.as(LabeledExprListSyntax.self).map(write)
      }
    }
  }

  private func write(_ generics: GenericParameterClauseSyntax?) {
    guard let generics else { return }
    for parameter in generics.parameters {
      node(.genericParameter, parameter.name.plainText) { parameter.inheritedType.map(write) }
    }
  }

  private func write(_ clause: GenericWhereClauseSyntax?) {
    guard let clause else { return }
    for requirement in clause.requirements {
      if let bound = requirement.requirement.as(ConformanceRequirementSyntax.self) {
        node(.bound, bound.leftType.trimmedDescription) { write(bound.rightType) }
      }
      guard let same = requirement.requirement.as(SameTypeRequirementSyntax.self),
        let left = same.leftType.as(TypeSyntax.self), let right = same.rightType.as(TypeSyntax.self)
      else { continue }
      node(.sameType) { [left, right].forEach(write) }
    }
  }

  private static func traits(_ modifiers: DeclModifierListSyntax, _ attributes: AttributeListSyntax)
    -> Traits
  {
    var traits: Traits = []
    for word in Array(modifiers).filter({ $0.detail == nil }).map(\.name.text) + attributes.names {
      switch word {
      case "public", "open": traits.insert(.isPublic)
      case "package": traits.insert(.isPackage)
      case "private", "fileprivate": traits.insert(.isPrivate)
      case "static", "class": traits.insert(.isStatic)
      case "lazy", "async": traits.insert(.isLazy)
      case "mutating": traits.insert(.isMutating)
      case "weak": traits.insert(.isWeak)
      case "override": traits.insert(.isOverride)
      case "main", "UIApplicationMain", "NSApplicationMain": traits.insert(.isMain)
      case "convenience": traits.insert(.isConvenience)
      case "propertyWrapper": traits.insert(.isPropertyWrapper)
      case "MainActor": traits.insert(.isMainActor)
      case "nonisolated": traits.insert(.isNonisolated)
      case "Reducer": traits.insert(.isReducer)
      case "objc", "objcMembers", "IBAction", "IBSegueAction", "IBOutlet", "_cdecl", "dynamic":
        traits.insert(.isDynamic)
      default: break
      }
    }
    return traits
  }
}
