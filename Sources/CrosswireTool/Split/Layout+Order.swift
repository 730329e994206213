extension Layout {
  /// The parts, each after those that it uses, in the order that leaves the fewest uses pointing the
  /// wrong way. Features come after what supports them, and the remainder is last.
  func order(startingWith first: Int?) -> [Int] {
    var weights = Array(repeating: Array(repeating: 0, count: parts.count), count: parts.count)
    for piece in homes.indices {
      for used in monolith.needs[piece] where homes[used] != homes[piece] {
        // A maintainer would rather cut a few more uses than leave models using other code.
        weights[homes[piece]][homes[used]] += parts[homes[piece]].kind == .models ? 1 : 4
      }
    }
    let graph = self.graph
    let users = graph.reversed
    let rest = parts.indices.filter { $0 != first && parts[$0].kind != .remainder }
    // Support that only the app needs, and that uses a feature, is as high as a feature.
    func isLate(_ part: Int) -> Bool {
      parts[part].kind == .feature
        || !parts[part].isNew && users[part].allSatisfy { parts[$0].kind == .remainder }
          && graph[part].contains { parts[$0].kind == .feature }
    }
    let (early, late) = (rest.filter { !isLate($0) }, rest.filter(isLate))
    let empty = early.filter { !homes.contains($0) }
    let start = first.map { [$0] } ?? []
    let middle =
      Self.sorted(early.filter { !empty.contains($0) }, weights) + empty
      + Self.sorted(late, weights)
    return start + middle + [part(.remainder)]
  }

  private static func sorted(_ parts: [Int], _ weights: [[Int]]) -> [Int] {
    let graph = DirectedGraph(
      Dictionary(
        uniqueKeysWithValues: parts.map { part in (part, parts.filter { weights[part][$0] > 0 }) }))
    let heights = graph.heights
    return graph.components.sorted { (heights[$0[0]] ?? 0, $0[0]) < (heights[$1[0]] ?? 0, $1[0]) }
      .flatMap { untangle($0, weights) }
  }

  /// The best order is NP-hard to find, so this moves one part at a time for as long as that helps.
  private static func untangle(_ component: [Int], _ weights: [[Int]]) -> [Int] {
    func balance(_ part: Int) -> Int {
      component.reduce(0) { $0 + weights[part][$1] - weights[$1][part] }
    }
    var order = component.sorted { (balance($0), $0) < (balance($1), $1) }
    var isImproved = true
    while isImproved {
      isImproved = false
      for part in component {
        guard let current = order.firstIndex(of: part) else { continue }
        order.remove(at: current)
        let costs = order.reduce(into: [0]) { costs, other in
          costs.append(costs[costs.count - 1] + weights[other][part] - weights[part][other])
        }
        let best = costs.indices.min { costs[$0] < costs[$1] } ?? current
        if costs[best] < costs[current] { isImproved = true }
        order.insert(part, at: costs[best] < costs[current] ? best : current)
      }
    }
    return order
  }
}
