/// What a bootstrap or a loading module has registered, so that a failure can take it back.
final class Journal: @unchecked Sendable {
  /// Its place in the order of work, which also sorts a module's contributions and decorators.
  let serial = nextSerial()
  /// For a bootstrap: the module that is running it.
  let module: Journal?
  /// For a module: its type, and the container that it loads into.
  private let owner: (type: Any.Type, node: Node)?
  var steps: [(store: Store, added: Registration, replaced: Registration?)] = []
  /// Evicted, but not torn down until no failure can bring them back.
  private var suspended: [Entry] = []
  /// The subscriptions of a module.
  var subscriptions: [@Sendable () -> Void] = []
  var isStarting = false
  /// A module's own record of it.
  weak var run: ModuleRun?

  init(inside module: Journal?) { (self.module, owner) = (module, nil) }
  init(ofModule type: Any.Type, in node: Node) { (module, owner) = (nil, (type, node)) }

  var isForModule: Bool { owner != nil || module != nil }

  /// The module whose `register` or `start` the task is in, if it loads into this store.
  static func module(loadingInto store: Store) -> Journal? {
    Work.startingModule.flatMap {
      $0.owner?.node === store.node && !store.node.isAutoRegistering ? $0 : nil
    }
  }

  func adopt(_ registration: Registration) {
    registration.order = serial
    if registration.id.name == nil { Engine.shared.modules[registration.id] = owner?.type }
  }

  /// A bootstrap keeps all that it evicts. Much can change while a module starts, so that keeps only the
  /// values that may not, or cannot, be built again.
  func suspend(_ entry: Entry) -> Bool {
    let isIrreplaceable = entry.isAsync || entry.retention == .always
    guard entry.serial < serial, owner == nil || isIrreplaceable else { return false }
    suspended.append(entry)
    return true
  }

  func commit(to outer: Journal?) {
    outer?.steps += steps
    for entry in suspended.take() where outer?.suspend(entry) != true { entry.dispose() }
    Engine.keep(Value(steps.take()))
  }

  /// Removes its registrations and what was built from them, and puts back what they replaced.
  func rollBack() {
    for (store, added, replaced) in steps.reversed() where !store.isEnded && store.holds(added) {
      store.remove([added], sparingBefore: serial)
      if let old = replaced?.standing { store.add(old, sparingBefore: serial) }
      if added.id.isOfScope { store.end(seenThrough: store.visibleChain) }
    }
    for step in steps { (step.added.isRolledBack, step.added.predecessor) = (true, step.replaced) }
    for entry in suspended.take() {
      let (owner, chain) = (entry.owner, entry.owner?.visibleChain ?? [])
      let isVacant = owner?.isEnded == false && owner?.entries[entry.key] == nil
      let isSound = chain.sees(entry) && entry.registration?.isRetired != true
      if isVacant, isSound { owner?.insert(entry, along: chain) } else { entry.dispose() }
    }
    Engine.keep(Value(steps.take()))
  }
}

extension Store {
  /// Notes what `body` registers for the bootstrap or the module that is at work here.
  func journaling(_ body: () -> Void) {
    Engine.shared.journal = node.gate?.journal ?? .module(loadingInto: self)
    body()
    Engine.shared.journal = nil
  }
}

/// Whoever the caller works for: the kept value being built, or else the module that is starting. It takes
/// the lock itself.
package struct Work: @unchecked Sendable {
  @TaskLocal static var ofTask: Work?

  /// Weak, because a task that `start` begins keeps this for as long as it runs.
  weak var module: Journal?
  /// Builds that began before this serial are someone else's work.
  var since: UInt64 = 0
  /// What it belongs to, if it is done in a request. A kept value may turn out to outlast that.
  var home: () -> Container? = { nil }

  package static var current: Work {
    guard let own = Container.current.enclosingRequest else { return Work(module: ofTask?.module) }
    let (store, kept) = (Engine.locked { own.store }, Build.current?.kept?.home.anchor)
    // Weak, because the store may hold the owner of a subscription.
    return Work(module: ofTask?.module) { [weak store] in kept.map(\.twin) ?? store?.liveContainer }
  }

  /// The caller holds the engine lock.
  static var startingModule: Journal? {
    Counter.startingModules.isZero
      ? nil : Engine.keep(ofTask?.module).flatMap { $0.isStarting ? $0 : nil }
  }

  /// Runs `cancel` when the value that is being built goes, or else when the caller's module ends.
  package static func whenCurrentEnds(_ cancel: @escaping @Sendable () -> Void) {
    Engine.locked {
      if let build = Build.current?.kept, build.begunAt >= ofTask?.since ?? 0 {
        return build.subscriptions.append(cancel)
      }
      startingModule?.subscriptions.append(cancel)
    }
  }

  /// Runs a callback as the work of this owner, in its request. It is no part of the session or the factory that
  /// happens to call it. Called by a teardown, it still reads what is ending, as a handler of a logout expects.
  package func resume(_ callback: () -> Void) {
    let caller = TaskBinding.current?.container
    let own = home()?.enclosingRequest.flatMap { $0 === caller?.enclosingRequest ? nil : $0 }
    let host = caller?.kind == .scope ? caller?.parent : caller?.anchor?.origin
    let isOthers = own != nil && caller?.enclosingRequest != nil
    if let origin = own ?? host, isOthers || origin.parent == nil || Ending.current == nil {
      return TaskBinding.ofTask.withValue(TaskBinding(origin)) { resume(callback) }
    }
    guard !Counter.startingModules.isZero || Build.current != nil else { return callback() }
    let build = ThreadRecord.current[Build.slot]
    Engine.locked { build?.interruptions += 1 }
    Build.$ofTask.withValue(Weak()) {
      Self.$ofTask.withValue(Work(module: module, since: nextSerial()), operation: callback)
    }
    Engine.locked { build?.interruptions -= 1 }
  }
}
