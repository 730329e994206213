/// Lets the app wire its container before anything uses it.
///
/// ```swift
/// extension Container: @retroactive AutoRegistering {
///   public nonisolated func autoRegister() { ledger.register { SQLLedger() } }
/// }
/// ```
///
/// It refines `SendableMetatype` because a conformance isolated to the main actor would be
/// invisible from other threads.
public protocol AutoRegistering: SendableMetatype {
  /// Runs before the first resolve or registration of the process's root, of a test's fresh root and
  /// of a subclass that declares it, and again after a reset. Other threads that use the container wait for it, so it must
  /// not wait for them.
  func autoRegister()
}

/// How far a root is with its `autoRegister()`.
enum Preparation: Equatable {
  case unneeded, pending, done
  /// A run is `spoiled` if another thread has reset the root meanwhile, and must be repeated.
  case running(thread: Int, spoiled: Bool)

  var isSettled: Bool {
    switch self {
    case .unneeded, .done: true
    case .pending, .running: false
    }
  }

  func isRunning(on thread: ThreadRecord) -> Bool {
    if case .running(let runner, _) = self { runner == thread.identity } else { false }
  }

  /// Whether `thread` may use the root.
  func admits(_ thread: ThreadRecord) -> Bool { isSettled || isRunning(on: thread) }

}

// A mutating method of `Preparation` would make every resolve pay for an exclusivity check.
extension Layer {
  func resetPreparation() {
    switch preparation {
    case .done: preparation = .pending
    case .running(let runner, _) where runner != ThreadRecord.current.identity:
      preparation = .running(thread: runner, spoiled: true)
    default: break
    }
  }

  fileprivate func endPreparation(succeeded: Bool) {
    guard preparation.isRunning(on: .current), case .running(_, let spoiled) = preparation else {
      return
    }
    preparation = succeeded && !spoiled ? .done : .pending
    EngineMutex.wakeAll()
  }
}

extension Container {
  /// Runs the root's `autoRegister()` if it is due, or waits for the thread that is running it.
  final func prepareRoot() {
    let thread = ThreadRecord.current
    let asked = acting
    let root = asked.ancestor(owning: asked.layer.root)
    let isDue = Engine.locked {
      while root.layer.preparation != .pending, !root.layer.preparation.admits(thread) {
        MainActorErrand.waitForNews()
      }
      guard root.layer.preparation == .pending else { return false }
      root.layer.preparation = .running(thread: thread.identity, spoiled: false)
      return true
    }
    guard isDue else { return }
    thread.observer?.abandonments.append { [layer = root.layer] _ in
      Engine.locked { layer.endPreparation(succeeded: false) }
    }
    let original = root.sideRoot == nil ? root.original ?? root : root
    if let app = (original.sideRoot?.owner ?? original) as? any AutoRegistering {
      // A bootstrap that fails later must not take these registrations with it.
      let stage = thread.stage
      thread.stage = nil
      defer { thread.stage = stage }
      if Container.current === root || original.sideRoot != nil {
        app.autoRegister()
      } else {
        Home.bind(Home(root), app.autoRegister)
      }
    }
    Engine.locked { root.layer.endPreparation(succeeded: true) }
  }
}
