// Optional properties of `self` that are known to have a value.
extension Evaluator {
  /// A property stays filled if no other code assigns to it.
  func noteFilled(after statement: Node) {
    course.filled = filledProperty(after: statement)
    guard let name = course.filled, statement.first.flatMap(ownProperty) == name,
      let property = lookUp(name)?.members.first, !course.settled.contains(property),
      interpreter.choices.isAssignedOnce(property)
    else { return }
    course.settled.append(property)
  }

  /// Those that a method which is called on `self` looks at.
  func settledProperties(for method: Member, calledAt call: Node) -> [Member] {
    guard !course.settled.isEmpty, call.first.flatMap(ownProperty) != nil else { return [] }
    return course.settled.filter { property in
      method.node.descendants.contains { $0.text == property.name }
    }
  }

  /// As after `window = UIWindow()`, and the statements that then only set that object up.
  private func filledProperty(after statement: Node) -> String? {
    guard statement.kind == .assignment, let target = statement.first,
      let source = statement.rest.head,
      let name = ownProperty(target)
    else {
      guard course.filled != nil, [.call, .assignment].contains(statement.kind) else { return nil }
      let chain = sequence(first: statement, next: \.first).prefix {
        $0.kind != .tuple && $0.text != "take"
      }
      let start = chain.lazy.compactMap(ownProperty).first
      return start == course.filled ? start : nil
    }
    let made =
      source.kind == .call
      ? source.first?.text : local(source.text).flatMap { scope.locals[$0].value.type.decl?.name }
    guard let made, source.kind != .member,
      made.namesWindow || made.namesController
        || source.kind == .call && symbols.neverFails(made, in: scope.names),
      let property = lookUp(name)?.members.first
    else { return nil }
    return property.isStored && property.node[.setter] == nil && property.node[.attribute] == nil
      && !property.traits.contains(.isWeak) ? name : nil
  }

  func isFilled(_ node: Node?) -> Bool {
    guard course.filled != nil || !course.settled.isEmpty, let name = node.flatMap(ownProperty)
    else { return false }
    return name == course.filled
      || course.settled.contains { $0.name == name && $0.owner === scope.names.owner }
  }

  /// `name`, for `self.name` or a name that is no local.
  private func ownProperty(_ node: Node) -> String? {
    node.kind == .name && local(node.text) == nil
      || node.kind == .member && node.first?.text == "self" ? node.text : nil
  }
}
