/// One factory call in progress, linked to the call that made it. It records what the factory reads, which
/// decides the store that will own the value, and meanwhile it is what other threads wait for.
package final class Build: AtomicWord, @unchecked Sendable {
  /// Weak, because a task that an async factory starts keeps it for as long as it runs.
  @TaskLocal static var ofTask = Weak<Build>()

  let label: Label
  let site: CallSite
  /// The container that was asked.
  let container: Container
  let chain: Chain
  let parent: Build?
  let lifetime: Lifetime
  let entry: Entry
  let begunAt = nextSerial()

  // These are set before the factory runs.
  var registration: Registration?
  /// With none, the build passes on the value of `inner`.
  var maker: Maker?
  var argument: Value?
  /// The resolve that a decorator, or a property that holds its value, wraps.
  var inner: ((Container) throws -> Value)?
  var property: Property?
  var teardown: ((Value) async throws -> Void)?
  /// Set if the outermost caller can wait: the async builds that it has waited for.
  var awaited: AwaitedBuilds?
  /// False where the build is only a part of the step before it.
  var startsStep = true
  /// Its value is one of the `.graph` scope.
  var isInGraph = false
  /// It resolves along the same stores as its parent.
  var sharesChain = false
  var depth = (steps: 0, calls: 0)
  /// The task's binding when the factory began. Another one means that the factory chose a container.
  var binding = TaskBinding.current.map(ObjectIdentifier.init)
  /// The task that calls an async factory, as against those that the factory starts.
  var task: Int?
  /// Only the thread that runs the factory makes it.
  var ownAnchor: Anchor?

  /// Its word is set along with this.
  var outcome: Result<Value, any Error>?
  var isCommitted = false
  /// Its value, before that is kept: see `afterBuilding`.
  var early: Value?
  /// The builds that are committed with it, since they hold each other's values.
  var group: BuildGroup?
  /// While its factory is in other code's callbacks, what they read is not its own.
  var interruptions = 0
  var subscriptions: [@Sendable () -> Void] = []
  /// On an outermost build: the builds of the `.graph` scope that have ended.
  var graph: [Build] = []
  /// Set while the trace is timing it.
  var span: (event: TraceEvent, start: Double)?
  /// The waits that hold it up, and what those who wait for it listen to.
  var waits: [Wait] = []
  var news: Signal?

  init(_ step: PathStep, _ lifetime: Lifetime, _ entry: Entry, in asked: Container, _ own: Chain) {
    (label, site, self.lifetime, self.entry) = (step.label, step.site, lifetime, entry)
    (container, chain, parent) = (asked, own, Self.current)
  }

  // MARK: With no lock

  /// The build that encloses the caller. That of an async factory is found through its task.
  static var current: Build? {
    ThreadRecord.current[slot]
      ?? (Counter.asyncWork.isZero ? nil : ofTask.object.flatMap { $0.word == 0 ? $0 : nil })
  }

  /// The same, unless its factory is in a callback or has made another container current.
  static var governing: Build? {
    guard let build = current, build.interruptions == 0 else { return nil }
    return build.binding == TaskBinding.current.map(ObjectIdentifier.init) ? build : nil
  }

  static var slot: ThreadRecord.Slot<Build> { .init(index: 0) }

  /// Runs `body` as a part of `build`, or of none.
  static func working<T>(for build: Build?, _ body: () -> T) -> T {
    ThreadRecord.current.with(build, in: slot, body)
  }

  /// The resolves in progress, outermost first.
  package static var path: [PathStep] {
    let steps = current?.enclosing.filter(\.startsStep).reversed().map { ($0.label, $0.site) } ?? []
    return (ThreadObserver.current?.path ?? []) + steps
  }

  /// It and the builds around it, innermost first.
  var enclosing: some Sequence<Build> { sequence(first: self) { $0.parent } }
  var outermost: Build { parent?.outermost ?? self }
  /// It, or the nearest build around it that the trace is timing.
  var traced: Build? { enclosing.first { $0.span != nil } }
  /// It, or the nearest build around it whose value is kept.
  var kept: Build? { enclosing.first { $0.lifetime != .transient } }
  var isAsync: Bool { entry.isAsync }
  var isKeyDefault: Bool { registration?.role == .fallback && label.id.style == .key }
  var isForCache: Bool { lifetime != .transient && registration != nil }
  var value: Value? { try? outcome?.get() }

  /// What its factory is given, and what the objects that it makes are tied to.
  var home: Container {
    if let ownAnchor { return ownAnchor }
    if lifetime == .transient, sharesChain, let parent { return parent.home }
    if lifetime == .transient, !chain.contains(where: \.isAttached) { return container }
    ownAnchor = Anchor(
      for: self, isKeyDefault ? .everybody : lifetime == .singleton ? .nobody : .children)
    return ownAnchor!
  }

  // MARK: Recording, under the lock

  /// Makes `store` the owner so far, where others can find the build.
  func place(in store: Store?) {
    if isForCache, let old = entry.owner {
      if let index = old.builds.lastIndex(where: { $0 === self }) { old.builds.remove(at: index) }
      announce()
    }
    guard let store else { return }
    (entry.owner, entry.rank) = (store, store.rank)
    if isForCache { store.builds.append(self) }
  }

  /// Counts an input as use by this build. `reader` is where it was looked up.
  func record(_ first: Input, along reader: Chain) {
    guard outcome == nil, interruptions == 0, reader.family === chain.family else { return }
    guard !reader.isSame(as: chain) else { return add(first) }
    // What a store that this build cannot see has answered, nothing that it can see will change.
    var (pending, visited) = ([first], Set<UInt64>())
    while let input = pending.popLast() {
      let isSeen = input.rank == 0 || chain.store(ranked: input.rank) != nil
      if isSeen { add(input.read.map(chain.input) ?? Input(rank: input.rank)) }
      guard let used = input.entry, visited.insert(used.serial).inserted else { continue }
      if chain.sees(used) {
        add(Input(entry: used))
      } else if used.retention != .always {
        pending += used.inputs
      }
    }
  }

  func add(_ input: Input) {
    // A loop in a factory must not pile up the same input.
    let (last, id) = (entry.inputs.last, input.read?.id)
    if last?.entry === input.entry, last?.rank == input.rank, last?.read?.id == id { return }
    entry.inputs.reserveCapacity(4)
    entry.inputs.append(input)
    guard chain.count > 1 || news != nil else { return }
    announce()
    for store in chain where entry.retention != .always && store.supplies(input) { use(store) }
  }

  /// The builds around it will be that store's too, and others should not wait for them to find out.
  private func use(_ store: Store) {
    if !entry.sources.contains(store.rank) { entry.sources.append(store.rank) }
    for build in enclosing {
      let mayMove = build.outcome == nil && build.lifetime != .singleton
      guard mayMove, store.rank > build.entry.rank else { break }
      build.place(in: store)
      guard build.sharesChain else { break }
    }
  }
}

/// The async builds that one `resolveAsync` has waited for. Their values will do for it even if they were
/// evicted meanwhile, so that it ends however often their inputs change.
final class AwaitedBuilds: @unchecked Sendable { var all: [Build] = [] }
