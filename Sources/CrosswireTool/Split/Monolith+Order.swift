extension Monolith {
  /// The parts, each after those that it uses, in the order that leaves the fewest references
  /// pointing the wrong way. The remainder is last.
  var order: [Int] {
    var weights = Array(repeating: Array(repeating: 0, count: parts.count), count: parts.count)
    for use in uses {
      if use.isCrossing { weights[use.part][use.declaration.part] += 1 }
    }
    let movable = parts.indices.filter { !parts[$0].isRemainder }
    let graph = DirectedGraph(
      Dictionary(
        uniqueKeysWithValues: movable.map { part in (part, movable.filter { weights[part][$0] > 0 })
        }))
    let heights = graph.heights
    let components = graph.components.sorted {
      (heights[$0[0]] ?? 0, $0[0]) < (heights[$1[0]] ?? 0, $1[0])
    }
    return components.flatMap { Self.untangle($0, weights) }
      + parts.indices.filter { parts[$0].isRemainder }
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
