import SwiftSyntax

/// Walks a file once. It keeps track of the enclosing declarations and notes the names in use, and
/// hands declarations to `Declarations` and anything that may be wiring to `UseCollector`.
final class FactsCollector: SyntaxVisitor {
  /// Chains such as `a.b.c` and `else if` nest without counting toward the parser's own limit.
  private static let depthLimit = 2000

  private var declarations: Declarations
  private let uses: UseCollector?
  private var facts = FileFacts()
  private let lines: LineTable
  /// The names used by the file itself and by each open member.
  private var references: [NameUses] = [NameUses()]
  private var openMembers: [(node: SyntaxIdentifier, index: Int)] = []
  /// The conditions around the current node, each no wider than the one before.
  private var conditions: [(when: NameUses.Condition, platforms: Platforms)] = [(.always, .all)]
  private var chainDepth = 0
  private(set) var isTooDeep = false

  init(lines: LineTable, uses: UseCollector?) {
    self.lines = lines
    declarations = Declarations(lines: lines)
    self.uses = uses
    super.init(viewMode: .sourceAccurate)
  }

  func finish() -> FileFacts {
    (facts.types, facts.members) = (declarations.types, declarations.members)
    facts.references = references[0].packed
    facts.lineCount = lines.count
    facts.uses = uses?.finish(members: facts.members) ?? []
    return facts
  }

  private var scope: Scope { Scope(owner: declarations.owner, member: openMembers.last?.index) }

  // MARK: Declarations

  override func visit(_ node: ImportDeclSyntax) -> SyntaxVisitorContinueKind {
    guard let name = node.path.first?.name else { return .skipChildren }
    let attributes = node.attributes.names
    facts.imports.append(
      ImportFact(
        module: name.plainText, position: lines.position(of: name),
        isExported: attributes.contains("_exported"),
        isTestable: attributes.contains("testable")))
    return .skipChildren
  }

  override func visit(_ node: StructDeclSyntax) -> SyntaxVisitorContinueKind { open(node, .struct) }
  override func visit(_ node: ClassDeclSyntax) -> SyntaxVisitorContinueKind { open(node, .class) }
  override func visit(_ node: EnumDeclSyntax) -> SyntaxVisitorContinueKind { open(node, .enum) }
  override func visit(_ node: ActorDeclSyntax) -> SyntaxVisitorContinueKind { open(node, .actor) }
  override func visit(_ node: ProtocolDeclSyntax) -> SyntaxVisitorContinueKind {
    open(node, .protocol)
  }
  override func visit(_ node: ExtensionDeclSyntax) -> SyntaxVisitorContinueKind {
    open(node, .extension)
  }

  override func visitPost(_ node: MemberBlockSyntax) {
    declarations.closeType()
    conditions.removeLast()
  }

  private func open(_ node: some DeclGroupSyntax, _ kind: TypeFact.Kind)
    -> SyntaxVisitorContinueKind
  {
    let (when, platforms) = conditions[conditions.count - 1]
    declarations.openType(node, kind, on: platforms, isDebugOnly: when >= .inDebug)
    for attribute in node.attributes.compactMap({ $0.as(AttributeSyntax.self) }) {
      noteMacro(attribute.name, at: attribute, given: node)
    }
    enter(node.isPreviewProvider ? .inPreview : .always)
    return .visitChildren
  }

  override func visit(_ node: TypeAliasDeclSyntax) -> SyntaxVisitorContinueKind {
    // `Surroundings` reads the local ones.
    if openMembers.isEmpty || node.parent?.is(MemberBlockItemSyntax.self) == true {
      declarations.add(node)
    }
    return .visitChildren
  }

  override func visit(_ node: AssociatedTypeDeclSyntax) -> SyntaxVisitorContinueKind {
    declarations.addPlaceholder(node.name)
    return .visitChildren
  }

  override func visit(_ node: FunctionDeclSyntax) -> SyntaxVisitorContinueKind {
    open(node) { $0.add(node) }
  }

  override func visit(_ node: InitializerDeclSyntax) -> SyntaxVisitorContinueKind {
    open(node) { $0.add(node) }
  }

  override func visit(_ node: SubscriptDeclSyntax) -> SyntaxVisitorContinueKind {
    open(node) { $0.add(node) }
  }

  override func visit(_ node: VariableDeclSyntax) -> SyntaxVisitorContinueKind {
    // A local variable is part of the member around it.
    if openMembers.isEmpty || node.parent?.is(MemberBlockItemSyntax.self) == true {
      _ = open(node) { [uses] in $0.add(node, uses: uses) }
    }
    uses?.read(node, in: scope)
    return .visitChildren
  }

  override func visitPost(_ node: FunctionDeclSyntax) { close(node) }
  override func visitPost(_ node: InitializerDeclSyntax) { close(node) }
  override func visitPost(_ node: SubscriptDeclSyntax) { close(node) }
  override func visitPost(_ node: VariableDeclSyntax) { close(node) }

  private func open(_ node: some SyntaxProtocol, _ add: (inout Declarations) -> Void)
    -> SyntaxVisitorContinueKind
  {
    let index = declarations.members.count
    add(&declarations)
    if declarations.members.count > index {
      openMembers.append((node.id, index))
      references.append(NameUses())
    }
    return .visitChildren
  }

  private func close(_ node: some SyntaxProtocol) {
    guard let (id, index) = openMembers.last, id == node.id else { return }
    openMembers.removeLast()
    let used = references.removeLast()
    declarations.members[index].references = used.packed
    if used.hasOwnContainer, node.is(VariableDeclSyntax.self), declarations.owner.isEmpty {
      references[0].hasOwnContainer = true
    }
    if used.names.contains(where: \.isBootstrap) {
      declarations.members[index].traits.insert(.callsBootstrap)
    }
  }

  // MARK: Names

  override func visit(_ node: IdentifierTypeSyntax) -> SyntaxVisitorContinueKind {
    // To extend a type is not to use it.
    let isExtended = node.parent?.is(ExtensionDeclSyntax.self) == true
    mention(node.name, isUse: !isExtended)
    return .visitChildren
  }

  override func visit(_ node: MemberTypeSyntax) -> SyntaxVisitorContinueKind {
    if isModule(node.baseType.as(IdentifierTypeSyntax.self)?.name.text) {
      mention(node.name)
    } else if node.parent?.is(ExtensionDeclSyntax.self) != true {
      refer(to: node.name.plainText)
    }
    return .visitChildren
  }

  override func visit(_ node: DeclReferenceExprSyntax) -> SyntaxVisitorContinueKind {
    if node.baseName.plainText.isCapitalized {
      mention(node.baseName)
      if uses != nil, node.parent?.is(FunctionCallExprSyntax.self) == true {
        refer(to: NameUses.made(node.baseName.plainText))
      }
    } else {
      refer(to: ExprSyntax(node).calledName(node.baseName.plainText))
      uses?.read(name: node.baseName.plainText, of: nil, at: ExprSyntax(node), in: scope)
    }
    return .skipChildren
  }

  override func visit(_ node: MemberAccessExprSyntax) -> SyntaxVisitorContinueKind {
    let name = node.declName.baseName.plainText
    let base = node.base.flatMap {
      ($0.as(GenericSpecializationExprSyntax.self)?.expression ?? $0).access?.name
    }
    if name.isCapitalized {
      if isModule(base) { mention(node.declName.baseName) }
      refer(to: name)
    } else {
      let isOnSomeType =
        node.base == nil || node.base?.as(FunctionCallExprSyntax.self)?.calleeName == "type"
      let owner = isOnSomeType ? "*" : base?.isCapitalized == true ? base ?? "" : ""
      refer(to: owner + "." + ExprSyntax(node).calledName(name))
    }
    if name == "module", let use = BundleUse(node, lines: lines) { facts.bundleUses.append(use) }
    if let base = node.base { uses?.read(name: name, of: base, at: ExprSyntax(node), in: scope) }
    if descend() == .visitChildren, let base = node.base { walk(base) }
    return .skipChildren
  }

  private func isModule(_ name: String?) -> Bool { facts.imports.contains { $0.module == name } }

  private func mention(_ token: TokenSyntax, isUse: Bool = true) {
    let (name, position) = (token.plainText, lines.position(of: token))
    facts.packedMentions += "\(name) \(position.line) \(position.column)\n"
    if isUse { refer(to: name) }
  }

  private func refer(to name: String) {
    let (when, platforms) = conditions[conditions.count - 1]
    references[references.count - 1].add(name, under: when, on: platforms)
  }

  private func noteMacro(_ name: String, at node: some SyntaxProtocol, given: some SyntaxProtocol) {
    guard uses != nil, let use = MacroUse(named: name, at: node, given: given, lines: lines) else {
      return
    }
    facts.macros.append(use)
  }

  // MARK: Expressions and branches

  override func visit(_ node: FunctionCallExprSyntax) -> SyntaxVisitorContinueKind {
    // To ask about a type runs its code no more than a preview does.
    enter(uses?.vocabulary.inquiries.contains(node.calleeName ?? "") == true ? .inPreview : .always)
    uses?.read(node, in: scope)
    if uses != nil, node.makesContainer {
      references[references.count - 1].hasOwnContainer = true
    }
    if let task = TaskFact(node, member: openMembers.last?.index, lines: lines) {
      facts.unawaitedTasks.append(task)
    }
    return descend()
  }

  override func visit(_ node: SubscriptCallExprSyntax) -> SyntaxVisitorContinueKind {
    if node.hasMetatype { refer(to: Value.subscriptName) }
    uses?.read(node, in: scope)
    return descend()
  }

  override func visit(_ node: PostfixOperatorExprSyntax) -> SyntaxVisitorContinueKind {
    uses?.read(operator: node.operator.text, on: node.expression, with: nil, in: scope)
    return .visitChildren
  }

  override func visit(_ node: BinaryOperatorExprSyntax) -> SyntaxVisitorContinueKind {
    if uses?.vocabulary.names.contains(node.operator.text) == true,
      let operands = node.parent?.as(ExprListSyntax.self).map(Array.init),
      let index = operands.firstIndex(of: ExprSyntax(node)), index > 0, index + 1 < operands.count
    {
      uses?.read(
        operator: node.operator.text, on: operands[index - 1], with: operands[index + 1], in: scope)
    }
    return .skipChildren
  }

  override func visit(_ node: IfExprSyntax) -> SyntaxVisitorContinueKind {
    enter(.inBranch)
    return descend()
  }

  override func visit(_ node: SwitchCaseSyntax) -> SyntaxVisitorContinueKind { enter(.inBranch) }
  override func visit(_ node: GuardStmtSyntax) -> SyntaxVisitorContinueKind { enter(.inBranch) }
  override func visit(_ node: CatchClauseSyntax) -> SyntaxVisitorContinueKind { enter(.inBranch) }

  override func visit(_ node: MacroExpansionExprSyntax) -> SyntaxVisitorContinueKind {
    noteMacro(node.macroName.text, at: node, given: node)
    return enter(node.isPreview ? .inPreview : .always)
  }

  override func visit(_ node: MacroExpansionDeclSyntax) -> SyntaxVisitorContinueKind {
    noteMacro(node.macroName.text, at: node, given: node)
    return enter(node.isPreview ? .inPreview : .always)
  }

  override func visit(_ node: IfConfigClauseSyntax) -> SyntaxVisitorContinueKind {
    enter(node.needsDebug ? .inDebug : .inBranch, on: node.platforms)
    if node.condition?.trimmedDescription != "false", let elements = node.elements {
      walk(elements)
    }
    return .skipChildren
  }

  override func visitPost(_ node: MemberAccessExprSyntax) { chainDepth -= 1 }
  override func visitPost(_ node: SubscriptCallExprSyntax) { chainDepth -= 1 }
  override func visitPost(_ node: SwitchCaseSyntax) { conditions.removeLast() }
  override func visitPost(_ node: GuardStmtSyntax) { conditions.removeLast() }
  override func visitPost(_ node: CatchClauseSyntax) { conditions.removeLast() }
  override func visitPost(_ node: MacroExpansionExprSyntax) { conditions.removeLast() }
  override func visitPost(_ node: MacroExpansionDeclSyntax) { conditions.removeLast() }
  override func visitPost(_ node: IfConfigClauseSyntax) { conditions.removeLast() }

  override func visitPost(_ node: FunctionCallExprSyntax) {
    conditions.removeLast()
    chainDepth -= 1
  }

  override func visitPost(_ node: IfExprSyntax) {
    conditions.removeLast()
    chainDepth -= 1
  }

  @discardableResult
  private func enter(_ condition: NameUses.Condition, on platforms: Platforms = .all)
    -> SyntaxVisitorContinueKind
  {
    let outer = conditions[conditions.count - 1]
    conditions.append((max(condition, outer.when), platforms.intersection(outer.platforms)))
    return .visitChildren
  }

  private func descend() -> SyntaxVisitorContinueKind {
    chainDepth += 1
    if chainDepth > Self.depthLimit { isTooDeep = true }
    return isTooDeep ? .skipChildren : .visitChildren
  }
}

extension ExprSyntax {
  /// How `NameUses` lists the `name` that this expression ends in.
  fileprivate func calledName(_ name: String) -> String {
    guard name == "register", let call = parent?.as(FunctionCallExprSyntax.self) else {
      return name
    }
    let isTyped =
      call.arguments.first.map { $0.expression.trimmedDescription.hasSuffix(".self") }
      ?? (call.trailingClosure != nil)
    return isTyped ? NameUses.typedRegister : name
  }
}

extension FunctionCallExprSyntax {
  fileprivate var makesContainer: Bool {
    arguments.first?.label?.text == "parent"
      || ["Container", "DIContainer", "withInjectedValues"].contains(calledExpression.identifier)
  }
}

extension String {
  var isBootstrap: Bool { self == "Container.bootstrap" || self == "DIContainer.bootstrap" }
}
