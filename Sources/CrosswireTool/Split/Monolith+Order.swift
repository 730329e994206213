extension Monolith {
  /// The parts, each after those that it uses, in the order that leaves the fewest references
  /// pointing the wrong way. The remainder is last.
  var order: [Int] {
    var weights = Array(repeating: Array(repeating: 0, count: parts.count), count: parts.count)
    let tiers = parts.map(\.tier)
    for use in uses where use.isCrossing {
      // A maintainer would rather cut a few more references than leave models using other code.
      weights[use.part][use.declaration.part] += tiers[use.part] == 0 ? 1 : 4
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
    var pending = components.flatMap { Self.untangle($0, weights) }
    var placed: [Int] = []
    // Within what that order allows, infrastructure goes before features.
    while !pending.isEmpty {
      var earlier: Set<Int> = []
      let ready = pending.filter { part in
        defer { earlier.insert(part) }
        return !graph[part].contains(where: earlier.contains)
      }
      placed.append(ready.min { tiers[$0] < tiers[$1] } ?? pending[0])
      pending.removeAll { $0 == placed.last }
    }
    return placed + parts.indices.filter { parts[$0].isRemainder }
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
