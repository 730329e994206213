import SwiftSyntax

// Types are written in one way: with no `any` and no sugar.
extension SkeletonWriter {
  func write(_ type: TypeSyntax) { write(type, attributes: []) }

  private func write(_ type: TypeSyntax, attributes: [String]) {
    switch type.as(TypeSyntaxEnum.self) {
    case .identifierType(let named):
      node(.typeName, named.name.plainText, at: named.name.positionAfterSkippingLeadingTrivia) {
        write(named.genericArgumentClause)
      }
    case .memberType(let member):
      // The parser takes the `.self` of `any P.self` for a part of the type.
      guard member.name.text != "self" else { return write(member.baseType) }
      node(.typeMember, member.name.plainText) {
        write(member.baseType)
        write(member.genericArgumentClause)
      }
    case .someOrAnyType(let some):
      guard some.someOrAnySpecifier.text == "some" else { return write(some.constraint) }
      node(.typeOpaque) { write(some.constraint) }
    case .attributedType(let attributed):
      // These are no part of a function's type at run time.
      let own = attributed.attributes.names.filter { $0 != "escaping" && $0 != "autoclosure" }
      write(attributed.baseType, attributes: attributes + own)
    case .optionalType(let optional): node(.typeName, "Optional") { write(optional.wrappedType) }
    case .implicitlyUnwrappedOptionalType(let optional):
      node(.typeName, "Optional", traits: .isUnwrapped) { write(optional.wrappedType) }
    case .arrayType(let array): node(.typeName, "Array") { write(array.element) }
    case .dictionaryType(let dictionary):
      node(.typeName, "Dictionary") { [dictionary.key, dictionary.value].forEach(write) }
    case .compositionType(let all):
      node(.typeComposition) { all.elements.map(\.type).forEach(write) }
    case .tupleType(let tuple):
      if tuple.elements.count == 1, let only = tuple.elements.first {
        return write(only.type, attributes: attributes)
      }
      node(.typeTuple, Node.text(ofLabels: tuple.elements.map { $0.firstName?.plainText ?? "" })) {
        tuple.elements.map(\.type).forEach(write)
      }
    case .functionType(let function):
      let isLending = function.parameters.contains {
        $0.type.firstToken(viewMode: .sourceAccurate)?.text == "inout"
      }
      node(
        .typeFunction,
        text(of: function.effectSpecifiers, attributes + (isLending ? ["inout"] : []))
      ) {
        (function.parameters.map(\.type) + [function.returnClause.type]).forEach(write)
      }
    case .metatypeType(let meta): node(.typeMeta) { write(meta.baseType) }
    default: node(.other)
    }
  }

  /// A type where the parser sees an expression, as in `(any P)?.self`.
  func write(typeIn expression: ExprSyntax, generics: GenericArgumentClauseSyntax? = nil) {
    switch expression.as(ExprSyntaxEnum.self) {
    case .typeExpr(let inner): write(inner.type)
    case .genericSpecializationExpr(let inner):
      write(typeIn: inner.expression, generics: inner.genericArgumentClause)
    case .declReferenceExpr(let name) where name.baseName.plainText.isCapitalized:
      node(.typeName, name.baseName.plainText, at: name.positionAfterSkippingLeadingTrivia) {
        write(generics)
      }
    case .memberAccessExpr(let access) where access.declName.baseName.plainText.isCapitalized:
      node(.typeMember, access.declName.baseName.plainText) {
        if let name = access.base?.identifier {
          node(.typeName, name, at: access.positionAfterSkippingLeadingTrivia)
        } else {
          access.base.map { write(typeIn: $0) } ?? node(.other)
        }
        write(generics)
      }
    case .optionalChainingExpr(let inner):
      node(.typeName, "Optional") { write(typeIn: inner.expression) }
    case .tupleExpr(let tuple):
      if tuple.elements.count == 1, let only = tuple.elements.first {
        return write(typeIn: only.expression)
      }
      node(.typeTuple, Node.text(ofLabels: tuple.elements.map { $0.label?.plainText ?? "" })) {
        for element in tuple.elements { write(typeIn: element.expression) }
      }
    case .arrayExpr(let array):
      node(.typeName, "Array") {
        for element in array.elements { write(typeIn: element.expression) }
      }
    case .dictionaryExpr(let dictionary):
      node(.typeName, "Dictionary") {
        guard case .elements(let pairs) = dictionary.content else { return }
        for part in pairs.flatMap({ [$0.key, $0.value] }) { write(typeIn: part) }
      }
    case .sequenceExpr(let sequence):
      let arrow = sequence.elements.lazy.compactMap { $0.as(ArrowExprSyntax.self) }.first
      node(arrow == nil ? .typeComposition : .typeFunction, text(of: arrow?.effectSpecifiers, [])) {
        for part in sequence.elements
        where part.operatorText == nil && !part.is(ArrowExprSyntax.self) {
          let parameters = arrow != nil && part == sequence.elements.first
          for inner in parameters
            ? part.as(TupleExprSyntax.self)?.elements.map(\.expression) ?? [] : [part]
          {
            write(typeIn: inner)
          }
        }
      }
    // `value.self` is the value.
    default: write(expression)
    }
  }

  private func text(of effects: TypeEffectSpecifiersSyntax?, _ attributes: [String]) -> String {
    let words = [effects?.asyncSpecifier?.text, effects?.throwsClause?.trimmedDescription]
    return (attributes.sorted() + words.compactMap { $0 }).joined(separator: " ")
  }

  private func write(_ clause: GenericArgumentClauseSyntax?) {
    guard let clause else { return }
    for argument in clause.arguments {
      argument.argument.as(TypeSyntax.self).map(write) ?? node(.other)
    }
  }
}
