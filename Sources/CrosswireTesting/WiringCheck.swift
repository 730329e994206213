import Crosswire

/// The work of `verifyWiring`.
@MainActor
final class WiringCheck {
  private let sandbox: Container
  private let unread: Locked<[ThreadObserver.Property]>
  private var faults: [String: (message: String, length: Int)] = [:]
  private var hasFaultyProperty = false

  init(of container: Container) {
    let unread = Locked<[ThreadObserver.Property]>([])
    self.unread = unread
    sandbox = container.sandbox(
      launchingTasksWith: GuardedThread.taskLauncher { property in
        unread.withLock { $0.append(property) }
      })
  }

  func run(entryPoints: @escaping () -> Void) async -> [String] {
    let trials = sandbox.trials
    // First, so that the synchronous factories can use their values.
    await build(trials.filter(\.isAsync))
    for trial in trials where !trial.isAsync { attempt { [sandbox] in try trial.run(in: sandbox) } }
    attempt(body: entryPoints)
    // A transient's property may make another such transient, so each property is read once.
    var seen: Set<String> = []
    while let property = unread.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) {
      if seen.insert(property.identity).inserted { attempt(reading: property, body: property.read) }
    }
    // A teardown that read a faulty property would stop the process.
    if hasFaultyProperty { sandbox.reset() } else { await sandbox.shutdown() }
    return faults.values.map(\.message).sorted()
  }

  /// One that needs another's value is tried again after the rest, as the app may build it later.
  private func build(_ trials: [Container.Trial]) async {
    var early: [(trial: Container.Trial, error: ResolutionError)] = []
    for trial in trials {
      do { try await trial.runAsync(in: sandbox) } catch let error as ResolutionError
        where error.code == .notBuiltYet
      {
        early.append((trial, error))
      } catch {
        note("\(error)", error as? ResolutionError)
      }
    }
    guard early.count == trials.count else { return await build(early.map(\.trial)) }
    for (_, error) in early { note("\(error)", error) }
  }

  private func attempt(
    reading property: ThreadObserver.Property? = nil, body: @escaping () throws -> Void
  ) {
    let failure = GuardedThread.run(in: sandbox, reading: property, body: body) {
      [unread] property in
      unread.withLock { $0.append(property) }
    }
    guard let failure else { return }
    if property != nil { hasFaultyProperty = true }
    note(failure.message, failure.error)
  }

  /// Keeps one report for each cause: the one with the longest path, which shows the most.
  private func note(_ message: String, _ error: ResolutionError?) {
    let cause = error?.cause ?? message
    let length = error?.path.count ?? 0
    if length > faults[cause]?.length ?? -1 { faults[cause] = (message, length) }
  }
}
