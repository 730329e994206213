import SwiftSyntax

extension TokenSyntax {
  /// Without backticks, which only a method named `init` needs in order to be no initializer.
  var plainText: String {
    let text = text
    return text.utf8.first == UInt8(ascii: "`") && text != "`init`"
      ? String(text.dropFirst().dropLast()) : text
  }
}

extension ExprSyntax {
  /// Without `try`, `await`, `!`, `?` or parentheses.
  var bare: ExprSyntax {
    switch self.as(ExprSyntaxEnum.self) {
    case .tryExpr(let node): node.expression.bare
    case .awaitExpr(let node): node.expression.bare
    case .forceUnwrapExpr(let node): node.expression.bare
    case .optionalChainingExpr(let node): node.expression.bare
    case .tupleExpr(let node) where node.elements.count == 1:
      node.elements.first?.expression.bare ?? self
    default: self
    }
  }

  var identifier: String? { self.as(DeclReferenceExprSyntax.self)?.baseName.plainText }

  /// `base.name` or a bare `name`.
  var access: (base: ExprSyntax?, name: String)? {
    if let identifier { return (nil, identifier) }
    guard let node = self.as(MemberAccessExprSyntax.self), let base = node.base else { return nil }
    return (base, node.declName.baseName.plainText)
  }

  var operatorText: String? { self.as(BinaryOperatorExprSyntax.self)?.operator.text }

  var stringLiteral: String? {
    guard let segments = self.as(StringLiteralExprSyntax.self)?.segments, segments.count == 1 else {
      return nil
    }
    return segments.first?.as(StringSegmentSyntax.self)?.content.text
  }
}

extension LabeledExprListSyntax {
  subscript(label label: String) -> ExprSyntax? { first { $0.label?.text == label }?.expression }

  var unlabeledFirst: ExprSyntax? { first.flatMap { $0.label == nil ? $0.expression : nil } }

  var labels: [String] { map { $0.label?.plainText ?? "_" } }
}

extension FunctionCallExprSyntax {
  var calleeName: String? { calledExpression.access?.name }
}

extension CodeBlockItemListSyntax {
  /// What the block gives back, if it ends in an expression or a `return`.
  var result: ExprSyntax? {
    last.flatMap { $0.item.as(ExprSyntax.self) ?? $0.item.as(ReturnStmtSyntax.self)?.expression }
  }
}

extension AttributeSyntax {
  /// Without its module and its generic arguments.
  var name: String {
    (attributeName.as(IdentifierTypeSyntax.self)?.name
      ?? attributeName.as(MemberTypeSyntax.self)?.name)?.plainText ?? ""
  }
}

extension PatternBindingSyntax {
  var name: String? { pattern.as(IdentifierPatternSyntax.self)?.identifier.plainText }

  var getter: CodeBlockItemListSyntax? {
    switch accessorBlock?.accessors {
    case .getter(let body): body
    case .accessors(let list): list.first { $0.accessorSpecifier.text == "get" }?.body?.statements
    default: nil
    }
  }
}

extension AttributeListSyntax {
  var names: [String] {
    compactMap { $0.as(AttributeSyntax.self)?.attributeName.trimmedDescription }
  }
}

extension SyntaxProtocol {
  /// Each enclosing node, innermost first, with its child that leads here.
  var ancestry: some Sequence<(node: Syntax, child: Syntax)> {
    sequence(first: Syntax(self), next: \.parent).lazy.compactMap { child in
      child.parent.map { ($0, child) }
    }
  }
}

/// Turns offsets into lines and columns, far faster than `SourceLocationConverter` is set up.
struct LineTable: Sendable {
  private(set) var starts: [Int32] = [0]
  private var size = 0

  init(starts: [Int32]) { self.starts = starts }

  /// A last line break starts no line.
  var count: Int { starts.count - (starts.last == Int32(size) ? 1 : 0) }

  init(_ bytes: UnsafeBufferPointer<UInt8>) {
    size = bytes.count
    var offset = 0
    while offset < bytes.count {
      let byte = bytes[offset]
      offset += 1
      if byte == 10 || byte == 13 && (offset == bytes.count || bytes[offset] != 10) {
        starts.append(Int32(offset))
      }
    }
  }

  func position(at offset: Int) -> Position {
    var (low, high) = (0, starts.count)
    while high - low > 1 {
      let middle = (low + high) / 2
      if starts[middle] <= offset { low = middle } else { high = middle }
    }
    return Position(line: low + 1, column: offset - Int(starts[low]) + 1)
  }

  func position(of node: some SyntaxProtocol) -> Position {
    position(at: node.positionAfterSkippingLeadingTrivia.utf8Offset)
  }
}
