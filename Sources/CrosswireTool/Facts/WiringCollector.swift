import SwiftSyntax

/// Recognizes the spellings of registration and resolution. Whether their receiver really is a
/// Crosswire container is settled later, across files.
struct WiringCollector {
  private static let registerLabels: Set<String> = [
    "_", "key", "name", "lifetime", "isolation", "instance", "using", "argument", "factory",
    "teardown", "fileID", "line",
  ]
  private static let resolveLabels: Set<String> = ["_", "name", "argument", "fileID", "line"]

  private let lines: LineTable
  /// If not, no member access needs a look at its receiver.
  let mayUseKeys: Bool
  private var registrations: [RegistrationFact] = []
  private var needs: [NeedFact] = []
  private var included: [Receiver] = []

  init(lines: LineTable, mayUseKeys: Bool) {
    self.lines = lines
    self.mayUseKeys = mayUseKeys
  }

  func add(to facts: inout FileFacts) {
    (facts.registrations, facts.needs, facts.included) = (registrations, needs, included)
  }

  // MARK: Calls

  mutating func read(_ call: FunctionCallExprSyntax, in scope: Scope) {
    let generic = call.calledExpression.as(GenericSpecializationExprSyntax.self)
    guard let (base, name) = (generic?.expression ?? call.calledExpression).access else { return }
    let lookup = ReceiverLookup(owner: scope.owner)
    switch name {
    case "register", "registerAsync", "contribute":
      readRegistration(call, name, on: base, in: scope)
    case "resolve", "tryResolve", "resolveAsync", "resolveIfRegistered", "resolveAll":
      readResolve(call, name, on: base, in: scope)
    case "include": included += call.arguments.unlabeledFirst.map { [lookup.receiver($0)] } ?? []
    case "Injected":
      let written = generic.map { TypeSpelling()(ExprSyntax($0)) }?.genericArguments.first
      readInjected(call.arguments, type: written, at: call, isQualified: base != nil, in: scope)
    default:
      // It may be a factory: `container.feed()`, or `feed()` inside a container.
      guard !name.isCapitalized, call.trailingClosure == nil,
        call.arguments.labels.allSatisfy({ $0 == "_" }),
        call.arguments.count <= 1,
        base != nil || ReceiverLookup.binding(of: name, seenFrom: call) == nil
      else { return }
      let receiver = lookup.receiver(base)
      if receiver.mayBeContainer { addNeed(.factory(name), on: receiver, at: call, in: scope) }
    }
  }

  private mutating func readRegistration(
    _ call: FunctionCallExprSyntax, _ method: String, on base: ExprSyntax?, in scope: Scope
  ) {
    let arguments = call.arguments
    guard arguments.labels.allSatisfy(Self.registerLabels.contains) else { return }
    let closure = call.trailingClosure ?? arguments[label: "factory"]?.as(ClosureExprSyntax.self)
    let value =
      arguments[label: "instance"] ?? arguments[label: "using"] ?? closure?.statements.result
      ?? arguments[label: "factory"]
    guard value != nil || closure != nil else { return }
    let (lookup, spell) = (ReceiverLookup(owner: scope.owner), Surroundings(call).spelling)
    var receiver = base
    let target: Reference
    if let key = arguments[label: "key"] {
      target = .key(spell.metatype(key))
    } else if let type = arguments.unlabeledFirst.map(spell.metatype) {
      target =
        method == "contribute"
        ? .collection(type)
        : arguments[label: "argument"] == nil
          ? .type(type, name: arguments.name) : .parameterized(type, name: arguments.name)
    } else {
      guard let factory = base?.factoryAccess else { return }
      (receiver, target) = (factory.base, .factory(factory.name))
    }
    let container = target == .factory(TypeSpelling.unknown) ? .unknown : lookup.receiver(receiver)
    let site = addRegistration(target, on: container, at: call, value: value, in: scope)
    guard let site, let initializer = arguments[label: "using"] else { return }
    let reference =
      initializer.as(MemberAccessExprSyntax.self)?.declName
      ?? initializer.as(DeclReferenceExprSyntax.self)
    let labels = reference?.argumentNames?.arguments.map(\.name.plainText)
    if let callee = Self.callee(initializer, spell: spell, implied: arguments.unlabeledFirst) {
      needs.append(
        NeedFact(
          target: .parameter(callee: callee, labels: labels, index: nil, name: nil), site: site,
          registration: call.position.utf8Offset))
    }
  }

  private mutating func readResolve(
    _ call: FunctionCallExprSyntax, _ method: String, on base: ExprSyntax?, in scope: Scope
  ) {
    guard call.arguments.labels.allSatisfy(Self.resolveLabels.contains), call.trailingClosure == nil
    else { return }
    let around = Surroundings(call)
    let name = call.arguments.name
    let written = call.arguments.unlabeledFirst.map {
      Reference.type(around.spelling.metatype($0), name: name)
    }
    guard
      var target = written ?? ExpectedType(spell: around.spelling, name: name).of(ExprSyntax(call))
    else { return }
    if case .type(let type, _) = target {
      if method == "resolveAll" {
        target = .collection(written == nil ? type.genericArguments.first ?? type : type)
      }
      if call.arguments[label: "argument"] != nil { target = .parameterized(type, name: name) }
    } else if method == "resolveAll" || call.arguments[label: "argument"] != nil {
      return
    }
    let isOptional =
      method == "resolveIfRegistered" || method == "resolveAll"
      || method != "resolve" && around.isCaught
    addNeed(target, on: ReceiverLookup(owner: scope.owner).receiver(base), at: call, in: scope) {
      $0.isOptional = isOptional
    }
  }

  /// `Type.init` or `function`, for a call or a reference. `.init` means the `implied` metatype's.
  static func callee(_ expression: ExprSyntax, spell: TypeSpelling, implied: ExprSyntax?) -> String?
  {
    if let access = expression.as(MemberAccessExprSyntax.self), access.base == nil {
      return implied.map { "\(spell.metatype($0)).\(access.declName.baseName.text)" }
    }
    if spell(expression).isCapitalized { return spell(expression) + ".init" }
    guard let (base, name) = expression.access else { return nil }
    guard let base else { return name }
    return spell(base).isCapitalized ? "\(spell(base)).\(name)" : nil
  }

  // MARK: Properties

  mutating func read(_ variable: VariableDeclSyntax, in scope: Scope) {
    guard let attribute = variable.attributes.injected else { return }
    let type = variable.bindings.first?.typeAnnotation.map {
      Surroundings(variable).spelling($0.type)
    }
    readInjected(
      attribute.arguments?.as(LabeledExprListSyntax.self) ?? [], type: type, at: attribute,
      isQualified: attribute.attributeName.is(MemberTypeSyntax.self), in: scope)
  }

  private mutating func readInjected(
    _ arguments: LabeledExprListSyntax, type: String?, at node: some SyntaxProtocol,
    isQualified: Bool, in scope: Scope
  ) {
    guard arguments.labels.allSatisfy(["_", "name", "from", "eager"].contains) else { return }
    let target: Reference
    if let first = arguments.unlabeledFirst {
      guard let path = first.as(KeyPathExprSyntax.self),
        let name = path.components.first?.component.as(KeyPathPropertyComponentSyntax.self)?
          .declName.baseName.plainText
      else { return }
      let root = path.root.map { TypeSpelling()($0).lastComponent }
      target =
        root == nil ? .keyPath(name) : root == "InjectedValues" ? .value(name) : .factory(name)
    } else if let type {
      target = .type(type, name: arguments.name)
    } else {
      return
    }
    let isEager = arguments[label: "eager"]?.trimmedDescription == "true"
    let receiver =
      arguments[label: "from"].map { ReceiverLookup(owner: scope.owner).receiver($0) } ?? .current
    addNeed(target, on: receiver, at: node, in: scope) { need in
      need.isEager = need.isEager && isEager
      (need.isPropertyWrapper, need.isQualified) = (true, isQualified)
    }
  }

  // MARK: Recording

  private func site(
    _ node: some SyntaxProtocol, _ around: Surroundings, on receiver: Receiver, in scope: Scope
  ) -> Site {
    Site(
      position: lines.position(of: node), owner: scope.owner, member: scope.member,
      receiver: receiver == .current
        ? ReceiverLookup(owner: scope.owner).current(at: node) : receiver,
      branches: around.branches, isDebugOnly: around.isDebugOnly)
  }

  @discardableResult
  mutating func addRegistration(
    _ target: Reference, on receiver: Receiver, at node: some SyntaxProtocol, value: ExprSyntax?,
    in scope: Scope
  ) -> Site? {
    let around = Surroundings(node)
    guard !around.isForTestsOrPreviews else { return nil }
    let site = site(node, around, on: receiver, in: scope)
    registrations.append(
      RegistrationFact(
        target: target, site: site, offset: node.position.utf8Offset,
        implementation: value.flatMap(around.spelling.made),
        isForwarded: value?.isGivenValue == true,
        isInstance: node.as(FunctionCallExprSyntax.self).map {
          $0.arguments[label: "instance"] != nil
        } ?? true))
    return site
  }

  mutating func addNeed(
    _ target: Reference, on receiver: Receiver, at node: some SyntaxProtocol, in scope: Scope,
    adjust: (inout NeedFact) -> Void = { _ in }
  ) {
    let around = Surroundings(node)
    guard !around.isForTestsOrPreviews else { return }
    var need = NeedFact(
      target: target, site: site(node, around, on: receiver, in: scope), isEager: around.isEager,
      registration: around.registration?.position.utf8Offset, callees: around.callees)
    adjust(&need)
    needs.append(need)
  }
}

extension Receiver {
  /// A cheap first look, which keeps the ordinary method calls of a file out of its facts.
  var mayBeContainer: Bool {
    switch self {
    case .unknown: false
    case .typed(let type):
      !["", TypeSpelling.unknown, "Array", "Dictionary", "Set", "String"].contains(
        type.withoutGenericArguments)
    default: true
    }
  }
}

extension ExprSyntax {
  /// `container.feed`, without any modifier after it. The name is unknown if it is some factory.
  fileprivate var factoryAccess: (base: ExprSyntax?, name: String)? {
    if bare.as(SubscriptCallExprSyntax.self)?.arguments[label: "keyPath"] != nil {
      return (nil, TypeSpelling.unknown)
    }
    if let modified = bare.as(FunctionCallExprSyntax.self)?.calledExpression.access,
      modified.name == "onTest" || modified.name == "onPreview"
    {
      return modified.base?.factoryAccess
    }
    guard let access = bare.access else { return nil }
    if let base = access.base {
      let isModifier =
        ["unique", "cached", "singleton", "mainActor"].contains(access.name)
        || access.name == "shared" && base.access?.name.isCapitalized == false
      return isModifier ? base.factoryAccess : access
    }
    switch ReceiverLookup.binding(of: access.name, seenFrom: self) {
    case nil: return access
    case .variable(let binding, _): return binding.initializer?.value.factoryAccess
    case .parameter(let type?) where !type.trimmedDescription.contains("Factory<"): return nil
    default: return (nil, TypeSpelling.unknown)
    }
  }

  /// A parameter or a stored property, or something taken from one.
  fileprivate var isGivenValue: Bool {
    var root = bare
    while let inner = root.as(FunctionCallExprSyntax.self)?.calledExpression ?? root.access?.base {
      root = inner.bare
    }
    guard let name = root.identifier, !name.isCapitalized else { return false }
    return switch ReceiverLookup.binding(of: name, seenFrom: root) {
    case .parameter(let type): !["Container", "DIContainer"].contains(type?.trimmedDescription)
    case .unwrapped: true
    case nil: root.parent?.is(FunctionCallExprSyntax.self) != true
    default: false
    }
  }
}
