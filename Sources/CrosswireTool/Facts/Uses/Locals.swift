import SwiftSyntax

/// Finds the local declaration that a name refers to. Each block is looked through once.
final class Locals {
  enum Binding {
    case parameter(FunctionParameterSyntax, index: Int, of: Syntax)
    case closureParameter(ClosureExprSyntax, index: Int)
    case variable(type: TypeSyntax?, value: ExprSyntax?, wrapper: AttributeSyntax? = nil)
    case function(FunctionDeclSyntax)
  }

  struct Block {
    /// Each with the place from which it is in force.
    var bindings: [String: [(start: AbsolutePosition, binding: Binding)]] = [:]
    var aliases: [TypeAliasDeclSyntax] = []
  }

  private static let unknown: Binding = .variable(type: nil, value: nil)

  private var blocks: [SyntaxIdentifier: Block] = [:]
  private var exits: [SyntaxIdentifier: AbsolutePosition] = [:]

  func binding(of name: String, seenFrom node: some SyntaxProtocol) -> Binding? {
    for (ancestor, child) in node.ancestry {
      let found: Binding? =
        switch ancestor.as(SyntaxEnum.self) {
        case .codeBlockItemList(let list):
          block(list).bindings[name]?.last { $0.start <= child.position }?.binding
        case .closureExpr(let closure) where child.id == closure.statements.id:
          Self.parameter(name, of: closure)
        case .conditionElementList(let list):
          Self.bindings(in: list.prefix { $0.id != child.id }).last { $0.0 == name }?.1
        case .ifExpr(let branch) where child.id == branch.body.id:
          Self.bindings(in: branch.conditions).last { $0.0 == name }?.1
        case .whileStmt(let loop) where child.id == loop.body.id:
          Self.bindings(in: loop.conditions).last { $0.0 == name }?.1
        case .forStmt(let loop) where child.id != loop.sequence.id:
          loop.pattern.boundNames.contains(name) ? Self.unknown : nil
        case .switchCase(let branch): branch.label.boundNames.contains(name) ? Self.unknown : nil
        case .accessorDecl: name == "newValue" ? Self.unknown : nil
        case .functionDecl(let function):
          Self.parameter(
            name, in: function.signature.parameterClause, of: ancestor, seenFrom: child)
        case .initializerDecl(let function):
          Self.parameter(
            name, in: function.signature.parameterClause, of: ancestor, seenFrom: child)
        case .subscriptDecl(let function):
          Self.parameter(name, in: function.parameterClause, of: ancestor, seenFrom: child)
        default: nil
        }
      if let found { return found }
    }
    return nil
  }

  func block(_ list: CodeBlockItemListSyntax) -> Block {
    if let known = blocks[list.id] { return known }
    var block = Block()
    let isTopLevel = !list.isLocal
    func add(_ items: CodeBlockItemListSyntax) {
      for item in items {
        var found: [(String, Binding)] = []
        var start = item.endPosition
        switch Syntax(item.item).as(SyntaxEnum.self) {
        case .variableDecl(let variable): found = Self.bindings(in: variable)
        case .guardStmt(let statement): found = Self.bindings(in: statement.conditions)
        case .typeAliasDecl(let alias) where !isTopLevel: block.aliases.append(alias)
        case .functionDecl(let function) where !isTopLevel:
          (found, start) = ([(function.name.plainText, .function(function))], list.position)
        case .ifConfigDecl(let conditional):
          conditional.clauses.compactMap { $0.elements?.as(CodeBlockItemListSyntax.self) }
            .forEach(add)
        default: break
        }
        for (name, binding) in found { block.bindings[name, default: []].append((start, binding)) }
      }
    }
    add(list)
    blocks[list.id] = block
    return block
  }

  /// Whether an earlier statement of the block may leave it.
  func mayExit(_ list: CodeBlockItemListSyntax, before child: Syntax) -> Bool {
    guard child.position > list.position else { return false }
    let exit =
      exits[list.id]
      ?? list.tokens(viewMode: .sourceAccurate).first {
        $0.tokenKind == .keyword(.throw)
          || $0.tokenKind == .keyword(.return)
            && !$0.ancestry.lazy.map(\.node).prefix { $0.id != list.id }.contains(
              where: \.hasOwnReturns)
      }?.position ?? list.endPosition
    exits[list.id] = exit
    return exit < child.position
  }

  private static func bindings(in variable: VariableDeclSyntax) -> [(String, Binding)] {
    variable.bindings.flatMap { binding -> [(String, Binding)] in
      guard let name = binding.name else { return binding.pattern.boundNames.map { ($0, unknown) } }
      let wrapper = variable.attributes.first?.as(AttributeSyntax.self)
      let (type, value) = (binding.typeAnnotation?.type, binding.initializer?.value)
      return [(name, .variable(type: type, value: value, wrapper: wrapper))]
    }
  }

  private static func bindings(in conditions: some Sequence<ConditionElementSyntax>) -> [(
    String, Binding
  )] {
    conditions.flatMap { element -> [(String, Binding)] in
      guard let unwrapping = element.condition.as(OptionalBindingConditionSyntax.self) else {
        let pattern = element.condition.as(MatchingPatternConditionSyntax.self)?.pattern
        return (pattern?.boundNames ?? []).map { ($0, unknown) }
      }
      // `if let x` stands for the `x` further out.
      guard let value = unwrapping.initializer?.value else { return [] }
      let names = unwrapping.pattern.boundNames
      return names.map {
        (
          $0,
          names.count > 1 ? unknown : .variable(type: unwrapping.typeAnnotation?.type, value: value)
        )
      }
    }
  }

  private static func parameter(
    _ name: String, in clause: FunctionParameterClauseSyntax, of function: Syntax,
    seenFrom child: Syntax
  ) -> Binding? {
    // A default argument cannot name a parameter.
    guard child.position >= clause.endPosition else { return nil }
    return clause.parameters.enumerated().first {
      ($1.secondName ?? $1.firstName).plainText == name
    }.map { .parameter($1, index: $0, of: function) }
  }

  private static func parameter(_ name: String, of closure: ClosureExprSyntax) -> Binding? {
    if name.hasPrefix("$"), let index = Int(name.dropFirst()) {
      return .closureParameter(closure, index: index)
    }
    let parameters = closure.namedParameters ?? []
    guard let index = parameters.firstIndex(where: { $0.name == name }) else {
      let captured = closure.signature?.capture?.items.first { $0.name.plainText == name }
      return captured?.initializer.map { .variable(type: nil, value: $0.value) }
    }
    return parameters[index].type.map { .variable(type: $0, value: nil) }
      ?? .closureParameter(closure, index: index)
  }
}

extension SyntaxProtocol {
  /// It lies in the body of a function or a closure.
  var isLocal: Bool {
    ancestry.lazy.map(\.node).first {
      $0.is(MemberBlockSyntax.self) || $0.is(CodeBlockSyntax.self) || $0.is(ClosureExprSyntax.self)
        || $0.is(AccessorBlockSyntax.self)
    }.map { !$0.is(MemberBlockSyntax.self) } ?? false
  }

  fileprivate var hasOwnReturns: Bool {
    [.closureExpr, .functionDecl, .accessorBlock, .memberBlock].contains(kind)
  }

  fileprivate var boundNames: [String] {
    tokens(viewMode: .sourceAccurate).filter { $0.parent?.is(IdentifierPatternSyntax.self) == true }
      .map(\.plainText)
  }
}

extension ClosureExprSyntax {
  /// Nil if it has none, or uses `$0`.
  var namedParameters: [(name: String, type: TypeSyntax?)]? {
    switch signature?.parameterClause {
    case .simpleInput(let list): list.map { ($0.name.plainText, nil) }
    case .parameterClause(let clause):
      clause.parameters.map { (($0.secondName ?? $0.firstName).plainText, $0.type) }
    default: nil
    }
  }

  /// The call that takes this closure as an argument.
  var enclosingCall: FunctionCallExprSyntax? {
    if let call = parent?.as(FunctionCallExprSyntax.self) {
      return call.calledExpression.id == id ? nil : call
    }
    return parent?.parent?.parent?.as(FunctionCallExprSyntax.self)
  }

  /// Its label in that call.
  var label: String? {
    parent?.as(MultipleTrailingClosureElementSyntax.self)?.label.text
      ?? parent?.as(LabeledExprSyntax.self)?.label?.text
  }
}
