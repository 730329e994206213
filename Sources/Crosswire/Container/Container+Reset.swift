extension Container {
  /// Which defaults keys and factories use. It belongs to the root, so setting it on a child sets
  /// it for the whole family. A change drops the values built from the old defaults.
  public final var context: InjectionContext {
    get { Engine.locked { layer.root.context } }
    set {
      Engine.change { change in
        guard layer.root.context != newValue else { return }
        layer.root.context = newValue
        layer.root.removeDefaults(&change)
      }
    }
  }

  /// Drops this container's registrations, values and loaded modules. It stops no module and runs
  /// no teardown; ``shutdown(timeLimit:)`` does.
  public final func reset() { _ = reset(.call) }

  /// Returns the teardowns that are owed, if the cause is one that owes any.
  final func reset(_ cause: Change.Cause) -> [Teardown] {
    var modules: (any LoadedModules)?
    var (cleanups, teardowns) = ([@Sendable () -> Void](), [Teardown]())
    changeLayers { layer, change in
      change.cause = cause
      if let extras = layer.extras {
        cleanups += extras.cleanups
        for orphan in extras.orphans { change.discard(orphan) }
        (modules, extras.modules, extras.cleanups, extras.orphans) = (extras.modules, nil, [], [])
      }
      layer.removeAll(&change)
      teardowns = change.teardowns
    }
    modules?.forget()
    for cleanup in cleanups { cleanup() }
    return teardowns
  }

  /// Drops the values cached in this container, singletons too, and keeps its registrations.
  public final func resetCaches() { changeLayers { $0.dropValues(&$1) } }

  /// Copies the registrations that `other` holds now into this container, in one step.
  ///
  /// Values that `other` has built are not copied, and what it registers later stays there.
  public final func include(_ other: Container) {
    guard other !== self else { return }
    other.prepareRoot()
    let copies = Engine.locked { other.layer.registrations.map { $0.copy() } }
    atomically { for copy in copies { add(copy) } }
  }

  /// Removes what this container registers under `id`, and drops its value of the default.
  final func forget(_ id: DependencyID) {
    prepareRoot()
    changeLayers { layer, change in
      layer.remove(layer.registrations(id), &change)
      guard let fallback = layer.root.extras?.fallbacks[id], let slot = layer.slot(of: fallback),
        slot.isFilled
      else { return }
      layer.empty(slot, &change)
      layer.evict(after: [id], &change)
    }
  }
}

/// Another name for ``Container``.
public typealias DIContainer = Container
