import SwiftParser
import SwiftSyntax

/// A file as the pieces that could move on their own, with the names that each declares and uses.
struct Outline: Sendable {
  /// A top-level declaration, an extension that adds a conformance, or one member of any other.
  struct Piece: Sendable {
    enum Kind: Sendable { case object, value, `protocol`, helper, conformance, code }

    var kind: Kind
    /// For messages, as in `Date.isToday`.
    var title: String
    /// The top-level type that it is or extends.
    var type: String?
    var line: Int
    var lineCount: Int
    var isPublic: Bool = false
    var isPrivate: Bool = false
    var inherited: [String] = []
    var attributes: [String] = []
    /// What it adds to the module, or to the type that it extends.
    var declares: [Name] = []
    /// Those of a type's own body.
    var members: Set<String> = []
    /// Its parameters, variables and nested types, which hide other things of their names.
    var locals: Set<String> = []
    var uses: [Name] = []
    var hasSharedInstance: Bool = false

    var isType: Bool { kind == .object || kind == .value || kind == .protocol }
    var isEntryPoint: Bool {
      kind == .code || attributes.contains { $0 == "main" || $0.hasSuffix("ApplicationMain") }
    }
    var isView: Bool {
      inherited.contains { name in
        ["View", "ViewModifier", "Style", "Representable", "ViewController", "Cell", "Shape"]
          .contains(where: name.hasSuffix)
      }
    }
    /// An object that many can hold at once, and that changes under them.
    var isState: Bool {
      kind == .object
        && (hasSharedInstance || inherited.contains("ObservableObject")
          || attributes.contains("Observable"))
    }
  }

  struct Name: Sendable {
    enum Base: Equatable, Sendable {
      case none
      case type(String)
      case value
    }

    let text: String
    var base: Base = .none
    /// Those of a call or of a function's parameters.
    var labels: [String]?
    var line: Int = 0
  }

  private(set) var pieces: [Piece] = []
  private(set) var lineCount: Int = 0

  init(_ text: String, isMain: Bool) {
    var text = text
    let (tree, lines) = text.withUTF8 { (Parser.parse(source: $0), LineTable($0)) }
    lineCount = lines.count
    add(tree.statements.map { Syntax($0.item) }, extending: nil, lines: lines)
    for index in pieces.indices where !isMain && pieces[index].kind == .code {
      // A macro such as `#Preview`.
      pieces[index].kind = .helper
    }
  }

  private mutating func add(
    _ items: [Syntax], extending outer: ExtensionDeclSyntax?, lines: LineTable
  ) {
    func members(_ list: MemberBlockItemListSyntax?) -> [Syntax] {
      list?.map { Syntax($0.decl) } ?? []
    }
    for item in items where !item.is(ImportDeclSyntax.self) {
      if let branches = item.as(IfConfigDeclSyntax.self) {
        for elements in branches.clauses.compactMap(\.elements) {
          let statements = elements.as(CodeBlockItemListSyntax.self)?.map { Syntax($0.item) }
          add(
            statements ?? members(elements.as(MemberBlockItemListSyntax.self)), extending: outer,
            lines: lines)
        }
      } else if let group = item.as(ExtensionDeclSyntax.self), group.inheritanceClause == nil {
        add(members(group.memberBlock.members), extending: group, lines: lines)
      } else {
        pieces.append(Self.piece(item, extending: outer, lines: lines))
      }
    }
  }

  private static func piece(_ item: Syntax, extending outer: ExtensionDeclSyntax?, lines: LineTable)
    -> Piece
  {
    let reader = NameReader(lines: lines)
    let header = [
      outer.map { Syntax($0.extendedType) }, outer?.genericWhereClause.map(Syntax.init),
    ]
    for node in header.compactMap({ $0 }) + [item] { reader.walk(node) }
    let line = lines.position(of: item).line
    var piece = Piece(
      kind: .helper, title: "", line: line, lineCount: lines.position(at: item.end).line - line + 1,
      declares: item.declaredNames, locals: reader.locals, uses: reader.uses)
    let own = item.asProtocol((any WithModifiersSyntax).self)?.modifiers
    let modifiers = [own, outer?.modifiers].compactMap { $0 }.joined().filter { $0.detail == nil }
      .map(\.name.text)
    piece.isPublic = modifiers.contains { ["public", "open", "package"].contains($0) }
    piece.isPrivate = modifiers.contains { ["private", "fileprivate"].contains($0) }
    piece.attributes = item.asProtocol((any WithAttributesSyntax).self)?.attributes.names ?? []
    let group = item.asProtocol((any DeclGroupSyntax).self)
    piece.inherited = group?.inheritanceClause?.inheritedTypes.map(\.type.plainName) ?? []
    let body = group?.memberBlock.members.map { Syntax($0.decl) } ?? []
    let name = piece.declares.first?.text
    piece.title = name ?? "the code at line \(line)"
    if let extended = (outer ?? item.as(ExtensionDeclSyntax.self))?.extendedType {
      piece.type = extended.firstToken(viewMode: .sourceAccurate)?.plainText
      piece.title = "\(extended.plainName).\(piece.title)"
      guard outer == nil else { return piece }
      piece.kind = .conformance
      piece.title = "\(extended.plainName): \(piece.inherited.joined(separator: ", "))"
      piece.declares = body.flatMap(\.declaredNames)
    } else if group != nil || item.is(TypeAliasDeclSyntax.self) {
      let isObject = item.is(ClassDeclSyntax.self) || item.is(ActorDeclSyntax.self)
      piece.kind = isObject ? .object : item.is(ProtocolDeclSyntax.self) ? .protocol : .value
      piece.type = name
      piece.members = Set(body.flatMap(\.declaredNames).map(\.text))
      piece.hasSharedInstance = body.compactMap { $0.as(VariableDeclSyntax.self) }.contains {
        $0.modifiers.contains { $0.name.text == "static" }
          && ["shared", "current", "instance", "sharedInstance"].contains($0.bindings.first?.name)
      }
    } else if name == nil {
      piece.kind = .code
    }
    return piece
  }
}

extension TypeSyntax {
  fileprivate var plainName: String {
    (self.as(AttributedTypeSyntax.self)?.baseType ?? self).trimmedDescription
  }
}

extension Syntax {
  fileprivate var declaredNames: [Outline.Name] {
    func named(_ text: String, _ clause: FunctionParameterClauseSyntax) -> [Outline.Name] {
      let labels = clause.parameters.map {
        text == "subscript" && $0.secondName == nil ? "_" : $0.firstName.plainText
      }
      return [Outline.Name(text: text, labels: labels)]
    }
    if let node = self.as(FunctionDeclSyntax.self) {
      return named(node.name.plainText, node.signature.parameterClause)
    }
    if let node = self.as(InitializerDeclSyntax.self) {
      return named("init", node.signature.parameterClause)
    }
    if let node = self.as(SubscriptDeclSyntax.self) {
      return named("subscript", node.parameterClause)
    }
    let names =
      self.as(VariableDeclSyntax.self)?.bindings.compactMap(\.name)
      ?? self.as(EnumCaseDeclSyntax.self)?.elements.map(\.name.plainText)
      ?? asProtocol((any NamedDeclSyntax).self).map { [$0.name.plainText] }
    return (names ?? []).map { Outline.Name(text: $0) }
  }
}

private final class NameReader: SyntaxVisitor {
  private let lines: LineTable
  private(set) var uses: [Outline.Name] = []
  private(set) var locals: Set<String> = []

  init(lines: LineTable) {
    self.lines = lines
    super.init(viewMode: .sourceAccurate)
  }

  private func use(
    _ text: String, at node: some SyntaxProtocol, base: Outline.Name.Base = .none,
    arguments: LabeledExprListSyntax? = nil
  ) {
    uses.append(
      Outline.Name(
        text: text, base: base, labels: arguments?.labels, line: lines.position(of: node).line))
  }

  override func visitPost(_ node: IdentifierTypeSyntax) { use(node.name.plainText, at: node) }

  override func visitPost(_ node: MemberTypeSyntax) {
    use(node.name.plainText, at: node, base: .type(node.baseType.trimmedDescription))
  }

  override func visitPost(_ node: DeclReferenceExprSyntax) {
    let access = node.parent?.as(MemberAccessExprSyntax.self).flatMap {
      $0.declName.id == node.id ? $0 : nil
    }
    let whole = access.map(Syntax.init) ?? Syntax(node)
    let call = whole.parent?.as(FunctionCallExprSyntax.self).flatMap {
      $0.calledExpression.id == whole.id ? $0 : nil
    }
    let (name, receiver) = (node.baseName.plainText, access?.base?.identifier)
    let base: Outline.Name.Base =
      if let receiver, receiver.isCapitalized, receiver != "Self" {
        .type(receiver)
      } else if access != nil || node.parent?.is(KeyPathPropertyComponentSyntax.self) == true {
        .value
      } else {
        .none
      }
    use(name, at: node, base: base, arguments: call?.arguments)
    if name.isCapitalized, let call {
      use("init", at: node, base: .type(name), arguments: call.arguments)
    }
  }

  override func visitPost(_ node: SubscriptCallExprSyntax) {
    use("subscript", at: node.leftSquare, base: .value, arguments: node.arguments)
  }

  override func visitPost(_ node: BinaryOperatorExprSyntax) { use(node.operator.text, at: node) }
  override func visitPost(_ node: PrefixOperatorExprSyntax) { use(node.operator.text, at: node) }
  override func visitPost(_ node: PostfixOperatorExprSyntax) { use(node.operator.text, at: node) }

  override func visitPost(_ node: IdentifierPatternSyntax) {
    locals.insert(node.identifier.plainText)
  }
  override func visitPost(_ node: FunctionParameterSyntax) {
    locals.insert((node.secondName ?? node.firstName).plainText)
  }
  override func visitPost(_ node: ClosureParameterSyntax) {
    locals.insert((node.secondName ?? node.firstName).plainText)
  }
  override func visitPost(_ node: ClosureShorthandParameterSyntax) {
    locals.insert(node.name.plainText)
  }
  override func visitPost(_ node: GenericParameterSyntax) { locals.insert(node.name.plainText) }
  override func visitPost(_ node: MemberBlockItemSyntax) { addNested(Syntax(node.decl)) }
  override func visitPost(_ node: CodeBlockItemSyntax) { addNested(Syntax(node.item)) }

  /// A method does not hide a global function that has other labels, so only types count here.
  private func addNested(_ item: Syntax) {
    guard !item.is(FunctionDeclSyntax.self), let named = item.asProtocol((any NamedDeclSyntax).self)
    else { return }
    locals.insert(named.name.plainText)
  }
}
