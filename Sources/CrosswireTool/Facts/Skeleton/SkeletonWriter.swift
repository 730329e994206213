import SwiftSyntax

/// Turns a syntax tree into a `Skeleton`, in one walk. This file has the statements.
final class SkeletonWriter {
  /// Chains such as `a.b.c` and `else if` nest without counting toward the parser's own limit.
  private static let depthLimit = 2000

  let lines: LineTable
  var imports: [ImportFact] = []
  var bundleUses: [BundleUse] = []
  /// Those of the `#if`s around the current place.
  private(set) var conditions: [ImportFact.Condition] = []
  /// How many of `$0`, `$1` and so on the innermost closure has used.
  var anonymousParameters: Int = 0
  /// The next member access with no base continues a chain that a `#if` has interrupted.
  var awaitsReceiver: Bool = false
  private(set) var isTooDeep: Bool = false
  private var records: [Skeleton.Record] = []
  private var strings: [String] = [""]
  private var indices: [String: Int32] = ["": 0]
  private var depth = 0

  init(lines: LineTable) { self.lines = lines }

  func finish(_ write: (SkeletonWriter) -> Void) -> Skeleton {
    node(.block) { write(self) }
    return Skeleton(records: records, strings: strings, lines: lines)
  }

  func node(
    _ kind: Node.Kind, _ text: String = "", label: String = "", traits: Traits = [],
    at start: AbsolutePosition? = nil, children: () -> Void = {}
  ) {
    let index = records.count
    records.append(
      Skeleton.Record(
        kindAndTraits: UInt32(kind.rawValue) | traits.rawValue << 8, text: self.index(of: text),
        label: self.index(of: label), offset: Int32(start?.utf8Offset ?? -1), end: 0))
    depth += 1
    if depth > 2 * Self.depthLimit { isTooDeep = true } else { children() }
    depth -= 1
    records[index].end = Int32(records.count)
  }

  /// Gives a label or traits to the node that `write` adds.
  func amend(label: String = "", traits: Traits = [], _ write: () -> Void) {
    let index = records.count
    write()
    guard index < records.count else { return }
    if !label.isEmpty { records[index].label = self.index(of: label) }
    records[index].kindAndTraits |= traits.rawValue << 8
  }

  private func index(of text: String) -> Int32 {
    guard !text.isEmpty else { return 0 }
    if let known = indices[text] { return known }
    indices[text] = Int32(strings.count)
    strings.append(text)
    return Int32(strings.count - 1)
  }

  func write(block: CodeBlockItemListSyntax) { node(.block) { write(items: block) } }

  func write(items: CodeBlockItemListSyntax) {
    for item in items {
      switch item.item {
      case .decl(let declaration): write(declaration)
      case .stmt(let statement): write(statement)
      default: item.item.as(ExprSyntax.self).map(write)
      }
    }
  }

  func write(_ directive: IfConfigDeclSyntax) {
    let outer = conditions
    defer { conditions = outer }
    node(.ifConfig) {
      for clause in directive.clauses {
        let text = clause.condition?.trimmedDescription
        guard text != "false" else { continue }
        if let text { conditions.append(ImportFact.Condition(text: text)) }
        defer { if text != nil { conditions[conditions.count - 1].holds = false } }
        node(.clause) {
          if let condition = clause.condition { node(.conditions) { write(condition) } }
          switch clause.elements {
          case .statements(let items): write(items: items)
          case .decls(let members): for member in members { write(member.decl) }
          case .switchCases(let cases): write(cases)
          case .postfixExpression(let chain):
            awaitsReceiver = true
            write(chain)
            awaitsReceiver = false
          default: break
          }
        }
      }
    }
  }

  private func write(_ statement: StmtSyntax) {
    switch statement.as(StmtSyntaxEnum.self) {
    case .expressionStmt(let line): write(line.expression)
    case .returnStmt(let line): node(.return) { line.expression.map(write) }
    case .throwStmt(let line): node(.throw) { write(line.expression) }
    case .breakStmt, .continueStmt:
      node(.break, statement.is(BreakStmtSyntax.self) ? "" : "continue")
    case .fallThroughStmt: node(.other, "fallthrough")
    case .deferStmt(let line): node(.defer) { write(block: line.body.statements) }
    case .labeledStmt(let line):
      // It may be left from any depth, so it is written as a loop, of which nothing surely runs.
      node(.while) {
        node(.conditions) { node(.other) }
        node(.block) { write(line.statement) }
      }
    case .guardStmt(let line):
      node(.guard) {
        write(line.conditions)
        write(block: line.body.statements)
      }
    case .whileStmt(let loop):
      node(.while) {
        write(loop.conditions)
        write(block: loop.body.statements)
      }
    case .repeatStmt(let loop):
      node(.while) {
        node(.conditions) { node(.other) { write(loop.condition) } }
        write(block: loop.body.statements)
      }
    case .forStmt(let loop):
      node(.for) {
        write(loop.pattern)
        if loop.tryKeyword == nil {
          write(loop.sequence)
        } else {
          node(.try) { write(loop.sequence) }
        }
        guard let filter = loop.whereClause else { return write(block: loop.body.statements) }
        node(.block) {
          node(.if) {
            node(.conditions) { write(filter.condition) }
            write(block: loop.body.statements)
          }
        }
      }
    case .doStmt(let attempt):
      node(.do) {
        write(block: attempt.body.statements)
        for clause in attempt.catchClauses {
          node(.block) {
            for pattern in clause.catchItems.compactMap(\.pattern) { write(match: pattern, nil) }
            clause.catchItems.compactMap(\.whereClause?.condition).forEach(write)
            write(items: clause.body.statements)
          }
        }
      }
    default: node(.other)
    }
  }

  func write(_ conditions: ConditionElementListSyntax) {
    node(.conditions) {
      for element in conditions {
        switch element.condition {
        case .expression(let expression): write(expression)
        case .matchingPattern(let match):
          write(match: match.pattern, match.initializer.value)
        case .optionalBinding(let binding):
          let name = binding.pattern.as(IdentifierPatternSyntax.self)?.identifier
          let traits = binding.bindingSpecifier.bindingTraits
          guard name != nil || binding.pattern.trimmedDescription == "_" else {
            write(match: binding.pattern, binding.initializer?.value, traits: traits)
            continue
          }
          node(.variable, name?.plainText ?? "_", traits: traits.union(.isConstant)) {
            write(annotation: binding.typeAnnotation?.type)
            node(.initial) {
              if let value = binding.initializer?.value { return write(value) }
              node(.name, name?.plainText ?? "", at: name?.positionAfterSkippingLeadingTrivia)
            }
          }
        case .availability(let check): node(.other, check.availabilityKeyword.text)
        default: node(.other)
        }
      }
    }
  }

  func write(_ cases: SwitchCaseListSyntax) {
    for element in cases {
      element.as(IfConfigDeclSyntax.self).map(write)
      guard let branch = element.as(SwitchCaseSyntax.self) else { continue }
      node(.case) {
        for item in branch.label.as(SwitchCaseLabelSyntax.self)?.caseItems ?? [] {
          write(item.pattern)
          if let filter = item.whereClause { node(.conditions) { write(filter.condition) } }
        }
        write(block: branch.statements)
      }
    }
  }

  func write(match pattern: PatternSyntax, _ value: ExprSyntax?, traits: Traits = []) {
    node(.match) {
      amend(traits: traits) { write(pattern) }
      value.map(write)
    }
  }

  func write(_ pattern: PatternSyntax) {
    switch pattern.as(PatternSyntaxEnum.self) {
    case .identifierPattern(let name): node(.binding, name.identifier.plainText)
    case .wildcardPattern: node(.binding, "_")
    case .valueBindingPattern(let binding):
      amend(traits: binding.bindingSpecifier.bindingTraits) { write(binding.pattern) }
    case .expressionPattern(let inner): write(inner.expression)
    case .tuplePattern(let tuple): node(.tuple) { tuple.elements.map(\.pattern).forEach(write) }
    default: node(.other)
    }
  }
}

extension TokenSyntax {
  var bindingTraits: Traits { tokenKind == .keyword(.var) ? .bindsVariables : [] }
}
