/// The test by which a function does its work only the first time, as in
/// `guard !isSetUp else { return }`. Such a function is followed as the first value of a lazy property is.
struct Latch {
  /// The flag, where it is tested.
  let test: Node
  let firstValue: Bool

  init?(of function: Member, _ symbols: Symbols) {
    guard function.isFunction, function.parameters.isEmpty, function.annotation == nil,
      let statement = function.body?.children.first(where: { $0.kind == .guard || $0.kind == .if }),
      let term = statement.first?.first, statement.first?.rest.head == nil,
      let test = term.text == "!" ? term.first : term,
      test.kind == .name || test.kind == .member && ["self", "Self"].contains(test.first?.text),
      let flag = (function.owner?.membersByName[test.text] ?? symbols.globals[test.text])?.first,
      let first = flag.initial, first.kind == .bool, flag.node[.attribute] == nil,
      flag.isStatic || flag.owner?.memberwise == nil
    else { return nil }
    // On each later call, it runs no more than a block that ends in `return`.
    let (arms, holdsAtFirst) = (Array(statement.rest), (first.text == "true") != (term.text == "!"))
    let returns = arms[0].last?.kind == .return && arms[0].size < 20
    guard arms.count == 1,
      statement.kind == .guard
        ? holdsAtFirst && returns : holdsAtFirst ? statement == function.body?.last : returns
    else { return nil }
    let files = symbols.units(mentioning: flag.name).filter { flag.isVisible(from: $0) }
    let changes = files.flatMap(\.root.descendants).filter { node in
      node.first?.text == flag.name
        && (node.kind == .assignment && node.rest.head?.text != first.text
          || ["&", "toggle"].contains(node.text))
    }
    guard !changes.isEmpty,
      changes.allSatisfy({
        $0.skeleton === test.skeleton && function.node.range.contains(Int($0.index))
          && $0.index > test.index
      })
    else { return nil }
    (self.test, firstValue) = (test, first.text == "true")
  }
}
