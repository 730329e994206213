// The end of a flight: where its value goes.
extension Flight {
  /// What a factory came to.
  struct Landing {
    let result: Result<Value, any Error>
    let weak: WeakValue?
    /// A follower's place among teardowns, which is that of its factory's return.
    var serial: UInt64?

    var value: Value? { if case .success(let built) = result { built } else { nil } }
  }

  /// What is left to do, or to release, once the lock is given up.
  struct Aftermath {
    var followers: [(Flight, Landing)] = []
    var overdue: [(Flight, Teardown)] = []
  }

  /// Caches what the factory built, and returns the value to hand out.
  func land<T>(_ built: consuming T) -> T {
    let value = Value(built)
    guard let first = finish(with: .success(value)) else { return value.read() }
    return first.read()
  }

  func finish(failing error: any Error) { _ = finish(with: .failure(error)) }

  /// Ends the build and keeps its value. Returns another value if that one was kept first.
  func finish(with result: Result<Value, any Error>) -> Value? {
    let weak = lifetime == .weak ? (try? result.get()).flatMap(WeakValue.init) : nil
    let landing = Landing(result: result, weak: weak)
    var (hasEnded, aftermath, first) = (false, Aftermath(), nil as Value?)
    Engine.change { change in
      guard !isFinished else { return }
      if isFollower, putOff(landing, &change) { return }
      (first, hasEnded) = (end(with: landing, &aftermath, &change), true)
    }
    if hasEnded, home != nil { settleHome() }
    for (follower, _) in aftermath.followers where follower.home != nil { follower.settleHome() }
    for (flight, teardown) in aftermath.overdue { flight.tearDown(teardown) }
    return first
  }

  /// The part of `finish` for which the caller holds the engine lock.
  func end(with landing: Landing, _ aftermath: inout Aftermath, _ change: inout Change) -> Value? {
    isFinished = true
    if registration?.isAsync == true { outcome = landing.result }
    let (value, inputs) = (landing.value, Inputs(inputs))
    var first: Value?
    if !cleanups.isEmpty, isForCache { handOverCleanups() }
    if let value, let property {
      first = property.hold(
        HeldValue(value, as: label.id, inputs, builtBy: self), builtBy: self, &change)
    } else if let value, let registration, !isForCache {
      parent?[graphValueOf: registration, in: container] = HeldValue(
        value, as: label.id, inputs, builtBy: self)
    } else if let value, let registration {
      let strong = lifetime == .weak ? nil : value
      let endsWithScope = !cleanups.isEmpty && inputs?.isScoped == true
      var teardown: Teardown?
      if endsWithScope || registration.details?.teardown != nil {
        teardown = Teardown(
          of: registration, inputs: inputs, strong: strong, weak: landing.weak,
          cleanups: endsWithScope ? cleanups : [],
          serial: landing.serial ?? Serial.next())
      }
      first = cache(strong, landing.weak, inputs, teardown, of: registration, &change)
      if let teardown, owner.slot(of: registration)?.teardown !== teardown,
        let overdue = settle(uncached: teardown, &change)
      {
        aftermath.overdue.append((self, overdue))
      }
    }
    // After the caching, so that a guest's slot is not dropped and made again.
    leave(&change)
    // What a failed factory read counts too: its caller may catch the error and go on.
    passOn(inputs)
    if extras != nil {
      landFollowers(inputs, isKept: value != nil && first == nil && !isSpoiled, &aftermath, &change)
    }
    return first
  }

  /// Counts its inputs as use by the build around it. The caller holds the engine lock.
  @inline(__always)
  func passOn(_ inputs: Inputs?) {
    outerFlight?.record(
      Input(read: nil, source: followsOverrides ? inputs : nil), cachedIn: owner, by: chain)
  }

  /// A scope's value is owed its teardown even if no cache took it. Returns one that is due now.
  private func settle(uncached teardown: Teardown, _ change: inout Change) -> Teardown? {
    change.discard(teardown)
    guard !isOrphaned else { return teardown }
    guard teardown.inputs?.isScoped == true else { return nil }
    guard let heir = teardown.scopeHolder(from: owner) else { return teardown }
    heir.adopt(orphan: teardown)
    return nil
  }

  private func tearDown(_ teardown: Teardown) {
    let late = Engine.locked { tearDownLate.take() }
    Task { if let late { await late(teardown) } else { try? await teardown.run() } }
  }

  private func cache(
    _ strong: Value?, _ weak: WeakValue?, _ inputs: Inputs?, _ teardown: Teardown?,
    of registration: Registration, _ change: inout Change
  ) -> Value? {
    guard strong != nil || weak != nil, !isSpoiled, !isDeclined, !registration.isRetired,
      !chain.isStaged(inputs, above: owner)
    else { return nil }
    let owner = owner
    if weak != nil, registration.details?.isVariant == true { owner.sweepWeakVariants(&change) }
    var slot = owner.requiredSlot(of: registration)
    if slot.isFilled {
      if let first = slot.strong ?? slot.weak?.strong { return first }
      owner.empty(slot, &change)
      slot = owner.requiredSlot(of: registration)
    }
    if let strong { slot.strong = strong } else { slot.weak = weak }
    if let teardown { slot.teardown = teardown }
    (slot.inputs, slot.followsOverrides) = (inputs, followsOverrides)
    owner.noteFilled(slot)
    return nil
  }

  /// The container whose layer is `owner`.
  var owningContainer: Container { container.ancestor(owning: owner) }

  private func handOverCleanups() {
    let layer = owningContainer.layer
    if let sponsor = registration?.sponsor, sponsor.layer == ObjectIdentifier(layer) {
      sponsor.cleanups?.append(contentsOf: cleanups)
    } else if layer.parent != nil {
      layer.requiredExtras.cleanups += cleanups
    }
  }

  // MARK: What is made during the build

  /// What the objects and tasks made during this build belong to.
  var requiredHome: Home {
    let wasUnbound = entryHome == nil
    return Engine.locked {
      if let home { return home }
      let made = Home(
        building: container, isPinned: !followsOverrides && !isKeyDefault, wasUnbound: wasUnbound)
      home = made
      return made
    }
  }

  /// A task that the factory starts may outlive the caller's overrides, so it inherits the
  /// container that will own the value instead of the caller's. False if the two cannot differ.
  func chooseHomeForTasks() -> Bool {
    guard entryHome != nil, isForCache, let caller = Home.current?.container else {
      return false
    }
    let isOverridden = caller.layer.parent != nil && caller.layer.root === container.layer.root
    guard isKeyDefault ? caller !== container : isOverridden else { return false }
    if !isKeyDefault || container !== Container.processRoot {
      homeForTasks = (isKeyDefault ? Home(container) : requiredHome).bindable
    }
    entryHome = homeForTasks.map(ObjectIdentifier.init)
    return true
  }

  @inline(never)
  private func settleHome() {
    let owner = owningContainer
    if let property, ObjectIdentifier(owner.layer) == Engine.locked({ property.homeLayer }) {
      home?.settle(like: property.home)
    } else if isKeyDefault
      || owner === Container.processRoot && followsOverrides && home?.wasUnbound == true
    {
      home?.settle(like: nil)
    } else {
      home?.settle(cachedIn: owner)
    }
  }
}
