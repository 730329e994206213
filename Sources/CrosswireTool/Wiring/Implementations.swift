/// A public type that is registered as the implementation of a protocol.
struct Implementation {
  let type: Symbols.Declaration
  let interface: String
  /// What to ask for in order to get it.
  let dependency: Dependency
  /// The modules that register it.
  var wirers: Set<Module>
  /// Where other code names it.
  var uses: [(file: SourceFile, mention: Mention)] = []

  static func all(in wiring: Wiring) -> [Implementation] {
    let symbols = wiring.symbols
    var found: [String: Implementation] = [:]
    func add(_ made: String?, as interface: String, for dependency: Dependency, in module: Module) {
      guard symbols.isProtocol(interface), !module.isTest,
        let type = made.flatMap(symbols.declaration),
        type.fact.kind != .protocol, type.fact.traits.contains(.isPublic),
        !type.file.module.isExternal
      else { return }
      found[
        type.id,
        default: Implementation(
          type: type, interface: interface, dependency: dependency, wirers: [])
      ].wirers
        .insert(module)
    }
    var registeredAsItself: Set<String> = []
    for provider in wiring.providers
    where provider.holder != .uncertain && provider.dialect.library.isOurs {
      guard let type = provider.dependency.type ?? wiring.slots[provider.dependency]?.valueType
      else { continue }
      registeredAsItself.insert(type)
      add(provider.implementation, as: type, for: provider.dependency, in: provider.file.module)
    }
    for slot in wiring.slots.values.sorted(by: { $0.dependency < $1.dependency })
    where slot.dialect.library.isOurs {
      add(slot.implementation, as: slot.valueType, for: slot.dependency, in: slot.module)
    }
    for type in registeredAsItself { found[type] = nil }
    guard !found.isEmpty else { return [] }
    let names = Set(found.values.map { $0.type.fact.path.lastComponent[...] })
    for file in symbols.project.modules.flatMap(\.files) {
      for mention in file.facts.mentions(where: names.contains) {
        guard let type = symbols.lookUp(mention.name, in: Symbols.Context(file: file, owner: ""))
        else { continue }
        found[type.id]?.uses.append((file, mention))
      }
    }
    // A nested type is named through its owner, which the mentions do not show.
    return found.values.filter { $0.type.fact.owner.isEmpty }
  }
}
