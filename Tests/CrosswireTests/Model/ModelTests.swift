import Testing

@Suite struct ModelTests {
  /// The last seeds reset a freed weak default, and rebuild a held value in a child.
  @Test(arguments: Array(0..<200 as Range<UInt64>) + [2838, 13072, 1470, 1745, 8134])
  func randomPlayAgreesWithTheModel(seed: UInt64) async {
    let (real, model) = (RealWorld(), ModelWorld())
    let moves = Move.sequence(seed: seed)
    for (step, move) in moves.enumerated() {
      let (actual, expected) = (await real.play(move), model.play(move))
      guard actual != expected else { continue }
      let history = moves[...step].map { "\($0)" }.joined(separator: "\n")
      Issue.record("got \(actual), expected \(expected), after:\n\(history)")
      return
    }
  }
}
