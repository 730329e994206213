import Crosswire

/// A random number generator whose copies all draw from one sequence, on any thread.
///
/// ```swift
/// @Injected(\.random) var random
/// let roll = random { Int.random(in: 1...6, using: &$0) }
///
/// container.values.random = .seeded(42)  // in a test
/// ```
public struct RandomSource: RandomNumberGenerator, Sendable {
  private let draw: @Sendable () -> UInt64

  /// A source that draws from `generator`, as in `RandomSource(SystemRandomNumberGenerator())`.
  public init(_ generator: some RandomNumberGenerator & Sendable) {
    let state = Locked(generator)
    draw = { state.withLock { $0.next() } }
  }

  /// The same sequence for the same seed, as in `.seeded(42)`. It is not fit for secrets.
  public static func seeded(_ seed: UInt64) -> RandomSource {
    RandomSource(SplitMix64(state: seed))
  }

  /// The next 64 random bits, as in `random.next()`.
  public func next() -> UInt64 { draw() }

  /// Lends the generator to a function that takes it `inout`: `random { deck.shuffled(using: &$0) }`.
  public func callAsFunction<Result>(_ body: (inout RandomSource) throws -> Result) rethrows
    -> Result
  {
    var generator = self
    return try body(&generator)
  }
}

private struct SplitMix64: RandomNumberGenerator {
  var state: UInt64

  mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ (mixed >> 27)) &* 0x94D0_49BB_1331_11EB
    return mixed ^ (mixed >> 31)
  }
}

private enum RandomKey: InjectedKey {
  static var liveValue: RandomSource { RandomSource(SystemRandomNumberGenerator()) }
}

extension InjectedValues {
  /// The system's generator, unless it is replaced: `@Injected(\.random) var random`.
  public var random: RandomSource {
    get { self[RandomKey.self] }
    set { self[RandomKey.self] = newValue }
  }
}
