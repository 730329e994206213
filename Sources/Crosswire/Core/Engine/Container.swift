/// Holds registrations and the values built from them.
///
/// ```swift
/// Container.shared.register(Mailer.self) { SMTPMailer() }
/// let mailer: Mailer = Container.shared.resolve()
/// ```
///
/// Any thread may use a container at any time. A factory runs with no lock held, on the thread that
/// resolves it, unless it belongs to the main actor. The container does not make the values that it
/// hands out thread-safe.
///
/// A container that nothing holds any more ends as it does in `reset()`.
open class Container: @unchecked Sendable {
  /// What a container was made for, which decides how it ends. `override`, `request` and `scope` are the
  /// children of `withInjectedValues`, `withScope` and `open`.
  enum Kind { case process, plain, override, request, scope, test, anchor }

  package final let node: Node
  final let parent: Container?
  final let kind: Kind
  /// Set, before its first use, on a root that lies beside the app's, such as a module's own.
  package final var sideRoot: SideRoot?
  /// Nil in an anchor, and in a scope's container once that has ended. The engine lock guards it.
  final var ownStore: Store? { didSet { ownChain = ownStore.map { [$0] } ?? [] } }
  /// That store alone, which spares most resolves an array.
  final private(set) var ownChain: Chain = []

  static let processRoot = Container(.process, parent: nil)

  /// Creates a root: a container that inherits nothing.
  ///
  /// ```swift
  /// let container = Container()
  /// ```
  public init() {
    (node, parent, kind) = (Node(below: nil, .plain, test: nil), nil, .plain)
    if Self.self != Container.self { becomeSideRoot() }
    start(isListed: true)
  }

  /// Creates a child, which sees its parent's registrations and may replace any of them.
  ///
  /// ```swift
  /// let request = Container(parent: app)
  /// request.register(User.self, instance: guest)
  /// ```
  ///
  /// A child shares its parent's cached values, except those built from something that it replaces.
  public init(parent: Container) {
    let parent = parent.inCurrentTest
    (node, self.parent, kind) = (Node(below: parent, .plain, test: nil), parent, .plain)
    start(isListed: true)
  }

  init(_ kind: Kind, parent: Container?, test: TestRun? = nil) {
    (node, self.parent, self.kind) = (Node(below: parent, kind, test: test), parent, kind)
    node.runsAutoRegister = parent == nil
    start(isListed: false)
  }

  /// A root that runs `autoRegister()`, as the process's root does.
  package static func freshRoot(for test: TestRun? = nil) -> Container {
    Container(test == nil ? .plain : .test, parent: nil, test: test)
  }

  init(anchoredIn node: Node) { (self.node, parent, kind) = (node, nil, .anchor) }

  private func start(isListed: Bool) {
    if kind == .process { node.lastingContainer = self } else { node.weakContainer = self }
    ownStore = kind == .scope ? nil : Store(in: node)
    guard isListed else { return }
    let family = Container.current.node.family
    Engine.locked { family.containers.append(self) }
  }

  deinit {
    guard kind != .anchor, kind != .scope else { return }
    Engine.locked {
      if kind == .test, node.original == nil { node.family.test?.dropStandIns() }
      endStore()
    }
  }

  /// The container that messages name as the one that declares a factory.
  final var declaringType: Any.Type {
    kind == .anchor ? Container.self : type(of: node.original ?? self)
  }

  /// The child of a `withScope` that it is or lies below. These need no lock.
  final var enclosingRequest: Container? { kind == .request ? self : above?.enclosingRequest }
  final var rootContainer: Container { above?.rootContainer ?? self }
  private var above: Container? { anchor?.origin ?? parent }

  /// It, or the nearest container above it, from which only scopes lead to `host`. It needs no lock.
  final func scope(of host: Container) -> Container? {
    unscoped === host ? self : above?.scope(of: host)
  }
  private var unscoped: Container? { kind == .request || kind == .anchor ? above?.unscoped : self }

  /// Whether this is `other` or lies below it. It needs no lock.
  final func descends(from other: Container?) -> Bool {
    self === other || above?.descends(from: other) == true
  }
}

/// A container's place among the others, and all of its state that outlasts a reset. What is ended or
/// cached may refer to a node, since that does not keep the container alive.
package final class Node: MemoSubject, @unchecked Sendable {
  package let parent: Node?
  package let family: Family
  let depth: UInt64
  /// False below an anchor, whose changes the memo cannot see.
  let isRemembering: Bool
  /// One of the two is set once, and read with no lock. The process's root never goes, and a weak
  /// reference would slow every retain of it.
  fileprivate var lastingContainer: Container?
  fileprivate weak var weakContainer: Container?
  package var container: Container? { lastingContainer ?? weakContainer }
  /// The side root that this container stands in for in one test.
  var original: Container?

  var gate: Gate?
  /// How many task bindings hold its store.
  var bindingCount = 0
  package var runsAutoRegister = false { didSet { isAutoRegisterDue = runsAutoRegister } }
  package var isAutoRegisterDue = false
  /// The teardowns in progress of its values, and of those below it.
  var endings: [UInt64: Ending] = [:]
  /// The failures of teardowns that nobody waited for. Its next ending reports them.
  var faults: [LifecycleError] = []
  /// The stores that have included it. Those that still do have a mark of this id.
  var hosts = WeakList<Store>()
  var includedID: DependencyID { DependencyID(Node.self, .mark, number: birth) }
  /// A scope's store once it has ended, for as long as someone is still inside.
  weak var endedStore: Store?
  /// On a root: what a library on top of the engine knows about it.
  package var observer: (any ResetObserver)?

  init(below above: Container?, _ kind: Container.Kind, test: TestRun?) {
    (parent, family) = (above?.node, above?.node.family ?? Family(test: test))
    depth = above.map { $0.node.depth + (kind == .scope ? 0 : 1) } ?? 0
    isRemembering = above?.kind != .anchor && above?.node.isRemembering != false
    super.init(below: parent)
  }
}

/// State outside the engine that a reset must clear.
package protocol ResetObserver: AnyObject {
  /// Called with no lock held.
  func forget()
}
