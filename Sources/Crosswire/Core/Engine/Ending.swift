/// What is owed to one value when it goes.
struct Cleanup: @unchecked Sendable {
  let label: Label
  let teardown: ((Value) async throws -> Void)?
  var subscriptions: [@Sendable () -> Void]
  /// The current container of the teardown.
  let anchor: Anchor
  private let task = Locked<Task<[LifecycleError], Never>?>(nil)

  /// Two endings may owe it. The first runs it, and both wait.
  fileprivate func run(on value: Value?, within limit: TimeLimit) async -> [LifecycleError] {
    for cancel in subscriptions { cancel() }
    guard teardown != nil, let value else { return [] }
    let work = { @Sendable in try await anchor.asCurrent { try await teardown?(value) } }
    let start = { Task { await limit.perform("teardown", of: label, work) } }
    return await task.withLock { $0.filled(with: start()) }.value
  }
}

/// The teardowns that one change has made due. They run dependents first, past whatever fails or overruns.
final class Ending: @unchecked Sendable {
  typealias Due = (entry: Entry, cleanup: Cleanup, value: Value?, limit: TimeLimit)

  @TaskLocal private static var ofTask = Weak<Ending>()

  let serial = nextSerial()
  private var due: [Due] = []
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
    due.append((entry, cleanup, entry.value, limit))
    for store in cleanup.anchor.stores {
      if store.isRequest { store.owed[serial, default: []].append(due.last!) }
      hold(store)
    }
  }

  fileprivate func follow(_ endings: [UInt64: Ending]) {
    earlier.merge(endings.filter { $0.key < serial }) { known, _ in known }
  }

  func takeCharge(of store: Store) {
    follow(store.node.endings)
    due += store.owed.filter { $0.key != serial }.values.joined()
    ended.append(store)
    hold(store)
  }

  /// A request runs what the end of an outer container owes its values. The rest of that may be waiting for its task.
  private func waits(for other: Ending) -> Bool {
    guard let own = ended.first, own.isRequest else { return true }
    return other.ended.isEmpty || other.ended.contains { $0.depth >= own.depth }
  }

  private func hold(_ store: Store) {
    guard !held.has(store) else { return }
    held.append(store.held())
    for node in sequence(first: store.node, next: \.parent) { node.endings[serial] = self }
  }

  /// Puts each value after those that it was built from, or that its object has read since.
  private func sortDue() {
    var going = ended.flatMap(\.ownEntries) + departed.values.joined().map(\.entry)
    // An outer ending may have taken some of a request's values.
    let inside = ended.filter(\.isRequest).flatMap(\.insiders.objects)
    going += due.map(\.entry) + inside.compactMap { Engine.keep($0.entry) }
    let all = Entry.table(of: going)
    for entry in going.sorted(on: \.serial) {
      for read in Engine.keep(entry.anchor)?.entries(among: all) ?? [] { entry.depend(on: read) }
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
    let awaited = mayWait ? Engine.locked { earlier.values.filter(waits) } : []
    for ending in awaited { await ending.done.wait() }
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
        while let (_, cleanup, value, limit) = Engine.locked({ due.popLast() }) {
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
        Engine.keep(store.owed.removeValue(forKey: serial).map { Value($0) })
        store.letGo()
      }
      for used in exchange(&inputs, with: [:]).values { Engine.keep(used)?.endings[serial] = nil }
      Engine.keep(Value((held.take(), ended.take(), due.take(), earlier, departed)))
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
