import Foundation
import SwiftSyntax

/// What the code around a registration or a need says about when it runs.
struct Surroundings {
  private(set) var spelling = TypeSpelling()
  private(set) var branches: [Int] = []
  private(set) var isDebugOnly = false
  private(set) var isForTestsOrPreviews = false
  /// No condition or closure lies between it and the start of its factory or member.
  private(set) var isEager = true
  /// A `try?` or a `catch` copes with its failure.
  private(set) var isCaught = false
  /// The call that registers the factory around it.
  private(set) var registration: FunctionCallExprSyntax?

  init(_ node: some SyntaxProtocol) {
    var isInFactory = false
    for (ancestor, child) in node.ancestry {
      switch ancestor.as(SyntaxEnum.self) {
      case .closureExpr(let closure):
        let call = closure.enclosingCall
        let callee = call?.calleeName ?? ""
        if callee == "onTest" || callee == "onPreview" { isForTestsOrPreviews = true }
        guard !isInFactory else { continue }
        let isTeardown = closure.parent?.is(MultipleTrailingClosureElementSyntax.self) == true
        if ReceiverLookup.factoryMethods.contains(callee) { registration = call }
        isInFactory =
          registration != nil || ["self", "Factory", "ParameterFactory"].contains(callee)
        if !isInFactory || isTeardown { isEager = false }
      case .ifConfigClause(let clause):
        branches.append(clause.position.utf8Offset)
        isDebugOnly = isDebugOnly || clause.needsDebug
        if !isInFactory { isEager = false }
      case .ifExpr, .switchCase, .guardStmt, .forStmt, .whileStmt, .catchClause:
        guard !child.is(ConditionElementListSyntax.self) else { continue }
        branches.append(child.position.utf8Offset)
        if !isInFactory { isEager = false }
      case .sequenceExpr(let sequence) where !isInFactory:
        let isLazy = sequence.elements.contains {
          $0.is(UnresolvedTernaryExprSyntax.self)
            || ["??", "&&", "||"].contains($0.trimmedDescription)
        }
        if isLazy { isEager = false }
      case .codeBlockItemList(let block) where !isInFactory:
        // An earlier exit makes the rest conditional.
        let exits = block.prefix { $0.id != child.id }.contains {
          $0.tokens(viewMode: .sourceAccurate).contains { $0.text == "return" }
        }
        if exits { isEager = false }
      case .tryExpr(let attempt):
        isCaught = isCaught || attempt.questionOrExclamationMark?.text == "?"
      case .doStmt(let block): isCaught = isCaught || !block.catchClauses.isEmpty
      case .macroExpansionExpr(let macro):
        isForTestsOrPreviews = isForTestsOrPreviews || macro.macroName.text == "Preview"
      case .macroExpansionDecl(let macro):
        isForTestsOrPreviews = isForTestsOrPreviews || macro.macroName.text == "Preview"
      case .variableDecl(let variable):
        if ["testValue", "previewValue", "previews"].contains(variable.bindings.first?.name) {
          isForTestsOrPreviews = true
        }
        if !isInFactory, variable.modifiers.contains(where: { $0.name.text == "lazy" }) {
          isEager = false
        }
      case .functionDecl(let function): add(function.genericParameterClause)
      case .initializerDecl(let initializer): add(initializer.genericParameterClause)
      case .subscriptDecl(let declaration): add(declaration.genericParameterClause)
      default: break
      }
    }
  }

  private mutating func add(_ generics: GenericParameterClauseSyntax?) {
    spelling.placeholders.formUnion(generics?.parameters.map(\.name.text) ?? [])
  }
}

extension IfConfigClauseSyntax {
  fileprivate var needsDebug: Bool {
    func text(_ clause: IfConfigClauseSyntax) -> String {
      clause.condition?.description.filter { !" \t\r\n()".contains($0) } ?? ""
    }
    let earlier = parent?.as(IfConfigClauseListSyntax.self)?.prefix { $0.id != id } ?? []
    let own = text(self).components(separatedBy: "//")[0]
    return earlier.contains { text($0).hasPrefix("!DEBUG") && !text($0).contains("&&") }
      || !own.contains("||") && own.components(separatedBy: "&&").contains("DEBUG")
  }
}
