extension Container {
  /// Which defaults keys and factories use. It belongs to the root, so setting it on a child sets
  /// it for the whole family. A change drops the values built from the old defaults.
  ///
  /// ```swift
  /// container.context = .preview
  /// ```
  public final var context: InjectionContext {
    get {
      let layer = acting.layer
      return Engine.locked { layer.root.context }
    }
    set {
      let layer = acting.layer
      Engine.change { change in
        guard layer.root.context != newValue else { return }
        layer.root.context = newValue
        layer.root.removeDefaults(layer.root.fallbacks, &change)
      }
    }
  }

  /// The lifetime of the factories that name none. It belongs to the root, and starts as transient.
  ///
  /// ```swift
  /// func autoRegister() { defaultLifetime = .cached }
  /// ```
  public final var defaultLifetime: Lifetime {
    get {
      prepareRoot()
      let root = acting.layer.root
      return Engine.locked { root.defaultLifetime }
    }
    set {
      prepareRoot()
      let root = acting.layer.root
      Engine.change { change in
        guard root.defaultLifetime != newValue else { return }
        root.defaultLifetime = newValue
        let factories = root.fallbacks.filter { $0.id.style == .factory }
        root.removeDefaults(factories, &change)
      }
    }
  }

  /// Drops this container's registrations, values and loaded modules. It stops no module and runs
  /// no teardown; ``shutdown(timeLimit:)`` does.
  ///
  /// ```swift
  /// container.reset()
  /// ```
  public final func reset() { _ = reset(.call) }

  /// Returns the teardowns that are owed, if the cause is one that owes any.
  final func reset(_ cause: Change.Cause, keepingRegistrations: Bool = false) -> [Teardown] {
    var observers: [(any ResetObserver)?] = []
    var (cleanups, teardowns) = ([@Sendable () -> Void](), [Teardown]())
    changeLayers { layer, change in
      change.cause = cause
      if let extras = layer.extras {
        cleanups += extras.cleanups
        observers += [extras.modules.take(), extras.adapter]
        extras.cleanups = []
      }
      if keepingRegistrations { layer.dropValues(&change) } else { layer.removeAll(&change) }
      layer.dropOrphans(&change)
      teardowns = change.teardowns
    }
    for observer in observers { observer?.forget() }
    for cleanup in cleanups { cleanup() }
    return teardowns
  }

  /// Drops the values cached in this container, singletons too, and keeps its registrations.
  ///
  /// ```swift
  /// container.resetCaches()
  /// ```
  public final func resetCaches() { changeLayers { $0.dropValues(&$1) } }

  /// Copies the registrations that `other` holds now into this container, in one step.
  ///
  /// ```swift
  /// Container.shared.include(Payments.shared)
  /// ```
  ///
  /// Values that `other` has built are not copied, and what it registers later stays there.
  public final func include(_ other: Container) {
    let source = other.acting
    guard source !== acting else { return }
    source.prepareRoot()
    let copies = Engine.locked { source.layer.wiring.map { $0.copy() } }
    atomically { for copy in copies { add(copy) } }
  }

  /// Removes what this container registers under `id`, and drops its value of the default.
  final func forget(_ id: DependencyID) {
    prepareRoot()
    changeLayers { layer, change in
      layer.remove(layer.registrations(id), &change)
      guard let fallback = layer.root.extras?.fallbacks[id] else { return }
      let slots = ([fallback] + fallback.variants).compactMap(layer.slot).filter(\.isFilled)
      for slot in slots { layer.empty(slot, &change) }
      if !slots.isEmpty { layer.evict(after: [id], &change) }
    }
  }
}

/// Another name for ``Container``, as in `DIContainer.shared`, for a file that imports another `Container`.
public typealias DIContainer = Container
