/// What is known about a root that lies beside the app's. The engine lock guards its variables.
///
/// Such a root is a stored static, so a test cannot swap it as it does the app's. Each test gets a
/// stand-in for it instead, to which every use of it is passed on. The one test that made the root
/// uses it directly, and leaves it as its own module wired it.
final class SideRoot: @unchecked Sendable {
  /// Runs `autoRegister()` for the root, if the root does not itself. It is set before its first use.
  /// It holds the root. A weak reference would slow down every retain of it.
  unowned var owner: AnyObject? { didSet { hasOwner = true } }
  private(set) var hasOwner = false
  /// Set, before the root's first use, if it began as a forerunner.
  var rehearsal: Rehearsal?
  private let declarer: Any.Type
  /// The test that made the root, until that ends.
  fileprivate var maker: TestRoots?
  /// What the root's own module has registered during that test, as in its initializer.
  fileprivate var ownWiring: [Registration] = []

  init(_ root: Container, declaredBy declarer: Any.Type, belongsToItsMaker: Bool = true) {
    self.declarer = declarer
    maker = Counter.tests.isZero || !belongsToItsMaker ? nil : Container.current.layer.root.test
    guard let maker else { return }
    let test = Container.current.layer.root
    Engine.locked {
      maker.made.append(TestRoots.Made(root: root))
      if test.failsOnLiveValues { root.layer.failOnLiveValues() }
    }
  }

  func note(_ registration: Registration, in root: Container) {
    let module = _typeName(declarer).prefix { $0 != "." }
    guard registration.site.text.prefix(while: { $0 != "/" }) == module else { return }
    root.prepareRoot()
    Engine.locked {
      guard let maker, maker.module != module, root.layer.preparation.isSettled else { return }
      ownWiring.append(registration.copy())
    }
  }
}

/// The side roots of one test. The engine lock guards its variables.
final class TestRoots: @unchecked Sendable {
  fileprivate struct Made { weak var root: Container? }

  /// The module that the test is written in.
  fileprivate let module: String
  fileprivate var made: [Made] = []
  /// By the identity of their side roots. Nil once the test has ended.
  private var standIns: [DependencyID: Container]? = [:]

  init(module: String) {
    self.module = module
    Counter.tests.add(1)
  }

  fileprivate func standIn(for root: Container, _ side: SideRoot, under test: Layer) -> Container {
    var copies: [Registration] = []
    let standIn = Engine.locked { () -> Container in
      guard side.maker !== self, standIns != nil else { return root }
      if let known = standIns?[DependencyID(object: side)] { return known }
      let (new, old) = (Container(), root.layer)
      (new.original, new.layer.test, new.layer.context) = (root, self, test.context)
      new.layer.defaultLifetime = old.defaultLifetime
      if old.preparation != .unneeded { new.layer.preparation = .pending }
      if test.failsOnLiveValues { new.layer.failOnLiveValues() }
      let wiring = side.maker == nil ? old.wiring.filter { !$0.isAutomatic } : side.ownWiring
      copies = wiring.map { $0.copy() }
      standIns?[DependencyID(object: side)] = new
      return new
    }
    for copy in copies { standIn.add(copy) }
    return standIn
  }

  /// Resets the stand-ins, and takes the test's overrides out of the roots that it made.
  func end(resetting reset: (Container) -> Void) {
    let (standIns, made) = Engine.locked { (self.standIns.take() ?? [:], self.made) }
    for (_, standIn) in standIns { reset(standIn) }
    for root in made.compactMap(\.root) {
      guard let side = root.sideRoot else { continue }
      Home.bind(nil) {
        reset(root)
        for own in Engine.locked({ side.ownWiring }) { root.add(own.copy()) }
      }
      let wiring = Engine.locked {
        defer { (side.maker, side.ownWiring) = (nil, []) }
        root.layer.failsOnLiveValues = false
        root.layer.extras?.reportedLiveValues = nil
        return side.ownWiring
      }
      withExtendedLifetime(wiring) {}
    }
    Counter.tests.add(-1)
  }
}

extension Container {
  package final var mayHaveStandIn: Bool { !Counter.tests.isZero && sideRoot != nil }

  /// The container that a call on this one goes to.
  @inline(__always)
  final var acting: Container { mayHaveStandIn ? standInOrSelf : self }

  @inline(never)
  private final var standInOrSelf: Container {
    let root = Container.current.layer.root
    guard let sideRoot, let test = root.test else { return self }
    return test.standIn(for: self, sideRoot, under: root)
  }
}
