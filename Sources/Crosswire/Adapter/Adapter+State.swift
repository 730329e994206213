/// A container's registrations and adapted values at one moment.
package final class Snapshot {
  fileprivate let registrations: [Registration]
  fileprivate let values: [SavedValue]
  fileprivate let isPrepared: Bool

  fileprivate init(_ layer: Layer) {
    (registrations, isPrepared) = (layer.wiring, layer.preparation != .pending)
    values = layer.filledSlots.filter { $0.registration.id.style == .kept }.map { SavedValue($0) }
  }
}

extension Container {
  /// A root beside the app's, which each test with a fresh container has anew.
  package static func sideRoot(runsAutoRegister: Bool) -> Container {
    let root = Container()
    root.sideRoot = SideRoot(root, declaredBy: Container.self, belongsToItsMaker: runsAutoRegister)
    if runsAutoRegister { root.layer.preparation = .pending }
    return root
  }

  package static func withEngineLock<Result>(_ body: () -> Result) -> Result { Engine.locked(body) }

  /// A count of the adapter's own, which any thread may read with no lock.
  package static var adapterVersion: Int64 { Counter.adapterChanges.value }
  package static func advanceAdapterVersion() { Counter.adapterChanges.add(1) }

  package final var isChild: Bool { layer.parent != nil }

  /// Runs `body` under the engine lock, on the state that the adapter keeps with the root.
  ///
  /// Given an `owner`, its `autoRegister()` runs first if that is due. Unlike a plain `Container()`,
  /// a new container of Factory's runs it too.
  package final func withAdapterState(
    preparing owner: AnyObject?,
    _ body: (inout (any ResetObserver)?, _ isAutoRegistering: Bool) -> Void
  ) {
    let root = mayHaveStandIn ? acting.layer.root : layer.root
    while true {
      let isDone = Engine.locked {
        if let owner, root.preparation != .done, isDue(root, owner) { return false }
        body(&root.requiredExtras.adapter, !root.preparation.isSettled)
        return true
      }
      if isDone { return }
      prepareRoot()
    }
  }

  private func isDue(_ root: Layer, _ owner: AnyObject) -> Bool {
    if root.preparation == .unneeded, root.providers.isEmpty, Self.self == Container.self,
      original == nil
    {
      root.preparation = .pending
    }
    guard !root.preparation.admits(.current) else { return false }
    if owner !== self, sideRoot?.hasOwner == false { sideRoot?.owner = owner }
    return true
  }

  /// Drops the values of the adapted factories that pass the test, which runs under the engine lock.
  package final func dropAdaptedValues(where passes: ((AdaptedID) -> Bool) -> Bool) {
    changeLayers { layer, change in
      for fallback in layer.root.fallbacks where fallback.id.style == .kept {
        if passes({ $0.owns(fallback.id) }) { layer.dropValues(of: fallback.id, &change) }
      }
    }
  }

  /// With a key, only the value that is kept for it.
  package final func dropValues(of id: AdaptedID, key: AnyHashable? = nil) {
    changeLayers { layer, change in
      for keeping in AdaptedID.Keeping.allCases {
        for isKeyed in [false, true] {
          guard let fallback = layer.root.extras?.fallbacks[id.valueID(keeping, isKeyed: isKeyed)]
          else { continue }
          guard let key else {
            layer.dropValues(of: fallback.id, &change)
            continue
          }
          guard let variant = fallback.details?.variants[key] else { continue }
          layer.evict(after: [DependencyID(object: variant)], &change)
        }
      }
    }
  }

  package final func unregister(_ id: AdaptedID) {
    changeLayers { $0.remove($0.registrations(id.id), &$1) }
  }

  /// Removes the registrations but not the adapted values, and makes `autoRegister()` due again.
  package final func unregisterAll() {
    changeLayers { layer, change in
      Self.advanceAdapterVersion()
      layer.remove(layer.wiring, &change)
      layer.resetPreparation()
      change.outdate(layer)
    }
  }

  package final var snapshot: Snapshot {
    let layer = acting.layer
    return Engine.locked { Snapshot(layer) }
  }

  package final var contents: (hasRegistrations: Bool, hasValues: Bool) {
    let snapshot = snapshot
    return (snapshot.registrations.contains { !$0.isAutomatic }, !snapshot.values.isEmpty)
  }

  /// Puts back the registrations and adapted values of a snapshot, which may be another root's.
  package final func restore(_ snapshot: Snapshot) {
    let layer = acting.layer
    Engine.change { change in
      let wanted = Set(snapshot.registrations.map { DependencyID(object: $0) })
      layer.remove(layer.wiring.filter { !wanted.contains(DependencyID(object: $0)) }, &change)
      for registration in snapshot.registrations where !layer.holds(registration) {
        let copy = registration.copy()
        copy.isAutomatic = registration.isAutomatic
        layer.add(copy, &change)
      }
      for fallback in layer.root.fallbacks where fallback.id.style == .kept {
        layer.dropValues(of: fallback.id, &change)
      }
      for saved in snapshot.values {
        layer.restore(saved, of: layer.root.fallback(like: saved.registration), &change)
      }
      if !snapshot.isPrepared {
        layer.resetPreparation()
      } else if layer.preparation == .pending {
        layer.preparation = .done
      }
      change.outdate(layer)
    }
  }
}

extension Layer {
  /// This root's own default, or variant of one, that stands for the same value as `other`.
  fileprivate func fallback(like other: Registration) -> Registration {
    if let origin = other.details?.origin {
      return fallback(like: origin.registration).variant(keyed: origin.key)
    }
    if let known = extras?.fallbacks[other.id] { return known }
    let copy = other.copy()
    copy.holder = ObjectIdentifier(self)
    requiredExtras.fallbacks[other.id] = copy
    return copy
  }
}
