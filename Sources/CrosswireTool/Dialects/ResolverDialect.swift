/// Resolver. A key is a type and a name, and the type is that of the factory's result unless one is given.
struct ResolverDialect: Dialect {
  private static let container = "Resolver.Resolver"
  private static let wrappers: Set<String> = [
    "Injected", "LazyInjected", "WeakLazyInjected", "OptionalInjected", "InjectedObject",
    "InjectedStateObject",
  ]

  let library: Library = Library(
    name: "Resolver", modules: ["Resolver"], marker: "ResolverRegistering",
    types: ["Resolver": container],
    members: [
      "\(container).main": container, "\(container).root": container,
      "Resolving.resolver": container, "StoryboardResolving.resolver": container,
    ],
    vocabulary: Vocabulary(
      names: wrappers.union(["resolve", "optional", "implements"]), builders: ["register"]),
    plainSupertypes: ["ResolverRegistering", "Resolving"], entryPoints: ["registerAllServices"],
    advice: Library.Advice(
      breakingCycle: "make one of them take the next through @LazyInjected, which resolves later",
      tellingApart: "give one a 'name:'"))

  func read(_ call: Call) -> [Meaning]? {
    if call.isWrapper(Self.wrappers, of: library) { return readWrapper(call) }
    guard call.fact.form == .call else { return nil }
    switch call.name {
    case "register": return providers(call)?.map(Meaning.provides)
    case "implements": return readForwarding(call)
    case "resolve", "optional": return readResolve(call)
    default: return nil
    }
  }

  func type(ofParameter index: Int, of call: Call) -> String? {
    index == 0
      && (call.name == "resolveProperties" || call.name == "register" && receiver(of: call) != nil)
      ? Self.container : nil
  }

  func registration(of dependency: Dependency, slot: Slot?, value: String) -> String {
    "Resolver.register\(dependency.name.source.map { "(name: \($0))" } ?? "") { \(value) as \(dependency.subject) }"
  }

  private func receiver(of call: Call) -> Call.Receiver? {
    // `register` and `resolve` are common names, so a value of unknown type proves no need.
    call.receiver(among: [Self.container]).map { found in
      call.base.map(call.frame.likelyType)?.isUncertain == true && call.metatype == nil
        ? .doubtful : found
    }
  }

  private func dependency(_ type: String, of call: Call) -> Dependency {
    Dependency(
      kind: .type, id: type, library: library.name,
      name: call.frame.name(call.arguments[label: "name"]))
  }

  private func providers(_ call: Call) -> [Provider]? {
    guard call.has(only: ["_", "name", "factory"]), let factory = call.function("factory"),
      let receiver = receiver(of: call)
    else { return nil }
    // A factory may give nil, so its result is an optional of the key.
    return (call.namedType.map { [$0] } ?? call.frame.results(of: factory).map(\.unwrapped)).map {
      type in
      var provider = call.provider(
        dependency(type, of: call), self, factory: factory, receiver: receiver)
      provider.container = call.container
      return provider
    }
  }

  private func readForwarding(_ call: Call) -> [Meaning]? {
    guard let type = call.namedType else { return nil }
    let original = call.root(named: ["register"]).flatMap(providers)?.first
    var provider = call.provider(dependency(type, of: call), self, factory: nil)
    provider.forward(to: original)
    return [.provides(provider)]
  }

  private func readResolve(_ call: Call) -> [Meaning]? {
    guard call.has(only: ["_", "name", "args"]), call.arguments.trailingClosure == nil,
      call.arguments.unlabeledFirst == nil || call.metatype != nil,
      let receiver = receiver(of: call), receiver == .container || call.metatype != nil
    else { return nil }
    let isOptional = call.name == "optional"
    let type = call.metatype ?? (isOptional ? call.expectedType.unwrapped : call.expectedType)
    var need = call.need(dependency(type, of: call), self, receiver: receiver)
    if isOptional, !need.isForced { (need.absence, need.isEager) = (.isSilent, false) }
    return [.needs(need)]
  }

  private func readWrapper(_ call: Call) -> [Meaning]? {
    guard call.has(only: ["name", "container"]) else { return nil }
    let isOptional = call.name == "OptionalInjected" || call.name == "WeakLazyInjected"
    var need = call.need(
      dependency(isOptional ? call.wrappedType.unwrapped : call.wrappedType, of: call), self)
    need.isEager = need.isEager && (call.name == "Injected" || call.name == "InjectedObject")
    if call.name == "OptionalInjected", !need.isForced { need.absence = .isSilent }
    // The code may set a lazy one's name through its projected value, before it is read.
    if call.name.contains("Lazy"), let property = call.place.member?.fact.name,
      call.frame.file.facts.refers(to: "$" + property)
    {
      need.doubt = "its name or its container may be set through '$\(property)'"
    }
    return [.needs(need)]
  }
}
