/// Makes a container the current one for a task, and for the tasks that inherit from it. Nothing in this
/// file expects the engine lock to be held.
///
/// Its word is the serial of the first object that was made under it.
final class TaskBinding: AtomicWord, @unchecked Sendable {
  static let ofTask = TaskLocal<TaskBinding?>(wrappedValue: nil)

  let container: Container
  /// What the tasks of a child go on needing.
  private let outer: TaskBinding?
  /// For an override: the serial of the moment when its operation returned.
  var returnedAt: UInt64 = 0

  init(_ container: Container) {
    (self.container, outer) = (container, Self.current?.nearest(above: container))
    // It may end while the tasks run, and keeps its values until the last of them has finished.
    if container.endsByItself { Engine.locked { container.holdStore(1) } }
    Counter.bindings.add(1)
  }

  deinit {
    Counter.bindings.add(-1)
    if container.endsByItself { Engine.locked { container.holdStore(-1) } }
    guard word != 0, word < returnedAt else { return }
    // An object that was made under an override would keep that, and so itself, alive.
    container.change { store in
      let late = store.registrations.filter { word..<returnedAt ~= $0.serial }
      for weakened in late.compactMap(\.weakened) { store.add(weakened) }
    }
  }

  private func nearest(above child: Container) -> TaskBinding? {
    child.parent?.descends(from: container) == true ? self : outer?.nearest(above: child)
  }

  func noteObject() { if word == 0 { word = nextSerial() } }

  /// While there is no binding, as in most apps outside tests, nobody needs to look for one.
  static var current: TaskBinding? { Counter.bindings.isZero ? nil : ofTask.get() }
}

extension Container {
  /// The task's own container, else the process's root.
  static var current: Container {
    TaskBinding.current.map { $0.container.anchor?.simplified ?? $0.container } ?? processRoot
  }

  /// As `withCurrent`, but objects made for the process's root stay free to follow their readers.
  final func asCurrent(_ operation: () async throws -> Void) async rethrows {
    let binding = self === Container.processRoot ? nil : TaskBinding(self)
    try await TaskBinding.ofTask.withValue(binding, operation: operation)
  }
}
