/// A function, initializer, subscript, property or enum case, of a type or at the top level.
final class Member: Identity {
  typealias Signature = (parameters: [TypeRef], result: TypeRef)

  struct Parameter {
    let label: String
    let name: String
    let annotation: Node?
    let fallback: Node?
    let traits: Traits
    var isRequired: Bool

    init(_ node: Node) {
      (label, name, traits) = (node.label, node.text, node.traits)
      (annotation, fallback) = (node.annotation, node.initial)
      isRequired = fallback == nil && !traits.contains(.isVariadic)
    }

    /// For the initializer that the compiler writes.
    init(setting property: Member) {
      (label, name, traits) = (property.name, property.name, [])
      (annotation, fallback) = (property.annotation, nil)
      isRequired =
        property.initial == nil && (property.node[.attribute] == nil || property.hasBuilder)
        && (property.annotation?.text != "Optional" || property.traits.contains(.isConstant))
    }

    var isFunction: Bool { annotation?.withoutOptional?.kind == .typeFunction }
    var takesType: Bool { annotation?.withoutOptional?.kind == .typeMeta }
  }

  let node: Node
  let unit: Unit
  let owner: TypeDecl?
  /// The declaration or extension of the owner that it is written in.
  let clause: Node?
  let name: String
  /// Those of its parameters.
  let labels: [String]
  let traits: Traits
  /// Those that may compile it.
  let builds: Builds

  init(_ node: Node, unit: Unit, owner: TypeDecl?, clause: Node?, builds: Builds) {
    self.node = node
    self.unit = unit
    self.owner = owner
    self.clause = clause
    self.builds = builds
    name = node.text
    labels = node.all(.parameter).map(\.label)
    isRelevant = unit.isModel
    let shared: Traits = clause?.kind == .extension ? [.isPublic, .isPrivate, .isDynamic] : []
    traits = node.traits.union(clause?.traits.intersection(shared) ?? [])
  }

  private(set) lazy var parameters: [Parameter] = node.all(.parameter).map(Parameter.init)
  private(set) lazy var generics: [Node] = node.all(.genericParameter)
  /// A function's code, or a getter's.
  private(set) lazy var body: Node? = node[.block]
  /// A property's type, which may be written after its first value, or a function's result.
  private(set) lazy var annotation: Node? =
    node.annotation ?? initial.flatMap { $0.kind == .cast && $0.text == "as" ? $0.last : nil }
  private(set) lazy var initial: Node? = node.initial

  /// See `Relevance`.
  var isRelevant: Bool
  /// The global dictionaries that it names or is, if a container could keep its registrations in them.
  var globalStores: [Member] = []
  // `Evaluator` fills these when they are first asked for.
  var signature: Signature?
  var isWrapped: Bool?

  var isFunction: Bool { node.kind == .function }
  /// It stands for a missing value, and nothing overrides it.
  var onlyTraps: Bool {
    isFunction && (owner == nil || isStatic && owner?.subtypes.isEmpty == true)
      && body?.first?.isTrap == true
  }
  var mayReturnNil: Bool {
    traits.contains(.isFailable)
      && body?.descendants.contains { $0.kind == .return && $0.first?.kind == .nil } == true
  }
  var neverReturns: Bool { isFunction && annotation?.text == "Never" || onlyTraps }
  /// It is `@objc`, an action or the like.
  var isExposed: Bool { traits.contains(.isDynamic) && name != "deinit" }
  /// It runs for a literal, a result builder's statements, a dynamic call or an operator of a condition, where no
  /// call of it is followed.
  var isCalledByCompiler: Bool {
    !unit.isModel && body != nil
      && (name == "init" && labels.first?.hasSuffix("Literal") == true || name == "dynamicallyCall"
        || name.hasPrefix("build") && owner?.membersByName["buildBlock"] != nil
        || ["&&", "||", "??", "!", "~=", "!="].contains(name) || name == "==" && owner == nil)
  }
  /// Whether Objective-C finds it under the selector of a library's hook.
  func answers(_ hook: Member) -> Bool { labels == hook.labels && isVisible(from: hook.unit) }
  var isProperty: Bool { node.kind == .variable }
  var isStatic: Bool { traits.contains(.isStatic) || owner == nil }
  /// See `Library`.
  var isModifier: Bool { unit.isModel && hasAttribute("Modifier") }
  var hasBuilder: Bool { node[.attribute]?.text.hasSuffix("Builder") == true }
  /// The `where A == B` of its own and of its extension.
  var equations: [Node] { node.all(.sameType) + (clause?.all(.sameType) ?? []) }
  var isRequirement: Bool { clause?.kind == .protocol }
  var isOverridingObserver: Bool { isStored && traits.contains(.isOverride) }
  var isStored: Bool { isProperty && body == nil && !isRequirement }
  /// Whether its name or one of its labels has the lower-case stem.
  func hasInSelector(_ stem: String) -> Bool {
    ([name] + labels).contains { $0.hasStem(of: [stem]) }
  }

  func hasAttribute(_ name: String) -> Bool { attribute(name) != nil }
  func attribute(_ name: String) -> Node? {
    node.children.first { $0.kind == .attribute && $0.text == name }
  }
  /// As in `Self()`, or `self.init()` in a static method.
  private(set) lazy var makesItsOwnType: Bool =
    isStatic
    && node.descendants.contains {
      $0.kind == .call && $0.first?.text == "Self" || $0.isInitializer
    }

  /// As in `T()` or `T.init`, which may make a value of any type.
  private(set) lazy var makesGenericValue: Bool = {
    let names = generics.map(\.text) + (owner?.generics ?? []) + (owner?.associatedTypes ?? [])
    return !names.isEmpty
      && node.descendants.contains {
        ($0.kind == .call || $0.isInitializer) && $0.first?.kind == .name
          && names.contains($0.first?.text ?? "")
      }
  }()

  /// The dictionaries of the container that it is a part of. See `TypeDecl.stores`.
  var stores: [Member] { (owner?.stores ?? []) + globalStores }
  var servesStore: Bool { owner?.stores.isEmpty == false || !globalStores.isEmpty }
  var isStore: Bool { servesStore && stores.contains(self) }

  /// It is generic, and its code could make a key from its type parameter.
  var usesTypeAsValue: Bool {
    guard !generics.isEmpty, let body else { return false }
    let names = generics.map(\.text)
    return body.descendants.contains { node in
      node.kind == .call && node.first?.text == "type"
        || node.children.contains { part in
          (node.kind == .call && part != node.first || node.kind == .interpolation)
            && (part.kind == .typeName && names.contains(part.text)
              || part.kind == .typeMember && part.text == "Type"
                && names.contains(part.first?.text ?? "")
              || part.kind == .name
                && parameters.contains { $0.name == part.text && $0.takesType })
        }
    }
  }

  var title: String { owner.map { "\($0.path).\(name)" } ?? name }
  var location: Location? { unit.file?.location(node.position) }
}

extension [Member.Parameter] {
  /// Which of the arguments each parameter takes. Nil if their labels do not fit.
  func ranges(for labels: [String]) -> [Range<Int>]? {
    var found: [Range<Int>] = []
    found.reserveCapacity(count)
    return fit(labels, from: 0, into: &found) ? found : nil
  }

  private func fit(_ labels: [String], from start: Int, into found: inout [Range<Int>]) -> Bool {
    guard found.count < count else { return start == labels.count }
    let parameter = self[found.count]
    func take(_ length: Int) -> Bool {
      found.append(start..<start + length)
      if fit(labels, from: start + length, into: &found) { return true }
      found.removeLast()
      return false
    }
    guard start < labels.count else { return !parameter.isRequired && take(0) }
    if labels[start] == Node.trailing {
      // A trailing closure passes over what has a default and is no function.
      guard !parameter.isRequired else { return take(1) }
      return parameter.isFunction ? take(1) || take(0) : take(0) || take(1)
    }
    guard labels[start] == parameter.label else { return !parameter.isRequired && take(0) }
    let more =
      parameter.traits.contains(.isVariadic) ? labels[(start + 1)...].prefix(while: \.isEmpty) : []
    return take(1 + more.count)
  }
}
