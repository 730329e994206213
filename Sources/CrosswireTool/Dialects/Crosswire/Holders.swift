/// Works out which of an app's containers a value is. Nil means that it is none of ours.
struct Holders {
  private static let override: Holder = .child("withInjectedValues")

  private let call: Call
  private let frame: Frame
  private let isRegistering: Bool

  init(_ call: Call, in frame: Frame? = nil, isRegistering: Bool = false) {
    self.call = call
    self.frame = frame ?? call.frame
    self.isRegistering = isRegistering
  }

  /// What `Container.shared` is at the call.
  var current: Holder? {
    for outer in call.chain.flatMap(\.around) {
      switch outer.name {
      case "withInjectedValues": return Self.override
      case "withScope": return .child(outer.name)
      case "withCurrent": return outer.base.flatMap(Holders(outer).holder(of:))
      default: continue
      }
    }
    return .app
  }

  func holder(of value: Value) -> Holder? {
    guard !frame.isTooDeep else { return .uncertain }
    if let found = evident(value) { return found }
    switch value {
    case .member(let values, "container"):
      if let found = holder(ofValues: values) { return found }
    case .given(let index, let id):
      return id.flatMap(frame.call).flatMap { holder(ofParameter: index, of: $0) } ?? .uncertain
    case .variable(_, nil, let inner): return holder(of: inner)
    case .own, .parameter:
      if let (given, frame) = frame.definition(of: value),
        let found = within(frame).holder(of: given), found != .uncertain
      {
        return found
      }
    default: break
    }
    return holder(ofType: frame.likelyType(of: value))
  }

  /// The container behind an `InjectedValues`.
  func holder(ofValues value: Value) -> Holder? {
    switch value {
    case .member(let container, "values"): holder(of: container)
    case .free("values"): holder(of: .own)
    case .given(_, let id):
      id.flatMap(frame.call).flatMap {
        ["withInjectedValues", "injectedValues"].contains($0.name) ? Self.override : nil
      }
    case .variable(_, nil, let inner): holder(ofValues: inner)
    case .own: frame.ownType == "InjectedValues" ? .uncertain : nil
    default: frame.type(of: value) == "InjectedValues" ? Self.override : nil
    }
  }

  func holder(ofParameter index: Int, of call: Call) -> Holder? {
    let outer = Holders(call, isRegistering: isRegistering)
    switch (call.name, index) {
    case ("bootstrap", 0):
      return call.base.flatMap { outer.holder(ofType: call.frame.receiverType(of: $0)) }
    case ("withScope", 0):
      return call.base.flatMap(outer.holder(of:)).map { _ in .child(call.name) }
    case ("register", 0), ("registerAsync", 0), ("contribute", 0), ("decorate", 1):
      return call.base.flatMap(outer.holder(of:))
    default: return nil
    }
  }

  func holder(ofType type: String) -> Holder? {
    let symbols = frame.symbols
    if type == CrosswireDialect.container || type == CrosswireDialect.resolver { return .app }
    if type.withoutGenericArguments.isUncertain || type.signature != nil {
      return type.isEmpty ? nil : .uncertain
    }
    // An app's own protocol over the container. Its `resolve` may well cope with an absence.
    if symbols.isProtocol(type), symbols.supertypes(of: CrosswireDialect.container).contains(type) {
      return isRegistering ? .app : .uncertain
    }
    return symbols.isClass(type)
      && symbols.supertypes(of: type).contains(CrosswireDialect.container) ? .root(type) : nil
  }

  /// For `Container.shared`, `Container()` and `Container(parent:)`, and what is set to one of them.
  private func evident(_ value: Value, boundTo name: String = "", typed type: String? = nil)
    -> Holder?
  {
    func isOurs(_ type: String?) -> Bool { type == CrosswireDialect.container }
    if let (callee, arguments) = frame.parts(of: value) {
      if case .keyPath(_, "container", _) = arguments.unlabeledFirst, callee.base == nil {
        return current
      }
      guard isOurs(callee == .implied("init") ? type : frame.typeMade(by: callee)) else {
        return nil
      }
      return arguments.isEmpty ? .root(name) : arguments.labels == ["parent"] ? .child(name) : nil
    }
    switch value {
    case .member(.type(let owner), let property)
    where ["shared", "default"].contains(property) && isOurs(frame.type(owner)): return current
    case .implied(let property):
      return ["shared", "default"].contains(property) && isOurs(type) ? current : nil
    case .variable(let name, let type, let inner):
      return evident(inner, boundTo: name, typed: type.map(frame.type))
    case .free(let name), .member(_, let name):
      guard !frame.isTooDeep, let member = frame.properties(value).first,
        let inner = member.fact.value
      else { return nil }
      let inside = frame.frame(of: member)
      return within(inside).evident(inner, boundTo: name, typed: member.fact.type.map(inside.type))
    default: return nil
    }
  }

  private func within(_ frame: Frame) -> Holders {
    Holders(call, in: frame, isRegistering: isRegistering)
  }
}
