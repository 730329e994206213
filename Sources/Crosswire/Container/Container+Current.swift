/// The container that a task, or an object made in it, is tied to.
@usableFromInline
enum Binding: Sendable {
  case container(Container)
  /// Whichever container comes to own the cached value being built.
  case home(Home)

  @TaskLocal static var current: Binding?

  var container: Container {
    switch self {
    case .container(let container): container
    case .home(let home): home.container ?? Container.processRoot
    }
  }
}

extension Container {
  @usableFromInline
  static let processRoot: Container = {
    let root = Container()
    root.enableAutoRegistration()
    return root
  }()

  static let processRootReference: Unmanaged<Container> = .passUnretained(processRoot)

  /// The task's own container, if it has one.
  @usableFromInline
  static var bound: Container? { Binding.current?.container }

  @inline(__always)
  final var layerReference: Unmanaged<Layer> { .passUnretained(layer) }

  /// Nil for the process's root, so that threads which pass it around do not contend over its
  /// reference count.
  @inlinable @inline(__always)
  final var unlessProcessRoot: Container? { self === Container.processRoot ? nil : self }

  /// Runs `operation` with this container as ``DIResolver/shared``, also for the tasks it starts.
  public final func withCurrent<Result>(_ operation: () throws -> Result) rethrows -> Result {
    let frame = ThreadState.current.frame
    let wasRebound = frame?.pointee.build.isRebound ?? false
    frame?.pointee.build.isRebound = true
    defer { frame?.pointee.build.isRebound = wasRebound }
    return try Binding.$current.withValue(.container(self), operation: operation)
  }

  /// Runs `operation` with this container as ``DIResolver/shared``, in the caller's isolation.
  public final func withCurrent<Result>(
    isolation: isolated (any Actor)? = #isolation, _ operation: () async throws -> Result
  ) async rethrows -> Result {
    try await Binding.$current.withValue(.container(self), operation: operation, isolation: isolation)
  }
}

// In a protocol extension, so that a subclass can declare a stored `shared` of its own.
extension DIResolver where Self: Container {
  /// The current container: the task's own, else the process's root.
  @inlinable
  public static var shared: Container {
    _read {
      if let bound = Container.bound { yield bound } else { yield Container.processRoot }
    }
  }

  /// The same container as ``shared``.
  @inlinable
  public static var `default`: Container {
    _read { yield Container.shared }
  }
}
