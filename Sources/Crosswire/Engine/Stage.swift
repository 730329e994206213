/// An open bootstrap. Its registrations go to a layer that only its thread sees, just below the
/// real one, and move there in one step when it ends.
final class Stage {
  let layer: Layer
  let outer: Stage?
  private let container: Container

  init(on container: Container, inside outer: Stage?) {
    self.container = container
    self.outer = outer
    layer = Layer(parent: container, stagedOn: outer?.top(of: container.layer) ?? container.layer)
  }

  /// The layer that stands in for `real` on this thread.
  func top(of real: Layer) -> Layer {
    container.layer === real ? layer : outer?.top(of: real) ?? real
  }

  /// The layers staged on `real`.
  func layers(on real: Layer) -> [Layer] {
    sequence(first: self) { $0.outer }.filter { $0.container.layer === real }.map(\.layer)
  }

  func commit() {
    EngineLock.change { trash in
      guard let target = layer.parent else { return }
      let values = layer.cachedValues
      let registrations = layer.registrations
      layer.dropValues(&trash)
      for registration in registrations {
        registration.below = nil
        layer.set(Registration?.none, for: registration.id, &trash)
      }
      target.closeToReaders()
      for registration in registrations { target.file(registration, &trash) }
      for built in values {
        if let registration = built.registration { target.cache(built, of: registration, &trash) }
      }
      target.reopenToReaders()
    }
  }

  func discard() {
    EngineLock.change { trash in
      let ids = Set(layer.registrations.map(\.id))
      layer.removeAll(&trash)
      // A child used during the bootstrap may have cached values built from them.
      for child in container.layer.extras?.cachingChildren.values.map({ $0 }) ?? []
      where !child.isStage {
        child.invalidate(ids, &trash)
      }
    }
  }
}

extension Layer {
  /// Adds a registration, letting the module that made it note what to restore if its load fails.
  @inline(__always)
  func file(_ registration: Registration, _ trash: inout Trash) {
    let replaced = add(registration, &trash)
    if !isStage, let module = registration.details?.module {
      module.note(registration, replacing: replaced)
    }
  }
}

extension Container {
  /// Every registration in every style ends here.
  @usableFromInline
  final func add(_ registration: Registration) {
    let thread = ThreadState.current
    while !EngineLock.change({ add(registration, on: thread, &$0) }) { prepareRoot() }
  }

  @inline(__always)
  private func add(_ registration: Registration, on thread: ThreadState, _ trash: inout Trash)
    -> Bool
  {
    guard layer.isPrepared(for: thread) else { return false }
    registration.isAutomatic = layer.preparation != .done
    let module =
      layer.extras?.modules == nil || registration.isAutomatic ? nil : ModuleRun.starting(in: layer)
    if let module { registration.requiredDetails.module = module }
    if registration.role != .provider {
      registration.requiredDetails.order = module?.ticket ?? Serial.next()
    }
    (thread.stage?.top(of: layer) ?? layer).file(registration, &trash)
    return true
  }

  /// Runs `change` on the layer and on those that this thread has staged on it.
  final func changeLayers(_ change: (Layer, inout Trash) -> Void) {
    let staged = ThreadState.current.stage?.layers(on: layer) ?? []
    EngineLock.change { trash in
      for layer in staged + [layer] { change(layer, &trash) }
    }
  }
}
