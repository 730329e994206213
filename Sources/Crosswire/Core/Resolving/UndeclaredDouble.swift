// Swift cannot tell whether a key declares a test or preview value, so the engine finds out by asking for
// it. A key that declares none does not outrank `autoRegister()`, and is no use as a promise.
extension Request {
  /// Called by a key that turns out to declare no double. If that is being asked for its default, and must
  /// give way to a registration or has nothing to fall back on, this is the step that its caller gets.
  func stepInPlaceOfDouble() -> Step? {
    let build = Build.current
    guard let build, build.isKeyDefault, build.label.id == label.id else { return nil }
    let givesWay = Engine.locked {
      build.registration?.isLiveDefault = true
      return defaults?.live == nil || build.chain.contains { $0.provider(for: read) != nil }
    }
    guard givesWay else {
      build.chain.family.reportLiveValue(label, at: site)
      return nil
    }
    build.finish(with: .failure(CancellationError()))
    // Beneath the key's decorators, which have been entered already.
    var again = self
    again.startsStep = build.startsStep
    return Build.working(for: build.parent) { again.step(in: build.container) }
  }
}
