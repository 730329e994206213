/// One factory call in progress, linked to the call that made it.
class Build: @unchecked Sendable {
  // Only the thread that runs the build changes it, before its factory starts.
  final let call: FactoryCall
  /// The nearest enclosing build that records its reads.
  final let outerFlight: Flight?
  /// Containers born after this were made inside the factory.
  final let epoch: UInt64 = Serial.last
  /// The task's home when the factory began. Another one means that the factory chose it.
  final var entryHome: ObjectIdentifier?
  private let depth: Int
  private let nesting: Int
  private var hops = false

  final var extras: Extras?

  /// What few builds need. The engine lock guards it.
  final class Extras {
    /// On an outermost build: the values of the `.graph` scope, by registration and container.
    var graph: [DependencyID: HeldValue] = [:]
    /// What `afterBuilding` was given, or the value of a follower.
    var unfinished: Value?
    var followers: [(Flight, Flight.Landing)] = []
    var span: Trace.Span?
  }

  final var requiredExtras: Extras {
    let extras = extras ?? Extras()
    self.extras = extras
    return extras
  }

  @inline(__always)
  init(_ call: consuming FactoryCall) {
    outerFlight = call.parent?.recorder
    depth = (call.parent?.depth ?? 0) + (call.startsStep ? 1 : 0)
    nesting = (call.parent?.nesting ?? 0) + 1
    entryHome = Home.current.map(ObjectIdentifier.init)
    self.call = call
  }

  final var parent: Build? { call.parent }
  final var label: Label { call.label }
  final var site: CallSite { call.site }
  final var container: Container { call.container }

  /// The build that records what this one reads.
  final var recorder: Flight? { self as? Flight ?? outerFlight }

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
      guard call.mayHop else { return .wrongIsolation }
      hops = true
    }
    guard parent != nil else { return nil }
    // Finding the stack's bounds is slow, so a shallow graph never asks.
    if depth > PathStep.limit || nesting > 24 && ThreadRecord.current.isStackNearlyFull {
      return .tooDeep
    }
    return mayRepeatAnOuterBuild && repeatsAnOuterBuild ? .cycle : nil
  }

  /// Called under the engine lock, once it is certain that the factory will run.
  func takeOff() {}

  /// A factory that takes an argument may recurse.
  var mayRepeatAnOuterBuild: Bool { call.startsStep && call.argument == nil }

  private var repeatsAnOuterBuild: Bool {
    var next = parent
    while let outer = next {
      if outer.call.source === call.source, outer.label.id == label.id,
        outer.container === container,
        outer.call.startsStep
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
    let loan = ThreadRecord.current.lend(self, to: ThreadRecord.buildSlot)
    defer {
      loan.end()
      withExtendedLifetime(self) {}
      if !Counter.tracers.isZero { Trace.end(self, .built) }
    }
    do {
      return try needsInput ? finish(fetchInput()) : maker.call(container, argument)
    } catch {
      throw failure(wrapping: error)
    }
  }

  // In a debug build, each use of `call` would put a copy of it in the frame of `run`.
  private var needsInput: Bool { hops || call.inner != nil }
  private var maker: Maker { call.maker! }
  private var argument: Value? { call.argument }

  private func finish<T>(_ input: (value: Value, isResult: Bool)) throws -> T {
    input.isResult ? input.value.read() : try maker.call(container, input.value)
  }

  @inline(never)
  private func fetchInput() throws -> (Value, isResult: Bool) {
    guard hops else { return (try call.inner!.value(in: container), call.maker == nil) }
    func open<T>(_: T.Type) throws -> Value { Value(try run() as T) }
    hops = false
    return (try MainActorErrand.run { try _openExistential(self.label.valueType, do: open) }, true)
  }
}

extension ThreadRecord {
  static var buildSlot: Slot<Build> { Slot(index: 0) }

  /// The innermost factory call on this thread. The frame that runs it keeps it alive.
  var build: Build? { self[Self.buildSlot] }

  /// Runs `body` as a part of `build`, or of none.
  func working<Result>(for build: Build?, _ body: () -> Result) -> Result {
    let loan = lend(build, to: Self.buildSlot)
    defer { withExtendedLifetime(build, loan.end) }
    return body()
  }

  func isRunning(_ build: Build) -> Bool { holds(build, in: Self.buildSlot) }

  /// No build or bootstrap encloses the caller.
  @inline(__always)
  var isIdle: Bool {
    isEmpty(0) && isEmpty(1) && (Counter.asyncBuilds.isZero || Flight.ofCurrentTask == nil)
  }
}
