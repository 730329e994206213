import SwiftSyntax

/// Works out what an expression stands for, from the declarations around it.
struct ReceiverLookup {
  enum Binding {
    case parameter(TypeSyntax?)
    case closureParameter(ClosureExprSyntax, index: Int)
    case variable(PatternBindingSyntax, VariableDeclSyntax)
    case unwrapped(ExprSyntax?)
  }

  private static let containerNames: Set<String> = ["Container", "DIContainer"]
  static let factoryMethods: Set<String> = ["register", "registerAsync", "contribute"]

  /// The path of the enclosing type.
  let owner: String

  /// `base` is nil for a call on the implicit `self`.
  func receiver(_ base: ExprSyntax?, depth: Int = 0) -> Receiver {
    guard let expression = base?.bare, expression.identifier != "self",
      !expression.is(SuperExprSyntax.self)
    else { return .typed(owner) }
    guard depth < 8 else { return .unknown }
    if let evident = evident(expression, boundTo: "") { return evident }
    if let type = expression.is(FunctionCallExprSyntax.self)
      ? TypeSpelling().made(by: expression) : nil
    {
      return .typed(type)
    }
    guard
      let (inner, name) =
        (expression.as(FunctionCallExprSyntax.self)?.calledExpression ?? expression).access
    else {
      return .unknown
    }
    if name.isCapitalized { return .typed(TypeSpelling.unknown) }
    if let inner {
      if name == "container", let values = valuesReceiver(inner, depth: depth + 1) { return values }
      return .member(
        name, owner: inner.identifier == "self" ? owner : TypeSpelling().made(by: inner))
    }
    switch Self.binding(of: name, seenFrom: expression) {
    case .parameter(let type): return type.map { .typed(Self.bound(of: $0)) } ?? .unknown
    case .closureParameter(let closure, let index):
      return receiver(ofParameter: index, of: closure, depth: depth + 1)
    case .unwrapped(let value):
      return value.map { receiver($0, depth: depth + 1) } ?? .member(name, owner: owner)
    case .variable(let binding, let declaration):
      if declaration.attributes.injectsContainer { return .current }
      let value = binding.initializer?.value
      if let evident = value.flatMap({ evident($0, boundTo: name) }) { return evident }
      if let type = binding.typeAnnotation?.type {
        let labels = value?.as(FunctionCallExprSyntax.self)?.arguments.labels
        if Self.containerNames.contains(type.trimmedDescription), labels == ["parent"] {
          return .child(name)
        }
        return .typed(TypeSpelling()(type))
      }
      return value.map { receiver($0, depth: depth + 1) } ?? .unknown
    case nil: return .member(name, owner: owner)
    }
  }

  /// The type, or for `some P` and a generic parameter what is known of it.
  private static func bound(of type: TypeSyntax) -> String {
    if let opaque = type.as(SomeOrAnyTypeSyntax.self) { return TypeSpelling()(opaque.constraint) }
    let text = TypeSpelling()(type)
    let function = type.ancestry.lazy.compactMap {
      $0.node.asProtocol((any WithGenericParametersSyntax).self)
    }.first { _ in true }
    guard
      let generic = function?.genericParameterClause?.parameters.first(where: {
        $0.name.text == text
      })
    else { return text }
    return generic.inheritedType.map { TypeSpelling()($0) } ?? TypeSpelling.unknown
  }

  /// For `Container.shared`, `Container()` and `Container(parent:)`.
  func evident(_ expression: ExprSyntax, boundTo variable: String) -> Receiver? {
    func isOurs(_ type: ExprSyntax?) -> Bool {
      guard let (module, name) = type?.access else { return false }
      return Self.containerNames.contains(name)
        && (module == nil || module?.identifier == "Crosswire")
    }
    if let call = expression.bare.as(FunctionCallExprSyntax.self), isOurs(call.calledExpression) {
      return call.arguments.isEmpty
        ? .root(variable) : call.arguments.labels == ["parent"] ? .child(variable) : nil
    }
    guard let (base, name) = expression.bare.access, name == "shared" || name == "default",
      isOurs(base)
    else { return nil }
    return .current
  }

  /// The container behind an `InjectedValues`, or nil if the expression is not one.
  func valuesReceiver(_ expression: ExprSyntax, depth: Int = 0) -> Receiver? {
    guard let (base, name) = expression.bare.access else { return nil }
    guard base == nil, let binding = Self.binding(of: name, seenFrom: expression) else {
      return name == "values" ? receiver(base, depth: depth) : nil
    }
    switch binding {
    case .closureParameter(let closure, _):
      return closure.enclosingCall?.calleeName == "withInjectedValues" ? .override : nil
    case .parameter(let type):
      return type.map { TypeSpelling()($0).lastComponent } == "InjectedValues" ? .override : nil
    case .variable(let binding, _):
      return depth < 8
        ? binding.initializer.flatMap { valuesReceiver($0.value, depth: depth + 1) } : nil
    case .unwrapped: return nil
    }
  }

  /// What `Container.shared` is at `node`.
  func current(at node: some SyntaxProtocol) -> Receiver {
    for (ancestor, _) in node.ancestry {
      guard let call = ancestor.as(ClosureExprSyntax.self)?.enclosingCall else { continue }
      if call.calleeName == "withInjectedValues" { return .override }
      if call.calleeName == "withCurrent" {
        return receiver(call.calledExpression.access?.base, depth: 4)
      }
    }
    return .current
  }

  private func receiver(ofParameter index: Int, of closure: ClosureExprSyntax, depth: Int)
    -> Receiver
  {
    guard let (base, method) = closure.enclosingCall?.calledExpression.access else {
      return .unknown
    }
    if method == "bootstrap",
      Self.containerNames.contains(base?.access?.name ?? owner)
        || base?.identifier == "Self" && Self.containerNames.contains(owner)
    {
      return .current
    }
    let isContainer =
      Self.factoryMethods.contains(method) && index == 0 || method == "decorate" && index == 1
    return isContainer ? receiver(base, depth: depth) : .unknown
  }

  /// The local declaration that `name` refers to at `node`.
  static func binding(of name: String, seenFrom node: some SyntaxProtocol) -> Binding? {
    for (ancestor, child) in node.ancestry {
      if let block = ancestor.as(CodeBlockItemListSyntax.self) {
        // Later statements cannot bind it, except at the top level, where `MemberFact`s cover them.
        for item in block.reversed() where item.position < child.position {
          if let variable = item.item.as(VariableDeclSyntax.self),
            let match = variable.bindings.first(where: { $0.name == name })
          {
            return .variable(match, variable)
          }
          if let found = unwrapped(name, in: item.item.as(GuardStmtSyntax.self)?.conditions) {
            return found
          }
        }
      } else if let closure = ancestor.as(ClosureExprSyntax.self) {
        if let found = parameter(name, of: closure) { return found }
      } else if let branch = ancestor.as(IfExprSyntax.self), child.id == branch.body.id {
        if let found = unwrapped(name, in: branch.conditions) { return found }
      } else if let loop = ancestor.as(ForStmtSyntax.self), loop.pattern.trimmedDescription == name
      {
        return .parameter(nil)
      } else if let signature = ancestor.as(FunctionDeclSyntax.self)?.signature
        ?? ancestor.as(InitializerDeclSyntax.self)?.signature
      {
        let match = signature.parameterClause.parameters.first {
          ($0.secondName ?? $0.firstName).plainText == name
        }
        if let match { return .parameter(match.type) }
      }
    }
    return nil
  }

  private static func unwrapped(_ name: String, in conditions: ConditionElementListSyntax?)
    -> Binding?
  {
    conditions?.lazy.compactMap { $0.condition.as(OptionalBindingConditionSyntax.self) }
      .first { $0.pattern.trimmedDescription == name }.map { .unwrapped($0.initializer?.value) }
  }

  private static func parameter(_ name: String, of closure: ClosureExprSyntax) -> Binding? {
    if name.hasPrefix("$"), let index = Int(name.dropFirst()) {
      return .closureParameter(closure, index: index)
    }
    let parameters: [(name: String, type: TypeSyntax?)] =
      switch closure.signature?.parameterClause {
      case .simpleInput(let list): list.map { ($0.name.plainText, nil) }
      case .parameterClause(let clause):
        clause.parameters.map { (($0.secondName ?? $0.firstName).plainText, $0.type) }
      default: []
      }
    guard let index = parameters.firstIndex(where: { $0.name == name }) else { return nil }
    return parameters[index].type.map(Binding.parameter) ?? .closureParameter(closure, index: index)
  }
}

extension Receiver {
  static let override: Receiver = .child("withInjectedValues")
}

extension ClosureExprSyntax {
  /// The call that takes this closure as an argument.
  var enclosingCall: FunctionCallExprSyntax? {
    parent?.as(FunctionCallExprSyntax.self)
      ?? parent?.parent?.parent?.as(FunctionCallExprSyntax.self)
  }
}

extension AttributeListSyntax {
  var injected: AttributeSyntax? {
    lazy.compactMap { $0.as(AttributeSyntax.self) }.first {
      ["Injected", "Crosswire.Injected"].contains(
        $0.attributeName.trimmedDescription.withoutGenericArguments)
    }
  }

  var injectsContainer: Bool {
    injected?.arguments?.trimmedDescription.hasSuffix(".container") == true
  }
}
