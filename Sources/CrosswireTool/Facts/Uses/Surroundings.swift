import SwiftSyntax

/// What the code around a use says about when it runs.
struct Surroundings {
  private(set) var spelling = TypeSpelling()
  private(set) var branches: [Int] = []
  private(set) var guardedBranch: Int?
  private(set) var isDebugOnly = false
  private(set) var platforms: Platforms = .all
  private(set) var isForTestsOrPreviews = false
  /// No condition or closure lies between it and the start of its factory or member.
  private(set) var isEager = true
  private(set) var failure: UseFact.Failure = .escapes
  /// Nil if nothing around it says.
  private(set) var isOffMainActor: Bool?
  /// The call that takes the factory around it.
  private(set) var builder: Int?
  /// The uses that take the closures around it.
  private(set) var around: [Int] = []
  /// The functions and types that it is an argument of. One of them may take an autoclosure.
  private(set) var callees: [String] = []

  init(_ node: some SyntaxProtocol, locals: Locals, vocabulary: Vocabulary) {
    var generics: [(clause: GenericParameterClauseSyntax?, isFollowed: Bool)] = []
    var aliases: [TypeAliasDeclSyntax] = []
    var (isTried, isNegated) = (false, false)
    for (ancestor, child) in node.ancestry {
      let isInFactory = builder != nil
      var isPutOff = false
      switch ancestor.as(SyntaxEnum.self) {
      case .closureExpr(let closure):
        let call = closure.enclosingCall
        let callee = call?.calledName ?? ""
        if vocabulary.doubles.contains(callee) { isForTestsOrPreviews = true }
        isOffMainActor = isOffMainActor ?? closure.leavesMainActor
        if failure == .thrown {
          failure = closure.failure(isFactory: vocabulary.builders.contains(callee))
        }
        if let call, vocabulary.has(call) { around.append(call.useID) }
        if !isInFactory, vocabulary.builders.contains(callee) { builder = call?.useID }
        isPutOff = builder == nil || closure.label == "teardown"
      case .ifConfigClause(let clause):
        branches.append(clause.position.utf8Offset)
        isDebugOnly = isDebugOnly || clause.needsDebug
        platforms.formIntersection(clause.platforms)
        isPutOff = true
      case .prefixOperatorExpr: isNegated = true
      case .ifExpr(let branch) where child.id == branch.conditions.id:
        if !isNegated { guardedBranch = guardedBranch ?? branch.body.position.utf8Offset }
      case .ifExpr, .switchCase, .guardStmt, .forStmt, .whileStmt, .catchClause:
        guard !child.is(ConditionElementListSyntax.self) else { continue }
        branches.append(child.position.utf8Offset)
        isPutOff = true
      case .sequenceExpr(let sequence):
        isPutOff = sequence.elements.contains {
          $0.is(UnresolvedTernaryExprSyntax.self) || ["??", "&&", "||"].contains($0.operatorText)
            || $0.id != child.id && $0.isOptionalChain
        }
      case .codeBlockItemList(let block):
        aliases += locals.block(block).aliases.reversed()
        isPutOff = !isInFactory && isEager && locals.mayExit(block, before: child)
      case .functionCallExpr(let call) where !isInFactory && child.id == call.arguments.id:
        callees += call.calledName.map { [$0] } ?? []
        isPutOff = call.calledExpression.isOptionalChain
      case .subscriptCallExpr(let call) where child.id == call.arguments.id:
        isPutOff = call.calledExpression.isOptionalChain
      case .accessorDecl(let accessor): isPutOff = accessor.accessorSpecifier.text != "get"
      // A default argument, which the caller may not use.
      case .functionParameter: isPutOff = true
      case .structDecl(let type):
        isForTestsOrPreviews = isForTestsOrPreviews || type.isPreviewProvider
      case .classDecl(let type):
        isForTestsOrPreviews = isForTestsOrPreviews || type.isPreviewProvider
      case .actorDecl: isOffMainActor = isOffMainActor ?? true
      case .tryExpr(let attempt):
        let mark = attempt.questionOrExclamationMark?.text
        // A call around a closure may throw its error again.
        if !isTried || failure == .passedOn {
          failure = mark == nil ? .thrown : mark == "?" ? .caught : .escapes
        }
        isTried = true
      case .doStmt(let block):
        if failure == .thrown, !block.catchClauses.isEmpty, child.id == block.body.id {
          failure = .caught
        }
      case .macroExpansionExpr(let macro):
        isForTestsOrPreviews = isForTestsOrPreviews || macro.isPreview
      case .macroExpansionDecl(let macro):
        isForTestsOrPreviews = isForTestsOrPreviews || macro.isPreview
      case .variableDecl(let variable):
        let name = variable.bindings.first?.name ?? ""
        if name == "previews" || vocabulary.doubles.contains(name) { isForTestsOrPreviews = true }
        isPutOff = variable.modifiers.contains { $0.name.text == "lazy" }
      case .functionDecl(let function):
        isPutOff = function.isLocal
        if function.attributes.names.contains("MainActor") {
          isOffMainActor = isOffMainActor ?? false
        }
        generics.append((function.genericParameterClause, !isPutOff))
      case .initializerDecl(let initializer):
        generics.append((initializer.genericParameterClause, true))
      case .subscriptDecl(let declaration):
        generics.append((declaration.genericParameterClause, true))
      default: break
      }
      if isPutOff, !isInFactory { isEager = false }
    }
    for (clause, isFollowed) in generics.reversed() { spelling.add(clause, isFollowed: isFollowed) }
    for alias in aliases.reversed() { spelling.add(alias) }
  }
}

extension ExprSyntax {
  /// As `a?.b` is. What is passed or assigned to it is not evaluated if `a` is nil.
  fileprivate var isOptionalChain: Bool {
    switch self.as(ExprSyntaxEnum.self) {
    case .optionalChainingExpr: true
    case .memberAccessExpr(let node):
      node.declName.baseName.text != "self" && node.base?.isOptionalChain == true
    case .functionCallExpr(let node): node.calledExpression.isOptionalChain
    case .subscriptCallExpr(let node): node.calledExpression.isOptionalChain
    case .forceUnwrapExpr(let node): node.expression.isOptionalChain
    default: false
    }
  }
}

extension ClosureExprSyntax {
  /// Where an error goes that it throws.
  fileprivate func failure(isFactory: Bool) -> UseFact.Failure {
    let name = enclosingCall?.calledName
    let isDropped =
      ["Task", "detached"].contains(name)
      && enclosingCall?.parent?.is(CodeBlockItemSyntax.self) == true
    return name == "Result" ? .caught : isFactory || isDropped ? .escapes : .passedOn
  }

  /// Nil if it runs wherever the code around it does, as far as its call shows.
  fileprivate var leavesMainActor: Bool? {
    guard let callee = enclosingCall?.calledExpression, let (base, name) = callee.access else {
      return nil
    }
    let owner = (base?.as(FunctionCallExprSyntax.self)?.calledExpression ?? base)?.access?.name
    if signature?.attributes.names.contains("MainActor") == true || owner == "MainActor"
      || owner == "main"
    {
      return false
    }
    return ["detached", "Thread", "detachNewThread", "concurrentPerform", "addTask"].contains(name)
      || owner == "global" ? true : nil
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
