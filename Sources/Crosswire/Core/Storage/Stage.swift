/// An open bootstrap. Its registrations go to a layer that only its thread sees, just below the
/// real one, and move there in one step when it ends. The engine lock guards its variables.
final class Stage {
  let layer: Layer
  let outer: Stage?
  private let container: Container
  /// The builds of singletons that only this bootstrap has. Other threads wait for it to end.
  var withheld: [any PendingValue] = []

  init(on container: Container, inside outer: Stage?) {
    self.container = container
    self.outer = outer
    layer = Layer(parent: container, stagedOn: outer?.top(of: container.layer) ?? container.layer)
  }

  /// The layer that stands in for `real` on this thread.
  func top(of real: Layer) -> Layer {
    container.layer === real ? layer : outer?.top(of: real) ?? real
  }

  /// The layers staged on `real`, innermost first.
  func layers(on real: Layer) -> [Layer] {
    (container.layer === real ? [layer] : []) + (outer?.layers(on: real) ?? [])
  }

  var outermost: Stage { outer?.outermost ?? self }

  func commit() {
    Engine.change { change in
      guard let target = layer.parent else { return }
      // The teardowns move along with their values.
      let values = layer.filledSlots.map { SavedValue($0, teardown: $0.teardown.take()) }
      layer.dropValues(&change)
      for registration in layer.registrations { target.add(registration, &change) }
      for saved in values {
        change.discard(saved)
        if !saved.registration.isRetired { target.restore(saved, of: saved.registration, &change) }
      }
      change.outdate(target)
      end(&change)
    }
  }

  func discard() {
    Engine.change { change in
      let ids = layer.registrations.map(\.id)
      layer.removeAll(&change)
      // A child made during the bootstrap may have cached values built from them.
      for (_, child) in container.layer.extras?.activeChildren ?? [:] where !child.isStage {
        child.evict(after: ids, &change)
      }
      end(&change)
    }
  }

  private func end(_ change: inout Change) {
    for pending in withheld {
      pending.withdraw(&change)
      change.discard(pending)
    }
    withheld = []
  }
}

extension ThreadRecord {
  /// The innermost open bootstrap.
  var stage: Stage? {
    get { self[Slot(index: 1)] }
    nonmutating set { self[Slot(index: 1)] = newValue }
  }
}

extension Container {
  /// Every registration in every style ends here.
  final func add(_ registration: Registration) {
    let rehearsal = sideRoot?.rehearsal
    if let rehearsal, original != nil, rehearsal.strikeOff(registration) { return }
    if !Counter.tests.isZero, let sideRoot {
      guard acting === self else { return acting.add(registration) }
      sideRoot.note(registration, in: self)
    }
    let (thread, layer) = (ThreadRecord.current, layer)
    while !Engine.change({ layer.accept(registration, on: thread, &$0) }) { prepareRoot() }
    rehearsal?.note(registration)
  }

  package final func atomically(_ changes: () throws -> Void) rethrows {
    if layer.parent == nil { prepareRoot() }
    let thread = ThreadRecord.current
    let stage = Stage(on: acting, inside: thread.stage)
    thread.stage = stage
    do {
      try changes()
    } catch {
      thread.stage = stage.outer
      stage.discard()
      throw error
    }
    thread.stage = stage.outer
    stage.commit()
  }

  /// Runs `body` on the layer and on those that this thread has staged on it.
  final func changeLayers(_ body: (Layer, inout Change) -> Void) {
    let layer = acting.layer
    let staged = ThreadRecord.current.stage?.layers(on: layer) ?? []
    Engine.change { change in
      for layer in staged + [layer] { body(layer, &change) }
    }
  }
}

extension Layer {
  /// False if `autoRegister()` must run first.
  fileprivate func accept(
    _ registration: Registration, on thread: ThreadRecord, _ change: inout Change
  ) -> Bool {
    guard preparation.admits(thread) else { return false }
    if registration.id.style == .scope, isOpen(registration.id, stage: thread.stage) { return true }
    registration.isAutomatic = !preparation.isSettled
    var order: UInt64?
    if !registration.isAutomatic, let sponsor = Sponsor.current,
      sponsor.layer == ObjectIdentifier(self)
    {
      registration.requiredDetails.sponsor = sponsor
      order = sponsor.ticket
    }
    if registration.role != .provider {
      registration.requiredDetails.order = order ?? Serial.next()
    }
    (thread.stage?.top(of: self) ?? self).add(registration, &change)
    return true
  }
}
