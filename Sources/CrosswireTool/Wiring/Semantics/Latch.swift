/// The test by which a function or a getter does its work only the first time, as in
/// `guard !isSetUp else { return }` or `if let made { return made }`. Such a member is followed as the first
/// value of a lazy property is.
struct Latch {
  let flag: Member
  /// The condition, and how it comes out on the first call.
  let test: Node
  let firstValue: Bool

  init?(of member: Member, _ symbols: Symbols) {
    guard member.parameters.isEmpty, let body = member.body,
      let statement = body.children.first(where: { $0.kind == .guard || $0.kind == .if }),
      let term = statement.first?.first, statement.first?.rest.head == nil,
      let use = term.testedFlag,
      use.kind == .name || ["self", "Self", member.owner?.name].contains(use.first?.text),
      let flag = (member.owner?.membersByName[use.text] ?? symbols.globals[use.text])?.first,
      flag.isStored, flag.node[.attribute] == nil, !flag.traits.contains(.isWeak)
    else { return nil }
    let isNegated = term.text == "!" || term.text == "=="
    (self.flag, test, firstValue) = (flag, term, (flag.initial?.text == "true") != isNegated)

    let files = symbols.units(mentioning: flag.name).filter { flag.isVisible(from: $0) }
    let changes = files.flatMap(\.root.descendants).filter { node in
      node.first?.text == flag.name
        && (node.kind == .assignment
          && (flag.initial?.kind != .bool || node.last?.text != flag.initial?.text)
          || ["&", "toggle"].contains(node.text))
    }
    guard !changes.isEmpty,
      changes.allSatisfy({
        $0.skeleton === term.skeleton && body.range.contains(Int($0.index)) && $0.index > term.index
      })
    else { return nil }

    let later = statement.code(in: body, ifItHolds: !firstValue)
    if flag.initial?.kind == .bool {
      guard member.isFunction, member.annotation == nil, term == use || term.text == "!",
        flag.isStatic || flag.owner?.memberwise == nil,
        later.isEmpty || later.last?.kind == .return && later.map(\.size).reduce(0, +) < 19
      else { return nil }
      return
    }
    // Each call gives what the first has stored.
    let first = statement.code(in: body, ifItHolds: firstValue)
    let stored = changes[0].last.flatMap { $0.kind == .name ? $0.text : nil }
    let results =
      body.descendants.filter { $0.kind == .return } + [first.last, later.last].compactMap { $0 }
    guard flag.isStatic, flag.initial?.kind ?? .nil == .nil, changes.count == 1,
      first.contains(changes[0]), later.count == 1,
      results.allSatisfy({ [flag.name, term.text, stored].contains($0.resultName ?? "") })
    else { return nil }
  }
}

extension Node {
  /// The `flag` of `flag`, `!flag`, `flag == nil` or `let value = flag`.
  fileprivate var testedFlag: Node? {
    let isTest = text == "!" || ["==", "!="].contains(text) && last?.kind == .nil
    let use = kind == .variable ? initial : isTest ? first : self
    return use?.isName == true ? use : nil
  }

  /// Of an `if` or a `guard`: the statements of the body that run from there on.
  fileprivate func code(in body: Node, ifItHolds holds: Bool) -> [Node] {
    let arms = (kind == .guard ? [nil] : []) + rest.map { Optional($0) }
    let arm =
      arms.dropFirst(holds ? 0 : 1).first?.map { $0.kind == .block ? Array($0.children) : [$0] }
      ?? []
    return arm.last?.kind == .return ? arm : arm + body.children.filter { $0.index > index }
  }

  /// The `value` of `return value!`.
  fileprivate var resultName: String? {
    kind == .return || kind == .force ? first?.resultName : isName ? text : nil
  }
}
