import Foundation
import SwiftParser
import SwiftSyntax

/// A manifest as it is written, for placing findings in it and for editing it.
struct ManifestSyntax {
  private static let targetKinds: Set<String> = [
    "target", "executableTarget", "testTarget", "macro", "plugin", "systemLibrary", "binaryTarget",
  ]

  let tree: SourceFileSyntax
  let calls: [FunctionCallExprSyntax]

  init(_ text: String) {
    final class Calls: SyntaxVisitor {
      var found: [FunctionCallExprSyntax] = []
      override func visitPost(_ node: FunctionCallExprSyntax) { found.append(node) }
    }
    tree = Parser.parse(source: text)
    let visitor = Calls(viewMode: .sourceAccurate)
    visitor.walk(tree)
    calls = visitor.found
  }

  /// The calls that declare a target, as opposed to those that name one as a dependency or product.
  var targets: [(name: String, call: FunctionCallExprSyntax)] {
    calls.compactMap { call in
      guard
        let kind = call.calledExpression.as(MemberAccessExprSyntax.self)?.declName.baseName.text,
        Self.targetKinds.contains(kind), let name = call.arguments[label: "name"]?.stringLiteral,
        !call.ancestry.contains(where: {
          ["dependencies", "products", "plugins"].contains(
            $0.node.as(LabeledExprSyntax.self)?.label?.text)
        })
      else { return nil }
      return (name, call)
    }
  }

  struct Places {
    /// By target, the place of each string among its dependencies; the target's own is under "".
    let targets: [String: [String: Position]]
    let ignoredRules: [Int: [String]]
  }

  var places: Places {
    let bytes = tree.syntaxTextBytes
    let lines = bytes.withUnsafeBufferPointer(LineTable.init)
    var positions: [String: [String: Position]] = [:]
    for (name, call) in targets {
      var own = ["": lines.position(of: call)]
      for element in call.arguments[label: "dependencies"]?.as(ArrayExprSyntax.self)?.elements ?? []
      {
        let named =
          element.expression.as(FunctionCallExprSyntax.self)?.arguments[label: "name"]
          ?? element.expression
        if let dependency = named.stringLiteral { own[dependency] = lines.position(of: element) }
      }
      positions[name] = own
    }
    return Places(
      targets: positions,
      ignoredRules: IgnoreComments.rules(in: Data(bytes), tree: tree, lines: lines))
  }
}
