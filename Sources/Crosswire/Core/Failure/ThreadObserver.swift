/// The test kit's view of a thread that it runs code on. Only that thread touches it.
package final class ThreadObserver {
  /// An `@Injected` property that was made on the thread.
  package struct Property {
    /// Equal for all objects of one class.
    package let identity: String
    let path: [PathStep]
    package let read: () -> Void
  }

  /// Runs a main-actor factory for the thread, in a way that survives its failure.
  package typealias ErrandGuard = @Sendable (_ errand: @escaping () -> Void) -> Void

  /// Takes the place of the trap, and never returns.
  let park: (_ message: String, ResolutionError?) -> Never
  let noteProperty: ((Property) -> Void)?
  let guardErrand: ErrandGuard?
  /// The main actor waits for this thread, which stands in for it.
  let holdsMainActor: Bool
  /// What led to the object whose property the thread reads.
  let path: [PathStep]
  /// Each frees those who wait for something that the thread has begun, should it never return.
  var abandonments: [(ResolutionError?) -> Void] = []

  package init(
    reading property: Property?, noteProperty: ((Property) -> Void)?, holdsMainActor: Bool,
    guardErrand: ErrandGuard?, park: @escaping (String, ResolutionError?) -> Never
  ) {
    path = property?.path ?? []
    (self.noteProperty, self.holdsMainActor) = (noteProperty, holdsMainActor)
    (self.guardErrand, self.park) = (guardErrand, park)
  }
}

extension ThreadRecord {
  var observer: ThreadObserver? {
    get { self[Slot(index: 2)] }
    nonmutating set { self[Slot(index: 2)] = newValue }
  }

  var isOnMainActor: Bool { System.isMainThread || observer?.holdsMainActor == true }
}
