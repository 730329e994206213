/// WeaveDI. Its many entry points share one registry, whose key is a type.
struct WeaveDialect: Dialect {
  private static let container = "WeaveDI.DIContainer"
  private static let containers: Set<String> = [
    container, "UnifiedDI", "DI", "WeaveDI", "DIAsync", "DIActor", "UnifiedRegistry",
  ]
  private static let keys = Keys(bag: "InjectedValues", library: "WeaveDI")
  /// Each describes a registration that a container may be given later.
  private static let descriptions: Set<String> = [
    "Module", "makeModule", "makeDependency", "makeUseCaseWithRepository", "interface",
  ]

  let library: Library = Library(
    name: "WeaveDI", modules: ["WeaveDI"], marker: "UnifiedDI",
    types: ["DIContainer": container, "WeaveDI.Container": container],
    members: [
      "\(container).shared": container, "\(container).live": container,
      "WeaveDI.builder": container,
    ],
    vocabulary: Vocabulary(
      names: descriptions.union([
        "Injected", "resolve", "bootstrap", "bootstrapAsync", "bootstrapInTask", "bootstrapMixed",
        "bootstrapIfNeeded", "update",
      ]),
      builders: ["register"], bags: ["InjectedValues"], doubles: ["testValue", "previewValue"]),
    advice: Library.Advice(
      breakingCycle: "make one of them take the next through @Injected, which resolves later",
      tellingApart: ""))

  func read(_ call: Call) -> [Meaning]? {
    if call.isWrapper(["Injected"], of: library) { return readWrapper(call) }
    guard call.fact.form == .call else { return nil }
    if Self.descriptions.contains(call.name), let type = call.metatype,
      call.frame.signatures(of: call.fact.callee, labels: nil).isEmpty
    {
      return [.provides(call.provider(dependency(type), self, factory: nil, receiver: .doubtful))]
    }
    if call.name.hasPrefix("register") { return readRegistration(call) }
    return call.name.hasPrefix("resolve") || call.name.hasPrefix("requireResolve")
      ? readResolve(call) : nil
  }

  func type(ofParameter index: Int, of call: Call) -> String? {
    call.name != "register" && call.receiver(among: Self.containers) != nil ? Self.container : nil
  }

  func registration(of dependency: Dependency, slot: Slot?, value: String) -> String {
    "_ = UnifiedDI.register(\(dependency.metatype)) { \(value) }"
  }

  private func dependency(_ type: String) -> Dependency {
    Dependency(kind: .type, id: type, library: library.name)
  }

  /// By `T.self`, or by a key path to a property of the container.
  private func namedType(of call: Call) -> String? {
    guard case .keyPath(_, let name, _) = call.arguments.unlabeledFirst else {
      return call.metatype
    }
    return call.frame.type(of: .member(.instance("DIContainer"), name)).unwrapped
  }

  private func readRegistration(_ call: Call) -> [Meaning]? {
    let factory = call.function("factory")
    guard let value = factory ?? call.arguments[label: "instance"] ?? call.arguments.last?.value,
      var receiver = call.receiver(among: Self.containers)
    else { return nil }
    let named = namedType(of: call)
    let types =
      named.map { [$0] } ?? factory.map(call.frame.results) ?? [call.frame.type(of: value)]
    if named == nil, call.base.map(call.frame.likelyType)?.isUncertain == true {
      receiver = .doubtful
    }
    // A module is a registration that was described elsewhere.
    return types.filter { $0 != "Module" }.map { type in
      var provider = call.provider(dependency(type), self, factory: value, receiver: receiver)
      (provider.container, provider.isInstance) = (call.container, factory == nil)
      return .provides(provider)
    }
  }

  private func readResolve(_ call: Call) -> [Meaning]? {
    guard let receiver = call.receiver(among: Self.containers), let base = call.base,
      let type = namedType(of: call)
        ?? (call.arguments.isEmpty && !call.frame.likelyType(of: base).isUncertain
          ? call.expectedType.unwrapped : nil)
    else { return nil }
    var need = call.need(dependency(type), self, receiver: receiver)
    let isHandled = call.arguments[label: "default"] != nil || call.name.hasSuffix("Result")
    need.absence =
      call.name.hasPrefix("require") || need.isForced
      ? .stops : isHandled ? .isHandled : call.name.hasSuffix("Throws") ? .isThrown : .isSilent
    need.isEager = need.isEager && need.absence == .stops
    return [.needs(need)]
  }

  private func readWrapper(_ call: Call) -> [Meaning]? {
    var wanted = dependency(call.wrappedType)
    if case .keyPath(_, let name, _) = call.arguments.unlabeledFirst {
      wanted = Self.keys.key(ofProperty: name, in: call.frame)
    } else if let type = call.metatype {
      wanted = dependency(type)
    }
    // A type that is a key has a live value to fall back on.
    if !call.frame.symbols.supertypes(of: wanted.id).isDisjoint(with: [
      "InjectedKey", "DependencyKey",
    ]) {
      wanted = Self.keys.key(wanted.id)
    }
    var need = call.need(wanted, self)
    need.isEager = false
    return [.needs(need)]
  }
}
