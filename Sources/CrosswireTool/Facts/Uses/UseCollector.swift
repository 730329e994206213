import SwiftSyntax

/// Notes the places in a file that a vocabulary names.
final class UseCollector {
  let vocabulary: Vocabulary
  private let lines: LineTable
  /// If not, no property or subscript needs a look at what it belongs to.
  private let mayHaveBags: Bool
  /// If not, no call needs a look at its receiver.
  private let mayCallFactories: Bool
  private let locals = Locals()
  private var uses: [UseFact] = []
  /// Whether they are calls of factories shows only when the file's members are known.
  private var plainCalls: [(call: FunctionCallExprSyntax, scope: Scope)] = []
  private var overridingUses: Set<Int> = []

  /// `hasText` says whether the file has a piece of text anywhere.
  init(vocabulary: Vocabulary, lines: LineTable, hasText: (String) -> Bool) {
    self.vocabulary = vocabulary
    self.lines = lines
    mayHaveBags = vocabulary.bags.union(vocabulary.overriders).contains(where: hasText)
    mayCallFactories =
      vocabulary.hasFactories && ["ontainer", "Injected", ".shared"].contains(where: hasText)
  }

  /// All of them, in the order of their ids.
  func finish(members: [MemberFact]) -> [UseFact] {
    let containers = Set(
      members.filter {
        if case .use = $0.value { true } else { $0.type?.contains("ontainer") == true }
      }.map(\.name))
    let owners = Set(members.filter { $0.type?.factoryValueType != nil }.map(\.owner))
    func mayBeContainer(_ value: Value, in scope: Scope) -> Bool {
      switch value {
      case .own: scope.owner.contains("ontainer") || owners.contains(scope.owner)
      case .given(_, let use): use != nil
      case .type(let type), .instance(let type), .parameter(_, let type, _): !type.isWellKnownType
      case .variable(_, let type, let inner):
        type.map { !$0.isWellKnownType } ?? mayBeContainer(inner, in: scope)
      case .use: true
      case .call(let callee, _): callee.name?.contains("ontainer") == true
      case .free(let name), .member(_, let name):
        name.contains("ontainer") || containers.contains(name) || name == "shared"
          || name == "default"
      default: false
      }
    }
    for (call, scope) in plainCalls {
      guard let base = reader(at: call)(call.calledExpression).base, mayBeContainer(base, in: scope)
      else { continue }
      add(call, in: scope)
    }
    return uses.sorted { $0.id < $1.id }
  }

  /// What a property starts as, or what its getter gives.
  func value(of binding: PatternBindingSyntax) -> Value? {
    binding.getter.map(reader(at: binding).result)
      ?? binding.initializer.map { reader(at: binding)($0.value) }
  }

  // MARK: Calls and attributes

  func read(_ call: FunctionCallExprSyntax, in scope: Scope) {
    if vocabulary.has(call) {
      let labels =
        [call.calledName ?? ""] + call.arguments.labels + call.trailingClosures.map(\.label)
      if labels.contains(where: vocabulary.overriders.contains) {
        overridingUses.insert(call.useID)
      }
      add(call, in: scope)
    } else if mayCallFactories, call.arguments.count + call.trailingClosures.count <= 1,
      call.arguments.first?.label == nil, call.calledName?.isCapitalized == false
    {
      plainCalls.append((call, scope))
    }
  }

  func read(_ variable: VariableDeclSyntax, in scope: Scope) {
    for attribute in variable.attributes.compactMap({ $0.as(AttributeSyntax.self) })
    where vocabulary.hasAttribute(attribute.name) {
      let type = variable.bindings.first?.typeAnnotation?.type
      add(.attribute, at: attribute, in: scope) { read in
        (
          .type(read.spell(attribute.attributeName)),
          read.arguments(attribute.arguments?.as(LabeledExprListSyntax.self) ?? [])
        )
      } adjust: { use, read in
        use.expected = type.map { .type(read.spell($0)) }
        if type?.is(ImplicitlyUnwrappedOptionalTypeSyntax.self) == true { use.handling = .forced }
      }
    }
  }

  /// `resolver ~> T.self`, with or without a tuple of arguments, and `resolver~>`.
  func read(operator text: String, on base: ExprSyntax, with operand: ExprSyntax?, in scope: Scope)
  {
    guard vocabulary.names.contains(text), let node = operand ?? base.parent?.as(ExprSyntax.self)
    else { return }
    add(.call, at: node, in: scope) { read in
      let given = operand?.as(TupleExprSyntax.self).map { read.arguments($0.elements) }
      return (
        .member(read(base), text),
        given ?? operand.map { [Value.Argument(label: "_", value: read($0))] } ?? []
      )
    }
  }

  private func add(_ call: FunctionCallExprSyntax, in scope: Scope) {
    add(.call, at: call, in: scope) { ($0(call.calledExpression), $0.arguments(of: call)) }
  }

  // MARK: Properties and subscripts

  /// A name, with or without a base.
  func read(name: String, of base: ExprSyntax?, at node: ExprSyntax, in scope: Scope) {
    if vocabulary.questions.contains(name), node.parent?.is(FunctionCallExprSyntax.self) != true {
      add(.read, at: node, in: scope) { ($0(node), []) }
    } else if node.parent?.is(LabeledExprSyntax.self) == true,
      name.hasPrefix("regist") || vocabulary.names.contains(name)
    {
      add(.reference, at: node, in: scope) { ($0(node), []) }
    } else if name != "self", mayHaveBags || mayBeSetByHelper(node, of: base) {
      readInBag(of: base, at: node, in: scope) { ($0(node), []) }
    }
  }

  func read(_ call: SubscriptCallExprSyntax, in scope: Scope) {
    func parts(_ read: ValueReader) -> (Value, [Value.Argument]) {
      (.member(read(call.calledExpression), Value.subscriptName), read.arguments(call.arguments))
    }
    if vocabulary.names.contains(Value.subscriptName), call.hasMetatype {
      add(.call, at: call, in: scope, parts)
    } else if mayHaveBags {
      readInBag(of: call.calledExpression, at: ExprSyntax(call), in: scope, parts)
    }
  }

  /// A team's own function may hand a bag to a closure, in a file that has none of the library's words.
  private func mayBeSetByHelper(_ node: ExprSyntax, of base: ExprSyntax?) -> Bool {
    guard !vocabulary.overriders.isEmpty, let name = base?.identifier else { return false }
    return ["$0", "values", "dependencies", "deps"].contains(name) && node.assignedValue != nil
  }

  private func readInBag(
    of base: ExprSyntax?, at node: ExprSyntax, in scope: Scope,
    _ parts: (ValueReader) -> (Value, [Value.Argument])
  ) {
    let isOwn = base == nil || base?.identifier == "self"
    guard isOwn ? vocabulary.bags.contains(scope.owner.lastComponent) : base?.bare.access != nil
    else { return }
    let (assigned, isChanged) = (node.assignedValue, node.isChangedInPart)
    if isOwn {
      // A method of the bag may set a key. Its accessors are not uses of it.
      guard assigned != nil, node.ancestry.contains(where: { $0.node.is(FunctionDeclSyntax.self) })
      else { return }
    } else {
      let read = ValueReader(spell: TypeSpelling(), locals: locals, vocabulary: vocabulary)
      guard let base, mayBeBag(read(base), isSet: assigned != nil || isChanged) else { return }
    }
    add(assigned != nil ? .write : isChanged ? .change : .read, at: node, in: scope) { read in
      let (callee, arguments) = parts(read)
      return (
        callee, arguments + (assigned.map { [Value.Argument(label: "=", value: read($0))] } ?? [])
      )
    }
  }

  private func mayBeBag(_ value: Value, isSet: Bool) -> Bool {
    switch value {
    case .given(_, let use): isSet || use.map(overridingUses.contains) == true
    case .parameter(_, let type, _): vocabulary.bags.contains(type.lastComponent)
    case .variable(_, let type, let inner):
      type.map { vocabulary.bags.contains($0.lastComponent) } ?? mayBeBag(inner, isSet: false)
    case .free(let name), .member(_, let name): vocabulary.bags.contains(name)
    default: false
    }
  }

  // MARK: Recording

  private func reader(at node: some SyntaxProtocol) -> ValueReader {
    ValueReader(
      spell: Surroundings(node, locals: locals, vocabulary: vocabulary).spelling, locals: locals,
      vocabulary: vocabulary)
  }

  private func add(
    _ form: UseFact.Form, at node: some SyntaxProtocol, in scope: Scope,
    _ parts: (ValueReader) -> (Value, [Value.Argument]),
    adjust: (inout UseFact, ValueReader) -> Void = { _, _ in }
  ) {
    let around = Surroundings(node, locals: locals, vocabulary: vocabulary)
    guard !around.isForTestsOrPreviews, !around.platforms.isEmpty else { return }
    let read = ValueReader(spell: around.spelling, locals: locals, vocabulary: vocabulary)
    let (callee, arguments) = parts(read)
    let site = Site(
      position: lines.position(of: node), owner: scope.owner, member: scope.member,
      branches: around.branches, guardedBranch: around.guardedBranch,
      isDebugOnly: around.isDebugOnly, platforms: around.platforms)
    var use = UseFact(
      id: node.useID, form: form, callee: callee, arguments: arguments, site: site,
      isEager: around.isEager, isOffMainActor: around.isOffMainActor == true,
      builder: around.builder,
      around: around.around.isEmpty ? nil : around.around,
      callees: around.callees.isEmpty ? nil : around.callees)
    if form == .call, let expression = node.as(ExprSyntax.self) {
      use.expected = Usage(read: read).expectation(of: expression)
      use.handling = Usage(read: read).handling(of: expression)
      use.failure = around.failure
      if use.handling == .plain, use.name.hasPrefix("resolve"), Usage.isCheckedLater(expression) {
        use.handling = .checkedLater
      }
    }
    adjust(&use, read)
    uses.append(use)
  }
}

/// The declarations around a piece of code.
struct Scope {
  let owner: String
  let member: Int?
}

extension SubscriptCallExprSyntax {
  var hasMetatype: Bool { arguments.first?.expression.isMetatype == true }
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

  /// As `x` is in `x.y = z`.
  fileprivate var isChangedInPart: Bool {
    guard let outer = parent?.as(MemberAccessExprSyntax.self).map(ExprSyntax.init) else {
      return false
    }
    return outer.assignedValue != nil || outer.isChangedInPart
  }
}
