/// A key whose live value a test may reach. Declaring it as a `testValue` instead would outrank what
/// `autoRegister()` registers.
package protocol HarmlessInTests {}

extension Layer {
  /// The caller holds the engine lock.
  func failOnLiveValues() {
    failsOnLiveValues = true
    requiredExtras.reportedLiveValues = requiredExtras.reportedLiveValues ?? []
  }
}

enum LiveValues {
  /// Fails the test, once for each dependency, if its root forbids live values.
  @inline(never)
  static func report(_ label: Label, at site: CallSite, in container: Container) {
    let isNew = Engine.locked {
      container.layer.root.extras?.reportedLiveValues?.insert(label.id).inserted == true
    }
    guard isNew, !(label.otherType is any HarmlessInTests.Type) else { return }
    reportTestFailure(
      """
      Crosswire: this test reached the live value of '\(label.description)'.
        asked for at: \(site.text)
        to fix: declare a test default, or override it: \(label.registrationSample)
      """, at: site)
  }
}
