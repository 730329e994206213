/// The container that a task, or an object made in it, is tied to.
@usableFromInline
enum Binding: Sendable {
  case container(Container)
  /// Whichever container comes to own the cached value being built.
  case home(Home)

  /// Copied faster than a bare optional is.
  private struct Slot {
    let binding: Binding?

    @inline(__always)
    init(binding: Binding?) {
      self.binding = binding
      switch binding {
      case .container(let container): container.layer.bindingMark.markAsBindingTarget()
      case .home(let home): home.bindingMark.markAsBindingTarget()
      case nil: break
      }
    }
  }

  private static let key: TaskLocal<Slot> = TaskLocal(wrappedValue: Slot(binding: nil))

  @inline(__always)
  static var mayExist: Bool { AtomicField.isAnyBindingTargetAlive }

  @inline(__always)
  static var current: Binding? {
    mayExist ? Constant.bindingKey.reference(to: key).peek { $0.get().binding } : nil
  }

  @inline(__always)
  static func with<Result>(_ binding: Binding?, _ operation: () throws -> Result) rethrows -> Result
  {
    try key.withValue(Slot(binding: binding), operation: operation)
  }

  static func with<Result>(
    _ binding: Binding?, isolation: isolated (any Actor)? = #isolation,
    _ operation: () async throws -> Result
  ) async rethrows -> Result {
    try await key.withValue(Slot(binding: binding), operation: operation, isolation: isolation)
  }

  var container: Container {
    switch self {
    case .container(let container): container
    case .home(let home): home.container ?? Container.processRoot
    }
  }
}

extension Container {
  @inline(__always)
  static var processRootReference: Unmanaged<Container> {
    Constant.processRoot.reference(to: processRoot)
  }

  /// The task's own container, if it has one.
  @inline(__always)
  static var bound: Container? { Binding.current?.container }

  @usableFromInline
  static var current: Container { bound ?? processRootReference.takeUnretainedValue() }

  @inline(__always)
  final var layerReference: Unmanaged<Layer> { .passUnretained(layer) }

  /// Nil for the process's root, which is then passed around without being retained.
  @inlinable @inline(__always)
  final var unlessProcessRoot: Container? { isProcessRoot ? nil : self }

  /// Runs `operation` with this container as ``DIResolver/shared``, also for the tasks it starts.
  public final func withCurrent<Result>(_ operation: () throws -> Result) rethrows -> Result {
    let frame = ThreadState.current.frame
    let wasRebound = frame?.pointee.build.isRebound ?? false
    frame?.pointee.build.isRebound = true
    defer { frame?.pointee.build.isRebound = wasRebound }
    return try Binding.with(.container(self), operation)
  }

  /// Runs `operation` with this container as ``DIResolver/shared``, in the caller's isolation.
  public final func withCurrent<Result>(
    isolation: isolated (any Actor)? = #isolation, _ operation: () async throws -> Result
  ) async rethrows -> Result {
    try await Binding.with(.container(self), isolation: isolation, operation)
  }
}

// In a protocol extension, so that a subclass can declare a stored `shared` of its own.
extension DIResolver where Self: Container {
  /// The current container: the task's own, else the process's root.
  @inlinable
  public static var shared: Container { Container.current }

  /// The same container as ``shared``.
  @inlinable
  public static var `default`: Container { Container.shared }
}
