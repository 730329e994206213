/// Our own library. Only a call whose receiver is known to be a container can be an error.
struct CrosswireDialect: Dialect {
  static let container: String = "Crosswire.Container"
  static let resolver: String = "Crosswire.DIResolver"
  static let keys: Keys = Keys(bag: "InjectedValues", library: "Crosswire")

  private static let registerLabels: Set<String> = [
    "_", "key", "name", "lifetime", "scope", "isolation", "instance", "using", "argument",
    "factory", "teardown", "fileID", "line",
  ]

  let library: Library = Library(
    name: "Crosswire",
    modules: ["Crosswire", "CrosswireFactory", "CrosswireSwiftUI", "CrosswireSystem"],
    marker: "DIResolver",
    types: ["Container": container, "DIContainer": container, "DIResolver": resolver].merging(
      Factories.types(of: "Crosswire")
    ) { $1 },
    vocabulary: Factories.vocabulary.merging(
      Vocabulary(
        names: [
          "Injected", "InjectedModel", "Environment", "include", "bootstrap", "decorate",
          "withCurrent", "withScope", "open", "containerScope", "afterBuilding", "isLoaded",
        ],
        builders: ["registerAsync", "contribute"], bags: ["InjectedValues", "values"],
        overriders: ["withInjectedValues", "injectedValues"],
        doubles: ["testValue", "previewValue", "PreviewContainer"], inquiries: ["isLoaded"],
        questions: ["isRegistered"], properties: ["liveValue", "requires"])),
    moduleProtocols: ["DependencyModule"], plainSupertypes: [container, "AutoRegistering"],
    entryPoints: ["autoRegister"], protocolsOfEntryPoints: ["autoRegister": "AutoRegistering"],
    isOurs: true,
    advice: Library.Advice(
      loading: "add: try await container.load(%.self)",
      breakingCycle:
        "make one of them take the next through an @Injected property, which resolves later",
      tellingApart: "use 'name:', 'decorate' or 'contribute'"))

  func read(_ call: Call) -> [Meaning]? {
    switch (call.fact.form, call.name) {
    case (.read, "isRegistered"), (.call, "isRegistered"): readQuestion(call)
    case (.call, "isLoaded"): call.metatype.map { [.asksWhetherLoaded($0, call.place)] }
    case (.read, _), (.write, _), (.change, _): readValue(call)
    case (.reference, _): nil
    case (_, "Injected"), (_, "InjectedModel"): readInjected(call)
    case (_, "register"), (_, "registerAsync"), (_, "contribute"): readRegistration(call)
    case (_, "resolve"), (_, "tryResolve"), (_, "resolveAsync"), (_, "resolveIfRegistered"),
      (_, "resolveAll"):
      readResolve(call)
    case (_, "include"):
      call.arguments.unlabeledFirst.flatMap(Holders(call).holder(of:)).map {
        [.includes($0, call.place)]
      }
    case (_, "open"), (_, "withScope"), (_, "containerScope"): readOpening(call)
    default: readFactoryCall(call)
    }
  }

  func type(ofParameter index: Int, of call: Call) -> String? {
    Holders(call).holder(ofParameter: index, of: call).flatMap {
      $0 == .uncertain ? nil : Self.container
    }
  }

  func registration(of dependency: Dependency, slot: Slot?, value: String) -> String {
    let name = dependency.name.source.map { ", name: \($0)" } ?? ""
    return switch dependency.kind {
    case .key: "container.register(key: \(dependency.subject).self) { \(value) }"
    case .factory: "container.\(dependency.subject).register { \(value) }"
    default:
      dependency.argumentCount == 0
        ? "container.register(\(dependency.metatype)\(name)) { \(value) }"
        : "container.register(\(dependency.metatype)\(name), argument: ...) { container, argument in ... }"
    }
  }

  // MARK: Registrations

  private func readRegistration(_ call: Call) -> [Meaning]? {
    let (arguments, frame) = (call.arguments, call.frame)
    guard call.has(only: Self.registerLabels),
      let factory = call.function("instance", "using", "factory"), let base = call.base
    else { return nil }
    let dependency: Dependency
    var holder = Holders(call, isRegistering: true).holder(of: base)
    if let key = arguments[label: "key"] {
      dependency = Self.keys.key(frame.metatype(key) ?? TypeSpelling.unknown)
    } else if let type = call.namedType {
      dependency = self.dependency(type, of: call, isCollection: call.name == "contribute")
    } else {
      guard let found = Factories.access(base, in: frame) else { return nil }
      dependency = found.dependency
      holder =
        dependency == Factories.some
        ? .uncertain
        : Holders(call, in: found.frame, isRegistering: true).holder(of: found.container)
    }
    guard let holder else { return nil }
    var provider = call.provider(dependency, self, factory: factory)
    if provider.holder == .app { provider.holder = holder }
    provider.isInstance = arguments[label: "instance"] != nil
    provider.isAsync = call.name == "registerAsync"
    provider.argumentType = arguments[label: "argument"].map {
      frame.metatype($0) ?? TypeSpelling.unknown
    }
    provider.keeping =
      arguments[label: "lifetime"]?.name == "singleton"
      ? .singleton : Self.keeping(in: arguments[label: "scope"], frame)
    provider.lacksIsolation =
      dependency.kind != .factory && !provider.isInstance && !provider.isAsync
      && arguments[label: "isolation"] == nil
    // In a class, `Self` may be any subclass.
    let subclasses =
      arguments.unlabeledFirst == .instance(TypeSpelling.metatype(of: "Self"))
      ? frame.symbols.conformers(to: dependency.id) : []
    let others = subclasses.map { type in
      var other = provider
      (other.dependency.id, other.holder) = (type.id, .uncertain)
      return other
    }
    let parameters =
      arguments[label: "using"].flatMap { frame.parameterTypes(of: $0, owner: dependency.type) }
      ?? []
    return ([provider] + others).map(Meaning.provides)
      + parameters.compactMap { type in
        var need = need(Dependency(kind: .type, id: type, library: library.name), call, on: holder)
        need?.place.builder = provider.builder
        need?.isEager = true
        if type.wrappedType != nil { need?.absence = .isHandled }
        return need.map(Meaning.needs)
      }
  }

  // MARK: Needs

  private func readResolve(_ call: Call) -> [Meaning]? {
    guard call.has(only: ["_", "name", "argument", "fileID", "line"]),
      call.arguments.trailingClosure == nil, let base = call.base,
      let found = Holders(call).holder(of: base),
      found != .uncertain || call.metatype != nil && call.namesakes.isEmpty
    else { return nil }
    let holder = found == .uncertain ? .app : found
    let isCollection = call.name == "resolveAll"
    let type =
      call.namedType
      ?? (isCollection
        ? call.expectedType.genericArguments.first ?? TypeSpelling.unknown : call.expectedType)
    // In a class, `Self` may be any subclass.
    let isSelf =
      call.arguments.unlabeledFirst == .instance(TypeSpelling.metatype(of: "Self"))
      && !call.frame.symbols.conformers(to: type).isEmpty
    guard
      var need = need(
        dependency(isSelf ? TypeSpelling.unknown : type, of: call, isCollection: isCollection),
        call, on: holder)
    else { return [] }
    need.absence =
      call.name == "resolve"
      ? .stops : ["tryResolve", "resolveAsync"].contains(call.name) ? .isThrown : .isHandled
    if found == .uncertain { need.doubt = Call.unclearReceiver }
    need.isAwaited = call.name == "resolveAsync"
    need.argumentType = call.arguments[label: "argument"].map(call.frame.type(of:))
    return [.needs(need)]
  }

  private func readQuestion(_ call: Call) -> [Meaning]? {
    guard let base = call.base else { return nil }
    var asked: Need?
    if call.fact.form == .read {
      asked = Factories.access(base, in: call.frame).map { call.need($0.dependency, self) }
    } else if let key = call.arguments[label: "key"].flatMap(call.frame.metatype) {
      asked = Holders(call).holder(of: base).map { _ in call.need(Self.keys.key(key), self) }
    } else if case .needs(let need) = readResolve(call)?.first {
      asked = need
    }
    guard var asked else { return nil }
    (asked.absence, asked.isEager, asked.isQuestion) = (.isHandled, false, true)
    return [.needs(asked)]
  }

  private func readInjected(_ call: Call) -> [Meaning]? {
    guard call.isWrapper(["Injected", "InjectedModel"], of: library),
      call.has(only: ["_", "name", "from", "eager"])
    else { return nil }
    let (frame, holders) = (call.frame, Holders(call))
    var dependency = self.dependency(call.wrappedType, of: call)
    var holder = call.arguments[label: "from"].map(holders.holder(of:)) ?? holders.current
    if let first = call.arguments.unlabeledFirst {
      guard case .keyPath(let root, let name, _) = first else { return [] }
      let owner = root.map(frame.type)
      let isKey =
        owner?.lastComponent == "InjectedValues"
        || root == nil && Self.keys.accessor(name, in: frame) != nil
      dependency =
        (isKey ? nil : Factories.named(name, of: owner ?? Self.container, in: frame))
        ?? Self.keys.key(ofProperty: name, in: frame)
      if call.arguments[label: "from"] == nil,
        case .root(let own) = owner.flatMap(holders.holder(ofType:))
      {
        holder = .root(own)
      }
    }
    guard var need = holder.flatMap({ need(dependency, call, on: $0) }) else { return [] }
    need.isEager = need.isEager && call.arguments[label: "eager"] == .truth(true)
    // The code may well compare an implicitly unwrapped property with nil.
    need.isForced = false
    if dependency.type?.wrappedType != nil { need.absence = .isHandled }
    return [.needs(need)]
  }

  private func readFactoryCall(_ call: Call) -> [Meaning]? {
    guard call.fact.form == .call, call.arguments.labels == [] || call.arguments.labels == ["_"],
      let base = call.base,
      let dependency = Factories.named(
        call.name, of: call.frame.likelyType(of: base), in: call.frame),
      let holder = Holders(call).holder(of: base)
    else { return nil }
    return need(dependency, call, on: holder).map { [.needs($0)] } ?? []
  }

  private func readValue(_ call: Call) -> [Meaning]? {
    guard let base = call.base,
      let holder = Holders(call, isRegistering: call.fact.form == .write).holder(ofValues: base),
      let key = Self.keys.key(usedBy: call)
    else { return nil }
    guard call.fact.form == .write else {
      return need(key, call, on: holder).map { [.needs($0)] } ?? []
    }
    // Any collection may be called `values`, so an unknown key counts only on a known container.
    guard !key.isUncertain || holder != .uncertain else { return nil }
    var provider = call.provider(key, self, factory: call.arguments.last?.value)
    (provider.holder, provider.isInstance) = (holder, true)
    return [.provides(provider)]
  }

  private func dependency(_ type: String, of call: Call, isCollection: Bool = false) -> Dependency {
    Dependency(
      kind: isCollection ? .collection : .type, id: type, library: library.name,
      name: isCollection ? .none : call.frame.name(call.arguments[label: "name"]),
      argumentCount: call.arguments[label: "argument"] == nil ? 0 : 1)
  }

  private func need(_ dependency: Dependency, _ call: Call, on holder: Holder) -> Need? {
    guard holder != .uncertain else { return nil }
    var need = call.need(dependency, self)
    need.holder = holder
    return need
  }
}
