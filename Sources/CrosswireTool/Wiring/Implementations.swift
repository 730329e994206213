/// A public type that is registered as the implementation of a protocol.
struct Implementation {
  let type: Symbols.Declaration
  let interface: String
  /// The modules that register it.
  var wirers: Set<Module>
  /// Where other code names it.
  var uses: [(file: SourceFile, mention: Mention)] = []

  static func all(in wiring: Wiring) -> [Implementation] {
    let symbols = wiring.symbols
    var found: [String: Implementation] = [:]
    func add(_ made: String?, as interface: String, in context: Symbols.Context) {
      guard let made, symbols.isProtocol(interface), !context.file.module.isTest,
        let type = symbols.declaration(symbols.type(made, in: context)),
        type.fact.kind != .protocol,
        type.fact.traits.contains(.isPublic), !type.file.module.isExternal
      else { return }
      found[type.id, default: Implementation(type: type, interface: interface, wirers: [])].wirers
        .insert(context.file.module)
    }
    var registeredAsItself: Set<String> = []
    for provider in wiring.providers where provider.target != .uncertain {
      guard
        let type = provider.dependency.typeAndName?.type
          ?? wiring.slots[provider.dependency]?.valueType
      else { continue }
      registeredAsItself.insert(type)
      add(
        provider.fact.implementation, as: type,
        in: Symbols.Context(file: provider.file, owner: provider.fact.site.owner))
    }
    for slot in wiring.slots.values.sorted(by: { $0.dependency < $1.dependency }) {
      if let source = slot.defaultSource {
        add(source.fact.implementation, as: slot.valueType, in: source.context)
      }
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
