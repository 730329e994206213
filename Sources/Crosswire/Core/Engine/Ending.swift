/// What is owed to one value when it goes.
struct Cleanup: @unchecked Sendable {
  let label: Label
  let teardown: ((Value) async throws -> Void)?
  var subscriptions: [@Sendable () -> Void]
  /// The current container of the teardown.
  let anchor: Anchor
  fileprivate let done = Signal()

  fileprivate func run(on value: Value?, within limit: TimeLimit) async -> [LifecycleError] {
    defer { done.fire() }
    for cancel in subscriptions { cancel() }
    guard teardown != nil, let value else { return [] }
    return await limit.perform("teardown", of: label) {
      try await anchor.asCurrent { try await teardown?(value) }
    }
  }
}

/// The teardowns that one change has made due. They run dependents first, past whatever fails or overruns.
final class Ending: @unchecked Sendable {
  @TaskLocal private static var ofTask = Weak<Ending>()

  let serial = nextSerial()
  private var due: [(entry: Entry, cleanup: Cleanup, value: Value?)] = []
  /// Those that have run too.
  private var cleanups: [Cleanup] = []
  var modules: [(registry: ModuleRegistry, anchor: Anchor)] = []
  /// Their values stay until it is done, and the endings of the containers above them wait for it.
  private var held: [Store] = []
  private(set) var ended: [Store] = []
  /// What must be over before its teardowns begin.
  private var earlier: [UInt64: Ending] = [:]
  /// What its values were built from.
  private var inputs: [UInt64: Entry] = [:]
  /// The values that went with the same change, which the objects being torn down may still read.
  var departed: [DependencyID: [(entry: Entry, value: Value)]] = [:]
  /// The async builds of what has ended. They finish before its teardowns begin.
  var builds: [Build] = []
  /// Its maker will run it, so it needs no task of its own.
  fileprivate var isAwaited = false
  fileprivate let limit = TimeLimit()
  private let done = Signal()

  /// The ending whose teardown the task is part of. It needs no lock.
  static var current: Ending? {
    Counter.asyncWork.isZero ? nil : ofTask.object.flatMap { $0.done.isFired ? nil : $0 }
  }

  /// Takes over the value's teardown. An earlier ending may still be at work on one of its dependents.
  func add(_ entry: Entry) {
    follow(entry.endings)
    var pending = entry.inputs.compactMap(\.entry)
    while let input = pending.popLast() {
      guard inputs.updateValue(input, forKey: input.serial) == nil else { continue }
      input.endings[serial] = self
      if input.state != .live { pending += input.inputs.compactMap(\.entry) }
    }
    guard let cleanup = entry.cleanup.take() else { return }
    due.append((entry, cleanup, entry.value))
    cleanups.append(cleanup)
    cleanup.anchor.stores.forEach(hold)
  }

  /// What a later ending waits for. One inside a container that this ends waits only for its own values'
  /// teardowns, since the others may be waiting for its task.
  private func signals(for later: Ending) -> [Signal] {
    let isOuter = ended.contains { $0.depth < later.ended.first?.depth ?? 0 }
    guard isOuter else { return [done] }
    return cleanups.filter { $0.anchor.stores.contains(where: later.ended.has) }.map(\.done)
  }

  fileprivate func follow(_ endings: [UInt64: Ending]) {
    earlier.merge(endings.filter { $0.key < serial }) { known, _ in known }
  }

  func takeCharge(of store: Store) {
    follow(store.node.endings)
    ended.append(store)
    hold(store)
  }

  private func hold(_ store: Store) {
    guard !held.has(store) else { return }
    held.append(store.held())
    for node in sequence(first: store.node, next: \.parent) { node.endings[serial] = self }
  }

  /// Puts each value after those that it was built from, or that its object has read since.
  private func sortDue() {
    let going = ended.flatMap(\.ownEntries) + departed.values.joined().map(\.entry)
    let byID = Dictionary(grouping: going, by: \.id)
    for entry in going.sorted(on: \.serial) {
      for read in Engine.keep(entry.anchor)?.seen.flatMap({ byID[$0] ?? [] }) ?? []
      where read.depth <= entry.depth || entry.known.contains(read.rank) { entry.depend(on: read) }
    }
    var (pending, places) = (due.map(\.entry).sorted { ~$0.serial }, [UInt64: Int]())
    while let entry = pending.popLast() {
      let inputs = entry.state == .live ? [] : entry.inputs.compactMap(\.entry)
      let next = inputs.filter { places[$0.serial] == nil }
      if next.isEmpty { places[entry.serial] = places[entry.serial] ?? places.count }
      if !next.isEmpty { pending += [entry] + next }
    }
    due = due.sorted { places[$0.entry.serial]! }
  }

  // MARK: With no lock

  func begin() {
    for module in modules { module.registry.halt() }
    for cancel in Engine.locked({ due.flatMap(\.cleanup.subscriptions) }) { cancel() }
    guard !isAwaited else { return }
    let mustWait = Engine.locked { !earlier.isEmpty || due.contains { $0.cleanup.teardown != nil } }
    guard mustWait || !modules.isEmpty || !builds.isEmpty else { return finish() }
    Task { finish(keeping: await run()) }
  }

  fileprivate func run() async -> [LifecycleError] {
    // What a teardown or a factory ends and awaits does not wait for other endings, which may be waiting for it.
    let mayWait = !isAwaited || Self.current == nil && Build.current == nil
    let signals = Engine.locked { earlier.values.flatMap { $0.signals(for: self) } }
    for signal in signals where mayWait { await signal.wait() }
    var faults: [LifecycleError] = []
    for build in builds {
      faults += await limit.perform("factory", of: build.label, build.waitUntilDone)
    }
    _ = Engine.locked { builds.take() }
    Counter.asyncWork.add(1)
    defer { Counter.asyncWork.add(-1) }
    await Self.$ofTask.withValue(Weak(object: self)) {
      await Build.$ofTask.withValue(Weak()) {
        // Those of its scopes come later in the list, and may require its own.
        for (own, at) in modules.reversed() { faults += await own.stop(in: at, within: limit) }
        Engine.locked(sortDue)
        // A teardown may build further values, which come next.
        while let (_, cleanup, value) = Engine.locked({ due.popLast() }) {
          faults += await cleanup.run(on: value, within: limit)
        }
      }
    }
    return faults
  }

  fileprivate func finish(keeping faults: [LifecycleError] = []) {
    Engine.locked {
      // They go to the nearest container that may still be asked. One that never is must not pile them up.
      let owners = held.compactMap { Engine.keep($0.node.container) }
      let node = owners.first { $0.kind != .request && $0.kind != .override }?.node
      if let node, node.faults.count < 100 { node.faults += faults }
      for store in held {
        for node in sequence(first: store.node, next: \.parent) { node.endings[serial] = nil }
        store.letGo()
      }
      for used in exchange(&inputs, with: [:]).values { Engine.keep(used)?.endings[serial] = nil }
      for cleanup in cleanups { cleanup.done.fire() }
      Engine.keep(
        Value((held.take(), ended.take(), due.take(), cleanups.take(), earlier, departed)))
      (earlier, departed) = ([:], [:])
    }
    done.fire()
  }
}

extension Container {
  /// Runs `detach` under the lock, and waits for all the teardowns that this container is owed. Before
  /// that, it may stop the modules while the container still serves them.
  /// The optimizer would copy it for each closure.
  @_optimize(none) package final nonisolated(nonsending) func end(
    within limit: TimeLimit = TimeLimit(), draining: Bool, _ detach: () -> Void
  ) async -> [LifecycleError] {
    var faults: [LifecycleError] = []
    for modules in draining ? Engine.locked({ store.withScopes.compactMap(\.modules) }) : [] {
      faults += await modules.stop(in: self, within: limit)
    }
    let (ending, node): (Ending?, Node) = Engine.locked {
      self.node.passGate()
      let node = store.node
      if !node.endings.isEmpty { Engine.requiredEnding.follow(node.endings) }
      // The endings of a child or a scope may have its parent's teardowns too.
      let hurries = draining && parent == nil
      for old in node.endings.values where hurries { old.limit.seconds = limit.seconds }
      detach()
      guard let ending = Engine.shared.ending else { return (nil, node) }
      (ending.isAwaited, ending.limit.seconds) = (true, limit.seconds)
      return (ending, node)
    }
    faults += await ending?.run() ?? []
    ending?.finish()
    return faults + Engine.locked { node.faults.take() }
  }
}
