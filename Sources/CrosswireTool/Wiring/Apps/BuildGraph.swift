/// What each dependency with a single source reads every time that it is built.
struct BuildGraph {
  typealias Edge = (to: Dependency, need: Need)

  private(set) var edges: [Dependency: [Edge]] = [:]
  private(set) var keeping: [Dependency: Keeping] = [:]

  init(_ app: AppWiring) {
    let symbols = app.wiring.symbols
    let eager = app.wiring.needs.filter { need in
      need.isEager && need.doubt == nil
        && !app.platforms(of: need.place).isEmpty
        && !need.place.callees.contains { callee in
          symbols.members(named: callee.isCapitalized ? callee + ".init" : callee).contains {
            $0.fact.traits.contains(.takesAutoclosure)
          }
        }
    }
    let inFactories = Dictionary(grouping: eager) { [$0.file, $0.place.builder] as [AnyHashable] }
    let inMembers = Dictionary(grouping: eager, by: \.place.member)
    func needs(making type: String?) -> [Need] {
      guard let made = type.flatMap(symbols.declaration) else { return [] }
      let hasOneInitializer = symbols.members(named: "init", of: made.id).count == 1
      let hasMemberwiseInitializer = symbols.hasMemberwiseInitializer(made.id)
      let run = made.file.members.filter { member in
        let (fact, isOwn) = (member.fact, member.fact.owner == made.fact.path)
        guard fact.kind == .initializer else {
          return isOwn && fact.traits.contains(.isStored) && !fact.traits.contains(.isStatic)
            && !(hasMemberwiseInitializer && fact.traits.contains(.isMemberwise))
        }
        return isOwn && hasOneInitializer && !hasMemberwiseInitializer
      }
      return run.flatMap { inMembers[$0] ?? [] }.filter { $0.place.builder == nil }
    }
    func add(_ needs: [Need], to dependency: Dependency, in holder: Holder, kept: Keeping) {
      keeping[dependency] = kept
      edges[dependency] = needs.filter { $0.holder == .app || $0.holder == holder }.map { need in
        let providers = app.providers(of: need.dependency)
        return (providers.count == 1 ? providers[0].dependency : need.dependency, need)
      }
    }
    for provider in app.providers
    where app.isInApp(provider) && provider.place.site.branches.isEmpty {
      // A library may hold wiring for other apps.
      guard let builder = provider.builder,
        provider.file.module === app.app || app.isReferred(provider.place)
      else { continue }
      // A factory with an argument may stop recursing, and a collection has many sources.
      guard provider.dependency.argumentCount == 0, provider.dependency.kind != .collection,
        app.ownProviders(of: provider.dependency).count == 1
      else { continue }
      let made = provider.isInstance ? [] : needs(making: provider.implementation)
      let own =
        provider.keeping == .unspecified
        ? app.wiring.slots[provider.dependency].flatMap {
          $0.dependency.kind == .factory ? $0.keeping : nil
        } : nil
      add(
        (inFactories[[provider.file, builder]] ?? []) + made, to: provider.dependency,
        in: provider.holder, kept: own ?? provider.keeping)
    }
    for slot in app.wiring.slots.values
    where app.modules.contains(slot.module) && app.providers(of: slot.dependency).isEmpty {
      guard let source = slot.defaultSource, source.fact.type?.contains("ParameterFactory") != true
      else { continue }
      add(
        (inMembers[source] ?? []) + needs(making: slot.implementation), to: slot.dependency,
        in: .root(symbols.owner(of: source)), kept: slot.keeping)
    }
  }

  var graph: DirectedGraph<Dependency> { DirectedGraph(edges.mapValues { $0.map(\.to) }) }

  /// The need that leads from each dependency of a path to the next.
  func steps(along path: [Dependency]) -> [Need] {
    zip(path, path.dropFirst()).compactMap { from, to in edges[from]?.first { $0.to == to }?.need }
  }
}
