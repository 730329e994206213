internal import CCrosswire

/// A value being built for a cache. It records what its factory reads, which decides the container
/// that will own the value, and it is what other threads wait for.
///
/// The engine lock guards its variables.
final class Flight: @unchecked Sendable {
  /// Weak, because a task that the factory starts keeps it for as long as it runs.
  struct Ambient {
    weak var flight: Flight?
  }

  @TaskLocal static var ambientReference: Ambient?

  /// The async build that the task is part of.
  @inline(__always)
  static var ambient: Flight? { cw_has_async_builds() ? ambientOfTask : nil }

  @inline(never)
  private static var ambientOfTask: Flight? { ambientReference?.flight }

  /// Nil when the value is for a property to hold.
  let registration: Registration?
  let lifetime: Lifetime
  /// Where its factory resolves.
  let container: Container
  let chain: Chain
  let parent: Flight?
  let serial: UInt64 = Serial.last
  /// The nearest layer that has supplied one of its reads so far.
  @exclusivity(unchecked) var owner: Layer
  @exclusivity(unchecked) private(set) var reads: Set<Read> = []
  /// Something that it read has changed, so its value goes to its caller but to no cache.
  @exclusivity(unchecked) var isSpoiled = false
  @exclusivity(unchecked) var isFinished = false
  /// The container that was asked, which for a singleton may lie below `container`.
  @exclusivity(unchecked) var requester: Container?
  @exclusivity(unchecked) private(set) var home: Home?

  /// What ends with the value's module or child container, such as its subscriptions.
  @exclusivity(unchecked) var cleanups: [@Sendable () -> Void] = []

  // For async builds only.
  @exclusivity(unchecked) var path: [PathStep] = []
  @exclusivity(unchecked) var depth = 0
  @exclusivity(unchecked) var outcome: Result<Built, any Error>?

  init(
    _ registration: Registration?, lifetime: Lifetime, container: Container, chain: Chain,
    floor: Layer, parent: Flight?
  ) {
    self.registration = registration
    self.lifetime = lifetime
    self.container = container
    self.chain = chain
    self.parent = parent
    owner = floor
  }

  var start: Layer { chain.start }
  var followsOverrides: Bool { lifetime != .singleton }
  var isKeyDefault: Bool { registration?.role == .fallback && registration?.id.style == .key }

  /// What the `@Injected` properties made during this build belong to. Takes the lock.
  var requiredHome: Home {
    EngineLock.hold {
      let home = home ?? Home(building: container, isPinned: !followsOverrides && !isKeyDefault)
      self.home = home
      return home
    }
  }

  func isOrIsInside(_ other: Flight) -> Bool {
    sequence(first: self) { $0.parent }.contains { $0 === other }
  }

  /// Counts reads made from `reader` as use by this build and by those that wait on the stack for it.
  func record(_ new: some Sequence<Read>, from reader: Chain) {
    var next: Flight? = self
    while let flight = next, !flight.isFinished {
      flight.add(new, from: reader)
      next = flight.followsOverrides ? flight.parent : nil
    }
  }

  private func add(_ new: some Sequence<Read>, from reader: Chain) {
    var unshared: [Layer] = []
    if reader.start !== start {
      guard reader.start.root === start.root else { return }
      unshared = reader.prefix { !chain.includes($0) }
    }
    for read in new where !unshared.contains(where: { $0.ends(read) }) {
      guard reads.insert(read).inserted, owner !== start else { continue }
      owner = chain.below(owner).first { $0.table.replaces(read) } ?? owner
    }
    Flights.wakeWaiters(of: self) { $0.layer !== self.start }
  }

  /// Keeps the value, and those being built from it, out of the caches above `layer`.
  func claim(for layer: Layer) {
    guard chain.includes(layer) else { return }
    owner = chain.nearer(owner, layer)
    Flights.wakeWaiters(of: self) { $0.layer !== self.start }
    parent?.claim(for: layer)
  }

  /// Whether a resolve along `other` may get its value from this build, as far as is known yet.
  func mayServe(_ other: Chain, floor: Layer) -> Bool {
    guard !isSpoiled else { return false }
    if other.start === start { return true }
    guard other.includes(owner), other.nearer(owner, floor) === owner else { return false }
    return !followsOverrides || other.replacer(of: reads, below: owner) == nil
  }

  /// Ends the build and caches its value. Returns another value if that one was cached first.
  func finish(with built: Built?, _ trash: inout Trash) -> RetainedValue? {
    Flights.remove(self)
    guard let built, let registration else { return nil }
    let owner = owner
    if !reads.isEmpty { built.reads = Array(reads) }
    built.followsOverrides = followsOverrides
    if registration.details?.teardown != nil {
      built.details = built.details ?? Built.Details()
      built.details?.serial = Serial.next()
    }
    // A singleton hides its reads, but what a failed bootstrap gave it must still go.
    if owner.isStage { parent?.claim(for: owner) }
    if !cleanups.isEmpty { handOverCleanups() }
    guard !isSpoiled, !registration.isRetired, !chain.isStaged(readsOf: built, above: owner) else {
      return nil
    }
    if let first = owner.cachedValue(of: registration)?.retained { return first }
    owner.cache(built, of: registration, &trash)
    return nil
  }

  private func handOverCleanups() {
    let layer = owningContainer.layer
    if let module = registration?.details?.module, module.layerID == ObjectIdentifier(layer) {
      cleanups.forEach(module.add)
    } else if layer.parentReference != nil {
      layer.requiredExtras.cleanups += cleanups
    }
  }

  /// Caches the value that was built, and copies the one to hand out.
  func land(with built: Built, _ type: Any.Type, to output: UnsafeMutableRawPointer) {
    func cache(_ kept: Built) -> RetainedValue? { EngineLock.change { finish(with: kept, &$0) } }
    let first = lifetime == .weak ? cache(built.weakened()) : cache(built)
    if home != nil { settleHome(madeWithoutBinding: Binding.current == nil) }
    if let first { return first.copy(type, to: output) }
    withExtendedLifetime(built) { output.copy(type, from: built.value) }
  }

  /// Ends a build that gave no value, and wakes those who wait for it.
  func abandon() {
    EngineLock.change { _ = finish(with: nil, &$0) }
    settleHome(madeWithoutBinding: false)
  }

  /// The container whose layer is `owner`.
  var owningContainer: Container { container.ancestor(owning: owner) }

  /// Tells the properties made during the build where they belong. Call it after `finish`.
  func settleHome(madeWithoutBinding: Bool) {
    guard let home else { return }
    let owner = owningContainer
    let isUnbound = owner === Container.processRoot && madeWithoutBinding && followsOverrides
    home.settle(isKeyDefault || isUnbound ? .bound(nil) : .cached(in: owner))
  }
}

extension Container {
  /// This container or the ancestor that `layer`, which may be a bootstrap's, belongs to.
  func ancestor(owning layer: Layer) -> Container {
    var target = layer
    while target.isStage, let parent = target.parent { target = parent }
    var container = self
    while container.layer !== target, let parent = container.layer.parentContainer {
      container = parent
    }
    return container
  }
}
