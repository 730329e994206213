// Whole numbers are not followed as values. Only a literal, or a constant that is given one, is known.
extension Evaluator {
  func integer(_ node: Node) -> Int? {
    guard node.kind == .name || node.kind == .member else {
      return node.kind == .number ? Int(node.text) : nil
    }
    if node.kind == .name, let index = local(node.text) { return scope.locals[index].integer }
    let found =
      node.kind == .name
      ? lookUp(node.text)?.members
      : namedType(node.first).map { members(named: node.text, of: Value(metatype: $0)) }
    guard let found, found.count == 1 else { return nil }
    // A member that was not read may hide a global.
    let mayBeHidden =
      found[0].owner == nil && scope.names.owner?.lineage.contains(where: \.isForeign) == true
    return mayBeHidden ? nil : found[0].node.integerConstant
  }

  func comparingIntegers(_ node: Node) -> Bool? {
    guard node.kind == .operator, let left = node.first, let right = node.rest.head,
      left.kind == .number || right.kind == .number, let one = integer(left),
      let other = integer(right)
    else { return nil }
    return switch node.text {
    case "==": one == other
    case "!=": one != other
    case "<": one < other
    case "<=": one <= other
    case ">": one > other
    case ">=": one >= other
    default: nil
    }
  }

  /// As in `Config.Store`.
  func namedType(_ node: Node?) -> TypeRef? {
    guard let node, node.text.isCapitalized else { return nil }
    return node.kind == .name
      ? symbols.type(named: node.text, in: scope.names)
      : namedType(node.first).flatMap { symbols.type(named: node.text, inside: $0) }
  }
}

extension Node {
  /// Of a variable: the `Int` that it is given for good.
  var integerConstant: Int? {
    guard traits.contains(.isConstant), self[.attribute] == nil,
      [nil, "Int"].contains(annotation?.text),
      let initial, initial.kind == .number
    else { return nil }
    return Int(initial.text)
  }
}
