extension Flow {
  /// What is known at one point of a procedure.
  struct State: Equatable {
    /// On every way here, these have run.
    var must: Bits
    /// On some way here that passes no condition, nothing else has run. Only valid if `isCertain`.
    var may: Bits
    /// On every way here, an override may have put these in place for the work under way.
    var overridden: Bits
    var isCertain: Bool = true
    /// On the worst way.
    var failure: Effect.Failure = .uncaught

    /// Beyond a step that is only so sure to run. One that is guessed may lie inside any override.
    func passing(_ reach: Reach, all: Bits) -> State {
      State(
        must: must, may: may, overridden: reach <= .guessed ? all : overridden,
        isCertain: isCertain && reach == .certain, failure: failure)
    }

    /// After one branch or the other.
    func joined(_ other: State) -> State {
      State(
        must: must & other.must, may: may | other.may, overridden: overridden | other.overridden,
        isCertain: isCertain, failure: failure)
    }

    /// Where two ways from the start come together.
    func met(_ other: State) -> State {
      State(
        must: must & other.must,
        may: !isCertain ? other.may : other.isCertain ? may & other.may : may,
        overridden: overridden & other.overridden, isCertain: isCertain || other.isCertain,
        failure: max(failure, other.failure))
    }
  }
}
