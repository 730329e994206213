import SwiftSyntax

/// What the code around an expression does with its result.
struct Usage {
  let read: ValueReader

  func expectation(of expression: ExprSyntax) -> Expectation? {
    guard let parent = expression.parent else { return nil }
    switch parent.as(SyntaxEnum.self) {
    case .tryExpr, .awaitExpr, .forceUnwrapExpr:
      return parent.as(ExprSyntax.self).flatMap(expectation)
    case .initializerClause(let clause):
      if let type = clause.parent?.as(OptionalBindingConditionSyntax.self)?.typeAnnotation?.type {
        return .type("Optional<\(read.spell(type))>")
      }
      return typed(clause.annotatedType)
    case .returnStmt: return result(around: parent)
    case .codeBlockItem(let item):
      let isOnly = item.parent?.as(CodeBlockItemListSyntax.self)?.count == 1
      return isOnly ? result(around: parent) : nil
    case .labeledExpr(let argument):
      if let tuple = argument.parent?.parent?.as(TupleExprSyntax.self), tuple.elements.count == 1 {
        return expectation(of: ExprSyntax(tuple))
      }
      return parameter(for: argument)
    case .exprList(let list):
      let operands = Array(list)
      guard let index = operands.firstIndex(of: expression) else { return nil }
      if operands.count > index + 2, let cast = operands[index + 1].as(UnresolvedAsExprSyntax.self)
      {
        return cast.questionOrExclamationMark == nil ? .type(read.spell(operands[index + 2])) : nil
      }
      guard index == operands.count - 1 else { return nil }
      if operands.count == 3, operands[1].operatorText == "??" {
        return list.parent?.as(ExprSyntax.self).flatMap(expectation)
      }
      let isAssigned =
        operands[1].is(AssignmentExprSyntax.self)
        && (index == 2 || index == 4 && operands[3].operatorText == "??")
      return isAssigned ? .assigned(to: read(operands[0])) : nil
    default: return nil
    }
  }

  /// Whether the program stops if it is nil, or it goes to the caller.
  func handling(of expression: ExprSyntax) -> UseFact.Handling {
    guard let parent = expression.parent else { return .plain }
    switch parent.as(SyntaxEnum.self) {
    case .forceUnwrapExpr: return .forced
    case .tryExpr, .awaitExpr: return parent.as(ExprSyntax.self).map(handling) ?? .plain
    case .labeledExpr(let argument):
      let tuple = argument.parent?.parent?.as(TupleExprSyntax.self)
      return tuple.flatMap { $0.elements.count == 1 ? handling(of: ExprSyntax($0)) : nil } ?? .plain
    case .memberAccessExpr(let access):
      return access.declName.baseName.text == "unsafelyUnwrapped" ? .forced : .plain
    case .returnStmt: return isResultOfMember(parent) ? .returned : .plain
    case .codeBlockItem(let item):
      let isOnly = item.parent?.as(CodeBlockItemListSyntax.self)?.count == 1
      return isOnly && isResultOfMember(parent) ? .returned : .plain
    case .exprList(let list):
      let rest = Array(list.drop { $0 != expression }.dropFirst())
      guard let cast = rest.first?.as(UnresolvedAsExprSyntax.self) else {
        let stops = rest.count == 2 && rest[0].operatorText == "??" && rest[1].stops
        return stops ? .forced : .plain
      }
      // `as! P?` lets nil through.
      let isOptional = rest.count < 2 || read.spell(rest[1]).wrappedType != nil
      if cast.questionOrExclamationMark?.text == "!" { return isOptional ? .plain : .forced }
      return list.first == expression
        ? list.parent?.as(ExprSyntax.self).map(handling) ?? .plain : .plain
    case .initializerClause(let clause):
      if clause.annotatedType?.is(ImplicitlyUnwrappedOptionalTypeSyntax.self) == true {
        return .forced
      }
      if let unwrapping = clause.parent?.as(OptionalBindingConditionSyntax.self) {
        return Self.stopsIfNil(unwrapping) ? .forced : .plain
      }
      return clause.parent?.as(PatternBindingSyntax.self).map(handlingOfFirstUse) ?? .plain
    default: return .plain
    }
  }

  /// Whether the short member around it unwraps or stops somewhere, and shows no fallback.
  static func isCheckedLater(_ expression: ExprSyntax) -> Bool {
    let member = expression.ancestry.first { $0.node.is(DeclSyntax.self) && !$0.node.isLocal }?.node
    guard let member, member.totalLength.utf8Length < 2000 else { return false }
    let words = member.tokens(viewMode: .sourceAccurate).map {
      $0.parent?.is(ForceUnwrapExprSyntax.self) == true ? "fatalError" : $0.text
    }
    return words.contains("fatalError") && !words.contains("??") && !words.contains("throw")
  }

  /// For `let x = …`, what is first done with `x`.
  private func handlingOfFirstUse(of binding: PatternBindingSyntax) -> UseFact.Handling {
    guard let name = binding.name,
      let item = binding.parent?.parent?.parent?.as(CodeBlockItemSyntax.self),
      let block = item.parent?.as(CodeBlockItemListSyntax.self), let index = block.index(of: item)
    else { return .plain }
    let later = block[index...].dropFirst().prefix(20).lazy.flatMap {
      $0.tokens(viewMode: .sourceAccurate)
    }
    guard let use = later.first(where: { $0.tokenKind == .identifier(name) })?.parent else {
      return .plain
    }
    if let unwrapping = use.parent?.as(OptionalBindingConditionSyntax.self) {
      return Self.stopsIfNil(unwrapping) ? .forced : .plain
    }
    return use.as(DeclReferenceExprSyntax.self).map { handling(of: ExprSyntax($0)) } ?? .plain
  }

  private static func stopsIfNil(_ unwrapping: OptionalBindingConditionSyntax) -> Bool {
    let statement = unwrapping.parent?.parent?.parent
    func stops(_ block: CodeBlockItemListSyntax?) -> Bool { block?.last?.expression?.stops == true }
    if let check = statement?.as(GuardStmtSyntax.self) { return stops(check.body.statements) }
    guard let branch = statement?.as(IfExprSyntax.self) else { return false }
    if let other = branch.elseBody { return stops(other.as(CodeBlockSyntax.self)?.statements) }
    // `if let x = … { return x }`, and then nothing but the stop.
    let item = branch.parent?.parent?.as(CodeBlockItemSyntax.self)
    let block = item?.parent?.as(CodeBlockItemListSyntax.self)
    return stops(block) && block?.dropLast().last == item
  }

  private func isResultOfMember(_ node: Syntax) -> Bool {
    let body = node.ancestry.first {
      $0.node.is(ClosureExprSyntax.self) || $0.node.is(DeclSyntax.self)
    }
    return body?.node.is(DeclSyntax.self) == true && body?.node.isLocal == false
      || body?.node.is(AccessorDeclSyntax.self) == true
  }

  private func typed(_ type: TypeSyntax?) -> Expectation? { type.map { .type(read.spell($0)) } }

  private func parameter(for argument: LabeledExprSyntax) -> Expectation? {
    guard let call = argument.parent?.parent?.as(FunctionCallExprSyntax.self),
      let index = Array(call.arguments).firstIndex(of: argument)
    else { return nil }
    let callee = read(call.calledExpression)
    let isImplied = if case .implied = callee { true } else { false }
    return .argument(
      index, of: callee, labels: call.arguments.labels + call.trailingClosures.map(\.label),
      outer: isImplied ? expectation(of: ExprSyntax(call)) : nil)
  }

  private func result(around node: Syntax) -> Expectation? {
    for (ancestor, _) in node.ancestry {
      if let function = ancestor.as(FunctionDeclSyntax.self) {
        return typed(function.signature.returnClause?.type)
      }
      if let accessor = ancestor.as(SubscriptDeclSyntax.self) {
        return typed(accessor.returnClause.type)
      }
      if let binding = ancestor.as(PatternBindingSyntax.self) {
        return typed(binding.typeAnnotation?.type)
      }
      guard let closure = ancestor.as(ClosureExprSyntax.self) else { continue }
      if let declared = closure.signature?.returnClause?.type { return typed(declared) }
      guard let call = closure.enclosingCall else {
        // `{ … }()`
        return closure.parent?.as(FunctionCallExprSyntax.self).flatMap {
          expectation(of: ExprSyntax($0))
        }
      }
      guard read.vocabulary.builders.contains(call.calledName ?? "") else { return nil }
      if let type = call.arguments.unlabeledFirst, type.isMetatype {
        return .type(read.spell.metatype(type))
      }
      // The default of a property such as `Factory<T>`.
      let property = call.ancestry.first { $0.node.is(DeclSyntax.self) }?.node
        .as(VariableDeclSyntax.self)?.bindings.first?.typeAnnotation?.type
      return property.flatMap { read.spell($0).factoryValueType }.map(Expectation.type)
    }
    return nil
  }
}

extension InitializerClauseSyntax {
  fileprivate var annotatedType: TypeSyntax? {
    parent?.as(PatternBindingSyntax.self)?.typeAnnotation?.type
      ?? parent?.as(FunctionParameterSyntax.self)?.type
  }
}
