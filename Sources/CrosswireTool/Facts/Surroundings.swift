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
  /// The functions and types that it is an argument of. One of them may take an autoclosure.
  private(set) var callees: [String] = []

  init(_ node: some SyntaxProtocol) {
    var isInFactory = false
    var generics: [GenericParameterClauseSyntax?] = []
    var aliases: [TypeAliasDeclSyntax] = []
    for (ancestor, child) in node.ancestry {
      switch ancestor.as(SyntaxEnum.self) {
      case .closureExpr(let closure):
        let call = closure.enclosingCall
        let callee = call?.calleeName ?? ""
        if callee == "onTest" || callee == "onPreview" { isForTestsOrPreviews = true }
        if callee == "Result" { isCaught = true }
        guard !isInFactory else { continue }
        let isTeardown =
          closure.parent?.is(MultipleTrailingClosureElementSyntax.self) == true
          || closure.parent?.as(LabeledExprSyntax.self)?.label?.text == "teardown"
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
      case .codeBlockItemList(let block):
        if block.parent?.is(SourceFileSyntax.self) != true {
          aliases += block.compactMap { $0.item.as(TypeAliasDeclSyntax.self) }.reversed()
        }
        if !isInFactory, isEager, block.mayExit(before: child) { isEager = false }
      case .functionCallExpr(let call) where !isInFactory && child.id == call.arguments.id:
        callees +=
          (call.calledExpression.as(GenericSpecializationExprSyntax.self)?.expression
          ?? call.calledExpression).access.map { [$0.name] } ?? []
      case .accessorDecl(let accessor) where !isInFactory:
        if accessor.accessorSpecifier.text != "get" { isEager = false }
      // A default argument, which the caller may not use.
      case .functionParameter where !isInFactory: isEager = false
      case .structDecl(let type):
        isForTestsOrPreviews = isForTestsOrPreviews || type.isPreviewProvider
      case .tryExpr(let attempt):
        isCaught = isCaught || attempt.questionOrExclamationMark?.text == "?"
      case .doStmt(let block): isCaught = isCaught || !block.catchClauses.isEmpty
      case .macroExpansionExpr(let macro):
        isForTestsOrPreviews = isForTestsOrPreviews || macro.isPreview
      case .macroExpansionDecl(let macro):
        isForTestsOrPreviews = isForTestsOrPreviews || macro.isPreview
      case .variableDecl(let variable):
        if ["testValue", "previewValue", "previews"].contains(variable.bindings.first?.name) {
          isForTestsOrPreviews = true
        }
        if !isInFactory, variable.modifiers.contains(where: { $0.name.text == "lazy" }) {
          isEager = false
        }
      case .functionDecl(let function):
        generics.append(function.genericParameterClause)
        if !isInFactory, function.isLocal { isEager = false }
      case .initializerDecl(let initializer): generics.append(initializer.genericParameterClause)
      case .subscriptDecl(let declaration): generics.append(declaration.genericParameterClause)
      default: break
      }
    }
    for clause in generics { spelling.add(clause) }
    for alias in aliases.reversed() { spelling.add(alias) }
  }
}

extension CodeBlockItemListSyntax {
  fileprivate func mayExit(before child: Syntax) -> Bool {
    prefix { $0.id != child.id }.contains {
      $0.tokens(viewMode: .sourceAccurate).contains { $0.text == "return" || $0.text == "throw" }
    }
  }
}

extension FunctionDeclSyntax {
  fileprivate var isLocal: Bool {
    ancestry.contains { $0.node.is(CodeBlockSyntax.self) || $0.node.is(ClosureExprSyntax.self) }
  }
}

extension FreestandingMacroExpansionSyntax {
  var isPreview: Bool { macroName.text == "Preview" }
}

extension DeclGroupSyntax {
  var isPreviewProvider: Bool {
    inheritanceClause?.inheritedTypes.contains {
      $0.type.as(IdentifierTypeSyntax.self)?.name.text == "PreviewProvider"
    } == true
  }
}

extension IfConfigClauseSyntax {
  var needsDebug: Bool {
    func text(_ clause: IfConfigClauseSyntax) -> String {
      clause.condition?.description.filter { !" \t\r\n()".contains($0) } ?? ""
    }
    let earlier = parent?.as(IfConfigClauseListSyntax.self)?.prefix { $0.id != id } ?? []
    let own = text(self).components(separatedBy: "//")[0]
    return earlier.contains { text($0).hasPrefix("!DEBUG") && !text($0).contains("&&") }
      || !own.contains("||") && own.components(separatedBy: "&&").contains("DEBUG")
  }
}
