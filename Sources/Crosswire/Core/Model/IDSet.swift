/// A set of ids. Most changes concern a few, and making a `Set` of those would be half their work.
struct IDSet {
  private static var fewIDs: Int { 8 }

  private(set) var all: [DependencyID]
  private var lookup: Set<DependencyID>?

  init(_ ids: [DependencyID] = []) {
    all = ids
    if ids.count > Self.fewIDs { lookup = Set(ids) }
  }

  func contains(_ id: DependencyID) -> Bool { lookup?.contains(id) ?? all.contains(id) }

  mutating func insert(_ id: DependencyID) {
    all.reserveCapacity(Self.fewIDs)
    all.append(id)
    if all.count == Self.fewIDs + 1 { lookup = Set(all) } else { lookup?.insert(id) }
  }
}
