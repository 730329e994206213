extension ThreadObserver {
  package func observe(_ body: () -> Void) {
    let thread = ThreadRecord.current
    abandonments = [Self.abandonBuildsAndBootstraps]
    thread.observer = self
    body()
    thread.observer = nil
  }

  /// Lets `verifyWiring` read a new property later.
  @inline(never)
  func note(_ type: Any.Type, at site: CallSite, read: @escaping () -> Void) {
    let path = Build.path(to: Build.current(on: .current))
    let identity = String(describing: (site.text, ObjectIdentifier(type), path.last?.label.id))
    noteProperty?(Property(identity: identity, path: path, read: read))
  }

  private static func abandonBuildsAndBootstraps(because error: ResolutionError?) {
    let thread = ThreadRecord.current
    var next = Build.current(on: thread)?.recorder
    while let flight = next {
      flight.finish(failing: error ?? CancellationError())
      next = flight.registration?.isAsync == true ? nil : flight.outerFlight
    }
    while let open = thread.stage {
      thread.stage = open.outer
      open.discard()
    }
  }
}
