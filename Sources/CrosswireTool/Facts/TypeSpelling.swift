import SwiftSyntax

/// Spells a type in one way: no `any`, no sugar, no spaces. What cannot be known is `_`.
struct TypeSpelling {
  static let unknown: String = "_"
  /// Starts the name of a function's generic parameter. Alone, it stands for one that no call has set.
  static let generic: String = "$"
  /// Its parts are not spelled out, but it is known to be no named type.
  static let tuple: String = "(tuple)<_>"

  /// The `_` stands for its effects, which are part of its identity.
  static func function(_ parameters: [String] = [], result: String = unknown) -> String {
    "(function)<\(([unknown] + parameters + [result]).joined(separator: ","))>"
  }

  static func metatype(of type: String) -> String { "(type)<\(type)>" }

  /// What the generic parameters and type aliases of the enclosing functions stand for.
  private var locals: [String: String] = [:]

  init(_ generics: GenericParameterClauseSyntax? = nil) { add(generics) }

  /// With `isFollowed`, the calls of the function may later say what its parameters stand for.
  mutating func add(_ generics: GenericParameterClauseSyntax?, isFollowed: Bool = true) {
    for name in generics?.parameters.map(\.name.plainText) ?? [] {
      locals[name] = isFollowed ? Self.generic + name : Self.unknown
    }
  }

  /// Outer scopes come first.
  mutating func add(_ alias: TypeAliasDeclSyntax) {
    locals[alias.name.plainText] =
      alias.genericParameterClause == nil ? self(alias.initializer.value) : Self.unknown
  }

  func callAsFunction(_ type: TypeSyntax) -> String {
    switch type.as(TypeSyntaxEnum.self) {
    case .identifierType(let type): named(type.name.plainText) + self(type.genericArgumentClause)
    case .memberType(let type):
      "\(self(type.baseType)).\(type.name.plainText)\(self(type.genericArgumentClause))"
    case .someOrAnyType(let type):
      type.someOrAnySpecifier.text == "any" ? self(type.constraint) : Self.unknown
    case .attributedType(let type): self(type.baseType)
    case .optionalType(let type): "Optional<\(self(type.wrappedType))>"
    case .implicitlyUnwrappedOptionalType(let type): "Optional<\(self(type.wrappedType))>"
    case .arrayType(let type): "Array<\(self(type.element))>"
    case .dictionaryType(let type): "Dictionary<\(self(type.key)),\(self(type.value))>"
    case .compositionType(let type): type.elements.map { self($0.type) }.joined(separator: "&")
    case .tupleType(let type) where type.elements.count == 1:
      type.elements.map { self($0.type) }.joined()
    case .tupleType: Self.tuple
    case .functionType(let type):
      Self.function(type.parameters.map { self($0.type) }, result: self(type.returnClause.type))
    case .metatypeType(let type): Self.metatype(of: self(type.baseType))
    default: Self.unknown
    }
  }

  /// A type where the parser sees an expression, as in `(any P)?.self`.
  func callAsFunction(_ expression: ExprSyntax) -> String {
    switch expression.as(ExprSyntaxEnum.self) {
    case .typeExpr(let node): return self(node.type)
    case .declReferenceExpr(let node):
      return node.baseName.plainText.isCapitalized ? named(node.baseName.plainText) : Self.unknown
    case .memberAccessExpr(let node):
      let name = node.declName.baseName.plainText
      guard let base = node.base, name.isCapitalized else { return Self.unknown }
      return "\(base.identifier.map(named) ?? self(base)).\(name)"
    case .genericSpecializationExpr(let node):
      return self(node.expression) + self(node.genericArgumentClause)
    case .optionalChainingExpr(let node): return "Optional<\(self(node.expression))>"
    case .tupleExpr(let node) where node.elements.count == 1:
      return node.elements.map { self($0.expression) }.joined()
    case .tupleExpr: return Self.tuple
    case .arrayExpr(let node) where node.elements.count == 1:
      return "Array<\(node.elements.map { self($0.expression) }.joined())>"
    case .dictionaryExpr(let node):
      guard case .elements(let elements) = node.content, let pair = elements.first else {
        return Self.unknown
      }
      return "Dictionary<\(self(pair.key)),\(self(pair.value))>"
    case .sequenceExpr(let node):
      if node.elements.contains(where: { $0.is(ArrowExprSyntax.self) }) { return Self.function() }
      return node.elements.map { $0.trimmedDescription == "&" ? "&" : self($0) }.joined()
    default: return Self.unknown
    }
  }

  /// The type in `T.self`.
  func metatype(_ expression: ExprSyntax) -> String {
    if let literal = expression.as(TypeExprSyntax.self)?.type.as(SomeOrAnyTypeSyntax.self) {
      let text = self(literal.constraint)
      return text.hasSuffix(".self") ? String(text.dropLast(5)) : Self.unknown
    }
    guard let access = expression.as(MemberAccessExprSyntax.self),
      access.declName.baseName.text == "self",
      let base = access.base
    else { return Self.unknown }
    return self(base)
  }

  /// The type that `T(…)`, `T.init(…)` or `T.shared` makes.
  func made(by expression: ExprSyntax) -> String? {
    let callee =
      expression.bare.as(FunctionCallExprSyntax.self)?.calledExpression ?? expression.bare
    let access = callee.as(MemberAccessExprSyntax.self)
    let isMember = ["init", "shared"].contains(access?.declName.baseName.text)
    let text = (isMember ? access?.base : callee).map { self($0) }
    return text?.isCapitalized == true ? text : nil
  }

  private func named(_ name: String) -> String { locals[name] ?? name }

  private func callAsFunction(_ clause: GenericArgumentClauseSyntax?) -> String {
    guard let clause else { return "" }
    let arguments = clause.arguments.map {
      $0.argument.as(TypeSyntax.self).map { self($0) } ?? Self.unknown
    }
    return "<\(arguments.joined(separator: ","))>"
  }
}
