/// Holds registrations and the values built from them.
///
/// ```swift
/// Container.shared.register(Mailer.self) { SMTPMailer() }
/// let mailer: Mailer = Container.shared.resolve()
/// ```
///
/// Any thread may use a container at any time. A factory runs on the thread that resolves it, with
/// no lock held. The container does not make the values that it hands out thread-safe.
open class Container: @unchecked Sendable {
  // Both are set once, before the container is shared. The engine lock guards the layer.
  private var storedLayer: Layer?
  private(set) final var memoHandle: MemoSubject.Handle?
  /// Set on a root that lies beside the app's, such as a module's own.
  final var sideRoot: SideRoot?
  /// The container that this one takes the place of.
  final var original: Container?

  /// Creates a root, as in `let container = Container()`: a container that inherits nothing.
  public init() {
    guard Self.self != Container.self else {
      adopt(Layer())
      return
    }
    Subclasses.makeRoot(self)
  }

  /// Creates a child, which sees its parent's registrations and may replace any of them.
  ///
  /// A child shares its parent's cached values, except those built from something that it replaces.
  ///
  /// ```swift
  /// let request = Container(parent: app)
  /// ```
  public init(parent: Container) {
    adopt(Layer(parent: parent.acting))
    if Self.self != Container.self { Subclasses.makeChild(self) }
  }

  convenience init(dynamically: Void) { self.init() }

  /// Calls the `init()` of the subclass that it is called on. It is the symbol of the initializer
  /// above, which takes its class just as a static method does. Swift would allow that call only
  /// for a `required` initializer, which every subclass would then have to repeat.
  @_silgen_name("$s9Crosswire9ContainerC11dynamicallyACyt_tcfC")
  static func makeInstance() -> Container

  /// For the process's root, and for a container that stands in for one that is gone.
  @inline(__always)
  init(withoutLayer: Void) {}

  final func adopt(_ layer: Layer) { (storedLayer, memoHandle) = (layer, layer.handle) }

  deinit {
    if Self.self != Container.self { Subclasses.remove(self) }
    guard Engine.locked({ layer.isActive || layer.extras != nil }) else { return }
    Engine.change { change in
      if layer.isActive { layer.dropValues(&change) }
      layer.dropOrphans(&change)
    }
  }

  final var layer: Layer { storedLayer! }

  /// Made of constants alone, so that the optimizer lays it out statically. The runtime counts no
  /// references to such an object, and threads that use `Container.shared` do not contend.
  private static let staticRoot: Container = Container(withoutLayer: ())

  static let processRoot: Container = {
    staticRoot.adopt(Layer())
    staticRoot.layer.preparation = .pending
    return staticRoot
  }()

  /// The task's own container, else the process's root.
  static var current: Container { Home.current?.container ?? processRoot }

  /// This container or the ancestor that `layer`, which may be a bootstrap's, belongs to.
  final func ancestor(owning target: Layer) -> Container {
    var container = self
    while container.layer.depth > target.depth, let parent = container.layer.parentContainer {
      container = parent
    }
    return container
  }
}
