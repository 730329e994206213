/// The values of a scope that has closed, which only its teardowns still reach. They do so through
/// *remains*: a child in which the scope is open and the values are cached. Each container whose
/// objects ask for them gets its own. The engine lock guards its variables.
final class ClosedScope: @unchecked Sendable {
  let scope: ContainerScope
  private let opening: Registration
  private let layer: Layer
  /// By the identity of the layer that cached them, which is kept so that no other takes it.
  private var values: [DependencyID: (layer: Layer, saved: [SavedValue])] = [:]
  /// By the identity of the layer above each.
  private var remains: [DependencyID: Container] = [:]

  /// Saves what removing `opening` from `layer` is about to evict.
  init(_ scope: ContainerScope, _ opening: Registration, in layer: Layer, _ change: inout Change) {
    (self.scope, self.opening, self.layer) = (scope, opening, layer)
    layer.forEachActive { holder in
      let slots = layer.slots(in: holder, outdatedBy: IDSet([opening.id]), .ending)
      values[DependencyID(object: holder)] = (holder, slots.map { SavedValue($0) })
    }
    change.discard(self)
  }

  private init(like other: ClosedScope) {
    (scope, opening, layer, values) = (other.scope, other.opening, other.layer, other.values)
  }

  /// The same values, with no remains yet.
  func copy(_ change: inout Change) -> ClosedScope {
    let copy = ClosedScope(like: self)
    change.discard(copy)
    return copy
  }

  /// Nil unless the scope's values were what `container` saw.
  func remains(below container: Container, _ change: inout Change) -> Container? {
    if let known = remains[DependencyID(object: container.layer)] { return known }
    let chain = Chain(from: container.layer, stage: nil)
    guard chain.includes(layer), chain.first(below: layer, where: isOpen) == nil else { return nil }
    let child = Container(withoutLayer: ())
    child.adopt(Layer(parent: container))
    child.layer.isRemains = true
    child.layer.requiredExtras.closedScope = self
    child.layer.add(opening.copy(), &change)
    for holder in chain.layers.reversed() {
      for saved in values[DependencyID(object: holder)]?.saved ?? []
      where !saved.registration.isRetired && chain.replacer(of: saved.inputs, below: holder) == nil
      {
        child.layer.restore(saved, of: saved.registration, &change)
      }
    }
    remains[DependencyID(object: container.layer)] = child
    return child
  }

  /// Returns all its remains, and makes no more. The caller keeps it alive past the lock.
  func end() -> [Container] {
    let all = [Container](remains.values)
    for child in all { child.layer.extras?.closedScope = nil }
    return all
  }

  private func isOpen(in layer: Layer) -> Bool { layer.providers[opening.id] != nil }
}

extension Container {
  /// If this is the remains of a scope: those that an object of `home` reads.
  @inline(never)
  final func remains(below home: Container) -> Container? {
    guard layer.isRemains else { return nil }
    return Engine.change { layer.extras?.closedScope?.remains(below: home, &$0) }
  }
}
