import SwiftSyntax

// Reading and setting a key through `InjectedValues`.
extension WiringCollector {
  mutating func read(_ access: MemberAccessExprSyntax, in scope: Scope) {
    readValue(
      .value(access.declName.baseName.plainText), of: access.base, at: ExprSyntax(access), in: scope
    )
  }

  mutating func read(_ name: DeclReferenceExprSyntax, in scope: Scope) {
    readOwnValue(.value(name.baseName.plainText), at: ExprSyntax(name), in: scope)
  }

  mutating func read(_ call: SubscriptCallExprSyntax, in scope: Scope) {
    let key = call.arguments.unlabeledFirst
    guard mayUseKeys, key != nil || call.arguments[label: "keyPath"] != nil else { return }
    let type = key?.access?.name == "self" ? key.map(Surroundings(call).spelling.metatype) : nil
    readValue(
      .key(type ?? TypeSpelling.unknown), of: call.calledExpression, at: ExprSyntax(call), in: scope
    )
  }

  private mutating func readValue(
    _ target: Reference, of values: ExprSyntax?, at node: ExprSyntax, in scope: Scope
  ) {
    guard mayUseKeys, let values else { return }
    if values.identifier == "self" { return readOwnValue(target, at: node, in: scope) }
    guard let receiver = ReceiverLookup(owner: scope.owner).valuesReceiver(values) else { return }
    if let value = node.assignedValue {
      // Any collection may be called `values`, so an unknown key counts only on a likely container.
      if target == .key(TypeSpelling.unknown), receiver.isDeclaredElsewhere { return }
      addRegistration(target, on: receiver, at: node, value: value, in: scope)
    } else if receiver.mayBeContainer {
      addNeed(target, on: receiver, at: node, in: scope)
    }
  }

  /// A method of `InjectedValues` may set a key, in whichever container it is called on.
  private mutating func readOwnValue(_ target: Reference, at node: ExprSyntax, in scope: Scope) {
    guard scope.owner.hasSuffix("InjectedValues"), let value = node.assignedValue,
      node.ancestry.contains(where: { $0.node.is(FunctionDeclSyntax.self) })
    else { return }
    addRegistration(target, on: .unknown, at: node, value: value, in: scope)
  }
}

extension ExprSyntax {
  /// `value`, if this is the left side of `= value`.
  fileprivate var assignedValue: ExprSyntax? {
    if let outer = parent?.as(ExprSyntax.self),
      outer.is(TryExprSyntax.self) || outer.is(AwaitExprSyntax.self)
    {
      return outer.assignedValue
    }
    let operands = parent?.as(ExprListSyntax.self).map(Array.init) ?? []
    return operands.count >= 3 && operands[0] == self && operands[1].is(AssignmentExprSyntax.self)
      ? operands[2] : nil
  }
}

extension Receiver {
  fileprivate var isDeclaredElsewhere: Bool {
    switch self {
    case .unknown, .member: true
    default: false
    }
  }
}
