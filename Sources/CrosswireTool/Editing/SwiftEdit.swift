import SwiftSyntax

/// Adds to a Swift file at places that its syntax shows. What it cannot find, it refuses.
struct SwiftEdit {
  let path: Path
  let syntax: ManifestSyntax
  var edit: TextEdit

  init(_ text: String, at path: Path) throws {
    self.path = path
    syntax = ManifestSyntax(text)
    edit = TextEdit(text)
    guard !syntax.tree.hasError else {
      throw FileError(path, "does not parse, so it cannot be edited safely")
    }
  }

  var result: String { edit.result }

  mutating func addImport(_ module: String) {
    let imports = syntax.tree.statements.compactMap { $0.item.as(ImportDeclSyntax.self) }
    guard !imports.contains(where: { $0.path.trimmedDescription == module }) else { return }
    if let next = imports.first(where: { $0.path.trimmedDescription > module }) {
      return edit.insertLines("import \(module)", above: next.start)
    }
    guard let last = imports.last else { return edit.insert("import \(module)\n\n", at: 0) }
    edit.insert("\nimport \(module)", at: last.endPosition.utf8Offset)
  }

  /// Appends to the array that a property returns or starts as.
  mutating func addToArray(_ property: String, _ element: String) throws {
    let binding = declarations(named: property).lazy.compactMap {
      $0.parent?.as(PatternBindingSyntax.self)
    }.first
    try append(
      element, to: binding?.getter?.result ?? binding?.initializer?.value,
      "a property '\(property)' that is a literal array")
  }

  /// Adds to the first type, extension or function of this name.
  mutating func addToBody(of name: String, _ lines: String) throws {
    for node in declarations(named: name) {
      if let members =
        (node.asProtocol((any DeclGroupSyntax).self) ?? node.parent?.as(ExtensionDeclSyntax.self))?
        .memberBlock
      {
        return edit.appendLines(
          lines, before: members.rightBrace.start, alignedWith: members.members.last?.start)
      }
      if let body = node.as(FunctionDeclSyntax.self)?.body {
        return edit.appendLines(
          lines, before: body.rightBrace.start, alignedWith: body.statements.last?.start)
      }
    }
    throw missing("'\(name)'")
  }

  /// Adds at the end of the trailing closure of the first call of this name.
  mutating func addToClosure(of callee: String, _ lines: String) throws {
    guard let closure = syntax.calls.first(where: { $0.calleeName == callee })?.trailingClosure
    else { throw missing("'\(callee) { }'") }
    edit.appendLines(
      lines, before: closure.rightBrace.start, alignedWith: closure.statements.last?.start)
  }

  /// Adds a reducer to `body`, above the feature's own `Reduce`.
  mutating func addToReducerBody(_ lines: String) throws {
    let body = declarations(named: "body").lazy.compactMap {
      $0.parent?.as(PatternBindingSyntax.self)?.getter
    }.first
    guard let last = body?.last else { throw missing("a reducer's 'body'") }
    edit.insertLines(lines, above: last.start)
  }

  private func declarations(named name: String) -> [Syntax] {
    syntax.tree.tokens(viewMode: .sourceAccurate).filter { $0.text == name }.compactMap(\.parent)
  }

  private mutating func append(_ element: String, to expression: ExprSyntax?, _ description: String)
    throws
  {
    guard let array = expression?.as(ArrayExprSyntax.self) else { throw missing(description) }
    edit.append(element, to: array.list)
  }

  func missing(_ what: String) -> FileError {
    FileError(path, "cannot be edited safely, since it does not have \(what)")
  }
}

extension SyntaxProtocol {
  var start: Int { positionAfterSkippingLeadingTrivia.utf8Offset }
  var end: Int { endPositionBeforeTrailingTrivia.utf8Offset }
}

extension ArrayExprSyntax {
  var list: TextEdit.List {
    TextEdit.List(
      inside: leftSquare.end..<rightSquare.start,
      elements: elements.map {
        TextEdit.List.Element(range: $0.start..<$0.expression.end, comma: $0.trailingComma?.start)
      })
  }
}
