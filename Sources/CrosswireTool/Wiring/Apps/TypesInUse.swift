/// Which of the types that an app shares with other targets it has a use for.
///
/// It goes by names, and errs toward "in use".
struct TypesInUse {
  /// A type with its extensions, a global, or a member that extends a type from elsewhere, by its name.
  private var reached: Set<Substring> = []

  init(_ app: AppWiring) {
    let symbols = app.wiring.symbols
    let shared = Set(
      app.project.modules.filter { $0.isApp && $0 !== app.app }.flatMap(\.files).map(\.path))
    var references: [Substring: [String]] = [:]
    var pending: [String] = []
    for file in app.files {
      let isOwn =
        file.module === app.app && !shared.contains(file.path) || file.path.name == "main.swift"
      let types = file.facts.types.filter { $0.kind != .placeholder }
      // What lies outside any member, such as a list of supertypes.
      for type in types {
        references[Self.outermost(type.path), default: []].append(file.facts.references)
      }
      if isOwn { pending.append(file.facts.references) }
      for member in file.members {
        let owner = symbols.owner(of: member)
        let declared = symbols.declaration(owner)?.fact
        // The system may make a class that it knows a superclass of, and call what a foreign protocol requires.
        let isCalledFromOutside =
          declared?.traits.contains(.isMain) == true
          || (declared == nil || declared?.kind == .class)
            && symbols.supertypes(of: owner).contains(where: Self.mayBeSystemClass)
        let unit = declared.map { Self.outermost($0.path) } ?? member.fact.name[...]
        references[unit, default: []].append(member.fact.references)
        if isOwn || isCalledFromOutside
          || declared == nil && member.fact.name.first?.isLetter != true
          || member.fact.name == "init" && declared == nil
        {
          pending.append(member.fact.references)
          reached.insert(unit)
        }
      }
    }
    pending += reached.flatMap { references[$0] ?? [] }
    while let packed = pending.popLast() {
      for name in NameUses.unpack(packed).flatMap({ $0.name.split(separator: ".") })
      where reached.insert(name).inserted {
        pending += references[name] ?? []
      }
    }
  }

  func contains(_ member: Symbols.Member) -> Bool {
    reached.contains(Self.outermost(member.fact.owner)) || member.fact.owner.isEmpty
      || member.fact.traits.contains(.isInExtension) && reached.contains(member.fact.name[...])
  }

  private static func outermost(_ path: String) -> Substring { path.prefix { $0 != "." } }

  private static func mayBeSystemClass(_ id: String) -> Bool {
    !id.contains(":") && id.prefix(2).allSatisfy(\.isUppercase)
  }
}
