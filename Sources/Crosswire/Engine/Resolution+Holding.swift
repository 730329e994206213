// How a property keeps a transient or weak value. One built from the reader's overrides is filed in
// the container that has them, so that it ends with them; any other is kept by the property.
extension Resolution {
  /// The caller holds the engine lock.
  func heldValue(along chain: Chain, home: Layer) -> Built? {
    guard let property = request.pointee.property else { return nil }
    let id = request.pointee.read.id
    let slot = DependencyID(heldBy: property, for: id)
    for layer in chain {
      guard let held = layer === home ? property.held(id) : layer.built(slot) else {
        if layer === home { return nil }
        continue
      }
      return chain.replacer(of: held.reads, below: layer) == nil ? held : nil
    }
    return nil
  }

  func keep(_ built: Built, from flight: Flight, for property: PropertyState) -> RetainedValue {
    let id = request.pointee.read.id
    let home = property.homeContainer
    var isAtHome = false
    let kept = EngineLock.change { trash in
      flight.isFinished = true
      let owner = flight.owningContainer
      isAtHome = owner === home
      // Another thread may have read the property first.
      if let first = heldValue(along: flight.chain, home: home.layer) { return first }
      built.reads = Array(flight.reads)
      if isAtHome {
        property.keep(built, id, homeBirth: home.layer.birth)
      } else {
        property.keep(built, id, in: owner.layer, &trash)
      }
      return built
    }
    flight.home?.settle(isAtHome ? .bound(property.binding) : .cached(in: flight.owningContainer))
    return .stored(kept.value, owner: kept)
  }
}
