/// The short way to run a factory, when no enclosing build records reads and nothing can go wrong but
/// the factory itself: a transient, or the first build of a root's cached value. A `Job` handles every
/// other case.
///
/// Invariant: `registration` is retained until `run` releases it, so `value` is called exactly once.
/// The caller keeps the container alive.
@usableFromInline
struct DirectCall {
  // Three words, so that a `Shortcut` is returned in registers.
  let container: Unmanaged<Container>
  /// Nil for a factory's default.
  let registration: Unmanaged<Registration>?
  /// For a cached value. It is retained as `registration` is.
  private var flight: Unmanaged<Flight>?

  /// Nil if the call would be refused, for a `Job` to say why.
  @inline(__always)
  init?(
    _ id: DependencyID, _ registration: Unmanaged<Registration>?,
    in container: Unmanaged<Container>, on thread: ThreadState
  ) {
    if let registration, registration.peek({ $0.needsMainActor || $0.id != id }) { return nil }
    if let frame = thread.frame {
      let source = registration?.peek { ObjectIdentifier($0) }
      guard frame.pointee.build.depth < Build.shallowDepth,
        !frame.isBuilding(id, source, in: container)
      else { return nil }
    }
    self.container = container
    self.registration = registration?.retain()
  }

  /// Nil, and used up, if another thread has got to the value first.
  func startingFlight() -> DirectCall? {
    guard let registration = registration?.takeUnretainedValue() else { return nil }
    let container = container.takeUnretainedValue()
    let flight = Flight(
      registration, lifetime: .cached, container: container,
      chain: Chain(from: container.layer, stage: nil),
      floor: container.layer, parent: nil)
    let isFirst = EngineLock.hold {
      let isFirst =
        registration.builtReference == nil && !registration.isRetired
        && !Flights.areBuilding(registration)
      if isFirst { Flights.add(flight) }
      return isFirst
    }
    guard isFirst else {
      self.registration?.release()
      return nil
    }
    var call = self
    call.flight = .passRetained(flight)
    return call
  }

  @inlinable @inline(__always)
  func value<T>(
    _ id: DependencyID, at site: CallSite, default factory: UnsafePointer<FactoryDeclaration>? = nil
  ) -> T {
    withUnsafeTemporaryAllocation(of: T.self, capacity: 1) { buffer in
      let output = buffer.baseAddress.unsafelyUnwrapped
      run(id, at: site, default: factory, into: output)
      return output.move()
    }
  }

  @usableFromInline
  func run(
    _ id: DependencyID, at site: CallSite, default factory: UnsafePointer<FactoryDeclaration>?,
    into output: UnsafeMutableRawPointer
  ) {
    let thread = ThreadState.current
    var frame = frame(id, inside: thread.frame, at: site, default: factory)
    if flight == nil {
      run(&frame, on: thread, default: factory, into: output)
    } else {
      runAndCache(&frame, into: output)
    }
  }

  @inline(never)
  private func runAndCache(
    _ frame: UnsafeMutablePointer<Frame>, into output: UnsafeMutableRawPointer
  ) {
    let flight = flight.unsafelyUnwrapped.takeRetainedValue()
    let type = registration.unsafelyUnwrapped.peek { $0.valueType }
    let built = Built(type, registration: flight.registration)
    run(frame, on: .current, default: nil, into: built.value)
    built.hasValue = true
    flight.land(with: built, type, to: output)
  }

  @inline(__always)
  private func frame(
    _ id: DependencyID, inside parent: UnsafeMutablePointer<Frame>?, at site: CallSite,
    default factory: UnsafePointer<FactoryDeclaration>?
  ) -> Frame {
    Frame(
      parent: parent, id: id, source: registration?.peek { ObjectIdentifier($0) },
      step: registration.map { .registration($0, site) }
        ?? .factory(factory.unsafelyUnwrapped, site),
      build: Build(
        containerReference: container, flightReference: flight,
        depth: (parent?.pointee.build.depth ?? 0) + 1,
        epoch: Serial.last))
  }

  @inline(__always)
  private func run(
    _ frame: UnsafeMutablePointer<Frame>, on thread: ThreadState,
    default factory: UnsafePointer<FactoryDeclaration>?,
    into output: UnsafeMutableRawPointer
  ) {
    thread.frame = frame
    do {
      try container._withUnsafeGuaranteedRef { container in
        guard let registration else {
          return try factory?.pointee.defaults.make(in: container, into: output) ?? ()
        }
        try registration._withUnsafeGuaranteedRef { try $0.maker?(container, nil, output) }
      }
    } catch {
      fail(error, frame)
    }
    thread.frame = frame.pointee.parent
    registration?.release()
  }

  @inline(never)
  private func fail(_ error: any Error, _ frame: UnsafeMutablePointer<Frame>) -> Never {
    ThreadState.current.frame = frame.pointee.parent
    flight?.takeUnretainedValue().abandon()
    let step = frame.pointee.pathStep.unsafelyUnwrapped
    let request = Request(
      Read(step.id), step.label, of: registration?.peek { $0.valueType } ?? Any.self, at: step.site)
    let failure = withUnsafePointer(to: request) {
      Resolution($0, from: container.takeUnretainedValue()).failure(wrapping: error)
    }
    stop(failure, at: step.site)
  }
}

extension Defaults {
  /// Only for defaults with no test or preview double.
  @inline(__always)
  fileprivate func make(in container: Container, into output: UnsafeMutableRawPointer) throws {
    try live?(container, nil, output)
  }
}
