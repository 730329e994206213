/// The factory call that encloses the caller. Its references are kept alive by that call, or for an
/// async one by whoever holds `Flight.ambient` meanwhile.
struct Build {
  /// Deep enough for any real graph, and shallow enough for a 512 KiB stack in a debug build.
  static var depthLimit: Int { 200 }

  /// Beyond this depth, saving stack matters more than saving time.
  static var shallowDepth: Int { 12 }

  let containerReference: Unmanaged<Container>
  /// The nearest enclosing build that records its reads.
  let flightReference: Unmanaged<Flight>?
  let depth: Int
  /// Containers born after this were made inside the factory.
  let epoch: UInt64
  /// The factory has made a container current itself.
  var isRebound = false

  var container: Container { containerReference.takeUnretainedValue() }
  var flight: Flight? { flightReference?.takeUnretainedValue() }

  @inline(__always)
  static func current(on thread: ThreadState, ambient: Flight?) -> Build? {
    if let frame = thread.frame { return frame.pointee.build }
    return ambient.flatMap(of)
  }

  /// An async factory has no frame, so it is found through its task.
  @inline(never)
  private static func of(_ flight: Flight) -> Build? {
    guard EngineLock.hold({ !flight.isFinished }) else { return nil }
    var build = Build(
      containerReference: .passUnretained(flight.container),
      flightReference: .passUnretained(flight),
      depth: flight.depth, epoch: flight.serial)
    if case .home(let home) = Binding.current, home === flight.requiredHome { return build }
    build.isRebound = true
    return build
  }

  /// Calls `body` with the enclosing build, if there is one.
  static func withCurrent<Result>(_ body: (Build?) -> Result) -> Result {
    let ambient = Flight.ambient
    return withExtendedLifetime(ambient) { body(current(on: .current, ambient: ambient)) }
  }

  /// Where a resolve on `written` goes: to the building container, if the two are in one line.
  @inline(__always)
  func redirect(_ written: Unmanaged<Container>) -> Unmanaged<Container> {
    guard written.toOpaque() != containerReference.toOpaque() else { return written }
    let (layer, building) = (written.peek { $0.layer }, container.layer)
    let isInLine =
      building.descends(from: layer) || layer.birth <= epoch && layer.descends(from: building)
    return isInLine ? containerReference : written
  }

  func redirect(_ written: Container) -> Container {
    withExtendedLifetime(written) { redirect(.passUnretained(written)).takeUnretainedValue() }
  }

  /// The container that is current for code inside the factory.
  var current: Container { isRebound ? redirect(Container.shared) : container }

  /// The resolves in progress, outermost first.
  static func path(on thread: ThreadState) -> [PathStep] {
    var steps: [PathStep] = []
    var frame = thread.frame
    while let current = frame {
      if let step = current.pointee.pathStep { steps.append(step) }
      frame = current.pointee.parent
    }
    return (Flight.ambient?.path ?? thread.observer?.path ?? []) + steps.reversed()
  }
}

extension Request {
  /// A decorator and what it wraps are one step of a path.
  var startsStep: Bool { if case .beneath = target { false } else { true } }
}
