// A value that `afterBuilding` has made known answers the requests that would otherwise be a cycle.
extension Build {
  /// Makes `value` known until its factory returns, and runs `step`. False if the innermost factory
  /// builds no such value.
  static func offer<T>(_ value: T, during step: () throws -> Void) rethrows -> Bool {
    // Swift infers the value's own type, where the registered one may be a protocol or a superclass.
    func convert<Wanted>(to _: Wanted.Type) -> Value? {
      (value as? Wanted).map { (some: Wanted) in Value(some) }
    }
    guard let build = current(on: .current),
      let erased = _openExistential(build.label.valueType, do: convert)
    else { return false }
    Engine.change { change in
      // Another thread waits for the outermost decorator.
      for known in sequence(first: build, next: { $0.call.startsStep ? nil : $0.parent })
      where known.label.id == build.label.id {
        change.discard(known.extras?.unfinished.take())
        known.requiredExtras.unfinished = erased
      }
    }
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
