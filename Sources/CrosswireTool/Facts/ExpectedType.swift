import SwiftSyntax

/// The type that the code around a bare `resolve()` asks of it.
struct ExpectedType {
  let spell: TypeSpelling
  let name: String?

  func of(_ expression: ExprSyntax) -> Reference? {
    guard let parent = expression.parent else { return nil }
    switch parent.as(SyntaxEnum.self) {
    case .tryExpr, .awaitExpr: return parent.as(ExprSyntax.self).flatMap(of)
    case .initializerClause(let clause):
      if let type = clause.parent?.as(OptionalBindingConditionSyntax.self)?.typeAnnotation?.type {
        return .type("Optional<\(spell(type))>", name: name)
      }
      return typed(
        clause.parent?.as(PatternBindingSyntax.self)?.typeAnnotation?.type
          ?? clause.parent?.as(FunctionParameterSyntax.self)?.type)
    case .returnStmt: return result(around: parent)
    case .codeBlockItem(let item):
      let isOnly = item.parent?.as(CodeBlockItemListSyntax.self)?.count == 1
      return isOnly ? result(around: parent) : nil
    case .labeledExpr(let argument): return parameter(for: argument)
    case .exprList(let list):
      let operands = Array(list)
      guard operands.count == 3 else { return nil }
      if operands[0] == expression,
        operands[1].as(UnresolvedAsExprSyntax.self)?.questionOrExclamationMark == nil
      {
        return typed(operands[2].as(TypeExprSyntax.self)?.type)
      }
      return operands[1].is(AssignmentExprSyntax.self) ? assigned(to: operands[0]) : nil
    default: return nil
    }
  }

  private func typed(_ type: TypeSyntax?) -> Reference? {
    type.map { .type(spell($0), name: name) }
  }

  private func assigned(to target: ExprSyntax) -> Reference? {
    guard let (base, property) = target.access, base == nil || base?.identifier == "self" else {
      return nil
    }
    if base == nil, let local = ReceiverLookup.binding(of: property, seenFrom: target) {
      guard case .variable(let binding, _) = local else { return nil }
      return typed(binding.typeAnnotation?.type)
    }
    return .property(property, name: name)
  }

  private func parameter(for argument: LabeledExprSyntax) -> Reference? {
    guard let call = argument.parent?.parent?.as(FunctionCallExprSyntax.self),
      let index = Array(call.arguments).firstIndex(of: argument)
    else { return nil }
    var callee = WiringCollector.callee(call.calledExpression, spell: spell, implied: nil)
    if let access = call.calledExpression.as(MemberAccessExprSyntax.self), access.base == nil,
      case .type(let type, _) = of(ExprSyntax(call))
    {
      callee = "\(type).\(access.declName.baseName.text)"
    }
    return callee.map {
      .parameter(callee: $0, labels: call.arguments.labels, index: index, name: name)
    }
  }

  private func result(around node: Syntax) -> Reference? {
    for (ancestor, _) in node.ancestry {
      if let function = ancestor.as(FunctionDeclSyntax.self) {
        return typed(function.signature.returnClause?.type)
      }
      if let binding = ancestor.as(PatternBindingSyntax.self) {
        guard let type = binding.typeAnnotation?.type else { return nil }
        return spell(type).withoutGenericArguments.hasSuffix("Factory") ? nil : typed(type)
      }
      guard let closure = ancestor.as(ClosureExprSyntax.self) else { continue }
      if let declared = closure.signature?.returnClause?.type { return typed(declared) }
      guard let call = closure.enclosingCall else { return nil }
      if call.calleeName == "self" || call.calleeName == "Factory" {
        let property = call.ancestry.lazy.compactMap {
          $0.node.as(PatternBindingSyntax.self)?.typeAnnotation
        }.first { _ in true }
        return property.flatMap { spell($0.type).genericArguments.last }.map {
          .type($0, name: name)
        }
      }
      guard ReceiverLookup.factoryMethods.contains(call.calleeName ?? "") else { return nil }
      return call.arguments.unlabeledFirst.map { .type(spell.metatype($0), name: name) }
    }
    return nil
  }
}
