// A value that `afterBuilding` has made known answers the requests that would otherwise be a cycle.
extension Build {
  /// Makes `value` known while `step` runs. False if the innermost factory builds no such value.
  static func offer<T>(_ value: T, during step: () throws -> Void) rethrows -> Bool {
    // Swift infers the value's own type, where the registered one may be a protocol or a superclass.
    func convert<Wanted>(to _: Wanted.Type) -> Value? {
      (value as? Wanted).map { (some: Wanted) in Value(some) }
    }
    guard let build = current(on: .current),
      let erased = _openExistential(build.label.valueType, do: convert)
    else { return false }
    Engine.locked { build.requiredExtras.unfinished = erased }
    defer { withExtendedLifetime(erased) { Engine.locked { build.extras?.unfinished = nil } } }
    try step()
    return true
  }
}

extension Request {
  /// `other` is the build that the request would wait for. The caller holds the engine lock.
  func unfinishedValue(for caller: Caller, orOf other: Flight? = nil) -> Value? {
    // Only a cache tells arguments apart.
    var own = argument == nil ? caller.build : nil
    while let build = own, build.label.id != label.id || build.extras?.unfinished == nil {
      own = build.parent
    }
    guard let build = own ?? other, let value = build.extras?.unfinished else { return nil }
    let (recorder, chain) = (caller.build?.recorder, caller.chain)
    let source = (build as? Flight).flatMap { Inputs($0.inputs) }
    recorder?.record(Input(read: read, source: source), by: chain)
    // What the value will have been built from is not known yet. A user that cannot wait to learn
    // that stays with the asker.
    if recorder?.follow(build) == false { recorder?.claim(for: chain.start) }
    return value
  }
}
