// What a build has to do with those that enclose it.
extension Build {
  /// The resolves in progress, outermost first.
  static func path(to innermost: Build?) -> [PathStep] {
    var (steps, next) = ([PathStep](), innermost)
    while let build = next {
      if build.call.startsStep { steps.append(PathStep(label: build.label, site: build.site)) }
      next = build.parent
    }
    return (ThreadRecord.current.observer?.path ?? []) + steps.reversed()
  }

  @inline(never)
  final func failure(wrapping error: any Error) -> any Error {
    Trace.end(self, .failed)
    if error is ResolutionError { return error }
    return ResolutionError(
      .factoryThrew, of: label, at: site, path: Build.path(to: self), underlying: error)
  }

  /// The value of a `.graph` registration that has been built since the outermost resolve began.
  final subscript(graphValueOf registration: Registration, in container: Container) -> HeldValue? {
    get { outermost.extras?.graph[key(registration, container)] }
    set { outermost.requiredExtras.graph[key(registration, container)] = newValue }
  }

  private var outermost: Build { parent?.outermost ?? self }

  private func key(_ registration: Registration, _ container: Container) -> DependencyID {
    DependencyID(subject: ObjectIdentifier(registration), tag: container.layer.birth)
  }
}
