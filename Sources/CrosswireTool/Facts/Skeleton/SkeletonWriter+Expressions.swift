import SwiftParser
import SwiftSyntax

extension SkeletonWriter {
  func write(_ expression: ExprSyntax) {
    switch expression.as(ExprSyntaxEnum.self) {
    case .declReferenceExpr(let reference):
      let token = reference.baseName
      let name = token.plainText
      if name.utf8.first == UInt8(ascii: "$"), let index = Int(name.dropFirst()), index < 100 {
        anonymousParameters = max(anonymousParameters, index + 1)
      }
      labelled(reference) { node(.name, name, at: token.positionAfterSkippingLeadingTrivia) }
    case .memberAccessExpr(let access): write(access)
    case .functionCallExpr(let call):
      node(.call) {
        write(call.calledExpression)
        write(call.arguments)
        write(call.trailingClosure, call.additionalTrailingClosures)
      }
    case .subscriptCallExpr(let call):
      node(.call) {
        node(.member, Node.subscriptName) { write(call.calledExpression) }
        write(call.arguments)
        write(call.trailingClosure, call.additionalTrailingClosures)
      }
    case .stringLiteralExpr(let literal):
      let start = literal.positionAfterSkippingLeadingTrivia
      if let text = literal.representedLiteralValue { return node(.string, text, at: start) }
      node(.interpolation, at: start) {
        for segment in literal.segments {
          if let text = segment.as(StringSegmentSyntax.self)?.content.text {
            if !text.isEmpty { node(.string, text) }
          } else {
            segment.as(ExpressionSegmentSyntax.self).map { write($0.expressions) }
          }
        }
      }
    case .integerLiteralExpr(let literal): node(.number, literal.literal.text)
    case .floatLiteralExpr: node(.number)
    case .booleanLiteralExpr(let literal): node(.bool, literal.literal.text)
    case .nilLiteralExpr: node(.nil)
    case .superExpr: node(.super, at: expression.positionAfterSkippingLeadingTrivia)
    case .closureExpr(let closure): write(closure)
    case .sequenceExpr(let sequence): fold(Array(sequence.elements)[...])
    case .tupleExpr(let tuple):
      if tuple.elements.count == 1, let only = tuple.elements.first {
        return write(only.expression)
      }
      node(.tuple, at: tuple.positionAfterSkippingLeadingTrivia) { write(tuple.elements) }
    case .arrayExpr(let array):
      node(.array, at: array.positionAfterSkippingLeadingTrivia) {
        for element in array.elements { write(element.expression) }
      }
    case .dictionaryExpr(let dictionary):
      node(.dictionary, at: dictionary.positionAfterSkippingLeadingTrivia) {
        guard case .elements(let pairs) = dictionary.content else { return }
        for pair in pairs { [pair.key, pair.value].forEach(write) }
      }
    case .forceUnwrapExpr(let force):
      node(.force, force.expression.is(TupleExprSyntax.self) ? "()" : "") {
        write(force.expression)
      }
    case .optionalChainingExpr(let chain): node(.optionalChain) { write(chain.expression) }
    case .tryExpr(let attempt):
      node(.try, attempt.questionOrExclamationMark?.text ?? "") { write(attempt.expression) }
    case .awaitExpr(let wait): write(wait.expression)
    case .inOutExpr(let reference): node(.operator, "&") { write(reference.expression) }
    case .prefixOperatorExpr(let prefix):
      node(.operator, prefix.operator.text) { write(prefix.expression) }
    case .postfixOperatorExpr(let postfix):
      node(.operator, postfix.operator.text) { write(postfix.expression) }
    case .ifExpr(let branch):
      node(.if) {
        write(branch.conditions)
        write(block: branch.body.statements)
        switch branch.elseBody {
        case .codeBlock(let block): write(block: block.statements)
        case .ifExpr(let next): node(.block) { write(ExprSyntax(next)) }
        default: break
        }
      }
    case .switchExpr(let choice):
      node(.switch) {
        write(choice.subject)
        write(choice.cases)
      }
    case .keyPathExpr(let path):
      node(.keyPath, at: path.positionAfterSkippingLeadingTrivia) {
        write(annotation: path.root)
        for step in path.components {
          step.component.as(KeyPathPropertyComponentSyntax.self).map {
            node(.name, $0.declName.baseName.plainText)
          }
        }
      }
    case .macroExpansionExpr(let macro): write(macro: macro)
    case .postfixIfConfigExpr(let chain):
      node(.conditionalChain) {
        if let base = chain.base { write(base) } else { node(.receiver) }
        write(chain.config)
      }
    case .packExpansionExpr(let pack):
      // The pack may be empty.
      node(.if) {
        node(.conditions) { node(.other) }
        node(.block) { write(pack.repetitionPattern) }
      }
    case .patternExpr(let inner): write(inner.pattern)
    case .discardAssignmentExpr: node(.binding, "_")
    case .genericSpecializationExpr, .typeExpr: write(typeIn: expression)
    default:
      node(.other) {
        expression.children(viewMode: .sourceAccurate).compactMap(ExprSyntax.init).forEach(write)
      }
    }
  }

  func write(_ arguments: LabeledExprListSyntax) {
    for argument in arguments {
      amend(label: argument.label?.plainText ?? "") { write(argument.expression) }
    }
  }

  func write(macro: some FreestandingMacroExpansionSyntax) {
    node(.macro, macro.macroName.text, at: macro.pound.positionAfterSkippingLeadingTrivia) {
      write(macro.arguments)
      write(macro.trailingClosure, macro.additionalTrailingClosures)
    }
  }

  private func write(_ first: ClosureExprSyntax?, _ more: MultipleTrailingClosureElementListSyntax)
  {
    guard let first else { return }
    amend(label: Node.trailing) { write(first) }
    for next in more { amend(label: next.label.plainText) { write(next.closure) } }
  }

  private func labelled(_ reference: DeclReferenceExprSyntax, _ write: () -> Void) {
    guard let names = reference.argumentNames else { return write() }
    node(.reference, names.arguments.map { $0.name.plainText + ":" }.joined(), children: write)
  }

  private func write(_ access: MemberAccessExprSyntax) {
    let name = access.declName.baseName.plainText
    if name == "module", let use = BundleUse(access, lines: lines) { bundleUses.append(use) }
    labelled(access.declName) {
      guard let base = access.base else {
        guard awaitsReceiver else {
          return node(.implied, name, at: access.period.positionAfterSkippingLeadingTrivia)
        }
        awaitsReceiver = false
        return node(.member, name) {
          node(.receiver, at: access.positionAfterSkippingLeadingTrivia)
        }
      }
      if name == "self" { return write(typeIn: base) }
      // `[Item].init` and the like are rare, and `Outer.Inner` is looked up as any member is.
      node(.member, name) { write(base) }
    }
  }

  private func write(_ closure: ClosureExprSyntax) {
    let outer = anonymousParameters
    defer { anonymousParameters = outer }
    anonymousParameters = 0
    let signature = closure.signature
    let isOnMainActor = signature?.attributes.names.contains("MainActor") == true
    node(
      .closure, traits: isOnMainActor ? .isMainActor : [],
      at: closure.leftBrace.positionAfterSkippingLeadingTrivia
    ) {
      node(.block) {
        for capture in signature?.capture?.items ?? [] {
          let (name, isWeak) = (capture.name.plainText, capture.specifier?.specifier.text == "weak")
          guard isWeak || capture.initializer != nil || name != "self" else { continue }
          node(.variable, name, traits: isWeak ? [.isConstant, .isWeak] : .isConstant) {
            node(.initial) { (capture.initializer?.value).map(write) ?? node(.name, name) }
          }
        }
        write(items: closure.statements)
      }
      switch signature?.parameterClause {
      case .simpleInput(let list): for name in list { node(.parameter, name.name.plainText) }
      case .parameterClause(let clause):
        for parameter in clause.parameters {
          node(.parameter, (parameter.secondName ?? parameter.firstName).plainText) {
            write(annotation: parameter.type)
          }
        }
      default: for index in 0..<anonymousParameters { node(.parameter, "$\(index)") }
      }
      write(annotation: signature?.returnClause?.type)
    }
  }

  // MARK: Operators

  /// The parser leaves operators unfolded, so this splits at the loosest of them.
  private func fold(_ parts: ArraySlice<ExprSyntax>) {
    let places = stride(from: parts.startIndex + 1, to: parts.endIndex - 1, by: 2)
    let ranks = places.map { Self.rank(of: parts[$0]) }
    guard let loosest = ranks.min() else { return parts.first.map(write) ?? node(.other) }
    let marks = zip(places, ranks).filter { $1 == loosest }.map(\.0)
    let (first, last) = (marks[0], marks[marks.count - 1])
    if parts[first].is(AssignmentExprSyntax.self) {
      node(.assignment) { [parts[..<first], parts[(first + 1)...]].forEach(fold) }
    } else if let ternary = parts[first].as(UnresolvedTernaryExprSyntax.self) {
      node(.if) {
        node(.conditions) { fold(parts[..<first]) }
        node(.block) { write(ternary.thenExpression) }
        node(.block) { fold(parts[(first + 1)...]) }
      }
    } else if let text = parts[first].operatorText {
      node(.operator, text) {
        for (start, end) in zip([parts.startIndex - 1] + marks, marks + [parts.endIndex]) {
          fold(parts[(start + 1)..<end])
        }
      }
    } else {
      node(.cast, parts[last].trimmedDescription) {
        fold(parts[..<last])
        write(typeIn: parts[last + 1])
      }
    }
  }

  private static func rank(of mark: ExprSyntax) -> Int {
    switch mark.kind {
    case .assignmentExpr: return 0
    case .unresolvedTernaryExpr: return 2
    case .unresolvedAsExpr, .unresolvedIsExpr, .arrowExpr: return 7
    default: break
    }
    switch mark.operatorText {
    case "+=", "-=", "*=", "/=": return 1
    case "||": return 3
    case "&&": return 4
    case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "~=": return 5
    case "??": return 6
    case "+": return 8
    default: return 9
    }
  }
}
