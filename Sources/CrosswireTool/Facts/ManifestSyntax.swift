import Foundation
import SwiftParser
import SwiftSyntax

/// A manifest as it is written, for placing findings in it and for editing it. It follows constants
/// and helpers by their names alone, so an edit counts only once the manifest has loaded with it.
final class ManifestSyntax {
  private static let targetKinds: Set<String> = [
    "target", "executableTarget", "testTarget", "macro", "plugin", "systemLibrary", "binaryTarget",
  ]

  let tree: SourceFileSyntax
  private let index = Index(viewMode: .sourceAccurate)

  init(_ text: String) {
    tree = Parser.parse(source: text)
    index.walk(tree)
  }

  var calls: [FunctionCallExprSyntax] { index.calls }

  private final class Index: SyntaxVisitor {
    var calls: [FunctionCallExprSyntax] = []
    /// The values of constants and properties, and the raw values of enum cases.
    var values: [String: [ExprSyntax]] = [:]
    var plainCases: Set<String> = []
    /// Functions, and types that are called like one.
    var helpers: [String: [Syntax]] = [:]
    var uses: [String: Int] = [:]

    override func visitPost(_ node: FunctionCallExprSyntax) { calls.append(node) }
    override func visitPost(_ node: DeclReferenceExprSyntax) {
      uses[node.baseName.plainText, default: 0] += 1
    }
    override func visitPost(_ node: PatternBindingSyntax) {
      guard let name = node.name, let value = node.initializer?.value ?? node.getter?.result else {
        return
      }
      values[name, default: []].append(value)
    }
    override func visitPost(_ node: EnumCaseElementSyntax) {
      if let value = node.rawValue?.value {
        values[node.name.plainText, default: []].append(value)
      } else {
        plainCases.insert(node.name.plainText)
      }
    }
    override func visitPost(_ node: FunctionDeclSyntax) {
      helpers[node.name.plainText, default: []].append(Syntax(node))
    }
    override func visitPost(_ node: StructDeclSyntax) {
      helpers[node.name.plainText, default: []].append(Syntax(node))
    }
  }

  // MARK: Constants

  /// The name of the target, product or package that an expression stands for.
  func name(of expression: ExprSyntax, depth: Int = 0) -> String? {
    func follow(_ inner: ExprSyntax?) -> String? {
      depth < 8 ? inner.flatMap { name(of: $0, depth: depth + 1) } : nil
    }
    func join(_ parts: [String?]) -> String? {
      parts.contains(nil) ? nil : parts.compactMap { $0 }.joined()
    }
    if let literal = expression.as(StringLiteralExprSyntax.self) {
      return join(
        literal.segments.map {
          $0.as(StringSegmentSyntax.self)?.content.text
            ?? follow($0.as(ExpressionSegmentSyntax.self)?.expressions.first?.expression)
        })
    }
    if let call = expression.as(FunctionCallExprSyntax.self) {
      return follow(call.arguments[label: "name"] ?? call.arguments.unlabeledFirst)
    }
    if let terms = expression.summands { return join(terms.map(follow)) }
    guard let symbol = expression.symbol else { return nil }
    let named = Set((index.values[symbol] ?? []).compactMap(follow))
    return follow(expression.as(MemberAccessExprSyntax.self)?.base)
      ?? (named.count == 1 ? named.first : index.plainCases.contains(symbol) ? symbol : nil)
  }

  /// The constants and enum cases that stand for a name.
  func symbols(for wanted: String) -> [String] {
    index.values.filter { $0.value.contains { name(of: $0) == wanted } }.keys.sorted()
      + index.plainCases.filter { $0 == wanted }
  }

  /// The source of an expression, with that of the constants that it names.
  func expanded(_ expression: ExprSyntax) -> String {
    ([expression] + (expression.symbol.flatMap { index.values[$0] } ?? [])).map(
      \.trimmedDescription
    )
    .joined(separator: " ")
  }

  /// The literals that an array is the sum of. One is shared if something else uses it too.
  func literals(of list: ExprSyntax, depth: Int = 0) -> [(array: ArrayExprSyntax, isShared: Bool)] {
    if let array = list.bare.as(ArrayExprSyntax.self) { return [(array, false)] }
    guard depth < 8 else { return [] }
    if let terms = list.bare.summands {
      return terms.flatMap { literals(of: $0, depth: depth + 1) }
    }
    guard let symbol = list.symbol, let values = index.values[symbol], values.count == 1 else {
      return []
    }
    return literals(of: values[0], depth: depth + 1).map {
      ($0.array, $0.isShared || index.uses[symbol] != 1)
    }
  }

  // MARK: Targets

  /// A call that declares a target, itself or through a helper.
  struct Declaration {
    let call: FunctionCallExprSyntax
    /// The labels that the call takes, in their order, up to that of the target's dependencies.
    /// Empty if it has no such parameter.
    let labels: [String]

    var dependencies: ExprSyntax? { labels.last.flatMap { call.arguments[label: $0] } }
  }

  /// Those that may declare a target, as opposed to naming one as a dependency or a product.
  private lazy var declaringCalls: [(name: String, call: FunctionCallExprSyntax)] = calls.compactMap
  { call in
    guard let callee = call.calledExpression.symbol,
      Self.targetKinds.contains(callee) || !helpers(named: callee).isEmpty,
      call.arguments[label: "condition"] == nil, call.arguments[label: "package"] == nil,
      !call.calledExpression.trimmedDescription.contains("Dependency"),
      !call.ancestry.contains(where: { Self.holdsNoTarget($0.node) })
    else { return nil }
    return name(of: ExprSyntax(call)).map { ($0, call) }
  }

  private static func holdsNoTarget(_ node: Syntax) -> Bool {
    if let label = node.as(LabeledExprSyntax.self)?.label?.text {
      return label == "products" || label == "plugins" || label.namesDependencies
    }
    let type =
      node.as(PatternBindingSyntax.self)?.typeAnnotation?.type
      ?? node.as(ExtensionDeclSyntax.self)?.extendedType
    return type?.trimmedDescription.contains("Dependency") == true
  }

  private func helpers(named name: String) -> [Syntax] {
    (index.helpers[name] ?? []).filter {
      let result = $0.as(FunctionDeclSyntax.self)?.signature.returnClause?.trimmedDescription ?? ""
      let owner = $0.ancestry.lazy.compactMap { $0.node.as(ExtensionDeclSyntax.self) }.first
      let kinds = result + (owner?.extendedType.trimmedDescription ?? "")
      return !["Dependency", "Product", "String", "Setting"].contains { kinds.contains($0) }
    }
  }

  func declarations(of target: String) -> [Declaration] {
    // `feature("Home")` may declare `HomeFeature` and `HomeFeatureTests`.
    let found = declaringCalls.filter { target.hasPrefix($0.name) }.compactMap {
      name, call -> (length: Int, declaration: Declaration)? in
      let suffix = String(target.dropFirst(name.count))
      let callee = call.calledExpression.symbol ?? ""
      let isPlain = Self.targetKinds.contains(callee) && call.arguments.first?.label?.text == "name"
      guard let helper = helpers(named: callee).first, !(isPlain && suffix.isEmpty) else {
        return suffix.isEmpty
          ? (name.count, Declaration(call: call, labels: ["name", "dependencies"])) : nil
      }
      guard
        helper.description.contains(suffix.dropping("Tests") + "\"")
          || helper.description.contains(suffix + "\"")
      else { return nil }
      return (name.count, Declaration(call: call, labels: Self.labels(of: helper, for: suffix)))
    }
    let closest = found.filter { $0.length == found.map(\.length).max() }.map(\.declaration)
    let full = closest.filter { $0.call.arguments.count > 1 }
    return full.isEmpty ? closest : full
  }

  private static func labels(of helper: Syntax, for suffix: String) -> [String] {
    let labels =
      helper.as(FunctionDeclSyntax.self)?.signature.parameterClause.parameters.map(\.firstName.text)
      ?? helper.as(StructDeclSyntax.self)?.memberBlock.members.compactMap {
        $0.decl.as(VariableDeclSyntax.self)?.bindings.first?.name
      } ?? []
    let role = suffix.hasSuffix("Tests") ? "test" : suffix.lowercased()
    let lists = labels.filter(\.namesDependencies)
    let own =
      lists.first { !role.isEmpty && $0.lowercased().contains(role) }
      ?? lists.filter { role != "test" && !$0.lowercased().contains("test") }.min {
        $0.count < $1.count
      }
    return own.map { own in labels.prefix { $0 != own } + [own] } ?? []
  }

  /// Every expression that some target has among its dependencies.
  private(set) lazy var dependencyElements: [ExprSyntax] = declaringCalls.flatMap(\.call.arguments)
    .filter { $0.label?.text.namesDependencies == true }.flatMap { literals(of: $0.expression) }
    .flatMap { $0.array.elements.map(\.expression) }

  // MARK: Places

  private lazy var lines: LineTable = tree.syntaxTextBytes.withUnsafeBufferPointer(LineTable.init)

  private(set) lazy var ignoredRules: [Int: [String]] = IgnoreComments.rules(
    in: Data(tree.syntaxTextBytes), tree: tree, lines: lines)

  /// Where a target names a dependency, or else where the target is declared.
  func position(of target: String, dependency: String) -> Position? {
    let declarations = declarations(of: target)
    let element = declarations.compactMap(\.dependencies).flatMap { literals(of: $0) }
      .flatMap(\.array.elements).first { name(of: $0.expression) == dependency }
    return element.map(lines.position(of:))
      ?? declarations.first.map { lines.position(of: $0.call) }
  }
}

extension ExprSyntax {
  /// The last name in `name`, `.name` or `Type.name`.
  var symbol: String? {
    identifier ?? self.as(MemberAccessExprSyntax.self)?.declName.baseName.plainText
  }

  /// The terms of `a + b + c`.
  var summands: [ExprSyntax]? {
    guard let parts = self.as(SequenceExprSyntax.self).map({ Array($0.elements) }),
      parts.indices.allSatisfy({ $0.isMultiple(of: 2) || parts[$0].trimmedDescription == "+" })
    else { return nil }
    return parts.indices.filter { $0.isMultiple(of: 2) }.map { parts[$0] }
  }
}

extension String {
  fileprivate var namesDependencies: Bool {
    ["depend", "deps", "uses", "imports"].contains { lowercased().contains($0) }
  }
}
