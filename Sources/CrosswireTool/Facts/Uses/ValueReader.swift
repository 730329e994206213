import SwiftParser
import SwiftSyntax

/// Turns expressions into `Value`s.
struct ValueReader {
  /// Variables and chains are followed no further than this.
  private static let depthLimit = 16

  let spell: TypeSpelling
  let locals: Locals
  let vocabulary: Vocabulary
  private var depth = 0

  init(spell: TypeSpelling, locals: Locals, vocabulary: Vocabulary) {
    self.spell = spell
    self.locals = locals
    self.vocabulary = vocabulary
  }

  func callAsFunction(_ expression: ExprSyntax) -> Value {
    var inner = self
    inner.depth += 1
    return depth < Self.depthLimit ? inner.read(expression.bare) : .unknown
  }

  /// Those of a use, or of a macro or attribute.
  func arguments(_ list: LabeledExprListSyntax) -> [Value.Argument] {
    list.map { Value.Argument(label: $0.label?.plainText ?? "_", value: self($0.expression)) }
  }

  func arguments(of call: FunctionCallExprSyntax) -> [Value.Argument] {
    arguments(call.arguments)
      + call.trailingClosures.map { Value.Argument(label: $0, value: self(ExprSyntax($1))) }
  }

  /// What a closure or a getter gives back.
  func result(of body: CodeBlockItemListSyntax) -> Value {
    let returned = ReturnFinder.expressions(in: body)
    return Self.either(returned.isEmpty ? implicitResults(of: body) : returned.map { self($0) })
  }

  private func read(_ expression: ExprSyntax) -> Value {
    switch expression.as(ExprSyntaxEnum.self) {
    case .declReferenceExpr(let node): return node.labelled(read(node))
    case .memberAccessExpr(let node): return node.declName.labelled(read(node))
    case .superExpr: return .own
    case .nilLiteralExpr: return .nothing
    case .integerLiteralExpr: return .number("Int")
    case .floatLiteralExpr: return .number("Double")
    case .booleanLiteralExpr(let node): return .truth(node.literal.text == "true")
    case .stringLiteralExpr(let node):
      return Value(node)
        ?? .variable(node.trimmedDescription, type: "String", .unknown)
    case .inOutExpr(let node): return self(node.expression)
    case .typeExpr:
      let type = spell.metatype(expression)
      return type == TypeSpelling.unknown
        ? .type(spell(expression)) : .instance(TypeSpelling.metatype(of: type))
    case .genericSpecializationExpr: return .type(spell(expression))
    case .arrayExpr(let node) where node.elements.count <= 100:
      return .list(node.elements.map { Value.Argument(label: "_", value: self($0.expression)) })
    case .tupleExpr(let node): return .list(arguments(node.elements))
    case .keyPathExpr(let node): return keyPath(node)
    case .functionCallExpr(let node): return read(node)
    case .subscriptCallExpr(let node):
      return .call(
        .member(self(node.calledExpression), Value.subscriptName), arguments(node.arguments))
    case .closureExpr(let node):
      return .closure(
        parameters: node.namedParameters?.count ?? node.anonymousParameterCount,
        result: node.signature?.returnClause.map { .instance(spell($0.type)) }
          ?? result(of: node.statements))
    case .sequenceExpr(let node): return read(Array(node.elements)[...])
    case .ifExpr(let node):
      let other = node.elseBody.map {
        $0.as(CodeBlockSyntax.self).map { result(of: $0.statements) }
          ?? $0.as(IfExprSyntax.self).map { self(ExprSyntax($0)) } ?? .unknown
      }
      return Self.either([result(of: node.body.statements), other ?? .unknown])
    case .switchExpr(let node):
      return Self.either(
        node.cases.map {
          $0.as(SwitchCaseSyntax.self).map { result(of: $0.statements) } ?? .unknown
        })
    default: return .unknown
    }
  }

  private func read(_ node: DeclReferenceExprSyntax) -> Value {
    let name = node.baseName.plainText
    if name == "self" { return .own }
    switch locals.binding(of: name, seenFrom: node) {
    case nil: return name.isCapitalized ? .type(spell(ExprSyntax(node))) : .free(name)
    case .variable(let type, let value, let wrapper):
      let wrapped = wrapper.flatMap { vocabulary.hasAttribute($0.name) ? Value.use($0.useID) : nil }
      return .variable(
        name, type: type.map { spell($0) }, wrapped ?? value.map { self($0) } ?? .unknown)
    case .function(let function):
      var inner = spell
      inner.add(function.genericParameterClause, isFollowed: false)
      return .closure(
        parameters: function.signature.parameterClause.parameters.count,
        result: function.signature.returnClause.map { .instance(inner($0.type)) } ?? .unknown)
    case .closureParameter(let closure, let index):
      return .given(
        index, use: closure.enclosingCall.flatMap { vocabulary.has($0) ? $0.useID : nil })
    case .parameter(let parameter, let index, let function):
      guard !function.isLocal else { return .variable(name, type: spell(parameter.type), .unknown) }
      return .parameter(
        index, type: spell(parameter.type), bound: bound(of: parameter, in: function))
    }
  }

  private func read(_ node: MemberAccessExprSyntax) -> Value {
    let name = node.declName.baseName.plainText
    guard let base = node.base else { return .implied(name) }
    if name == "self" {
      let type = spell(base)
      return type == TypeSpelling.unknown ? self(base) : .instance(TypeSpelling.metatype(of: type))
    }
    let type = name.isCapitalized ? spell(ExprSyntax(node)) : TypeSpelling.unknown
    return type.hasPrefix(TypeSpelling.unknown) ? .member(self(base), name) : .type(type)
  }

  private func read(_ call: FunctionCallExprSyntax) -> Value {
    guard !vocabulary.has(call) else { return .use(call.useID) }
    // Only literals say something about a call that is not wiring.
    let given = call.arguments.map {
      let isLiteral =
        $0.expression.is(StringLiteralExprSyntax.self) || $0.expression.isMetatype
        || $0.expression.is(KeyPathExprSyntax.self)
        || $0.expression.as(MemberAccessExprSyntax.self).map {
          $0.base?.identifier?.isCapitalized ?? ($0.base == nil)
        } == true
      return Value.Argument(
        label: $0.label?.plainText ?? "_", value: isLiteral ? self($0.expression) : .unknown)
    }
    return .call(
      self(call.calledExpression),
      given + call.trailingClosures.map { Value.Argument(label: $0.label, value: .unknown) })
  }

  /// The parser leaves operators unfolded, so this takes them from the loosest to the tightest.
  private func read(_ operands: ArraySlice<ExprSyntax>) -> Value {
    guard operands.count > 1 else { return operands.first.map { self($0) } ?? .unknown }
    if let mark = operands.firstIndex(where: { $0.is(UnresolvedTernaryExprSyntax.self) }),
      let first = operands[mark].as(UnresolvedTernaryExprSyntax.self)?.thenExpression
    {
      return Self.either([self(first), read(operands[(mark + 1)...])])
    }
    if let mark = operands.firstIndex(where: { $0.operatorText == "??" }) {
      return Self.either([read(operands[..<mark]), read(operands[(mark + 1)...])])
    }
    guard operands.dropLast().last?.is(UnresolvedAsExprSyntax.self) == true,
      let type = operands.last
    else { return .unknown }
    return .instance(spell(type))
  }

  private func keyPath(_ node: KeyPathExprSyntax) -> Value {
    guard let first = node.components.first?.component.as(KeyPathPropertyComponentSyntax.self)
    else { return .unknown }
    return .keyPath(
      root: node.root.map { spell($0) }, name: first.declName.baseName.plainText,
      isLonger: node.components.count > 1)
  }

  private func implicitResults(of body: CodeBlockItemListSyntax) -> [Value] {
    if let expression = body.last?.expression { return expression.stops ? [] : [self(expression)] }
    let clauses = body.last?.item.as(IfConfigDeclSyntax.self)?.clauses
    return clauses?.flatMap {
      $0.elements?.as(CodeBlockItemListSyntax.self).map(implicitResults) ?? []
    } ?? [.unknown]
  }

  /// What `some P` or a generic parameter is known to be.
  private func bound(of parameter: FunctionParameterSyntax, in function: Syntax) -> String? {
    if let opaque = parameter.type.as(SomeOrAnyTypeSyntax.self) { return spell(opaque.constraint) }
    return function.asProtocol((any WithGenericParametersSyntax).self)?.genericParameterClause?
      .parameters.first { $0.name.text == parameter.type.trimmedDescription }?.inheritedType
      .map { spell($0) }
  }

  private static func either(_ values: [Value]) -> Value {
    let all = values.flatMap { if case .either(let inner) = $0 { inner } else { [$0] } }.uniqued {
      $0
    }
    return all.count == 1 ? all[0] : .either(all)
  }
}

/// Finds the `return`s of a body, but not those of the closures and declarations in it.
private enum ReturnFinder {
  static func expressions(in node: some SyntaxProtocol) -> [ExprSyntax] {
    node.children(viewMode: .sourceAccurate).flatMap { child -> [ExprSyntax] in
      if let statement = child.as(ReturnStmtSyntax.self) {
        return statement.expression.map { [$0] } ?? []
      }
      let isEntered =
        child.is(IfExprSyntax.self) || child.is(SwitchExprSyntax.self)
        || child.is(IfConfigDeclSyntax.self)
        || !child.is(ExprSyntax.self) && !child.is(DeclSyntax.self)
      return isEntered ? expressions(in: child) : []
    }
  }
}

extension Value {
  /// The string with its escapes resolved. Nil if it has an interpolation.
  init?(_ literal: StringLiteralExprSyntax?) {
    guard let text = literal?.representedLiteralValue else { return nil }
    self = .text(text)
  }
}

extension Vocabulary {
  /// Whether a call is noted as a use because of a name.
  func has(_ call: FunctionCallExprSyntax) -> Bool {
    if let name = call.calledName, hasFunction(name) { return true }
    return call.additionalTrailingClosures.contains { overriders.contains($0.label.text) }
      || call.arguments.last?.label.map { overriders.contains($0.text) } == true
  }
}

extension SyntaxProtocol {
  /// The calls of a chain all start in one place, so a use goes by where it ends.
  var useID: Int { endPositionBeforeTrailingTrivia.utf8Offset }
}

extension DeclReferenceExprSyntax {
  fileprivate func labelled(_ function: Value) -> Value {
    argumentNames.map { .reference(function, labels: $0.arguments.map(\.name.plainText)) }
      ?? function
  }
}

extension ClosureExprSyntax {
  fileprivate var anonymousParameterCount: Int {
    statements.tokens(viewMode: .sourceAccurate).compactMap { token -> Int? in
      guard case .dollarIdentifier(let text) = token.tokenKind,
        token.ancestry.first(where: { $0.node.is(ClosureExprSyntax.self) })?.node.id == id
      else { return nil }
      return Int(text.dropFirst()).map { $0 + 1 }
    }.max() ?? 0
  }
}
