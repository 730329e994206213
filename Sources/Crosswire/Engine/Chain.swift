/// The layers that a resolve sees, nearest first, with the thread's open bootstraps among them.
struct Chain: Sequence, IteratorProtocol {
  private var upcoming: Layer?
  private let stage: Stage?

  @inline(__always)
  init(from layer: Layer, stage: Stage?) {
    self.stage = stage
    upcoming = stage?.top(of: layer) ?? layer
  }

  var start: Layer { upcoming.unsafelyUnwrapped }

  @inline(__always)
  mutating func next() -> Layer? {
    guard let layer = upcoming else { return nil }
    upcoming = layer.parent
    if let stage, !layer.isStage, let parent = upcoming { upcoming = stage.top(of: parent) }
    return layer
  }

  func includes(_ layer: Layer) -> Bool { contains { $0 === layer } }

  /// The layers nearer than `layer`.
  func below(_ layer: Layer) -> [Layer] { Array(prefix { $0 !== layer }) }

  /// Whichever of the two comes first.
  func nearer(_ one: Layer, _ other: Layer) -> Layer {
    one === other ? one : first { $0 === one || $0 === other } ?? one
  }

  /// The layer nearest to `owner`, on the way up to it, that replaces one of `reads`.
  func replacer(of reads: some Collection<Read>, below owner: Layer) -> Layer? {
    guard upcoming !== owner, !reads.isEmpty else { return nil }
    return below(owner).last { reads.contains(where: $0.table.replaces) }
  }
}
