internal import CCrosswire

/// One attempt to load one module, and its life until it stops. The engine lock guards its variables.
final class ModuleRun: @unchecked Sendable {
  enum Phase {
    case starting
    case started(LoadedModule, order: UInt64)
    case failed(LifecycleError)
    case stopped
  }

  /// Weak, because a task that `start` begins keeps it for as long as it runs.
  private struct Reference {
    weak var run: ModuleRun?
  }

  @TaskLocal private static var reference: Reference?

  let module: any DependencyModule.Type
  let requirements: [ModuleRun]
  /// Its place in the plan, which orders its contributions and decorators.
  let ticket: UInt64 = Serial.next()
  let layerID: ObjectIdentifier
  /// Fires when it leaves `starting`.
  let settled: Signal = Signal()
  /// Fires when nothing is left of it.
  let gone: Signal = Signal()
  private(set) var phase = Phase.starting
  /// How many loads in progress need it.
  var claims = 0
  var isWantedByChild = false
  /// A load that needed it has succeeded, so no failure takes it back.
  private(set) var isKept = false
  /// The runs that its `start` is waiting for, besides its requirements.
  var awaited: [ModuleRun] = []
  private(set) var registeredIDs: Set<DependencyID> = []
  private var replaced: [Registration] = []
  private var cleanups: [@Sendable () -> Void] = []
  private var task: Task<Void, Never>?

  init(_ module: any DependencyModule.Type, requirements: [ModuleRun], in layer: Layer) {
    self.module = module
    self.requirements = requirements
    layerID = ObjectIdentifier(layer)
  }

  var name: String { "\(module)" }

  var started: (module: LoadedModule, order: UInt64)? {
    if case .started(let module, let order) = phase { (module, order) } else { nil }
  }

  var isStarting: Bool { if case .starting = phase { true } else { false } }

  var failure: LifecycleError? {
    switch phase {
    case .failed(let error): error
    case .stopped: .interrupted(name)
    default: nil
    }
  }

  /// The run whose `register` or `start` the task is in. The caller holds the engine lock.
  static var starting: ModuleRun? { reference?.run.flatMap { $0.isStarting ? $0 : nil } }

  static func starting(in layer: Layer) -> ModuleRun? {
    starting.flatMap { $0.layerID == ObjectIdentifier(layer) ? $0 : nil }
  }

  /// The caller holds the engine lock.
  func note(_ registration: Registration, replacing old: Registration?) {
    registeredIDs.insert(registration.id)
    if let old, old.details?.module !== self, !isKept { replaced.append(old) }
  }

  /// The caller holds the engine lock.
  func keep(_ trash: inout Trash) {
    isKept = true
    for registration in replaced { trash.add(registration) }
    replaced = []
  }

  // MARK: Starting

  /// Starts it once its requirements have, and `previous`, an earlier run of the module, is gone.
  func launch(in container: Container, after previous: ModuleRun?) {
    let task = Task {
      await previous?.gone.wait()
      let outcome = await Flight.$ambientReference.withValue(nil) { await start(in: container) }
      EngineLock.hold { if isStarting { phase = outcome } }
      settled.fire()
    }
    EngineLock.hold { self.task = task }
  }

  private func start(in container: Container) async -> Phase {
    for requirement in requirements {
      await requirement.settled.wait()
      if let failure = EngineLock.hold({ requirement.failure }) { return .failed(failure) }
    }
    guard !Task.isCancelled else { return .failed(.interrupted(name)) }
    let (date, instant) = (cw_wall_clock_seconds(), cw_monotonic_seconds())
    do {
      try await Self.$reference.withValue(Reference(run: self)) {
        try await container.asCurrent {
          container.atomically { module.register(in: container) }
          try await module.start(in: container)
        }
      }
    } catch {
      return .failed(
        Task.isCancelled && error is CancellationError
          ? .interrupted(name) : .startFailed(name, error))
    }
    let loaded = LoadedModule(
      type: module, startedAt: date, startDuration: cw_monotonic_seconds() - instant)
    return .started(loaded, order: Serial.next())
  }

  func cancelStart() { EngineLock.hold { task }?.cancel() }

  // MARK: Ending

  /// Ends what was tied to the module, such as its subscriptions.
  func cleanUp() {
    let cleanups = EngineLock.hold {
      if failure == nil { phase = .stopped }
      defer { self.cleanups = [] }
      return self.cleanups
    }
    for cleanup in cleanups { cleanup() }
  }

  /// Removes its registrations, and puts back those that they replaced.
  func takeBackRegistrations(from layer: Layer) {
    EngineLock.change { trash in
      layer.closeToReaders()
      let restorable = replaced.filter {
        layer.provider($0.id).map { $0.details?.module === self } ?? true
      }
      for id in registeredIDs { layer.remove(id, &trash) { $0.details?.module === self } }
      for registration in restorable where registration.details?.module?.failure == nil {
        registration.isRetired = false
        layer.add(registration, &trash)
      }
      for registration in replaced { trash.add(registration) }
      replaced = []
      layer.reopenToReaders()
    }
  }

  func add(_ cleanup: @escaping @Sendable () -> Void) {
    if failure == nil { cleanups.append(cleanup) }
  }
}

/// Runs `cleanup` when what the caller works for ends: the module or child container of the cached
/// value being built, or else the module that is starting.
package func whenCurrentModuleStops(_ cleanup: @escaping @Sendable () -> Void) {
  let building = Build.withCurrent { build in
    build?.flight.flatMap { sequence(first: $0, next: \.parent).first { $0.registration != nil } }
  }
  EngineLock.hold {
    if let building { building.cleanups.append(cleanup) } else { ModuleRun.starting?.add(cleanup) }
  }
}

extension Container {
  /// As `withCurrent`, but objects made for the process's root stay free to follow their readers.
  final func asCurrent(_ operation: () async throws -> Void) async rethrows {
    try await Binding.with(unlessProcessRoot.map(Binding.container), operation)
  }
}
