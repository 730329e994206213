/// Fails the running test. The test kit installs it.
package protocol TestFailureReporter: SendableMetatype {
  static func report(_ message: String, at site: CallSite)
}

package let testFailureReporter: Locked<(any TestFailureReporter.Type)?> = Locked(nil)

func reportTestFailure(_ message: String, at site: CallSite) {
  guard let reporter = testFailureReporter.withLock({ $0 }) else { stop(message, at: site) }
  reporter.report(message, at: site)
}
