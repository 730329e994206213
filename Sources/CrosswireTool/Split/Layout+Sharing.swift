// What does not belong to the folder that it lies in.
extension Layout {
  /// Code outside the features that knows many of them composes the app, so it stays there.
  mutating func keepHubsInTheApp() {
    for piece in homes.indices where !parts[homes[piece]].isHigh {
      let features = Set(monolith.needs[piece].map { homes[$0] }).filter {
        parts[$0].kind == .feature
      }
      if features.count >= 5, audience(of: piece).count < features.count {
        homes[piece] = part(.remainder)
      }
    }
  }

  /// Returns the objects that the whole app shares. Those that lay in one feature or in the app get a
  /// module of their own.
  mutating func gatherState() -> [Int] {
    let state = homes.indices.filter { piece in
      monolith[piece].isState && !monolith[piece].isEntryPoint
        && audience(of: piece).count >= (parts[homes[piece]].isHigh ? 2 : 3)
    }
    for piece in state where parts[homes[piece]].isHigh {
      for moved in companions(of: piece, isOutOfReach: { parts[$0].isHigh }) ?? [piece] {
        homes[moved] = part(.state)
      }
    }
    return state
  }

  /// What several modules take from one feature, or from the app, goes below them all.
  mutating func gatherShared() {
    let (shared, views) = (part(.shared), part(.sharedViews))
    var hasMoved = true
    while hasMoved {
      hasMoved = false
      for piece in homes.indices where parts[homes[piece]].isHigh && audience(of: piece).count >= 2
      {
        guard let group = companions(of: piece, isOutOfReach: { parts[$0].isHigh }) else {
          continue
        }
        let isVisual = group.contains {
          monolith.isView($0) || monolith.needs[$0].contains { homes[$0] == views }
        }
        for moved in group { homes[moved] = isVisual ? views : shared }
        hasMoved = true
      }
    }
  }
}
