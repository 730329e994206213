// What a failure and the trace say about a resolve.
extension Decider {
  /// Nil if the trace is not to hear of the decision.
  func note(on decision: Decision) -> (kind: TraceEvent.Kind, source: String, build: Build?)? {
    switch decision {
    // What a property is to hold is resolved again inside, and reported then.
    case .step(.build(let build)): build.property == nil ? (.began, source, build) : nil
    case .wait(let wait, _, isStarter: true): (.began, source, wait.target)
    case .step(.value): previous?.isAsync == true ? nil : (.cached, source, nil)
    // Another type of argument may be tried next.
    case .step(.absent) where request.label.id.style == .argument: nil
    case .step: (.failed, source, nil)
    default: nil
    }
  }

  private var source: String {
    let context = request.hasDouble(along: chain) ? "\(chain.family.context) " : ""
    guard layers != nil else { return "nothing registers it" }
    guard let outermost, outermost.role != .fallback else { return "its \(context)default" }
    let verb = outermost.role == .decorator ? "decorated" : "registered"
    let (how, site) = (outermost.isAutomatic ? " by autoRegister()" : "", outermost.site.text)
    return "\(verb)\(outermost.rank > chain.root.rank ? " in a child" : how) at \(site)"
  }

  @inline(never)
  func fail(_ code: ResolutionError.Code, path: [PathStep]? = nil) -> Decision {
    let isMissing = code == .unregistered || code == .notBuiltYet
    if isMissing, let departed { return .step(.value(departed)) }
    let scope = code == .scopeNotOpen ? provider?.policy.scope?.description : nil
    let detail = code == .captiveDependency ? caller.singleton?.label.description : scope
    let (path, hints) = (path ?? request.path, code == .unregistered ? hints : [])
    var error = ResolutionError(code, path: path, detail: detail ?? "", hints: hints)
    let wasInScope = chain.contains { !$0.closedIDs.isDisjoint(with: request.read.ids) }
    error.isOutsideScope = code == .scopeNotOpen || code == .unregistered && wasInScope
    if code == .notBuiltYet, let awaited {
      var need = request.plain
      (need.chain, need.awaited) = (chain, awaited)
      error.need = (need, caller.container)
    }
    return .step(.failure(error, request.site))
  }

  /// What an object that is being torn down could read until the change that evicted it.
  var departed: Value? {
    guard caller.recorder == nil, request.argument == nil else { return nil }
    let all = request.read.ids.flatMap { Engine.keep(Ending.current)?.departed[$0] ?? [] }
    let own = all.filter { chain.sees($0.entry) && chain.replacer(of: $0.entry) == nil }
    return own.max { ($0.entry.rank, $0.entry.serial) < ($1.entry.rank, $1.entry.serial) }?.value
  }

  private var hints: [String] {
    let (id, current) = (request.label.id, Engine.keep(Container.current)!)
    var hints = chain.flatMap(\.registrations).compactMap(hint)
    // One test is no help to another, and its message should not depend on which of them run.
    let stores = current.chain + current.node.family.containers.objects.map(\.store)
    for other in stores where !chain.has(other) {
      hints += other.registrations(id).map { "another container has it, from \($0.site.text)" }
    }
    let module = Engine.shared.modules[id].map { _typeName($0, qualified: false) }
    if let module { hints.append("the module '\(module)' registers it, and is not loaded here") }
    if request.defaults?.test ?? request.defaults?.preview != nil && id.style != .key {
      hints.append("it has a test or preview default, which a live process never uses")
    }
    return Array(Set(hints).sorted { $0 }.prefix(5))
  }

  private func hint(from other: Registration) -> String? {
    let (type, wanted, place) = (other.label.type, request.label.type, other.site.text)
    func isSubclass<Wanted>(of _: Wanted.Type) -> Bool { type is AnyClass && type is Wanted.Type }
    let plain = "'\(other.label)' is registered at \(place)"
    if type == wanted, other.role != .provider { return "\(plain), but only as a \(other.role)" }
    if other === provider { return "\(plain), too late for its override to keep the instance" }
    if type == wanted || optionalType(type)?.wrappedType == wanted { return plain }
    if typeName(type) == typeName(wanted) {
      let (has, asked) = (typeName(type, qualified: true), typeName(wanted, qualified: true))
      return "'\(has)' is registered at \(place), but '\(asked)' was asked for"
    }
    let isConcrete = System.conforms(type, to: wanted) || _openExistential(wanted, do: isSubclass)
    return isConcrete ? "\(plain), but as itself and not as a '\(typeName(wanted))'" : nil
  }
}
