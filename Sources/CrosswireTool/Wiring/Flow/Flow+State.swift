extension Flow {
  /// What is known at one point of a procedure.
  struct State: Equatable {
    /// On every way here, these have run.
    var must: Bits
    /// On some way here nothing else has run. If `isCertain`, that way passes no condition.
    var may: Bits
    /// On the other ways here, nothing but these has run besides.
    var elsewhere: Bits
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
      if reach <= .guessed { (state.ever, state.elsewhere) = (all, all) }
      state.isCertain = isCertain && reach == .certain
      return state
    }

    /// What holds back an error. A condition may rule out any way but the last that is left.
    var possible: Bits { isCertain ? may : may | elsewhere }

    /// For code that runs only once, and may have run on another way before something was removed.
    var ignoringRemovals: State {
      var state = self
      state.may = may | (ever & elsewhere)
      return state
    }

    /// After one branch or the other.
    func joined(_ other: State) -> State {
      State(
        must: must & other.must, may: may | other.may, elsewhere: elsewhere,
        ever: ever | other.ever,
        isCertain: isCertain, hasWaited: hasWaited, failure: failure,
        hasScene: hasScene || other.hasScene)
    }

    /// Where two ways from the start come together.
    func met(_ other: State) -> State {
      State(
        must: must & other.must,
        may: !isCertain ? other.may : other.isCertain ? may & other.may : may,
        elsewhere: may == other.may
          ? elsewhere | other.elsewhere : elsewhere | other.elsewhere | may | other.may,
        ever: ever & other.ever, isCertain: isCertain || other.isCertain,
        hasWaited: (hasWaited || !isCertain) && (other.hasWaited || !other.isCertain),
        failure: max(failure, other.failure), hasScene: hasScene && other.hasScene)
    }
  }
}
