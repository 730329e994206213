// Whole numbers are not followed as values. Only a literal, or a constant that is given one, is known.
extension Evaluator {
  func integer(_ node: Node) -> Int? {
    guard node.kind == .name || node.kind == .member else {
      return node.kind == .number ? Int(node.text) : nil
    }
    if node.kind == .name, let index = local(node.text) { return scope.locals[index].integer }
    guard node.first.map({ $0.kind == .name && $0.text.isCapitalized }) != false else { return nil }
    let owner = node.first.map { symbols.type(named: $0.text, in: scope.names) }
    let found =
      owner.map { members(named: node.text, of: Value(metatype: $0)) } ?? lookUp(node.text)?.members
      ?? []
    guard found.count == 1, found[0].traits.contains(.isConstant), found[0].node[.attribute] == nil,
      let initial = found[0].initial, initial.kind == .number
    else { return nil }
    return Int(initial.text)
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
}
