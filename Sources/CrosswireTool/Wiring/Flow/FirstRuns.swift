/// What cannot have been registered when a procedure first runs, because every way to each of its
/// registrations leads through that procedure.
struct FirstRuns {
  private var lacking: [Procedure: Bits] = [:]
  private let all: Bits

  init(_ reach: Reachability, _ facts: Facts) {
    all = facts.all
    let tree = Dominators(reach)
    var gates: [Int: Int] = [:]
    for (registration, (numbers, _)) in facts.ofRegistration {
      let own = tree.places[registration.procedure] ?? tree.top
      for number in numbers { gates[number] = tree.common(gates[number] ?? own, own) }
    }
    for (number, gate) in gates {
      for place in sequence(first: gate, next: { tree.parents[$0] }).prefix(while: {
        $0 != tree.top
      }) { lacking[reach.procedures[place], default: facts.none][number] = true }
    }
  }

  func mayHaveRun(before procedure: Procedure) -> Bits {
    lacking[procedure].map { all - $0 } ?? all
  }
}

/// For each procedure, the last one that every way to it passes. They are known by their places in the
/// order of `Reachability`, where such a one comes later.
private struct Dominators {
  let places: [Procedure: Int]
  /// It stands for the start of the app.
  let top: Int
  private(set) var parents: [Int?]

  init(_ reach: Reachability) {
    places = Dictionary(uniqueKeysWithValues: reach.procedures.enumerated().map { ($1, $0) })
    top = reach.procedures.count
    parents = Array(repeating: nil, count: top + 1)
    let callers = reach.procedures.map { [places, top] procedure in
      reach.roots.contains(procedure)
        ? [top] : reach.callers[procedure]?.compactMap { places[$0.caller] } ?? []
    }
    var before: [Int?]
    repeat {
      before = parents
      for place in callers.indices.reversed() {
        let known = callers[place].filter { $0 == top || parents[$0] != nil }
        parents[place] = known.first.map { known.reduce($0, common) }
      }
    } while before != parents
  }

  /// The last one that every way to either of them passes.
  func common(_ first: Int, _ second: Int) -> Int {
    var (one, other) = (first, second)
    while one != other {
      if one < other { one = parents[one] ?? top } else { other = parents[other] ?? top }
    }
    return one
  }
}
