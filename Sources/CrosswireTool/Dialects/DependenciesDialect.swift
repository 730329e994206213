/// swift-dependencies, by itself or through the Composable Architecture. A key has a live value where
/// the app links its `DependencyKey` conformance, or overrides it at its root.
struct DependenciesDialect: Dialect {
  private static let keys = Keys(bag: "DependencyValues", library: "Dependencies")
  private static let overriders: Set<String> = [
    "withDependencies", "prepareDependencies", "transformDependency",
  ]

  let library: Library = Library(
    name: "Dependencies",
    modules: [
      "Dependencies", "DependenciesMacros", "DependenciesAdditions", "ComposableArchitecture",
      "SQLiteData", "SharingGRDB",
    ],
    marker: "DependencyValues",
    vocabulary: Vocabulary(
      names: ["Dependency", "dependency"], bags: ["DependencyValues"], overriders: overriders,
      doubles: ["testValue", "previewValue"]),
    advice: Library.Advice(
      breakingCycle: "read one of them inside a closure", tellingApart: "give one a key of its own")
  )

  func read(_ call: Call) -> [Meaning]? {
    switch call.fact.form {
    case .read, .write, .change: return readValue(call)
    case .attribute, .call:
      if call.isWrapper(["Dependency"], of: library) { return readWrapper(call) }
      return call.name == "dependency" || call.name == "transformDependency"
        ? readModifier(call) : nil
    case .reference: return nil
    }
  }

  func declarations(in frame: Frame) -> [Meaning] {
    func place(_ position: Position, _ owner: String) -> Place {
      Place(file: frame.file, site: Site(position: position, owner: owner))
    }
    func slot(_ id: String, at place: Place, property: String?) -> Meaning {
      .declares(
        Slot(
          dependency: Self.keys.key(id), property: property, valueType: id,
          location: place.location, module: frame.file.module, dialect: self, fallback: .failure))
    }
    func live(_ id: String, at place: Place) -> Meaning {
      .provides(
        Provider(dependency: Self.keys.key(id), place: place, dialect: self, replaces: true))
    }
    let promised = frame.clauses(conformingTo: ["TestDependencyKey", "DependencyKey"]).map {
      fact, id in
      slot(
        id, at: place(fact.position, fact.path),
        property: Self.keys.accessor(of: id, in: frame)?.fact.name)
    }
    let kept = frame.clauses(conformingTo: ["DependencyKey"]).map { fact, id in
      var place = place(fact.position, fact.path)
      (place.site.platforms, place.site.isDebugOnly) = (
        fact.platforms ?? .all, fact.traits.contains(.isDebugOnly)
      )
      return live(id, at: place)
    }
    // `@DependencyEntry` writes a key. One with a public name may get its conformance elsewhere.
    let entries = frame.file.facts.uses.filter { $0.name == "DependencyEntry" }.flatMap {
      use -> [Meaning] in
      guard let member = use.site.member.map({ frame.file.facts.members[$0] }),
        use.arguments[label: "liveValue"] == nil,
        use.arguments.unlabeledFirst == nil, !member.traits.contains(.isPublic)
      else { return [] }
      return [slot(member.name, at: place(member.position, member.owner), property: member.name)]
    }
    return promised + kept + entries
  }

  func registration(of dependency: Dependency, slot: Slot?, value: String) -> String {
    dependency.subject.isCapitalized
      ? "extension \(dependency.subject): DependencyKey { public static let liveValue = ... }"
      : "@DependencyEntry(liveValue: ...)"
  }

  private func key(_ value: Value?, in frame: Frame) -> Dependency? {
    if case .keyPath(_, let name, _) = value {
      return name == "self" ? nil : Self.keys.key(ofProperty: name, in: frame)
    }
    if case .parameter = value, let (given, frame) = value.flatMap(frame.definition) {
      return key(given, in: frame)
    }
    return value.map { Self.keys.key(frame.metatype($0) ?? TypeSpelling.unknown) }
  }

  private func readWrapper(_ call: Call) -> [Meaning]? {
    guard let key = key(call.arguments.unlabeledFirst, in: call.frame) else { return [] }
    var need = call.need(key, self)
    (need.isEager, need.holder) = (false, Self.holder(inside: call) ?? .app)
    return [.needs(need)]
  }

  /// `.dependency(\.name, value)`, `.dependency(value)` and `.transformDependency(\.name) { … }`.
  private func readModifier(_ call: Call) -> [Meaning]? {
    guard let first = call.arguments.unlabeledFirst, call.base != nil else { return nil }
    if case .keyPath(_, _, let isPart) = first {
      return key(first, in: call.frame).map {
        [override($0, call, isWhole: !isPart && call.name == "dependency")]
      } ?? []
    }
    guard call.name == "dependency", call.fact.callee != .free(call.name), call.namesakes.isEmpty
    else { return nil }
    // `Client.mock` is a `Client`, even where the library declares it.
    let type = call.frame.type(of: first)
    return [
      override(
        Self.keys.key(call.arguments.count == 1 ? type : TypeSpelling.unknown), call, isWhole: true)
    ]
  }

  private func readValue(_ call: Call) -> [Meaning]? {
    guard let base = call.base, let key = Self.keys.key(usedBy: call) else { return nil }
    var taker: Call?
    if case .given(_, let id) = base { taker = id.flatMap(call.frame.call) }
    let isBag = taker.map(Self.overrides) == true || call.frame.type(of: base) == Self.keys.bag
    guard call.fact.form != .read else { return isBag ? [] : nil }
    // Any closure may be given the values by a team's own function.
    guard isBag || !key.isUncertain && call.frame.type(of: base).isUncertain else { return nil }
    return [override(key, call, by: taker, isWhole: isBag && call.fact.form == .write)]
  }

  /// One in the app's own target is at its root. One in a library may cover only a part of it.
  private func override(_ key: Dependency, _ call: Call, by taker: Call? = nil, isWhole: Bool)
    -> Meaning
  {
    var provider = call.provider(key, self, factory: nil)
    let isAtRoot = provider.file.module.isApp || taker?.name == "prepareDependencies"
    provider.holder = !isWhole ? .uncertain : isAtRoot ? .app : .child(taker.map(Self.name) ?? "")
    (provider.replaces, provider.builder) = (true, nil)
    provider.isLocal =
      !isAtRoot && (taker != nil || call.fact.form == .call)
      && !Self.mayWrapOtherCode(provider.place, call.frame)
    return .provides(provider)
  }

  /// Such as a modifier of any reducer, or a function that takes an operation.
  private static func mayWrapOtherCode(_ place: Place, _ frame: Frame) -> Bool {
    guard let member = place.member else { return false }
    let inside = frame.frame(of: member)
    let owner = frame.symbols.declaration(inside.ownType)?.fact
    return !member.fact.owner.isEmpty
      && (owner == nil || owner?.kind == .protocol || owner?.genericParameters != nil)
      || member.fact.parameters?.map { inside.type($0.type) }.contains { $0.isUncertain } == true
  }

  private static func overrides(_ call: Call) -> Bool {
    overriders.contains(call.name) || call.arguments.contains { overriders.contains($0.label) }
  }

  private static func name(of call: Call) -> String { "\(call.frame.file.path) \(call.fact.id)" }

  /// The override whose operation has the call.
  private static func holder(inside call: Call) -> Holder? {
    call.around.first(where: overrides).map { .child(name(of: $0)) }
  }
}
