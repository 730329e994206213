/// Fails the running test. The test kit installs it.
package protocol TestFailureReporter: SendableMetatype {
  static func report(_ message: String, at site: CallSite, filePath: StaticString?)
}

func failTest(_ fault: String, fix: String, at site: CallSite, filePath: StaticString? = nil) {
  let message = "Crosswire: \(fault)\n  at: \(site.text)\n  to fix: \(fix)"
  if let reporter = Hooks.testReporter.withLock({ $0 }) {
    return reporter.report(message, at: site, filePath: filePath)
  }
  // An app that hosts tests has no test to fail yet, and stopping would keep them all from running.
  let isHost = InjectionContext.isTestHost(environment: System.environment)
  if isHost { print(message) } else { stop(message, at: site) }
}

/// A key whose live value a test may reach. Declaring it as a `testValue` instead would outrank what
/// `autoRegister()` registers.
package protocol HarmlessInTests {}

/// The test kit's view of a thread that it runs code on.
package class ThreadObserver {
  /// What led to the object whose property the thread reads.
  package var path: [PathStep] = []
  /// The main thread is blocked until this one is done, so nothing can be sent there.
  package var blocksMainThread = false
  /// Gets each `@Injected` property that is made, with the way to read it.
  package var noteProperty: (@Sendable (Any.Type, CallSite, @escaping () -> Void) -> Void)?
  /// Comes just before the trap, and need not return.
  package var willStop: (_ message: String, ResolutionError?) -> Void = { _, _ in }

  package init() {}

  static var current: ThreadObserver? { ThreadRecord.current[.init(index: 1)] }

  package func observe(_ body: () -> Void) {
    ThreadRecord.current.with(self, in: .init(index: 1), body)
  }
}
