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
  var preparedRoots: [Layer] = []

  package init(
    reading property: Property?, noteProperty: ((Property) -> Void)?, holdsMainActor: Bool,
    guardErrand: ErrandGuard?, park: @escaping (String, ResolutionError?) -> Never
  ) {
    path = property?.path ?? []
    (self.noteProperty, self.holdsMainActor) = (noteProperty, holdsMainActor)
    (self.guardErrand, self.park) = (guardErrand, park)
  }

  package func observe(_ body: () -> Void) {
    let thread = ThreadRecord.current
    thread.observer = self
    body()
    thread.observer = nil
  }

  /// Lets `verifyWiring` read a new property later.
  @inline(never)
  func note(_ type: Any.Type, at site: CallSite, read: @escaping () -> Void) {
    let path = Build.path(to: Build.current(on: .current))
    let identity = String(describing: (site.text, ObjectIdentifier(type), path.last?.label.id))
    noteProperty?(Property(identity: identity, path: path, read: read))
  }

  /// Frees everyone who waits for this thread, which will never return from its factories.
  func abandonUnfinishedWork(on thread: ThreadRecord, because error: ResolutionError?) {
    var next = Build.current(on: thread)?.recorder
    while let flight = next {
      flight.finish(failing: error ?? CancellationError())
      next = flight.registration?.isAsync == true ? nil : flight.outerFlight
    }
    while let open = thread.stage {
      thread.stage = open.outer
      open.discard()
    }
    Engine.locked {
      for root in preparedRoots { root.preparation.end(on: thread, succeeded: false) }
    }
  }
}
