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
  /// Runs before the first resolve or registration of the process's root and of a test's fresh
  /// root, and again after a reset. Other threads that use the container wait for it, so it must
  /// not wait for them.
  func autoRegister()
}

extension Layer {
  /// Whether `thread` may use this layer. The caller holds the engine lock.
  @inline(__always)
  func isPrepared(for thread: ThreadState) -> Bool {
    switch preparation {
    case .done: true
    case .pending: false
    case .running(let runner): runner == thread.identity
    }
  }
}

extension Container {
  final func enableAutoRegistration() {
    EngineLock.hold {
      layer.requiredExtras.runsAutoRegister = true
      layer.setPreparation(.pending)
    }
  }

  /// Runs the root's `autoRegister()` if it is due, or waits for the thread that is running it.
  final func prepareRoot() {
    let thread = ThreadState.current
    let root = ancestor(owning: layer.root)
    let running = Layer.Preparation.running(thread: thread.identity)
    let isDue = EngineLock.hold {
      while root.layer.preparation != .pending, !root.layer.isPrepared(for: thread) {
        EngineLock.wait()
      }
      guard root.layer.preparation == .pending else { return false }
      root.layer.setPreparation(running)
      return true
    }
    guard isDue else { return }
    thread.observer?.preparedRoots.append(root.layer)
    if let app = root as? any AutoRegistering {
      // A bootstrap that fails later must not take these registrations with it.
      let stage = thread.stage
      thread.stage = nil
      defer { thread.stage = stage }
      if Container.shared === root {
        app.autoRegister()
      } else {
        root.withCurrent(app.autoRegister)
      }
    }
    EngineLock.hold { root.layer.endPreparation(on: thread, as: .done) }
  }
}

extension Layer {
  func endPreparation(on thread: ThreadState, as outcome: Preparation) {
    guard preparation == .running(thread: thread.identity) else { return }
    setPreparation(isResetWhilePreparing ? .pending : outcome)
    extras?.isResetWhilePreparing = false
    EngineLock.wakeAll()
  }

  private var isResetWhilePreparing: Bool { extras?.isResetWhilePreparing == true }

  /// After a reset. A run in progress has lost registrations, so it is repeated when it ends.
  func scheduleAutoRegistration() {
    guard case .running(let runner) = preparation else {
      return setPreparation(extras?.runsAutoRegister == true ? .pending : .done)
    }
    if runner != ThreadState.current.identity { extras?.isResetWhilePreparing = true }
  }
}
