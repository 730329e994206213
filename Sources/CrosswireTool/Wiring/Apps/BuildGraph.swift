/// What each registration or default with no rival resolves every time that it is built.
struct BuildGraph {
  struct Source {
    let key: Key
    let keeping: Keeping
    let factory: Procedure?
    /// What it resolves, with the index of the source that serves it.
    var edges: [(to: Int, need: Need)] = []
  }

  /// In the order of their names.
  private(set) var sources: [Source] = []
  private(set) var cycles: [[Int]] = []

  init(_ program: Program) {
    let live = program.interpreter.registrations.filter {
      program.reach.runs($0) && $0.key.isDependency && $0.key.space.isTrusted
        && $0.original == nil
    }
    let replaced = Set(live.compactMap(\.key.slot))
    // A factory with an argument may stop recursing, and a collection has many sources.
    var all: [(owner: AnyObject, source: Source, more: [Procedure])] = live.filter {
      $0.key.arguments == [] && $0.key.kind != .collection
    }.map {
      let keeping = $0.effectiveKeeping
      // What finishes a value that is not kept is run before anything can be given that value.
      return (
        $0, Source(key: $0.key, keeping: keeping, factory: $0.ownBuild?.factory),
        keeping == .transient && $0.key.space.library?.isOurs != true
          ? $0.ownBuild?.finishing ?? [] : []
      )
    }
    for slot in program.interpreter.declaredSlots.values
    where !replaced.contains(slot) && slot.member?.annotation?.text != "ParameterFactory" {
      guard let space = slot.space, let factory = slot.ownDefault else { continue }
      all.append(
        (
          slot,
          Source(
            key: Key(space: space, kind: .factory, slot: slot), keeping: slot.keeping,
            factory: factory), []
        ))
    }
    for need in program.needs.map(\.need).filter({
      $0.key.kind == .key && $0.key.space.library?.isOurs == true
    }).uniqued(by: \.key) {
      guard let factory = need.fallback?.procedure else { continue }
      all.append((factory, Source(key: need.key, keeping: .singleton, factory: factory), []))
    }
    all.sort { $0.source.key.subject < $1.source.key.subject }
    let indices = Dictionary(all.indices.map { (ObjectIdentifier(all[$0].owner), $0) }) {
      first, _ in first
    }
    sources = all.map { _, given, more in
      var source = given
      source.edges = Self.eagerNeeds(of: [source.factory].compactMap { $0 } + more, in: program)
        .compactMap { need in
          let serving = need.builds.filter { program.reach.runs($0.registration) }
          guard serving.count <= 1,
            serving.allSatisfy({ $0.match == .yes && $0.registration.reach == .certain })
          else { return nil }
          let owner: AnyObject? =
            serving.first.map { $0.registration.original ?? $0.registration } ?? need.key.slot
            ?? need.fallback?.procedure
          return owner.flatMap { indices[ObjectIdentifier($0)] }.map { ($0, need) }
        }
      return source
    }
    cycles = graph().cycles.map(\.path)
  }

  private static func eagerNeeds(of start: [Procedure], in program: Program) -> [Need] {
    func actions(of procedure: Procedure) -> [Step.Action] {
      procedure.steps.filter { $0.reach == .certain && $0.builds.isSuperset(of: program.builds) }
        .map(\.action)
    }
    let run = start.closed {
      actions(of: $0).compactMap { if case .call(let it) = $0 { it } else { nil } }
    }
    return run.flatMap(actions).compactMap(\.need).filter {
      !$0.isDeferred && $0.handling ?? $0.absence == .stops
    }
  }

  /// With `isFollowed`, only the edges that leave such a source count.
  func graph(where isFollowed: (Int) -> Bool = { _ in true }) -> DirectedGraph<Int> {
    DirectedGraph(
      Dictionary(
        uniqueKeysWithValues: sources.indices.filter(isFollowed).map {
          ($0, sources[$0].edges.map(\.to))
        }))
  }

  /// The need that leads from each source of a path to the next.
  func steps(along path: [Int]) -> [Need] {
    zip(path, path.dropFirst()).compactMap { from, to in
      sources[from].edges.first { $0.to == to }?.need
    }
  }

  func names(_ path: [Int]) -> String { path.map { sources[$0].key.subject }.asPath }
}
