// Which container a receiver is.
extension Wiring {
  /// Nil if the receiver is not one of ours.
  func target(_ receiver: Receiver, in context: Symbols.Context, isRegistering: Bool = false)
    -> Holder?
  {
    switch receiver {
    case .current:
      return target(ofType: "Container", in: context)
        ?? (symbols.file(context.file, sees: "Crosswire") ? .app : nil)
    case .child(let name): return .child(name)
    case .root(let name): return target(ofType: "Container", in: context).map { _ in .root(name) }
    case .unknown: return .uncertain
    case .typed(let type):
      return target(ofType: type, in: context, isRegistering: isRegistering)
    case .member(let name, let owner):
      let own = owner.map { symbols.members(named: name, of: symbols.type($0, in: context)) } ?? []
      let candidates =
        own.isEmpty
        ? symbols.members(named: name).filter {
          $0.file.module === context.file.module || $0.fact.traits.contains(.isPublic)
        } : own
      if own.isEmpty, let owner, name == "shared" || name == "default" {
        return target(ofType: owner, in: context).map { _ in .app }
      }
      let targets = candidates.map { member -> Holder? in
        if let container = member.fact.container { return target(container, in: member.context) }
        return member.fact.type.map {
          target(ofType: $0, in: member.context, isRegistering: isRegistering)
        } ?? .uncertain
      }
      return Set(targets).count == 1 ? targets[0] : .uncertain
    }
  }

  func target(ofType text: String, in context: Symbols.Context, isRegistering: Bool = false)
    -> Holder?
  {
    guard !text.isEmpty else { return nil }
    let whole = symbols.type(text, in: context)
    let type = whole.wrappedType ?? whole
    let isPeers = context.file.facts.imports.contains {
      ["Factory", "FactoryKit", "Swinject"].contains($0.module)
    }
    if ["DIContainer", "DIResolver"].contains(type)
      || type == "Container" && (!isPeers || text.hasPrefix("Crosswire."))
    {
      return .app
    }
    if type == TypeSpelling.unknown || type == TypeSpelling.function { return .uncertain }
    guard !isPeers else { return nil }
    // An app's own protocol over the container. Its `resolve` may well cope with an absence.
    if symbols.supertypes(of: "Container").union(symbols.supertypes(of: "DIContainer")).contains(
      type), symbols.isProtocol(type)
    {
      return isRegistering ? .app : .uncertain
    }
    guard symbols.declaration(type)?.fact.kind == .class else { return nil }
    return symbols.supertypes(of: type).isDisjoint(with: ["Container", "DIContainer"])
      ? nil : .root(type)
  }
}
