/// One factory call in progress, linked to the call that made it.
class Build: @unchecked Sendable {
  /// Deep enough for any real graph, and shallow enough for a 512 KiB stack in a debug build.
  static var depthLimit: Int { 200 }

  // Only the thread that runs the build changes it, before its factory starts.
  final let parent: Build?
  /// The nearest enclosing build that records its reads.
  final let outerFlight: Flight?
  final let label: Label
  final let site: CallSite
  /// Where its factory resolves.
  final let container: Container
  /// Containers born after this were made inside the factory.
  final let epoch: UInt64 = Serial.last
  final let mayHop: Bool
  /// The task's home when the factory began. Another one means that the factory chose it.
  @exclusivity(unchecked) final var entryHome: ObjectIdentifier?
  /// False where the build is only a part of the step before it.
  final let startsStep: Bool
  /// Tells apart the decorators and contributions that share an id.
  private let source: ObjectIdentifier?
  private let maker: Maker?
  /// The resolve that a decorator, or a property that holds its value, wraps.
  private let inner: StoredRequest?
  /// The run-time argument, or the value of `inner`.
  @exclusivity(unchecked) private var input: Value?
  private let depth: Int
  private let nesting: Int
  @exclusivity(unchecked) private var hops = false
  /// Set where `parent` runs on another thread or in a task. This thread was then in `interrupted`.
  @exclusivity(unchecked) private var isOutermostOnThread = false
  @exclusivity(unchecked) private var interrupted: Build?

  @exclusivity(unchecked) final var extras: Extras?

  /// What few builds need. The engine lock guards it.
  final class Extras {
    /// On an outermost build: the values of the `.graph` scope, by registration and container.
    var graph: [DependencyID: HeldValue] = [:]
    /// What `afterBuilding` was given.
    var unfinished: Value?
    var span: Trace.Span?
  }

  final var requiredExtras: Extras {
    let extras = extras ?? Extras()
    self.extras = extras
    return extras
  }

  /// A build that nothing encloses, and that takes no input.
  @inline(__always)
  init(
    _ label: consuming Label, at site: CallSite, in container: Container, maker: consuming Maker?,
    source: Registration?
  ) {
    (self.label, self.site, self.container, self.maker) = (label, site, container, maker)
    (parent, outerFlight, inner, mayHop) = (nil, nil, nil, false)
    (startsStep, depth, nesting) = (true, 1, 1)
    self.source = source.map(ObjectIdentifier.init)
    entryHome = Home.current.map(ObjectIdentifier.init)
  }

  /// With no `maker`, the build passes on the value of the same request made by no property.
  init(
    _ request: borrowing Request, _ caller: Caller, in builder: Container? = nil, maker: Maker?,
    source: Registration?
  ) {
    parent = caller.build
    outerFlight = caller.build?.recorder
    label = request.label
    site = request.site
    container = builder ?? caller.container
    mayHop = request.mayHop(caller)
    entryHome = Home.current.map(ObjectIdentifier.init)
    let isHolding = maker == nil && source == nil
    startsStep = request.startsStep && !isHolding
    self.source = source.map(ObjectIdentifier.init)
    self.maker = maker
    let wrapsAnother = isHolding || source?.role == .decorator
    inner = wrapsAnother ? request.inner(beneath: source) : nil
    input = request.argument
    depth = (parent?.depth ?? 0) + (startsStep ? 1 : 0)
    nesting = (parent?.nesting ?? 0) + 1
  }

  /// The build that records what this one reads.
  var recorder: Flight? { outerFlight }

  /// The build that encloses the caller. That of an async factory is found through its task.
  static func current(on thread: ThreadRecord) -> Build? {
    thread.build ?? (Counter.asyncBuilds.isZero ? nil : Flight.ofCurrentTask)
  }

  /// Where a resolve on `written` goes: to the building container, if the two are in one line.
  final func redirect(_ written: Container) -> Container {
    guard written !== container else { return written }
    if let side = written.sideRoot, container.original?.sideRoot === side { return container }
    let (layer, building) = (written.layer, container.layer)
    let isInLine =
      building.descends(from: layer) || layer.birth <= epoch && layer.descends(from: building)
    return isInLine ? container : written
  }

  /// The container that is current for code inside the factory.
  final var currentContainer: Container {
    Home.current.map(ObjectIdentifier.init) == entryHome ? container : redirect(.current)
  }

  /// Why the factory must not run, if there is a reason.
  final func prepare(needsMainActor: Bool) -> ResolutionError.Code? {
    if needsMainActor, !ThreadRecord.current.isOnMainActor {
      guard mayHop else { return .wrongIsolation }
      hops = true
    }
    guard parent != nil else { return nil }
    // Finding the stack's bounds is slow, so a shallow graph never asks.
    if depth > Self.depthLimit || nesting > 24 && ThreadRecord.current.isStackNearlyFull {
      return .tooDeep
    }
    return mayRepeatAnOuterBuild && repeatsAnOuterBuild ? .cycle : nil
  }

  /// Called under the engine lock, once it is certain that the factory will run.
  func takeOff() {}

  /// A factory that takes an argument may recurse.
  var mayRepeatAnOuterBuild: Bool { startsStep && input == nil }

  private var repeatsAnOuterBuild: Bool {
    var next = parent
    while let outer = next {
      if outer.source == source, outer.label.id == label.id, outer.container === container,
        outer.startsStep
      {
        return true
      }
      next = outer.parent
    }
    return false
  }

  // MARK: Running the factory

  /// Runs the factory, and returns the value to hand out.
  func deliver<T>() throws -> T { try run() }

  /// The one place where a synchronous factory is called. It is on the stack once for each level of
  /// a graph, so all else is in functions that have returned by then.
  final func run<T>() throws -> T {
    defer { leave() }
    do {
      guard try enter() else { return passedOn() }
      return try maker!.call(container, input)
    } catch {
      throw failure(wrapping: error)
    }
  }

  /// False if `input` is the result, and there is no factory to call here.
  @inline(__always)
  private func enter() throws -> Bool {
    let thread = ThreadRecord.current
    isOutermostOnThread = !thread.isRunning(parent)
    if isOutermostOnThread { interrupted = thread.build }
    thread.build = self
    return hops || inner != nil ? try fetchInput() : true
  }

  @inline(__always)
  private func leave() {
    let thread = ThreadRecord.current
    if isOutermostOnThread { thread.build = interrupted } else { thread.build = parent }
    withExtendedLifetime(self) {}
    if !Counter.tracers.isZero { Trace.end(self, .built) }
  }

  @inline(never)
  private func fetchInput() throws -> Bool {
    guard !hops else { return try runOnMainActor() }
    input = try inner!.request.step(in: container).erasedValue(of: label.valueType)
    return maker != nil
  }

  private func passedOn<T>() -> T { input!.read() }

  @inline(never)
  private func runOnMainActor() throws -> Bool {
    func open<T>(_: T.Type) throws -> Value { Value(try run() as T) }
    let saved = (isOutermostOnThread, interrupted)
    defer { (isOutermostOnThread, interrupted) = saved }
    hops = false
    input = try MainActorErrand.run { try _openExistential(self.label.valueType, do: open) }
    return false
  }
}

extension Request {
  @inline(never)
  fileprivate func inner(beneath decorator: Registration?) -> StoredRequest {
    var inner = copy(detour: detour)
    (inner.property, inner.isExact, inner.mayBeAbsent) = (nil, true, false)
    if let decorator {
      inner.detour = Detour(
        beneath: decorator, awaited: detour?.awaited, takesOutcome: detour?.takesOutcome == true)
    }
    return StoredRequest(inner)
  }
}
