// Keys, factories, and the modules that require each other.
extension CrosswireDialect {
  func declarations(in frame: Frame) -> [Meaning] {
    let factories = Factories.declarations(in: frame, of: library).map(slot)
    let keys = frame.clauses(conformingTo: ["InjectedKey", "PromisedKey"]).compactMap {
      slot(ofKey: $0.id, in: frame)
    }
    return (factories + keys).map(Meaning.declares) + requirements(in: frame).map(Meaning.requires)
  }

  private func slot(of factory: Factories.Declaration) -> Slot {
    var slot = factory.slot(of: self)
    if factory.closure == nil, slot.fallback == .failure,
      factory.member.fact.type?.contains("ParameterFactory") != true
    {
      slot.followed = followed(slot.valueType, factory.frame.symbols)
    }
    // The last one written wins.
    let lifetime = factory.modifiers.first {
      ["unique", "cached", "singleton", "shared", "scope"].contains($0.name)
    }
    slot.keeping =
      lifetime?.name == "singleton"
      ? .singleton : Self.keeping(in: lifetime?.argument, factory.frame)
    slot.lacksIsolation = !factory.has("mainActor")
    return slot
  }

  private func slot(ofKey id: String, in frame: Frame) -> Slot? {
    let symbols = frame.symbols
    guard let declaration = symbols.declaration(id) else { return nil }
    let inside = Frame(
      symbols, Symbols.Context(file: declaration.file, owner: declaration.fact.path))
    let defaults = ["liveValue", "testValue", "previewValue"].flatMap {
      symbols.members(named: $0, of: id)
    }
    let accessor = Self.keys.accessor(of: id, in: frame)
    let written = symbols.lookUp(declaration.fact.path + ".Value", in: inside.context).map { _ in
      inside.type("Value")
    }
    let valueType =
      written
      ?? ([accessor].compactMap { $0 } + defaults).lazy.compactMap {
        $0.fact.type.map(frame.frame(of: $0).type)
      }.first { !$0.isUncertain }
    let live = defaults.first { $0.fact.name == "liveValue" }
    var slot = Slot(
      dependency: Self.keys.key(id), property: accessor?.fact.name,
      valueType: valueType ?? TypeSpelling.unknown, location: declaration.location,
      module: declaration.file.module, dialect: self,
      fallback: symbols.supertypes(of: id).contains("InjectedKey") ? .value : .failure,
      defaultSource: live,
      implementation: live.flatMap { $0.fact.value.flatMap(frame.frame(of: $0).implementation) },
      followed: valueType.flatMap { followed($0, symbols) }, keeping: .singleton)
    if live == nil, slot.fallback == .failure, let written, !written.isUncertain {
      slot.ignoredDoubles = defaults.compactMap { double in
        otherType(of: double, than: written, in: frame).map { (double, $0) }
      }
    }
    return slot
  }

  /// Only a type that is well known or the project's own is known not to be an alias of `wanted`.
  private func otherType(of member: Symbols.Member, than wanted: String, in frame: Frame) -> String?
  {
    // The type of `Fake.shared` is only guessed.
    if member.fact.traits.contains(.isInferred), case .member = member.fact.value { return nil }
    func isKnown(_ id: String) -> Bool {
      frame.symbols.declaration(id) != nil || id.isWellKnownType
    }
    guard member.fact.kind == .property,
      let type = member.fact.type.map(frame.frame(of: member).type)
    else { return nil }
    if member.fact.traits.contains(.isOpaque) { return "some ..." }
    guard
      frame.symbols.declaration(type.unwrapped) != nil
        || isKnown(type.unwrapped) && isKnown(wanted.unwrapped)
    else { return nil }
    // An initializer may be failable, and so give the optional that is wanted.
    let isSame =
      type.unwrapped.withoutGenericArguments == wanted.unwrapped.withoutGenericArguments
      && (member.fact.traits.contains(.isInferred)
        || (type == type.unwrapped) == (wanted == wanted.unwrapped))
    return isSame ? nil : type
  }

  /// A type from outside the project may be a protocol, so it counts as one unless it is well known.
  private func followed(_ type: String, _ symbols: Symbols) -> Dependency? {
    let isForeign = symbols.declaration(type) == nil && !type.isWellKnownType && !type.isUncertain
    return symbols.isProtocol(type) || isForeign
      ? Dependency(kind: .type, id: type, library: library.name) : nil
  }

  private func requirements(in frame: Frame) -> [Requirement] {
    frame.file.facts.members.enumerated().flatMap { index, fact -> [Requirement] in
      guard fact.name == "requires", case .list(let elements) = fact.value else { return [] }
      let inside = frame.frame(of: Symbols.Member(file: frame.file, index: index))
      guard frame.symbols.supertypes(of: inside.ownType).contains("DependencyModule") else {
        return []
      }
      let place = Place(
        file: frame.file, site: Site(position: fact.position, owner: fact.owner, member: index))
      return elements.compactMap { inside.metatype($0.value) }.map {
        Requirement(module: inside.ownType, required: $0, place: place)
      }
    }
  }
}
