/// The container that a task or an object is tied to.
///
/// For what is made during a cached build, that is whichever container comes to own the value. It is
/// known only when the build ends, and is filled in then. Its word is 1 while that is still to come,
/// and the engine lock guards `state` meanwhile.
final class Home: AtomicWord, @unchecked Sendable {
  private enum State {
    case container(Container)
    /// The same as an object with this home. With none, it follows whoever reads it.
    case like(Home?)
    case cached(Cache)
  }

  private final class Cache {
    /// Weak, because it holds the value and so would never be freed.
    weak var container: Container?
    let layer: Layer
    /// Stands in for a container that is gone. The engine lock guards it.
    var revived: Container?

    init(_ container: Container) { (self.container, layer) = (container, container.layer) }
  }

  /// Bind only a home that is `bindable`.
  static let ofTask: TaskLocal<Home?> = TaskLocal(wrappedValue: nil)

  private var state: State
  /// Set before any other thread can see it, or else under the engine lock.
  private var isCounted = false
  private let isSingletons: Bool
  /// The build began with no task-local container.
  let wasUnbound: Bool

  init(_ container: Container) {
    state = .container(container)
    (isSingletons, wasUnbound) = (false, false)
  }

  init(building container: Container, isPinned: Bool, wasUnbound: Bool) {
    state = .container(container)
    (isSingletons, self.wasUnbound) = (isPinned, wasUnbound)
    super.init()
    word = 1
  }

  deinit {
    if isCounted { Counter.boundHomes.add(-1) }
  }

  // MARK: The task's home

  /// While no home has been bound, as in most apps outside tests, nobody needs to look for one.
  static var current: Home? { Counter.boundHomes.isZero ? nil : ofTask.get() }

  static func bind<Result>(_ home: Home?, _ operation: () throws -> Result) rethrows -> Result {
    try ofTask.withValue(home?.bindable, operation: operation)
  }

  static func bind<Result>(
    _ home: Home?, isolation: isolated (any Actor)? = #isolation,
    _ operation: () async throws -> Result
  ) async rethrows -> Result {
    try await ofTask.withValue(home?.bindable, operation: operation, isolation: isolation)
  }

  /// Only its maker binds a home for the first time.
  var bindable: Home {
    if !isCounted {
      isCounted = true
      Counter.boundHomes.add(1)
    }
    return self
  }

  // MARK: Where it leads

  func settle(like other: Home?) { settle(.like(other)) }

  func settle(cachedIn owner: Container) {
    settle(owner === Container.processRoot ? .container(owner) : .cached(Cache(owner)))
  }

  private func settle(_ new: State) {
    // The flight still holds the building container, so nothing is freed under the lock.
    Engine.locked {
      assert(word == 1)
      state = new
      word = 0
    }
  }

  private var currentState: State { word == 0 ? state : Engine.locked { state } }

  /// A singleton's properties never follow the reader.
  var isPinned: Bool {
    if case .like(let other?) = currentState, other.isPinned { return true }
    return isSingletons
  }

  /// Nil if its objects follow whoever reads them.
  var container: Container? {
    switch currentState {
    case .container(let container): container
    case .like(let other): other?.container
    case .cached(let cache): cache.container ?? Self.revive(cache)
    }
  }

  /// The layer of `container`, for a caller that holds the engine lock.
  var layerUnderLock: ObjectIdentifier? {
    switch state {
    case .container(let container): ObjectIdentifier(container.layer)
    case .like(let other): other?.layerUnderLock
    case .cached(let cache): ObjectIdentifier(cache.layer)
    }
  }

  private static func revive(_ cache: Cache) -> Container {
    Engine.locked {
      if let revived = cache.revived { return revived }
      let container = Container(withoutLayer: ())
      container.adopt(cache.layer)
      cache.revived = container
      return container
    }
  }
}
