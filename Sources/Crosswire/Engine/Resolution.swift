/// One request on its way through the engine. Its references are kept alive by the caller.
///
/// The functions here call factories, which call back in, so they keep their stack frames small and
/// leave the decisions to `Resolution+Step`.
@usableFromInline
struct Resolution {
  let request: UnsafePointer<Request>
  let containerReference: Unmanaged<Container>
  let thread: ThreadState
  let enclosing: Build?
  private let ambient: Flight? = Flight.ambient

  var container: Container { containerReference.takeUnretainedValue() }

  @inline(__always)
  init(_ request: UnsafePointer<Request>, from written: Container?) {
    self.request = request
    thread = .current
    enclosing = Build.current(on: thread, ambient: ambient)
    let written = written.map(Unmanaged.passUnretained) ?? Container.processRootReference
    containerReference = request.pointee.isExact ? written : enclosing?.redirect(written) ?? written
  }

  /// Initializes `output`, or throws.
  @usableFromInline
  static func require(
    _ request: UnsafePointer<Request>, from container: Container?, into output: UnsafeMutableRawPointer
  ) throws {
    let resolution = Resolution(request, from: container)
    defer { withExtendedLifetime((container, resolution)) {} }
    guard try resolution.produce(into: output) else { throw resolution.failure(.unregistered) }
  }

  /// Initializes `output` and returns true, unless nothing provides the dependency.
  @usableFromInline
  static func produce(
    _ request: UnsafePointer<Request>, from container: Container?, into output: UnsafeMutableRawPointer
  ) throws -> Bool {
    let resolution = Resolution(request, from: container)
    defer { withExtendedLifetime((container, resolution)) {} }
    return try resolution.produce(into: output)
  }

  @inline(__always)
  private func produce(into output: UnsafeMutableRawPointer) throws -> Bool {
    switch lockFreeStep(into: output) {
    case .value: return true
    case .transient(let registration):
      defer { registration.release() }
      try registration._withUnsafeGuaranteedRef {
        try call($0, needsMainActor: $0.needsMainActor, into: output)
      }
      return true
    case .unregistered:
      guard let defaults = request.pointee.defaults, hasDefault else { return false }
      try call(nil, needsMainActor: defaults.pointee.needsMainActor, into: output)
      return true
    case .undecided: return try produceUnderLock(into: output)
    }
  }

  /// Copies a cached value to `output`, or retains a transient's registration.
  @inline(__always)
  private func lockFreeStep(into output: UnsafeMutableRawPointer) -> Glance {
    guard enclosing?.flightReference == nil, !thread.isStaging, request.pointee.property == nil,
      request.pointee.isOutermost
    else { return .undecided }
    let layer = containerReference.peek { $0.layerReference }
    thread.beginRead()
    defer { thread.endRead() }
    let glance = layer.glance(
      at: request.pointee.read, default: request.pointee.defaults?.pointee.kind ?? .none)
    if case .value(let value) = glance { output.copy(request.pointee.valueType, from: value) }
    if case .transient(let registration) = glance { _ = registration.retain() }
    return glance
  }

  @inline(never)
  private func produceUnderLock(into output: UnsafeMutableRawPointer) throws -> Bool {
    switch try nextStep(into: output) {
    case .done: break
    case .unregistered: return false
    case .call(let registration): try call(registration, needsMainActor: false, into: output)
    case .build(let flight): try build(flight, into: output)
    }
    return true
  }

  @inline(__always)
  private var context: InjectionContext { containerReference.peek { $0.layer.root.context } }

  @inline(__always)
  private var hasDefault: Bool { request.pointee.defaults?.pointee.maker(for: context) != nil }

  /// Runs a registration's factory, or with nil the request's default, inside a new frame.
  @inline(__always)
  private func call(
    _ registration: Registration?, needsMainActor: Bool, flight: Flight? = nil,
    into output: UnsafeMutableRawPointer
  ) throws {
    if needsMainActor, !thread.isOnMainActor { throw failure(.wrongIsolation) }
    let container = flight.map { Unmanaged.passUnretained($0.container) } ?? containerReference
    var frame = Frame(
      parent: thread.frame, request: request, source: registration.map(ObjectIdentifier.init),
      build: Build(
        containerReference: container,
        flightReference: flight.map(Unmanaged.passUnretained) ?? enclosing?.flightReference,
        depth: (enclosing?.depth ?? 0) + (request.pointee.startsStep ? 1 : 0), epoch: Serial.last))
    if enclosing != nil { try check(frame) }
    do {
      try thread.push(&frame) {
        try container._withUnsafeGuaranteedRef { try make(registration, in: $0, into: output) }
      }
    } catch {
      throw failure(wrapping: error)
    }
  }

  @inline(__always)
  private func make(
    _ registration: Registration?, in container: Container, into output: UnsafeMutableRawPointer
  ) throws {
    guard let registration, let maker = registration.maker else {
      // The context may have changed since the lookup.
      guard let maker = request.pointee.defaults?.pointee.maker(for: context) else {
        throw failure(.unregistered)
      }
      return try maker(container, nil, output)
    }
    guard registration.role == .decorator else {
      return try maker(container, request.pointee.argument, output)
    }
    try decorate(with: registration, in: container, into: output)
  }

  @inline(never)
  private func decorate(
    with decorator: Registration, in container: Container, into output: UnsafeMutableRawPointer
  ) throws {
    var beneath = request.pointee
    beneath.target = .beneath(decorator: decorator)
    beneath.property = nil
    beneath.isExact = true
    let inner = Built(beneath.valueType, registration: nil)
    try withUnsafePointer(to: beneath) { try Self.require($0, from: container, into: inner.value) }
    inner.hasValue = true
    try withExtendedLifetime(inner) { try decorator.maker?(container, inner.value, output) }
  }

  /// Refuses a cycle or a chain that is too deep. A factory that takes an argument may recurse.
  @inline(__always)
  private func check(_ frame: Frame) throws {
    guard frame.build.depth <= Build.depthLimit else { throw failure(.tooDeep) }
    guard request.pointee.argument == nil else { return }
    var next = frame.parent
    while let outer = next {
      if outer.pointee.source == frame.source,
        outer.pointee.request?.pointee.read.id == request.pointee.read.id,
        outer.pointee.build.containerReference.toOpaque() == frame.build.containerReference.toOpaque()
      {
        throw failure(.cycle)
      }
      next = outer.pointee.parent
    }
  }

  @inline(never)
  private func build(_ flight: Flight, into output: UnsafeMutableRawPointer) throws {
    guard let registration = flight.registration else { return try hold(flight, into: output) }
    let built = Built(request.pointee.valueType, registration: registration)
    do {
      if let home = flight.homeForTasks {
        try Binding.$current.withValue(.home(home)) {
          try call(registration, needsMainActor: false, flight: flight, into: built.value)
        }
      } else {
        try call(registration, needsMainActor: false, flight: flight, into: built.value)
      }
    } catch {
      flight.abandon()
      throw error
    }
    built.hasValue = true
    land(flight, with: built, into: output)
  }

  @inline(never)
  private func land(_ flight: Flight, with built: Built, into output: UnsafeMutableRawPointer) {
    let kept = flight.lifetime == .weak ? built.weakened() : built
    let first = EngineLock.change { flight.finish(with: kept, &$0) }
    if flight.home != nil { flight.settleHome(madeWithoutBinding: Binding.current == nil) }
    (first ?? .stored(built.value, owner: built)).copy(request.pointee.valueType, to: output)
    if flight.isKeyDefault { reportIfLive(flight.registration) }
  }
}

extension ThreadState {
  @inline(__always)
  func push<Result>(_ frame: inout Frame, during body: () throws -> Result) rethrows -> Result {
    try withUnsafeMutablePointer(to: &frame) { pushed in
      self.frame = pushed
      defer { self.frame = pushed.pointee.parent }
      return try body()
    }
  }
}

extension Flight {
  /// A task that the factory starts may outlive the caller's overrides, so it inherits the
  /// container that will own the value instead of the caller's. Nil if the two cannot differ.
  @inline(never)
  fileprivate var homeForTasks: Home? {
    guard let caller = Binding.current?.container, caller.layer.parentReference != nil,
      caller.layer.root === container.layer.root
    else { return nil }
    return requiredHome
  }

  /// Ends a build that gave no value, and wakes those who wait for it.
  func abandon() {
    EngineLock.change { _ = finish(with: nil, &$0) }
    settleHome(madeWithoutBinding: false)
  }
}
