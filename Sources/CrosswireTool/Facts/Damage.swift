import SwiftParserDiagnostics
import SwiftSyntax

/// The part of a file that does not parse. The rest of the file is read as usual.
struct Damage: Codable, Sendable {
  let position: Position
  let message: String
  /// The words of the statements that have an error, which are all that those could name.
  let words: [String]

  var isTooDeep: Bool { message.contains("maximum nesting level") }

  /// Nil if the compiler accepts the file.
  init?(in tree: SourceFileSyntax, lines: LineTable) {
    guard tree.hasError else { return nil }
    let errors = ParseDiagnosticsGenerator.diagnostics(for: tree).filter {
      $0.diagMessage.severity == .error && !Self.isAcceptedByCompiler($0.node)
    }
    guard
      let first = errors.first(where: { $0.message.contains("maximum nesting") }) ?? errors.first
    else { return nil }
    position = lines.position(at: first.position.utf8Offset)
    message = first.message
    let statements = errors.map { error in
      sequence(first: error.node, next: \.parent).first {
        $0.is(CodeBlockItemSyntax.self) || $0.is(MemberBlockItemSyntax.self)
      } ?? error.node
    }
    words = Set(statements.uniqued(by: \.id).flatMap(\.description.words)).sorted()
  }

  /// The parser of SwiftSyntax is stricter than the compiler's in these places.
  private static func isAcceptedByCompiler(_ node: Syntax) -> Bool {
    let isDirective =
      node.ancestry.contains { $0.node.is(SwitchExprSyntax.self) }
      && node.firstToken(viewMode: .sourceAccurate).map {
        $0.text == "#"
          && ["warning", "error"].contains($0.nextToken(viewMode: .sourceAccurate)?.text)
      } == true
    // The compiler does not parse what is meant for another version of itself.
    return isDirective
      || node.ancestry.contains {
        $0.node.as(IfConfigClauseListSyntax.self)?.contains { clause in
          clause.condition?.description.words.contains { $0 == "swift" || $0 == "compiler" } == true
        } == true
      }
  }
}
