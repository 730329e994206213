/// One request together with where it was made. It decides what to do; a `Job` does it.
struct Resolution {
  let request: UnsafePointer<Request>
  /// Kept alive by the caller, or by the enclosing build.
  let containerReference: Unmanaged<Container>
  let thread: ThreadState
  let enclosing: Build?
  private let ambient: Flight? = Flight.ambient

  var container: Container { containerReference.takeUnretainedValue() }

  @inline(__always)
  init(
    _ request: UnsafePointer<Request>, from written: Container?, on thread: ThreadState = .current
  ) {
    self.request = request
    self.thread = thread
    enclosing = Build.current(on: thread, ambient: ambient)
    let written = written.map(Unmanaged.passUnretained) ?? Container.processRootReference
    containerReference = request.pointee.isExact ? written : enclosing?.redirect(written) ?? written
  }

  /// Copies a cached value to `output`, or retains a transient's registration.
  @inline(__always)
  func lockFreeStep(into output: UnsafeMutableRawPointer) -> Glance {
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

  @inline(__always)
  var defaultMaker: Maker? {
    request.pointee.defaults?.pointee.maker(for: containerReference.peek { $0.layer.rootContext })
  }

  /// The frame for running a factory. A `flight` with no registration only tracks reads.
  @inline(__always)
  func frame(for source: ObjectIdentifier?, flight: Flight?) -> Frame {
    let isHolding = flight != nil && source == nil
    return Frame(
      parent: thread.frame, id: isHolding ? nil : request.pointee.read.id, source: source,
      step: isHolding ? .none : .request(request),
      build: Build(
        containerReference: flight.map { .passUnretained($0.container) } ?? containerReference,
        flightReference: flight.map(Unmanaged.passUnretained) ?? enclosing?.flightReference,
        depth: (enclosing?.depth ?? 0) + (request.pointee.startsStep && !isHolding ? 1 : 0),
        epoch: Serial.last))
  }

  /// Finds a cycle or a chain that is too deep. A factory that takes an argument may recurse.
  @inline(__always)
  func fault(entering frame: Frame) -> ResolutionError.Code? {
    guard frame.build.depth <= Build.depthLimit,
      frame.build.depth < Build.shallowDepth && request.pointee.startsStep
        || !thread.isStackNearlyFull
    else { return .tooDeep }
    guard request.pointee.argument == nil, let id = frame.id else { return nil }
    return frame.parent?.isBuilding(id, frame.source, in: frame.build.containerReference) == true
      ? .cycle : nil
  }
}
