/// The registration or default that answers a request.
struct Match {
  /// Nil for a transient default, which nothing caches.
  var registration: Registration?
  /// The farthest layer that may cache the value.
  var holder: Layer
  // A decorator takes the rest from what it wraps.
  let lifetime: Lifetime
  let needsMainActor: Bool
  var possibleMainActorClass: Any.Type?
  var scope: DependencyID?

  /// What only may need the main actor is built there if the resolve can hop.
  func wantsMainActor(mayHop: Bool) -> Bool {
    needsMainActor || mayHop && possibleMainActorClass.map { !($0 is any Actor.Type) } == true
  }
}

// The lookup rules. The caller holds the engine lock.
extension Request {
  /// The outermost decorator that is wanted, or else the provider.
  @inline(__always)
  func match(along chain: Chain) -> Match? {
    guard let provider = provider(along: chain) else { return nil }
    let mayBeDecorated =
      chain.contains { $0.hasAdditions } && detour?.contribution == nil
      && detour?.isUndecorated != true
    return mayBeDecorated ? decorated(provider, along: chain) : provider
  }

  /// The nearest registration, else the default.
  func provider(along chain: Chain) -> Match? {
    if let (registration, holder) = detour?.contribution { return Match(registration, in: holder) }
    let read = read
    var next = Optional(chain.start)
    while let layer = next {
      if let own = layer.providers[read.id], !isOutranked(own, in: layer) {
        return Match(own, in: layer)
      }
      if let id = read.followed, let other = layer.providers[id], !isOutranked(other, in: layer) {
        return Match(other, in: layer)
      }
      next = chain.above(layer)
    }
    let root = chain.start.root
    guard defaults?.live != nil || hasDouble(in: root) || defaults(in: root)?.live != nil else {
      return nil
    }
    if let defaults, defaults.lifetime ?? root.defaultLifetime == .transient,
      !defaults.hasOptions || defaults.options.scope == nil
    {
      return Match(holder: root, lifetime: .transient, needsMainActor: defaults.needsMainActor)
    }
    return Match(fallback(in: root), in: root)
  }

  /// A declared test or preview default outranks what `autoRegister()` registered.
  private func isOutranked(_ provider: Registration, in layer: Layer) -> Bool {
    provider.isAutomatic && hasDouble(in: layer.root)
  }

  /// That a key declares none shows only once its default has been asked for.
  func hasDouble(in root: Layer) -> Bool {
    root.context != .live && defaults(in: root)?.double(for: root.context) != nil
      && root.extras?.fallbacks[label.id]?.isLiveDefault != true
  }

  func defaults(in root: Layer) -> Defaults? {
    keyDefaults == nil ? defaults : fallback(in: root).details?.keyDefaults
  }

  /// The root's stand-in registration for this default.
  @inline(never)
  private func fallback(in root: Layer) -> Registration {
    if let known = root.extras?.fallbacks[label.id] { return known }
    let ofKey = label.otherType.flatMap { keyDefaults?($0) }
    let fallback = Registration(
      label, .fallback,
      lifetime: defaults.map { $0.lifetime ?? root.defaultLifetime } ?? .singleton,
      needsMainActor: defaults?.needsMainActor == true, at: site
    ).applying(defaults)
    if let ofKey { fallback.requiredDetails.keyDefaults = ofKey }
    fallback.holder = ObjectIdentifier(root)
    root.requiredExtras.fallbacks[label.id] = fallback
    return fallback
  }

  /// Decorators count from the start of the chain up to the provider's container. A key's own go
  /// around its protocol's, nearer ones around farther ones, and later ones around earlier ones.
  @inline(never)
  private func decorated(_ provider: Match, along chain: Chain) -> Match {
    let layers = chain.layers.filter { $0.depth >= provider.holder.depth }
    var outer = detour?.beneath
    var (match, isFound) = (provider, false)
    for id in provider.registration?.id == read.followed ? read.ids : [read.id] {
      for layer in layers {
        let decorators = layer.additions(id)
        var end = outer == nil ? decorators.count : 0
        if let passed = outer, passed.id == id, layer.holds(passed) {
          (end, outer) = (passed.requiredDetails.position, nil)
        }
        guard end > 0 else { continue }
        if !isFound { (match.registration, isFound) = (decorators[end - 1], true) }
        match.holder = match.holder.nearer(layer)
      }
    }
    return match
  }
}

extension Match {
  init(_ registration: Registration, in holder: Layer) {
    self.init(
      registration: registration, holder: holder, lifetime: registration.lifetime,
      needsMainActor: registration.needsMainActor,
      possibleMainActorClass: registration.possibleMainActorClass,
      scope: registration.details?.scope?.id)
  }
}

extension Chain {
  enum Cached {
    case found(Slot, Value, in: Layer)
    /// It must be built, and cached no farther away than `floor`.
    case missing(floor: Layer)
  }

  /// The nearest value, unless a layer below its own replaces something that it was built from.
  func cached(_ registration: Registration, upTo holder: Layer) -> Cached {
    var layer = start
    while true {
      if let slot = layer.slot(of: registration), slot.isFilled {
        if layer !== start || stage != nil {
          let inputs = slot.followedInputs
          if let replacer = replacer(of: inputs, below: layer) { return .missing(floor: replacer) }
          if isStaged(inputs, above: layer) { return .missing(floor: layer) }
        }
        if let value = slot.strong ?? slot.weak?.strong { return .found(slot, value, in: layer) }
      }
      guard layer !== holder, !layer.isSandbox, let next = above(layer) else {
        return .missing(floor: layer)
      }
      layer = next
    }
  }
}
