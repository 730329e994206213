/// A value being built for a cache or a property. It records what its factory reads, which decides
/// the container that will own the value, and it is what other threads wait for.
///
/// The engine lock guards its variables.
final class Flight: Build, PendingValue, @unchecked Sendable {
  let property: Property?
  let lifetime: Lifetime
  let chain: Chain
  /// The container that was asked, which for a key's default may lie below `container`.
  let requester: Container?
  /// The nearest layer that has supplied one of its inputs so far.
  private(set) var owner: Layer
  private(set) var inputs: [Input] = []
  /// Zero until its factory repeats a read, and then a number that no other flight has. Only that
  /// factory's thread sets it, and so may read it with no lock.
  private(set) var repeatMark: UInt64 = 0
  /// The input that first tied it to a child.
  private(set) var turningPoint: Input?
  /// Something that it read has changed, so its value goes to its caller but to no cache.
  var isSpoiled = false
  /// What it was meant for has ended, so its value is torn down as soon as it exists.
  private(set) var isOrphaned = false
  /// How that is done, if it was a scope that ended.
  var tearDownLate: (@Sendable (Teardown) async -> Void)?
  var isFinished = false
  var outcome: Result<Value, any Error>?
  var home: Home?
  var homeForTasks: Home?
  /// What ends with the value's module or child container, such as its subscriptions.
  var cleanups: [@Sendable () -> Void] = []

  /// Where others find it.
  var offeredIn: Layer?
  var nextOffered: (any PendingValue)?
  var position = 0
  var waiting: Waiting?
  /// Its factory has asked that this value go to no cache.
  var isDeclined = false
  /// It began although another build of its value might have served.
  var isRival = false
  /// It holds an unfinished value.
  var isFollower = false
  /// A follower whose factory has returned.
  var isPutOff = false

  /// `floor` is the farthest layer that may come to own the value.
  @inline(__always)
  init(
    _ call: consuming FactoryCall, _ lifetime: Lifetime, floor: Layer, _ chain: Chain,
    requester: Container? = nil, holdingFor property: Property? = nil
  ) {
    (self.lifetime, self.chain, owner) = (lifetime, chain, floor)
    (self.requester, self.property) = (requester, property)
    super.init(call)
  }

  /// Nil when the value is for `property` to hold.
  var registration: Registration? { call.source }

  /// False if a property, or the outermost resolve, is to hold the value.
  var isForCache: Bool { property == nil && lifetime != .transient }

  override func takeOff() { if isForCache { enlist() } }

  override func deliver<T>() throws -> T {
    do {
      return land(
        chooseHomeForTasks() ? try Home.ofTask.withValue(homeForTasks) { try run() } : try run())
    } catch {
      finish(failing: error)
      throw error
    }
  }

  /// A cycle of cached values shows as a wait for oneself, unless that wait was given up.
  override var mayRepeatAnOuterBuild: Bool {
    (isRival || lifetime == .transient) && super.mayRepeatAnOuterBuild
  }

  var followsOverrides: Bool { lifetime != .singleton }
  var followedReads: [Read] { followsOverrides ? inputs.reads() : [] }
  var isKeyDefault: Bool { requester != nil }

  /// Counts an input as use by this build. `layer` is where the value that it got is cached.
  func record(_ input: Input, cachedIn layer: Layer? = nil, by reader: Chain) {
    guard !isFinished else { return }
    guard reader.start !== chain.start else { return add(input, cachedIn: layer) }
    guard reader.start.root === chain.start.root else { return }
    // What a child made inside the factory answers itself, nothing outside can change.
    let unshared = reader.layers.filter { !chain.includes($0) }
    for read in [input].reads() where !unshared.contains(where: { $0.ends(read) }) {
      add(Input(read: read, source: nil), cachedIn: nil)
    }
    if let layer, layer.isStage { claim(for: layer) }
  }

  private func add(_ input: Input, cachedIn layer: Layer?) {
    if input.read != nil || input.source != nil {
      if inputs.appendUnlessRecent(input) {
        if waiting?.hasGuests == true { announce() }
      } else if repeatMark == 0, input.read != nil, ThreadRecord.current.isRunning(self) {
        repeatMark = Serial.next()
      }
    }
    guard owner !== chain.start,
      let supplier = chain.first(
        below: owner, where: { $0 === layer || input.read.map($0.replaces) == true })
    else { return }
    turningPoint = turningPoint ?? input
    move(to: supplier)
    if followsOverrides { outerFlight?.record(input, cachedIn: layer, by: chain) }
  }

  /// Keeps the value, and those being built from it, out of the caches above `layer`.
  func claim(for layer: Layer) {
    guard !isFinished, chain.includes(layer) else { return }
    if layer.nearer(owner) !== owner { move(to: layer) }
    outerFlight?.claim(for: layer)
  }

  private func move(to layer: Layer) {
    assert(chain.includes(layer) && layer.nearer(owner) === layer)
    owner = layer
    // A singleton moves only into a bootstrap, and stays the one that all threads get.
    if followsOverrides, offeredIn != nil { offerAgain() }
  }

  func spoil(_ cause: Change.Cause) {
    guard !isFinished else { return }
    isSpoiled = true
    if cause == .ending { isOrphaned = true }
    if registration?.isRetired == true { announce() }
    if followsOverrides, !isPutOff, outerFlight?.registration?.isSpared(by: cause) != true {
      outerFlight?.spoil(cause == .load ? .load : .call)
    }
  }
}
