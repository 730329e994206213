/// Finds the `shared` of a subclass of `Container`.
///
/// Swift cannot reach a static property that only a subclass declares, so the class's oldest living
/// instance counts as that.
enum Subclasses {
  private struct Instance { weak var container: Container? }

  private struct Family {
    /// By the identity of each, with its place in the order of creation.
    var instances: [ObjectIdentifier: (order: UInt64, instance: Instance)] = [:]
    /// Made here, because the class was used before anything had read its `shared`. That then takes
    /// over its registrations and values.
    var forerunner: Container?
  }

  private static let families: Locked<[ObjectIdentifier: Family]> = Locked([:])
  /// The class whose forerunner is being made.
  @TaskLocal private static var rehearsing: ObjectIdentifier?

  static func shared(of subclass: Container.Type) -> Container {
    guard subclass != Container.self else { return .current }
    let known = families.withLock { $0[ObjectIdentifier(subclass)]?.instances } ?? [:]
    for (_, instance) in [_](known.values).inOrder(by: { $0.order < $1.order }) {
      if let container = instance.container { return container }
    }
    let forerunner = $rehearsing.withValue(ObjectIdentifier(subclass)) { subclass.makeInstance() }
    forerunner.sideRoot?.rehearsal?.end()
    families.withLock { $0[ObjectIdentifier(subclass)]?.forerunner = forerunner }
    return forerunner
  }

  static func makeRoot(_ container: Container) {
    let subclass = type(of: container)
    if let forerunner = families.withLock({ $0[ObjectIdentifier(subclass)]?.forerunner.take() }) {
      remove(forerunner)
      container.adopt(forerunner.layer)
      (container.sideRoot, container.original) = (forerunner.sideRoot, forerunner)
    } else {
      container.adopt(Layer())
      container.sideRoot = SideRoot(container, declaredBy: subclass)
      if rehearsing == ObjectIdentifier(subclass) { container.sideRoot?.rehearsal = Rehearsal() }
      if declaresAutoRegister(subclass) { container.layer.preparation = .pending }
    }
    add(container)
  }

  /// A `shared` that has a parent cannot take over a root's layer, so it gets the registrations.
  static func makeChild(_ container: Container) {
    let forerunner = families.withLock { families -> Container? in
      let subclass = ObjectIdentifier(type(of: container))
      guard let known = families[subclass]?.forerunner, known.layer !== container.layer.root else {
        return nil
      }
      return families[subclass]?.forerunner.take()
    }
    add(container)
    guard let forerunner else { return }
    remove(forerunner)
    for registration in Engine.locked({ forerunner.layer.wiring.filter { !$0.isAutomatic } })
    where forerunner.sideRoot?.rehearsal?.strikeOff(registration) != true {
      container.add(Engine.locked(registration.copy))
    }
  }

  private static func add(_ container: Container) {
    let entry = (Serial.next(), Instance(container: container))
    families.withLock {
      $0[ObjectIdentifier(type(of: container)), default: Family()]
        .instances[ObjectIdentifier(container)] = entry
    }
  }

  static func remove(_ container: Container) {
    let (subclass, identity) = (ObjectIdentifier(type(of: container)), ObjectIdentifier(container))
    families.withLock { $0[subclass]?.instances[identity] = nil }
  }

  /// One that it only inherits from `Container` wires the app, and not this module.
  private static func declaresAutoRegister(_ subclass: Container.Type) -> Bool {
    guard let own = subclass as? any AutoRegistering.Type else { return false }
    guard let apps = Container.self as? any AutoRegistering.Type else { return true }
    return !System.isSameConformance(own, apps)
  }
}
