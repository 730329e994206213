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
      flag.isStored, flag.node[.attribute] == nil, !flag.traits.contains(.isWeak),
      member.isStatic || !flag.isStatic || member.owner?.subtypes.isEmpty == true
    else { return nil }
    let isNegated = term.text == "!" || term.text == "=="
    (self.flag, test, firstValue) = (flag, term, (flag.initial?.text == "true") != isNegated)

    let (first, later) = (
      statement.code(in: body, ifItHolds: firstValue),
      statement.code(in: body, ifItHolds: !firstValue)
    )
    let isBool = flag.initial?.kind == .bool && (term == use || term.text == "!")
    guard
      isBool
        ? statement.rest.head == statement.last && onlyReturns(later, from: member)
        : runsAtOnce(member, from: statement) && givesWhatItStores(first, later, in: body)
    else { return nil }

    let changes = symbols.changes(to: flag).filter {
      !isBool || $0.kind != .assignment || $0.last?.text != flag.initial?.text
    }
    guard isBool ? !changes.isEmpty : changes.count == 1,
      changes.allSatisfy({
        $0.skeleton === term.skeleton && body.range.contains(Int($0.index)) && $0.index > term.index
      })
    else { return nil }
  }

  private func onlyReturns(_ later: [Node], from member: Member) -> Bool {
    member.isFunction && member.annotation == nil
      && (flag.isStatic || flag.owner?.memberwise == nil)
      && (later.isEmpty || later.last?.kind == .return && later.map(\.size).reduce(0, +) < 19)
  }

  /// It only takes a lock before the test, and nothing can come between that and its end.
  private func runsAtOnce(_ member: Member, from statement: Node) -> Bool {
    member.isStatic && member.body?.descendants.contains(where: \.mayPassOnError) == false
      && !member.traits.contains(.isAsync)
      && member.body?.children.prefix { $0 != statement }.allSatisfy {
        $0.kind == .defer || SDKRole.byName[$0.first?.text ?? ""] == .locking
      } == true
  }

  private func givesWhatItStores(_ first: [Node], _ later: [Node], in body: Node) -> Bool {
    guard flag.isStatic, flag.initial?.kind ?? .nil == .nil, later.count == 1,
      let source = first.first(where: { $0.kind == .assignment && $0.first?.text == flag.name })?
        .last
    else { return false }
    let names = [flag.name, test.text, source.kind == .name ? source.text : flag.name]
    return (body.descendants.filter { $0.kind == .return } + first.suffix(1) + later).allSatisfy {
      $0.resultName.map(names.contains) == true
    }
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
