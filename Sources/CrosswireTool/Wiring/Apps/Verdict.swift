/// How a need stands in one app.
enum Verdict {
  /// A registration has run on every way to it, or the code copes without one.
  case proven
  /// It is proven only by having a default.
  case defaulted
  case unproven(String)
  case refuted(Fault)

  enum Fault {
    case unregistered
    /// Its only registration is in code that never runs.
    case neverLoaded(Registration)
    /// On some way, it runs before the registration, after that is removed, or outside of it.
    case tooEarly(Registration)
    /// It reads a static property from inside that property's first value.
    case reentering(Member)
    /// Nothing opens the scope that it belongs to.
    case neverOpened(String)
    /// It has only an async factory, and nothing awaits it.
    case neverBuilt(Registration)
  }
}

/// The verdict on one dependency at one place, over all ways to it and all builds.
struct Judgement {
  let need: Need
  var verdict: Verdict
  /// For a fault: the app stops there, and does not just get nil.
  var stops: Bool = true
  /// For a fault that only some builds have: those.
  var shortfall: Builds?
  /// The app gets to it.
  var isUsed: Bool = true

  var key: Key { need.shownKey }
  var site: Site { need.site }

  var isProven: Bool {
    switch verdict {
    case .proven, .defaulted: true
    default: false
    }
  }
}
