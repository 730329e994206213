// Swift cannot tell whether a key declares a test or preview value, so the engine finds out by asking
// for it. A key that declares none does not outrank `autoRegister()`, and is no use as a promise.
extension Flight {
  /// The build of this key's default, if the caller is its factory and it must not go on.
  static func givingWay(toRegistrationsOf key: Label, isPromise: Bool) -> Flight? {
    guard let flight = ThreadRecord.current.build as? Flight, flight.isKeyDefault,
      flight.label.id == key.id
    else { return nil }
    let read = Read(key.id, following: key.valueType)
    let givesWay = Engine.locked {
      flight.registration?.requiredDetails.isLiveDefault = true
      return isPromise || flight.chain.contains { $0.ends(read) }
    }
    guard givesWay else {
      LiveValues.report(key, at: flight.site, in: flight.container)
      return nil
    }
    flight.finish(failing: CancellationError())
    return flight
  }

  /// Repeats the request that led to this build, as its caller.
  func resolveAgain<T>() -> T {
    ThreadRecord.current.working(for: parent) { repeatedStep().valueOrStop() }
  }

  private func repeatedStep() -> Step {
    var request = Request(label, at: site)
    (request.followedType, request.isExact) = (label.valueType, true)
    // Beneath the key's decorators, which have been entered already.
    if !call.startsStep { request.detour = Request.Detour(isUndecorated: true) }
    return request.step(in: requester ?? container)
  }
}
