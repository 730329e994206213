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
  // The engine lock guards the layer, which is all the state there is.
  @exclusivity(unchecked) private var storedLayer: Layer?
  @usableFromInline let isProcessRoot: Bool

  /// Creates a root: a container that inherits nothing.
  public init() {
    storedLayer = Layer(parent: nil)
    isProcessRoot = false
  }

  /// Creates a child, which sees its parent's registrations and may replace any of them.
  ///
  /// A child shares its parent's cached values, except those built from something that it replaces.
  public init(parent: Container) {
    storedLayer = Layer(parent: parent)
    isProcessRoot = false
  }

  @inline(__always)
  init(over layer: Layer?, isProcessRoot: Bool = false) {
    storedLayer = layer
    self.isProcessRoot = isProcessRoot
  }

  @inline(__always)
  final var layer: Layer { storedLayer.unsafelyUnwrapped }

  /// Made of constants alone, so that the optimizer lays it out statically. The runtime counts no
  /// references to such an object, and threads that use `Container.shared` do not contend.
  private static let staticRoot: Container = Container(over: nil, isProcessRoot: true)

  @usableFromInline
  static let processRoot: Container = {
    staticRoot.storedLayer = Layer(parent: nil)
    staticRoot.enableAutoRegistration()
    return staticRoot
  }()

  deinit {
    EngineLock.change { trash in
      if layer.cachesValues { layer.dropValues(&trash) }
    }
  }

  /// Which defaults keys and factories use. It belongs to the root, so setting it on a child sets
  /// it for the whole family. A change drops the values built from the old defaults.
  public final var context: InjectionContext {
    get { layer.root.context }
    set {
      EngineLock.change { trash in
        let root = layer.root
        guard root.context != newValue else { return }
        root.closeToReaders()
        root.context = newValue
        root.removeDefaults(&trash)
        root.reopenToReaders()
      }
    }
  }

  /// Drops this container's registrations, values and loaded modules. It stops no module and runs
  /// no teardown; ``shutdown(timeLimit:)`` does.
  public final func reset() {
    var modules: ModuleRegistry?
    var cleanups: [@Sendable () -> Void] = []
    changeLayers { layer, trash in
      cleanups += layer.extras?.cleanups ?? []
      layer.extras?.cleanups = []
      modules = layer.extras?.modules.take()
      layer.removeAll(&trash)
    }
    modules?.forget()
    for cleanup in cleanups { cleanup() }
  }

  /// Drops the values cached in this container, singletons too, and keeps its registrations.
  public final func resetCaches() {
    changeLayers { layer, trash in
      layer.closeToReaders()
      layer.dropValues(&trash)
      layer.reopenToReaders()
    }
  }

  /// Copies the registrations that `other` holds now into this container, in one step.
  ///
  /// Values that `other` has built are not copied, and what it registers later stays there.
  public final func include(_ other: Container) {
    guard other !== self else { return }
    other.prepareRoot()
    let originals = EngineLock.hold { other.layer.registrations }
    atomically { for registration in originals { add(registration.copy()) } }
  }
}

/// Another name for ``Container``.
public typealias DIContainer = Container
