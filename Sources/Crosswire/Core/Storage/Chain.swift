/// The layers that a resolve sees, nearest first, with the thread's open bootstraps among them.
struct Chain {
  let start: Layer
  let stage: Stage?

  init(from layer: Layer, stage: Stage?) {
    start = stage?.top(of: layer) ?? layer
    self.stage = stage
  }

  func above(_ layer: Layer) -> Layer? {
    guard let stage, !layer.isStage, let parent = layer.parent else { return layer.parent }
    return stage.top(of: parent)
  }

  var layers: [Layer] { below(nil) }

  /// The layers nearer than `end`.
  func below(_ end: Layer?) -> [Layer] {
    var (layers, next) = ([Layer](), Optional(start))
    while let layer = next, layer !== end {
      layers.append(layer)
      next = above(layer)
    }
    return layers
  }

  /// The nearest layer before `end` that passes the test.
  func first(below end: Layer? = nil, where passes: (Layer) -> Bool) -> Layer? {
    var next = Optional(start)
    while let layer = next, layer !== end {
      if passes(layer) { return layer }
      next = above(layer)
    }
    return nil
  }

  /// Most chains are one layer long, and walking costs reference counting.
  @inline(__always)
  func contains(where passes: (Layer) -> Bool) -> Bool {
    start.parent == nil ? passes(start) : first(where: passes) != nil
  }

  func includes(_ layer: Layer) -> Bool { contains { $0 === layer } }

  /// The layer nearest to `owner`, on the way up to it, that replaces one of the inputs.
  func replacer(of inputs: Inputs?, below owner: Layer) -> Layer? {
    guard start !== owner, let inputs else { return nil }
    return below(owner).last { $0.replaces(anyOf: inputs.ids) }
  }

  /// Whether a bootstrap above `owner`, which other threads may be using, replaces an input.
  func isStaged(_ inputs: Inputs?, above owner: Layer) -> Bool {
    guard stage != nil, let inputs else { return false }
    return first {
      $0.isStage && $0.depth < owner.depth && $0.birth > owner.birth
        && $0.replaces(anyOf: inputs.ids)
    } != nil
  }
}
