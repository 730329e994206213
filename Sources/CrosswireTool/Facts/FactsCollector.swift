import SwiftSyntax

/// Walks a file once. It keeps track of the enclosing declarations and notes the names in use, and
/// hands declarations to `Declarations` and anything that may be wiring to `WiringCollector`.
final class FactsCollector: SyntaxVisitor {
  /// Chains such as `a.b.c` and `else if` nest without counting toward the parser's own limit.
  private static let depthLimit = 2000

  private var declarations: Declarations
  private var wiring: WiringCollector?
  private var facts = FileFacts()
  private let lines: LineTable
  /// The names used by the file itself and by each open member, and whether only under a condition.
  private var references: [[String: Bool]] = [[:]]
  private var openMembers: [(node: SyntaxIdentifier, index: Int)] = []
  private var branchDepth = 0
  private var chainDepth = 0
  private(set) var isTooDeep = false

  init(lines: LineTable, wiring: WiringCollector?) {
    self.lines = lines
    declarations = Declarations(lines: lines)
    self.wiring = wiring
    super.init(viewMode: .sourceAccurate)
  }

  func finish() -> FileFacts {
    (facts.types, facts.members) = (declarations.types, declarations.members)
    facts.references = Self.packed(references[0])
    facts.lineCount = lines.count
    wiring?.add(to: &facts)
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
  override func visitPost(_ node: MemberBlockSyntax) { declarations.closeType() }

  private func open(_ node: some DeclGroupSyntax, _ kind: TypeFact.Kind)
    -> SyntaxVisitorContinueKind
  {
    declarations.openType(node, kind)
    return .visitChildren
  }

  override func visit(_ node: TypeAliasDeclSyntax) -> SyntaxVisitorContinueKind {
    declarations.add(node)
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

  override func visit(_ node: VariableDeclSyntax) -> SyntaxVisitorContinueKind {
    // A local variable is part of the member around it.
    if openMembers.isEmpty || node.parent?.is(MemberBlockItemSyntax.self) == true {
      let mayWire = wiring != nil
      _ = open(node) { $0.add(node, mayWire: mayWire) }
    }
    wiring?.read(node, in: scope)
    return .visitChildren
  }

  override func visitPost(_ node: FunctionDeclSyntax) { close(node) }
  override func visitPost(_ node: InitializerDeclSyntax) { close(node) }
  override func visitPost(_ node: VariableDeclSyntax) { close(node) }

  private func open(_ node: some SyntaxProtocol, _ add: (inout Declarations) -> Void)
    -> SyntaxVisitorContinueKind
  {
    let index = declarations.members.count
    add(&declarations)
    if declarations.members.count > index {
      openMembers.append((node.id, index))
      references.append([:])
    }
    return .visitChildren
  }

  private func close(_ node: some SyntaxProtocol) {
    guard let (id, index) = openMembers.last, id == node.id else { return }
    openMembers.removeLast()
    let used = references.removeLast()
    declarations.members[index].references = Self.packed(used)
    if used.keys.contains(where: \.isBootstrap) {
      declarations.members[index].traits.insert(.callsBootstrap)
    }
  }

  private static func packed(_ references: [String: Bool]) -> String {
    references.map { $1 ? "?" + $0 : $0 }.sorted().joined(separator: "\n")
  }

  // MARK: Names

  override func visit(_ node: IdentifierTypeSyntax) -> SyntaxVisitorContinueKind {
    // To extend a type is not to use it.
    let isExtended = node.parent?.is(ExtensionDeclSyntax.self) == true
    mention(
      node.name, role: declarations.isInPublicSignature(node) ? .publicSignature : .type,
      isUse: !isExtended)
    return .visitChildren
  }

  override func visit(_ node: MemberTypeSyntax) -> SyntaxVisitorContinueKind {
    if isModule(node.baseType.as(IdentifierTypeSyntax.self)?.name.text) {
      mention(node.name, role: .type)
    }
    return .visitChildren
  }

  override func visit(_ node: DeclReferenceExprSyntax) -> SyntaxVisitorContinueKind {
    if node.baseName.plainText.isCapitalized {
      mention(node.baseName, role: .expression)
    } else {
      refer(to: node.baseName.plainText)
    }
    return .skipChildren
  }

  override func visit(_ node: MemberAccessExprSyntax) -> SyntaxVisitorContinueKind {
    let name = node.declName.baseName.plainText
    let base = node.base.flatMap { $0.access?.name }
    if name.isCapitalized, isModule(base) { mention(node.declName.baseName, role: .expression) }
    refer(
      to: name.isCapitalized
        ? name : base?.isCapitalized == true ? "\(base ?? "").\(name)" : "." + name)
    if name == "module", let use = BundleUse(node, lines: lines) { facts.bundleUses.append(use) }
    wiring?.read(node, in: scope)
    if descend() == .visitChildren, let base = node.base { walk(base) }
    return .skipChildren
  }

  private func isModule(_ name: String?) -> Bool { facts.imports.contains { $0.module == name } }

  private func mention(_ token: TokenSyntax, role: Mention.Role, isUse: Bool = true) {
    let (name, position) = (token.plainText, lines.position(of: token))
    facts.packedMentions += "\(name) \(position.line) \(position.column) \(role.rawValue)\n"
    if isUse { refer(to: name) }
  }

  private func refer(to name: String) {
    let index = references.count - 1
    if branchDepth == 0 || references[index][name] == nil {
      references[index][name] = branchDepth > 0
    }
  }

  // MARK: Expressions and branches

  override func visit(_ node: FunctionCallExprSyntax) -> SyntaxVisitorContinueKind {
    wiring?.read(node, in: scope)
    if let task = TaskFact(node, member: openMembers.last?.index, lines: lines) {
      facts.unawaitedTasks.append(task)
    }
    return descend()
  }

  override func visit(_ node: SubscriptCallExprSyntax) -> SyntaxVisitorContinueKind {
    wiring?.read(node, in: scope)
    return descend()
  }

  override func visit(_ node: IfExprSyntax) -> SyntaxVisitorContinueKind {
    branchDepth += 1
    return descend()
  }

  override func visit(_ node: SwitchCaseSyntax) -> SyntaxVisitorContinueKind {
    branchDepth += 1
    return .visitChildren
  }

  override func visit(_ node: IfConfigClauseSyntax) -> SyntaxVisitorContinueKind {
    branchDepth += 1
    if node.condition?.trimmedDescription != "false", let elements = node.elements {
      walk(elements)
    }
    return .skipChildren
  }

  override func visitPost(_ node: MemberAccessExprSyntax) { chainDepth -= 1 }
  override func visitPost(_ node: FunctionCallExprSyntax) { chainDepth -= 1 }
  override func visitPost(_ node: SubscriptCallExprSyntax) { chainDepth -= 1 }
  override func visitPost(_ node: SwitchCaseSyntax) { branchDepth -= 1 }
  override func visitPost(_ node: IfConfigClauseSyntax) { branchDepth -= 1 }

  override func visitPost(_ node: IfExprSyntax) {
    branchDepth -= 1
    chainDepth -= 1
  }

  private func descend() -> SyntaxVisitorContinueKind {
    chainDepth += 1
    if chainDepth > Self.depthLimit { isTooDeep = true }
    return isTooDeep ? .skipChildren : .visitChildren
  }
}

/// The declarations around a piece of code.
struct Scope {
  let owner: String
  let member: Int?
}

extension String {
  var isBootstrap: Bool { self == "Container.bootstrap" || self == "DIContainer.bootstrap" }
}
