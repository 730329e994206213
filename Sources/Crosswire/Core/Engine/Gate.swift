/// Lets the app wire its container before anything uses it.
///
/// ```swift
/// extension Container: @retroactive AutoRegistering {
///   public nonisolated func autoRegister() { ledger.register { SQLLedger() } }
/// }
/// ```
///
/// It refines `SendableMetatype` because a conformance isolated to the main actor would be invisible from
/// other threads.
public protocol AutoRegistering: SendableMetatype {
  /// Runs before the first use of the process's root, of a test's fresh root and of a subclass that
  /// declares it, and again after a reset.
  ///
  /// ```swift
  /// func autoRegister() { register(Ledger.self) { SQLLedger() } }
  /// ```
  ///
  /// Other threads that use the container wait for it, so it must not wait for them.
  func autoRegister()
}

/// Keeps other threads out of a container while one runs its `autoRegister()` or a bootstrap.
final class Gate {
  let thread = ThreadRecord.current.identity
  private let node: Node
  fileprivate let outer: Gate?
  /// Nil for `autoRegister()`.
  let journal: Journal?

  fileprivate init(on node: Node, journal: Journal?) {
    (self.node, outer, self.journal) = (node, node.gate, journal)
    node.gate = self
    Engine.shared.gates.append(self)
  }

  /// A holder that is blocked may be waiting for a build or a gate that the caller has.
  var admitsCaller: Bool {
    let (caller, engine) = (ThreadRecord.current.identity, Engine.shared)
    let isNeeded = Build.current != nil || engine.gates.contains { $0.thread == caller }
    return caller == thread || isNeeded && engine.blockedThreads.contains(thread)
  }

  func open(succeeded: Bool) {
    Engine.shared.gates.removeAll { $0 === self }
    node.gate = outer
    let heir = outer?.journal ?? journal?.module
    if succeeded { journal?.commit(to: heir) } else { journal?.rollBack() }
    if !succeeded, journal == nil { node.isAutoRegisterDue = true }
    EngineMutex.wakeAll()
  }
}

extension Node {
  package var isAutoRegistering: Bool {
    gate.map { sequence(first: $0, next: \.outer).contains { $0.journal == nil } } ?? false
  }

  /// Blocks until the caller may use the container.
  package func passGate() {
    if gate?.admitsCaller == false { Engine.block { gate?.admitsCaller != false } }
  }
}

// These take the lock.
extension Container {
  /// Runs the `autoRegister()` of this root, if that is due.
  package final func runAutoRegister() {
    let gate: Gate? = Engine.locked {
      node.passGate()
      return exchange(&node.isAutoRegisterDue, with: false) ? Gate(on: node, journal: nil) : nil
    }
    guard let gate else { return }
    let original = node.original ?? self
    let app = (original.sideRoot?.owner ?? original) as? any AutoRegistering
    // A side root is reached through the test that it stands in for.
    let current = (original.sideRoot == nil ? self : node.family.test?.root) ?? .current
    let binding = current === Container.current ? TaskBinding.current : TaskBinding(current)
    Build.working(for: nil) { TaskBinding.ofTask.withValue(binding) { app?.autoRegister() } }
    Engine.locked { gate.open(succeeded: true) }
  }

  /// Other threads see all of the changes or none, and a throw takes them back.
  package final func atomically(_ changes: (Container) throws -> Void) rethrows {
    let gate = change { Gate(on: $0.node, journal: Journal(inside: .module(loadingInto: $0))) }
    var succeeded = false
    defer { Engine.locked { gate.open(succeeded: succeeded) } }
    try changes(self)
    succeeded = true
  }
}
