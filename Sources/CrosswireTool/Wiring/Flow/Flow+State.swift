extension Flow {
  /// What is known at one point of a procedure.
  struct State: Equatable {
    /// On every way here, these have run.
    var must: Bits
    /// On some way here that passes no condition, nothing else has run. Only valid if `isCertain`.
    var may: Bits
    /// On every way here, these may have run, whatever has removed them since. An override counts only
    /// for the work under way.
    var ever: Bits
    var isCertain: Bool = true
    /// Each of those ways starts in code that is called later, and may pass conditions before that.
    var hasWaited: Bool = false
    /// On the worst way.
    var failure: Effect.Failure = .uncaught
    /// On every way here, the first window's scene is connected before the system next calls.
    var hasScene: Bool = false

    /// Beyond a step that is only so sure to run. One that is guessed may lie inside any override.
    func passing(_ reach: Reach, all: Bits) -> State {
      var state = self
      state.ever = reach <= .guessed ? all : ever
      state.isCertain = isCertain && reach == .certain
      return state
    }

    /// For code that runs only once, and so may have run before something was removed.
    var ignoringRemovals: State {
      var state = self
      state.may = may | ever
      return state
    }

    /// After one branch or the other.
    func joined(_ other: State) -> State {
      State(
        must: must & other.must, may: may | other.may, ever: ever | other.ever,
        isCertain: isCertain, hasWaited: hasWaited, failure: failure,
        hasScene: hasScene || other.hasScene)
    }

    /// Where two ways from the start come together.
    func met(_ other: State) -> State {
      State(
        must: must & other.must,
        may: !isCertain ? other.may : other.isCertain ? may & other.may : may,
        ever: ever & other.ever, isCertain: isCertain || other.isCertain,
        hasWaited: (hasWaited || !isCertain) && (other.hasWaited || !other.isCertain),
        failure: max(failure, other.failure), hasScene: hasScene && other.hasScene)
    }
  }
}
