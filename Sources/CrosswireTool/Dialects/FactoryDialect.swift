/// Factory, and our `CrosswireFactory`, which has the same spellings. Each factory has a default, so
/// only one that is promised, nil or a stop needs a registration.
struct FactoryDialect: Dialect {
  static let original: FactoryDialect = FactoryDialect(
    "Factory", modules: ["Factory", "FactoryKit"], container: "Factory.Container")
  static let ours: FactoryDialect = FactoryDialect(
    "CrosswireFactory", modules: ["CrosswireFactory"], container: CrosswireDialect.container)

  private static let wrappers: Set<String> = [
    "Injected", "LazyInjected", "WeakLazyInjected", "DynamicInjected", "InjectedObject",
    "InjectedObservable",
  ]
  /// Their closures are registrations that hold only in some runs.
  private static let contexts: Set<String> = [
    "onDebug", "onDevice", "onSimulator", "onArg", "onArgs", "context",
  ]

  let library: Library

  private init(_ name: String, modules: Set<String>, container: String) {
    library = Library(
      name: name, modules: modules, marker: "FactoryRegistration",
      types: ["Container": container].merging(Factories.types(of: name)) { $1 },
      vocabulary: Factories.vocabulary.merging(
        Vocabulary(names: Self.wrappers.union(Self.contexts), doubles: ["preview"])),
      plainSupertypes: ["AutoRegistering", "SharedContainer", "ManagedContainer"],
      entryPoints: ["autoRegister", "registerAllServices"],
      advice: Library.Advice(
        breakingCycle: "make one of them take the next through @LazyInjected, which resolves later",
        tellingApart: ""))
  }

  func read(_ call: Call) -> [Meaning]? {
    if call.isWrapper(Self.wrappers, of: library) {
      return need(
        call.arguments.unlabeledFirst, call,
        isEager: call.name == "Injected" || call.name == "InjectedObject")
    }
    guard call.fact.form == .call, let base = call.base else { return nil }
    if call.name == "register" || Self.contexts.contains(call.name) {
      guard call.name != "register" || call.arguments.unlabeledFirst == nil,
        let closure = call.function("factory")
      else { return nil }
      return Factories.access(base, in: call.frame).map { register($0.dependency, call, closure) }
    }
    if call.name == "resolve" || call.name == "dependency" {
      if case .keyPath = call.arguments.unlabeledFirst {
        return need(call.arguments.unlabeledFirst, call)
      }
      return need(base, call)
    }
    guard call.arguments.count <= 1, call.has(only: ["_"]),
      let found = Factories.access(call.fact.callee, in: call.frame),
      found.dependency.subject == call.name,
      !call.frame.likelyType(of: base).isUncertain || call.namesakes.isEmpty
    else { return nil }
    return call.arguments.trailingClosure.map { register(found.dependency, call, $0) } ?? [
      .needs(call.need(found.dependency, self))
    ]
  }

  func declarations(in frame: Frame) -> [Meaning] {
    Factories.declarations(in: frame, of: library).map { factory in
      var slot = factory.slot(of: self)
      if Self.contexts.contains(where: factory.has) {
        (slot.fallback, slot.defaultSource) = (.value, nil)
      }
      return .declares(slot)
    }
  }

  func registration(of dependency: Dependency, slot: Slot?, value: String) -> String {
    let owner = slot?.defaultSource?.fact.owner ?? "Container"
    let isStatic = slot?.defaultSource?.fact.traits.contains(.isStatic) == true
    return
      "\(owner == "SharedContainer" ? "Container" : owner)\(isStatic ? "" : ".shared").\(dependency.subject).register { \(value) }"
  }

  private func register(_ factory: Dependency, _ call: Call, _ closure: Value) -> [Meaning] {
    var provider = call.provider(factory, self, factory: closure)
    if call.name != "register" && Self.contexts.contains(call.name) || factory.isUncertain {
      provider.holder = .uncertain
    }
    // To register a factory again is how Factory's users change its value.
    provider.replaces = true
    return [.provides(provider)]
  }

  private func need(_ factory: Value?, _ call: Call, isEager: Bool = true) -> [Meaning]? {
    let found: Dependency? =
      if case .keyPath(let root, let name, _) = factory {
        Factories.named(
          name, of: root.map(call.frame.type) ?? library.types["Container"], in: call.frame)
          // One that a fetched package declares has its default there.
          ?? (self.library.name == "Factory" ? Dependency(kind: .factory, id: name) : nil)
      } else {
        factory.flatMap { Factories.access($0, in: call.frame)?.dependency }.flatMap {
          $0.isUncertain ? nil : $0
        }
      }
    guard var need = found.map({ call.need($0, self) }) else { return nil }
    need.isEager = need.isEager && isEager
    return [.needs(need)]
  }
}
