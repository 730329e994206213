import Crosswire

/// The manual's rules of lookup, lifetime and eviction, written for clarity alone.
final class ModelWorld {
  /// A registration, a default or, with no recipe, a decorator.
  private final class Provider {
    let name: Name, recipe: Recipe?, label: String

    init(_ recipe: Recipe) { (name, self.recipe, label) = (recipe.name, recipe, recipe.label) }
    init(decorating name: Name, _ label: String) {
      (self.name, recipe, self.label) = (name, nil, label)
    }
  }

  /// A value, and everything that was read for it at any depth.
  private struct Outcome {
    let text: String
    var reads: Set<Name> = []
  }

  private struct Entry {
    let provider: Provider, outcome: Outcome, isWeak: Bool
    /// A weak value that was freed. Resetting its factory still evicts what was built from it.
    var isGone = false
  }

  private final class Place {
    let parent: Place?
    var children: [Place] = []
    var providers: [Name: Provider] = [:]
    var decorators: [Provider] = []
    var entries: [Entry] = []
    var modules: Set<Int> = []
    /// What the properties of objects that belong farther up hold while these overrides last.
    var held: [Int: Outcome] = [:]

    init(parent: Place?) {
      self.parent = parent
      parent?.children.append(self)
    }

    var chain: [Place] { [self] + (parent?.chain ?? []) }

    func chain(upTo end: Place) -> [Place] { chain.prefix { $0 !== end } + [end] }

    func replaces(_ reads: Set<Name>) -> Bool {
      !reads.isDisjoint(with: providers.keys) || decorators.contains { reads.contains($0.name) }
    }
  }

  private var places: [Place] = [Place(parent: nil)]
  private var fallbacks: [Name: Provider] = [:]
  private var properties: [(name: Name, home: Place, held: Outcome?)] = []
  private var builds = 0
  private var singletonsInProgress = 0

  func play(_ move: Move) -> String {
    switch move {
    case .register(let recipe, let place): set(recipe.name, Provider(recipe), in: places[place])
    case .bootstrap(let recipes, let place):
      for recipe in recipes { set(recipe.name, Provider(recipe), in: places[place]) }
    case .decorate(let name, let label, let place):
      places[place].decorators.append(Provider(decorating: name, label))
      evict(name, retired: [], in: places[place])
    case .resolve(let name, let place): return resolve(name, from: places[place]).text
    case .override(let recipe, let names, let place):
      let child = Place(parent: places[place])
      set(recipe.name, Provider(recipe), in: child)
      return names.map { resolve($0, from: child).text }.joined(separator: " ")
    case .makeChild(let place): places.append(Place(parent: places[place]))
    case .makeProperty(let name, let place): properties.append((name, places[place], nil))
    case .read(let property, let place): return read(property, by: places[place]).text
    case .load(let module, let recipe, let fails, let place):
      return load(module, recipe, fails: fails, into: places[place]) ? "loaded" : "failed"
    case .resetFactory(let name, let place): resetFactory(name, in: places[place])
    case .open(let scope, let place):
      let opening = Provider(Recipe(name: scope, label: "", lifetime: .cached, needs: []))
      if places[place].providers[scope] == nil { set(scope, opening, in: places[place]) }
    case .close(let name, let place), .unregister(let name, let place):
      remove(name, from: places[place])
    case .resetCache(let name, let place):
      let sources =
        places[place].chain.flatMap { $0.decorators + $0.providers.values } + fallbacks.values
      evict(name, retired: sources.filter { $0.name == name }, in: places[place])
    case .resetCaches(let place): (places[place].entries, places[place].held) = ([], [:])
    case .reset(let place): reset(places[place])
    case .release:
      properties = []
      for place in places {
        place.held = [:]
        for (index, entry) in place.entries.enumerated() {
          place.entries[index].isGone = entry.isWeak
        }
      }
    }
    return ""
  }

  // MARK: Resolving

  /// The provider and then its decorators, each with the farthest place that may cache its value.
  private func lookUp(_ name: Name, from start: Place) -> [(provider: Provider, holder: Place)] {
    let holder = start.chain.first { $0.providers[name] != nil } ?? places[0]
    fallbacks[name] = fallbacks[name] ?? name.fallback.map(Provider.init)
    guard let provider = holder.providers[name] ?? fallbacks[name] else { return [] }
    return [(provider, holder)]
      + start.chain(upTo: holder).reversed().flatMap { place in
        place.decorators.filter { $0.name == name }.map { ($0, place) }
      }
  }

  private func resolve(_ name: Name, from start: Place) -> Outcome {
    var outcome = value(of: lookUp(name, from: start), from: start)
    outcome.reads.insert(name)
    return outcome
  }

  private func value(of stack: [(provider: Provider, holder: Place)], from asked: Place) -> Outcome
  {
    guard let (provider, holder) = stack.last, let lifetime = stack[0].provider.recipe?.lifetime
    else { return Outcome(text: "nil") }
    let start = lifetime == .singleton ? holder : asked
    let scope = provider.recipe?.scope
    if scope != nil, singletonsInProgress > 0 { return Outcome(text: "nil") }
    if let scope, start.chain.allSatisfy({ $0.providers[scope] == nil }) {
      return Outcome(text: "nil", reads: [scope])
    }
    var floor =
      start.chain.first { $0 === holder || $0.replaces(scope.map { [$0] } ?? []) } ?? holder
    for owner in start.chain(upTo: floor) {
      let entries = owner.entries.filter { $0.provider === provider && !$0.isGone }
      guard let entry = entries.first else { continue }
      let replacer = start.chain(upTo: owner).dropLast().last { $0.replaces(entry.outcome.reads) }
      let isCaptive = singletonsInProgress > 0 && !entry.outcome.reads.isDisjoint(with: Name.scopes)
      guard let replacer else { return isCaptive ? Outcome(text: "nil") : entry.outcome }
      floor = replacer
      break
    }
    if lifetime == .singleton { singletonsInProgress += 1 }
    defer { if lifetime == .singleton { singletonsInProgress -= 1 } }
    var outcome: Outcome
    if let recipe = provider.recipe {
      let parts = recipe.needs.map { resolve($0, from: start) }
      builds += 1
      outcome = Outcome(
        text: "\(recipe.label)#\(builds)(\(parts.map(\.text).joined(separator: " ")))",
        reads: Set(parts.flatMap(\.reads) + (scope.map { [$0] } ?? [])))
    } else {
      let inner = value(of: stack.dropLast(), from: start)
      outcome = Outcome(text: "\(provider.label)[\(inner.text)]", reads: inner.reads)
    }
    if lifetime == .singleton { outcome.reads = [] }
    if lifetime != .transient {
      let owner = start.chain.first { $0 === floor || $0.replaces(outcome.reads) }
      owner?.entries.removeAll { $0.provider === provider }
      owner?.entries.append(Entry(provider: provider, outcome: outcome, isWeak: lifetime == .weak))
    }
    return outcome
  }

  private func read(_ property: Int, by reader: Place) -> Outcome {
    let (name, home, own) = properties[property]
    let start = reader.chain.contains { $0 === home } ? reader : home
    var floor = home
    for place in start.chain(upTo: home) {
      guard let held = place === home ? own : place.held[property] else { continue }
      let replacer = start.chain(upTo: place).dropLast().last { $0.replaces(held.reads) }
      guard let replacer else { return held }
      floor = replacer
      break
    }
    let lifetime = lookUp(name, from: start).first?.provider.recipe?.lifetime
    let outcome = resolve(name, from: start)
    guard lifetime == .transient || lifetime == .weak else { return outcome }
    let owner = start.chain.first { $0 === floor || $0.replaces(outcome.reads) } ?? home
    if owner === home {
      properties[property].held = outcome
    } else {
      owner.held[property] = outcome
    }
    return outcome
  }

  // MARK: Changing

  private func set(_ name: Name, _ provider: Provider?, in place: Place, isLoading: Bool = false) {
    let old = place.providers[name]
    place.providers[name] = provider
    evict(name, retired: old.map { [$0] } ?? [], in: place, isLoading: isLoading)
  }

  private func evict(
    _ name: Name, retired: [Provider], in place: Place, isVisible: Bool = true,
    isLoading: Bool = false
  ) {
    place.entries.removeAll { entry in
      let provider = entry.provider
      if retired.contains(where: { $0 === provider }) { return true }
      if isLoading, provider.name.style == .awaited { return false }
      let wrapsIt = provider.recipe == nil && provider.name == name
      return isVisible && (wrapsIt || entry.outcome.reads.contains(name))
    }
    for child in place.children {
      let isVisible = isVisible && child.providers[name] == nil
      evict(name, retired: retired, in: child, isVisible: isVisible, isLoading: isLoading)
    }
  }

  private func load(_ module: Int, _ recipe: Recipe, fails: Bool, into place: Place) -> Bool {
    if place.chain.contains(where: { $0.modules.contains(module) }) { return true }
    let old = place.providers[recipe.name]
    let irreplaceable = place.entries.filter {
      $0.provider === old && !$0.isWeak && $0.outcome.reads.isDisjoint(with: Name.scopes)
        && (recipe.name.style == .awaited || old?.recipe?.lifetime == .singleton)
    }
    set(recipe.name, Provider(recipe), in: place, isLoading: true)
    if fails {
      set(recipe.name, old, in: place)
      place.entries += irreplaceable
    } else {
      place.modules.insert(module)
    }
    return !fails
  }

  private func remove(_ name: Name, from place: Place) {
    let retired =
      place.decorators.filter { $0.name == name } + (place.providers[name].map { [$0] } ?? [])
    guard !retired.isEmpty else { return }
    place.decorators.removeAll { $0.name == name }
    place.providers[name] = nil
    evict(name, retired: retired, in: place)
  }

  private func resetFactory(_ name: Name, in place: Place) {
    remove(name, from: place)
    guard place.entries.contains(where: { $0.provider === fallbacks[name] }) else { return }
    place.entries.removeAll { $0.provider === fallbacks[name] }
    evict(name, retired: [], in: place)
  }

  private func reset(_ place: Place) {
    (place.entries, place.held, place.modules) = ([], [:], [])
    for name in Name.all + Name.scopes { remove(name, from: place) }
    guard place.parent == nil else { return }
    for (name, fallback) in fallbacks where name != Name(number: 5) {
      evict(name, retired: [fallback], in: place)
    }
    fallbacks = [:]
  }
}
