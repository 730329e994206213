/// One thing that a factory used: a lookup, the inputs of a value that it got, or both.
struct Input {
  let read: Read?
  let source: Inputs?
}

/// What a value was built from. It links to the inputs of the values that it used instead of copying
/// them, which keeps a launch linear. It holds nothing of a user's. The engine lock guards it.
final class Inputs {
  /// Longer chains are flattened, so that releasing one cannot overflow the stack.
  private static var heightLimit: Int { 64 }

  let direct: [Input]
  /// The layer where evicting its value also evicts the values built from that.
  var cachedIn: ObjectIdentifier?
  /// It was built, at some depth, from a value of a scope.
  let isScoped: Bool
  private let height: Int
  fileprivate var lastVisit: UInt64 = 0
  private var knownIDs: Set<DependencyID>?

  init?(_ inputs: [Input]) {
    guard !inputs.isEmpty else { return nil }
    var (tallest, isScoped) = (0, false)
    for input in inputs {
      if input.read?.id.style == .scope { isScoped = true }
      guard let source = input.source else { continue }
      (tallest, isScoped) = (max(tallest, source.height), isScoped || source.isScoped)
    }
    self.isScoped = isScoped
    let isTooTall = tallest == Self.heightLimit
    direct = isTooTall ? inputs.reads().map { Input(read: $0, source: nil) } : inputs
    height = isTooTall ? 1 : tallest + 1
  }

  /// Every id whose registration mattered, at any depth. Only child containers ask for it.
  var ids: Set<DependencyID> {
    let ids = knownIDs ?? direct.ids
    knownIDs = ids
    return ids
  }
}

extension [Input] {
  /// Keeps a loop in a factory from piling up the same inputs. Returns whether it appended.
  mutating func appendUnlessRecent(_ input: Input) -> Bool {
    for index in Swift.max(0, count - 8)..<count {
      if self[index].read == input.read, self[index].source === input.source { return false }
    }
    if isEmpty { reserveCapacity(4) }
    append(input)
    return true
  }

  /// Every lookup, at any depth. A source that `isLeaf` accepts stands for itself instead.
  func reads(isLeaf: (Inputs) -> Bool = { _ in false }) -> [Read] {
    guard contains(where: { $0.source != nil }) else {
      var reads: [Read] = []
      reads.reserveCapacity(count + 1)
      for input in self { if let read = input.read { reads.append(read) } }
      return reads
    }
    let visit = Serial.next()
    var found: Set<Read> = []
    var pending = self
    while let input = pending.popLast() {
      if let read = input.read { found.insert(read) }
      guard let source = input.source, source.lastVisit != visit else { continue }
      source.lastVisit = visit
      if isLeaf(source) {
        found.insert(Read(DependencyID(object: source)))
      } else {
        pending += source.direct
      }
    }
    return [Read](found)
  }

  var ids: Set<DependencyID> {
    var ids: Set<DependencyID> = []
    for read in reads() {
      for id in read.ids { ids.insert(id) }
    }
    return ids
  }
}
