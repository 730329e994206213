extension Job {
  private enum Start {
    case done, unregistered, factory
  }

  /// Initializes the output and returns true, unless nothing provides the dependency. A throw ends
  /// the job.
  @usableFromInline
  func run() throws -> Bool {
    do {
      let start = try begin()
      guard start == .factory else { return start == .done }
      if isBoundToHome { try makeAtHome() } else { try make() }
    } catch {
      throw fail(error)
    }
    finish()
    return true
  }

  @inline(__always)
  private func begin() throws -> Start {
    let resolution = Resolution(
      state.pointer(to: \.request).unsafelyUnwrapped, from: state.pointee.container,
      on: state.pointee.thread)
    state.pointee.resolution = resolution
    let work: Work
    switch resolution.lockFreeStep(into: output) {
    case .value: return .done
    case .transient(let reference):
      let registration = reference.takeRetainedValue()
      if registration.needsMainActor { try resolution.requireMainActor() }
      work = Work(registration: registration, maker: registration.maker)
    case .unregistered:
      guard let maker = resolution.defaultMaker else { return .unregistered }
      if state.pointee.request.defaults?.pointee.needsMainActor == true {
        try resolution.requireMainActor()
      }
      work = Work(registration: nil, maker: maker)
    case .undecided, .unbuilt:
      switch try resolution.nextStep(into: output) {
      case .done: return .done
      case .unregistered: return .unregistered
      case .call(let registration):
        work = Work(registration: registration, maker: resolution.maker(of: registration))
      case .build(let flight): work = self.work(for: flight, resolution)
      }
    }
    let frame = resolution.frame(
      for: work.registration.map(ObjectIdentifier.init), flight: work.flight)
    state.pointee.work = work
    if resolution.enclosing != nil, let fault = resolution.fault(entering: frame) {
      throw resolution.failure(fault)
    }
    state.pointee.frame = frame
    // An optional's payload lies at its own address.
    resolution.thread.frame = UnsafeMutableRawPointer(state.pointer(to: \.frame).unsafelyUnwrapped)
      .assumingMemoryBound(to: Frame.self)
    return .factory
  }

  private func work(for flight: Flight, _ resolution: Resolution) -> Work {
    guard let registration = flight.registration else {
      return Work(registration: nil, maker: nil, flight: flight)
    }
    return Work(
      registration: registration, maker: resolution.maker(of: registration), flight: flight,
      built: Built(state.pointee.request.valueType, registration: registration),
      binding: (resolution.enclosing?.depth ?? 0) < Build.shallowDepth
        ? flight.bindingForTasks : .none)
  }

  @inline(never)
  private func makeAtHome() throws { try Binding.with(homeBinding) { try make() } }

  private func make() throws {
    guard let maker, !isDecorating else { return try makeFromInner() }
    try maker(builder, argument, target)
  }

  /// A decorator and a property that holds its value each wrap another resolve.
  @inline(never)
  private func makeFromInner() throws {
    let inner = try innerJob().erasedValue()
    guard let maker else {
      state.pointee.work?.built = inner
      return
    }
    try maker(builder, inner.value, target)
    withExtendedLifetime(inner) {}
  }

  private func innerJob() throws -> Job {
    var inner = state.pointee.request
    inner.property = nil
    inner.isExact = true
    if let decorator = state.pointee.work?.registration, isDecorating {
      inner.target = .beneath(decorator: decorator)
    } else if state.pointee.request.property == nil {
      // The context has changed since the lookup, and the new one has no default.
      throw state.pointee.resolution.unsafelyUnwrapped.failure(.unregistered)
    }
    return Job(inner, from: builder)
  }

  @inline(__always)
  private func finish() {
    state.pointee.thread.frame = state.pointee.frame?.parent
    if state.pointee.work?.flight != nil { finishFlight() }
  }

  @inline(never)
  private func finishFlight() {
    guard let resolution = state.pointee.resolution, let flight = state.pointee.work?.flight,
      let built = state.pointee.work?.built
    else { return }
    built.hasValue = true
    let type = state.pointee.request.valueType
    if flight.registration == nil, let property = state.pointee.request.property {
      resolution.keep(built, from: flight, for: property).copy(type, to: output)
    } else {
      flight.land(with: built, type, to: output)
    }
    if flight.isKeyDefault { resolution.reportIfLive(flight.registration) }
  }

  @inline(never)
  private func fail(_ error: any Error) -> any Error {
    defer { end() }
    if let frame = state.pointee.frame { state.pointee.thread.frame = frame.parent }
    state.pointee.work?.flight?.abandon()
    return state.pointee.resolution?.failure(wrapping: error) ?? error
  }

  // Accessors, so that the copies which a debug build makes are gone before the factory runs.
  @inline(__always) private var maker: Maker? { state.pointee.work?.maker }
  @inline(__always) private var argument: UnsafeRawPointer? { state.pointee.request.argument }
  @inline(__always) private var target: UnsafeMutableRawPointer {
    state.pointee.work?.built?.value ?? output
  }
  @inline(__always) private var builder: Container {
    state.pointee.frame.unsafelyUnwrapped.build.container
  }
  @inline(__always) private var isDecorating: Bool {
    state.pointee.work?.registration?.role == .decorator
  }
  @inline(__always) private var isBoundToHome: Bool {
    if case .some(.some) = state.pointee.work?.binding { true } else { false }
  }
  private var homeBinding: Binding? { state.pointee.work?.binding.flatMap { $0 } }
}

extension Resolution {
  @inline(__always)
  fileprivate func maker(of registration: Registration?) -> Maker? {
    if let maker = registration?.maker { return maker }
    return defaultMaker
  }

  @inline(never)
  fileprivate func requireMainActor() throws {
    guard thread.isOnMainActor else { throw failure(.wrongIsolation) }
  }
}

extension Flight {
  /// A task that the factory starts may outlive the caller's overrides, so it inherits the
  /// container that will own the value instead of the caller's. Nil if the two cannot differ.
  fileprivate var bindingForTasks: Binding?? {
    guard let caller = Binding.current?.container else { return .none }
    if isKeyDefault {
      return caller === container
        ? .none : .some(container.unlessProcessRoot.map(Binding.container))
    }
    guard caller.layer.parentReference != nil, caller.layer.root === container.layer.root else {
      return .none
    }
    return .home(requiredHome)
  }
}
