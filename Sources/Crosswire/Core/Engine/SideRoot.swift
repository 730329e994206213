/// What is known about a root that lies beside the app's. It takes the lock itself.
///
/// Such a root is a stored static, so a test cannot swap it as it does the app's. Each test gets a stand-in
/// for it instead, which starts with its registrations and takes every use of it.
package final class SideRoot: @unchecked Sendable {
  /// Runs `autoRegister()` for the root, if the root does not itself. It holds the root.
  package weak var owner: AnyObject?
  /// The test in which the root was made. It is that test's on every thread, until the test ends.
  private weak var maker: TestRun?

  package init(belongsToItsMaker: Bool) {
    if belongsToItsMaker { maker = Container.current.node.family.test }
  }

  /// A static is made on first use, which may be in a test. What it registers then must reach the other
  /// tests, and what the test registers must not. Only the place of the call tells them apart.
  func keepIfOwnWiring(_ registration: Registration, in root: Container) {
    guard let maker, maker === Container.current.node.family.test else { return }
    guard maker.isOwnWiring(registration.site, type(of: root)) else { return }
    let standIn = root.inCurrentTest
    Engine.locked { if !standIn.node.isAutoRegistering { root.store.add(registration.copy()) } }
  }

  fileprivate func standIn(for root: Container, in asking: TestRun?) -> Container {
    guard let test = asking ?? maker.flatMap({ $0.isEnded ? nil : $0 }) else { return root }
    return Engine.locked {
      if let known = test.standIns[root.node.birth] { return known }
      guard let tests = Engine.keep(test.root)?.node.family else { return root }
      let standIn = Container.freshRoot(for: test)
      let family = standIn.node.family
      standIn.node.runsAutoRegister = root.node.runsAutoRegister
      (family.context, family.reportedLiveValues) = (tests.context, tests.reportedLiveValues)
      standIn.node.original = root
      for own in root.store.registrations where !own.isAutomatic { standIn.store.add(own.copy()) }
      test.standIns[root.node.birth] = standIn
      return standIn
    }
  }
}

/// One test that has a fresh container. Its word is set once it has ended.
package final class TestRun: AtomicWord, @unchecked Sendable {
  /// Whether a call at this place is the wiring of a side root of this class, and not the test's own.
  fileprivate let isOwnWiring: (CallSite, Any.Type) -> Bool
  package weak var root: Container?
  /// By the births of their side roots.
  package var standIns: [UInt64: Container] = [:]

  package init(isOwnWiring: @escaping (CallSite, Any.Type) -> Bool) {
    self.isOwnWiring = isOwnWiring
    Counter.tests.add(1)
  }

  deinit { Counter.tests.add(-1) }

  var isEnded: Bool { word != 0 }

  func dropStandIns() { Engine.keep(Value(exchange(&standIns, with: [:]))) }
}

// These need no lock.
extension Container {
  package final var mayHaveStandIn: Bool { !Counter.tests.isZero && sideRoot != nil }

  /// Its stand-in, if it is a side root and the caller is in a test.
  final var inCurrentTest: Container {
    guard mayHaveStandIn, let sideRoot else { return self }
    let test = Build.current?.container.node.family.test ?? Container.current.node.family.test
    return sideRoot.standIn(for: self, in: test)
  }

  final func becomeSideRoot() {
    sideRoot = SideRoot(belongsToItsMaker: true)
    // One that it only inherits from `Container` wires the app, and not this module.
    guard let own = Self.self as? any AutoRegistering.Type else { return }
    let apps = Container.self as? any AutoRegistering.Type
    node.runsAutoRegister = apps.map { !System.isSameConformance(own, $0) } ?? true
  }
}
