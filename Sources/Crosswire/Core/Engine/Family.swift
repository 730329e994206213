/// What a root shares with all its descendants.
package final class Family: @unchecked Sendable {
  package let test: TestRun?
  package var context = detectedContext
  /// Set where reaching a live value fails the test: those reported already.
  package var reportedLiveValues: Set<DependencyID>?
  /// For the hints of a failure: the containers that users made while one of these was current.
  var containers = WeakList<Container>()

  package static let detectedContext: InjectionContext = {
    if let found = InjectionContext.detect(environment: System.environment) { return found }
    stop("Crosswire: CROSSWIRE_CONTEXT must be 'live', 'test' or 'preview'.", at: CallSite())
  }()

  init(test: TestRun?) {
    self.test = test
    // The environment may ask for a trace, which the first resolve must know.
    _ = Trace.hook
  }

  /// Fails the test, once for each dependency, if it forbids live values. It takes the lock.
  func reportLiveValue(_ label: Label, at site: CallSite) {
    let isNew = Engine.locked { reportedLiveValues?.insert(label.id).inserted == true }
    guard isNew, !(label.otherType is any HarmlessInTests.Type) else { return }
    let fix = "declare a test default, or override it: \(label.registrationSample)"
    failTest("this test reached the live value of '\(label)'.", fix: fix, at: site)
  }
}
