/// The registrations that answer a request.
package struct Layers {
  /// Nil for a transient default.
  package let provider: Registration?
  /// The innermost first.
  var decorators: [Registration] = []

  package init(_ provider: Registration?) { self.provider = provider }
}

// The caller holds the engine lock.
extension Request {
  package func lookUp(along chain: Chain) -> Layers? {
    guard selection == nil, let provider = provider(along: chain) else { return selection }
    var layers = Layers(provider)
    guard startsStep, chain.contains(where: { !$0.additions.isEmpty }) else { return layers }
    // Decorators count from the provider's container down. A key's own go around its protocol's, nearer
    // ones around farther ones, and later ones around earlier ones.
    let stores = chain.reversed().filter { $0.rank >= provider?.rank ?? 0 }
    let ids = provider?.id == read.followed ? read.ids : [label.id]
    layers.decorators = ids.flatMap { id in stores.flatMap { $0.additions[id] ?? [] } }
    return layers
  }

  /// The nearest registration, else the default.
  private func provider(along chain: Chain) -> Registration?? {
    for store in chain where !store.providers.isEmpty {
      // A declared test or preview default outranks what `autoRegister()` registered.
      func serving(_ id: DependencyID) -> Registration? {
        store.providers[id].flatMap { $0.isAutomatic && hasDouble(along: chain) ? nil : $0 }
      }
      if let found = serving(label.id) ?? read.followed.flatMap(serving) { return found }
    }
    guard let defaults, defaults.live != nil || hasDouble(along: chain) else { return nil }
    guard defaults.policy.lifetime != .transient else { return .some(nil) }
    let fallback = chain.root.fallback(label.id) {
      var policy = defaults.policy
      // The teardown may have captured a child, so it stays with the request.
      policy.teardown = nil
      return Registration(label, .none, policy, as: .fallback, at: site)
    }
    if fallback.onlyReader != label.otherType { fallback.onlyReader = nil }
    return fallback
  }

  /// That a key declares none shows only once its default has been asked for.
  func hasDouble(along chain: Chain) -> Bool {
    defaults?.double(for: chain.family.context) != nil
      && chain.root.fallbacks[label.id]?.isLiveDefault != true
  }

  func maker(of registration: Registration?, along chain: Chain) -> Maker? {
    if let registration, registration.role != .fallback { return registration.maker }
    return (defaults?.double(for: chain.family.context) ?? defaults?.live)?.with(
      defaults?.isolation)
  }
}
