/// The registration or default that answers a request.
struct Match {
  /// Nil for a transient default, which nothing caches.
  let registration: Registration?
  /// What `registration` decorates in the end, or itself.
  var provider: Registration?
  /// The farthest layer that may cache the value.
  var holder: Layer
  var lifetime: Lifetime
  var needsMainActor: Bool

  @inline(__always)
  init(_ registration: Registration, in holder: Layer) {
    self.registration = registration
    self.holder = holder
    provider = registration
    lifetime = registration.lifetime
    needsMainActor = registration.needsMainActor
  }

  fileprivate init(transient defaults: Defaults, root: Layer) {
    registration = nil
    holder = root
    lifetime = .transient
    needsMainActor = defaults.needsMainActor
  }

  var isDefault: Bool { registration == nil || registration?.role == .fallback }
}

/// The lookup rules in full. The caller holds the engine lock.
struct Lookup {
  let request: UnsafePointer<Request>
  let chain: Chain

  func match(_ trash: inout Trash) -> Match? {
    if case .contribution(let registration, let holder) = request.pointee.target {
      return Match(registration, in: holder)
    }
    let read = request.pointee.read
    var isDecorated = false
    var found: Match?
    search: for layer in chain {
      var id = Optional(read.id)
      while let candidate = id {
        if let top = layer.registration(candidate) {
          isDecorated = isDecorated || top.role == .decorator || layer.isStage
          if let provider = top.role == .provider ? top : layer.provider(candidate),
            !provider.isAutomatic || !hasDouble
          {
            found = Match(provider, in: layer)
            break search
          }
        }
        id = candidate == read.id ? read.followed : nil
      }
    }
    if found == nil { found = defaultMatch(&trash) }
    guard isDecorated, let found else { return found }
    return decorated(found)
  }

  /// Whether a declared test or preview default outranks `autoRegister()`. For a key that shows
  /// only once its default has been asked for; see `undeclaredDouble`.
  private var hasDouble: Bool {
    let root = chain.start.root
    return request.pointee.defaults?.pointee.double(for: root.context) != nil
      && root.registration(request.pointee.read.id.default)?.isLiveDefault != true
  }

  private func defaultMatch(_ trash: inout Trash) -> Match? {
    let root = chain.start.root
    guard let defaults = request.pointee.defaults?.pointee, defaults.maker(for: root.context) != nil
    else { return nil }
    if defaults.lifetime == .transient { return Match(transient: defaults, root: root) }
    let id = request.pointee.read.id.default
    if let fallback = root.registration(id) { return Match(fallback, in: root) }
    let fallback = Registration(
      id, request.pointee.label, of: request.pointee.valueType, role: .fallback,
      lifetime: defaults.lifetime, needsMainActor: defaults.needsMainActor,
      at: request.pointee.site, maker: nil)
    fallback.holder = ObjectIdentifier(root)
    root.set(fallback, for: id, &trash)
    return Match(fallback, in: root)
  }

  /// The wanted one of the decorators from the start of the chain up to the provider's container.
  private func decorated(_ provider: Match) -> Match {
    let read = request.pointee.read
    var layers: [Layer] = []
    var isReached = false
    for layer in chain {
      layers.append(layer)
      isReached = isReached || layer === provider.holder
      if isReached, !layer.isStage { break }
    }
    let ids =
      [read.id]
      + (provider.registration?.id == read.followed ? [read.followed].compactMap { $0 } : [])
    var decorators = ids.flatMap { id in
      layers.flatMap { layer in
        (layer.registration(id)?.stack ?? []).filter { $0.role == .decorator }.map { ($0, layer) }
      }
    }[...]
    if case .beneath(let outer) = request.pointee.target {
      decorators = decorators.drop { $0.0 !== outer }.dropFirst()
    }
    guard let (decorator, layer) = decorators.first else { return provider }
    var match = Match(decorator, in: layer)
    match.provider = provider.registration
    match.holder = decorators.map(\.1).reduce(provider.holder, chain.nearer)
    match.lifetime = provider.lifetime
    match.needsMainActor = provider.needsMainActor
    return match
  }

  enum Cached {
    case value(Built, RetainedValue, owner: Layer)
    /// It must be built, and cached no farther away than `floor`.
    case missing(floor: Layer)
  }

  func cached(_ registration: Registration, holder: Layer) -> Cached {
    var floor = holder
    for layer in chain {
      if let built = layer.cachedValue(of: registration) {
        if built.followsOverrides, let replacer = chain.replacer(of: built.reads, below: layer) {
          return .missing(floor: replacer)
        }
        if built.followsOverrides, chain.isStaged(readsOf: built, above: layer) {
          return .missing(floor: layer)
        }
        if let value = built.retained { return .value(built, value, owner: layer) }
      }
      if layer === holder || layer.extras?.isSandbox == true {
        floor = layer
        break
      }
    }
    return .missing(floor: floor)
  }
}
