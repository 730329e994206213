/// The test kit's view of a thread that it runs code on. Only that thread touches it.
package final class ThreadObserver {
  /// An `@Injected` property that was made on the thread.
  package struct Property {
    /// Equal for all objects of one class.
    package let identity: String
    let path: [PathStep]
    package let read: () -> Void
  }

  /// Takes the place of the trap, and never returns.
  let park: (_ message: String, ResolutionError?) -> Never
  /// Set by `verifyWiring`, which also keeps the main actor waiting so that its factories may run.
  let noteProperty: ((Property) -> Void)?
  /// What led to the object whose property the thread reads.
  let path: [PathStep]
  var preparedRoots: [Layer] = []

  package init(
    reading property: Property?, noteProperty: ((Property) -> Void)?,
    park: @escaping (String, ResolutionError?) -> Never
  ) {
    path = property?.path ?? []
    self.noteProperty = noteProperty
    self.park = park
  }

  var holdsMainActor: Bool { noteProperty != nil }

  package func observe(_ body: () -> Void) {
    let thread = ThreadState.current
    thread.observer = self
    withExtendedLifetime(self, body)
    thread.observer = nil
  }
}

extension ThreadState {
  /// Frees everyone who waits for this thread, which will never return from its factories.
  func abandonUnfinishedWork(seenBy observer: ThreadObserver, because error: ResolutionError?) {
    var next = Build.withCurrent { $0?.flight }
    while let flight = next {
      let isAbandoned = EngineLock.hold {
        if flight.registration?.isAsync == true {
          flight.outcome = .failure(error ?? CancellationError())
        }
        return !flight.isFinished
      }
      if isAbandoned { flight.abandon() }
      next = flight.registration?.isAsync == true ? nil : flight.parent
    }
    while let open = stage {
      stage = open.outer
      open.discard()
    }
    EngineLock.hold {
      for root in observer.preparedRoots { root.endPreparation(on: self, as: .pending) }
    }
  }
}
