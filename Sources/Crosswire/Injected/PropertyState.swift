/// Where one `@Injected` property belongs, and the values that it holds.
@usableFromInline
final class PropertyState: @unchecked Sendable {
  private struct WeakLayer {
    weak var layer: Layer?
    let slot: DependencyID
  }

  /// The newest value held for good. Older ones follow it, and none is freed before the property.
  private var heldPointer: UnsafeMutableRawPointer?
  /// Nil if the property follows whoever reads it.
  let binding: Binding?
  @usableFromInline let site: CallSite
  private let isPinned: Bool
  /// `verifyWiring` wants to read this property.
  @usableFromInline let isObserved: Bool
  /// The containers that hold a value for it while their overrides last. The engine lock guards it.
  @exclusivity(unchecked) private var scopes: [WeakLayer]?

  /// False for an eager property, which is read once, before anyone else can see it.
  var holdsValues = true

  @inline(__always)
  private init(_ binding: Binding?, isPinned: Bool, isObserved: Bool, at site: CallSite) {
    self.binding = binding
    self.isPinned = isPinned
    self.isObserved = isObserved
    self.site = site
  }

  @usableFromInline
  static func make(pinnedTo container: Container?, at site: CallSite) -> PropertyState {
    let thread = ThreadState.current
    if let container, !thread.isOutsideBuilds { container.noteKeptByBuild() }
    let binding: Binding? =
      if let container { .container(container) } else if thread.isOutsideBuilds {
        Binding.current
      } else {
        Build.withCurrent { build in build.map { $0.bindingForNewObjects } ?? Binding.current }
      }
    return PropertyState(
      binding, isPinned: container != nil, isObserved: thread.observer?.noteProperty != nil,
      at: site)
  }

  deinit {
    if heldReference != nil { _ = AtomicField(of: self).exchange(Built?.none) }
    guard let scopes else { return }
    let layers = scopes.map { ($0.layer, $0.slot) }
    EngineLock.change { trash in
      for (layer, slot) in layers { layer?.set(Built?.none, for: slot, &trash) }
    }
    withExtendedLifetime(layers) {}
  }

  @usableFromInline
  func reportToObserver(_ type: Any.Type, read: @escaping () -> Void) {
    let thread = ThreadState.current
    let path = Build.path(on: thread)
    let identity = "\(site.text) \(ObjectIdentifier(type)) \(String(describing: path.last?.id))"
    thread.observer?.noteProperty?(.init(identity: identity, path: path, read: read))
  }

  // MARK: Choosing the container

  /// The container to read from now; nil for the process's root.
  @usableFromInline
  func source() -> Container? {
    if binding == nil, !Binding.mayExist, ThreadState.current.frame == nil { return nil }
    return chooseSource()
  }

  @inline(never)
  private func chooseSource() -> Container? {
    let reader = Container.reading
    guard let binding else { return reader }
    if case .home(let home) = binding, home.isSettledAsUnbound { return reader }
    guard let home = binding.home else { return reader }
    guard !isPinned, !binding.isPinned, let reader, reader.layer.descends(from: home.layer) else {
      return home.unlessProcessRoot
    }
    return reader
  }

  @usableFromInline
  var container: Container { source() ?? Container.processRootReference.takeUnretainedValue() }

  /// The container whose values this property keeps for good.
  var homeContainer: Container { binding?.home ?? Container.processRoot }

  var ownContainer: Container {
    let container = binding?.home ?? Container.reading ?? Container.processRoot
    container.noteKeptByBuild()
    return container
  }

  // MARK: Held values

  @inline(__always)
  var heldReference: Unmanaged<Built>? { AtomicField(of: self).load(Built.self) }

  func held(_ id: DependencyID) -> Built? {
    var next = heldReference?.takeUnretainedValue()
    while let held = next, held.details?.heldID != id { next = held.details?.nextHeld }
    return next
  }

  /// The caller holds the engine lock.
  func keep(_ built: Built, _ id: DependencyID, homeBirth: UInt64) {
    let details = Built.Details()
    (details.heldID, details.homeBirth) = (id, homeBirth)
    details.nextHeld = heldReference?.takeUnretainedValue()
    built.details = details
    _ = AtomicField(of: self).exchange(built)
  }

  /// The caller holds the engine lock.
  func keep(_ built: Built, _ id: DependencyID, in layer: Layer, _ trash: inout Trash) {
    let slot = DependencyID(heldBy: self, for: id)
    layer.set(built, for: slot, &trash)
    layer.noteCaching()
    let others = (scopes ?? []).filter { scope in
      guard let other = scope.layer else { return false }
      trash.add(other)
      return other !== layer || scope.slot != slot
    }
    scopes = others + [WeakLayer(layer: layer, slot: slot)]
  }
}

extension Container {
  /// An object being built may keep this container. If that is the building one or its child, the
  /// overrides come along, so the object must not be cached above them.
  fileprivate func noteKeptByBuild() {
    guard let flight = Build.withCurrent({ $0?.flight }),
      layer.descends(from: flight.container.layer)
    else { return }
    EngineLock.hold { flight.claim(for: flight.start) }
  }

  /// The reader's current container; nil for the process's root.
  @inline(__always)
  fileprivate static var reading: Container? {
    if ThreadState.current.isOutsideBuilds { return bound }
    return Build.withCurrent { $0?.current } ?? bound
  }
}

extension Build {
  /// What an object made inside the factory belongs to.
  fileprivate var bindingForNewObjects: Binding? {
    let current = current
    guard let flight else {
      return current === Container.processRoot && Binding.current == nil ? nil : .container(current)
    }
    if current === flight.container { return .home(flight.requiredHome) }
    current.noteKeptByBuild()
    return .container(current)
  }
}
