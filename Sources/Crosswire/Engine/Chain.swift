/// The layers that a resolve sees, nearest first, with the thread's open bootstraps among them.
///
/// It counts no references: whoever uses one holds the container, and is inside those bootstraps.
struct Chain: Sequence, IteratorProtocol {
  private var upcoming: Unmanaged<Layer>?
  private let stage: Unmanaged<Stage>?

  @inline(__always)
  init(from layer: Layer, stage: Stage?) {
    self.stage = stage.map(Unmanaged.passUnretained)
    upcoming = stage.map { .passUnretained($0.top(of: layer)) } ?? .passUnretained(layer)
  }

  @inline(__always)
  var start: Layer { upcoming.unsafelyUnwrapped.takeUnretainedValue() }

  @inline(__always)
  mutating func next() -> Layer? {
    guard let layer = upcoming else { return nil }
    upcoming = layer.peek { $0.parentReference }
    if let stage, !layer.peek({ $0.isStage }), let parent = upcoming {
      upcoming = .passUnretained(stage.takeUnretainedValue().top(of: parent.takeUnretainedValue()))
    }
    return layer.takeUnretainedValue()
  }

  func includes(_ layer: Layer) -> Bool { contains { $0 === layer } }

  /// The layers nearer than `layer`.
  func below(_ layer: Layer) -> [Layer] { Array(prefix { $0 !== layer }) }

  /// Whichever of the two comes first.
  func nearer(_ one: Layer, _ other: Layer) -> Layer {
    one === other ? one : first { $0 === one || $0 === other } ?? one
  }

  /// Whether a bootstrap above `owner`, which other threads may be using, replaces what was read.
  @inline(__always)
  func isStaged(readsOf built: Built, above owner: Layer) -> Bool {
    stage != nil
      && drop { $0 !== owner }.contains {
        $0.isStage && $0.birth > owner.birth && built.reads.contains(where: $0.table.replaces)
      }
  }

  /// The layer nearest to `owner`, on the way up to it, that replaces one of `reads`.
  func replacer(of reads: some Collection<Read>, below owner: Layer) -> Layer? {
    guard start !== owner, !reads.isEmpty else { return nil }
    return below(owner).last { reads.contains(where: $0.table.replaces) }
  }
}
