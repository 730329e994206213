/// What takes a failure besides the trap.
package enum Hooks {
  fileprivate struct Fatal { let call: (@Sendable (String, StaticString, UInt) throws -> Void)? }

  fileprivate static let fatal = Locked(Fatal(call: nil))
  /// The failure that `fatalErrorClosure` is being told of.
  @TaskLocal fileprivate static var message: String?
  package static let testReporter = Locked<(any TestFailureReporter.Type)?>(nil)
}

/// Called with the message, file and line of a failure just before Crosswire stops the program, so that
/// a crash reporter can keep them. Returning or throwing does not rescue the program.
///
/// ```swift
/// fatalErrorClosure = { message, _, _ in CrashReporter.log(message) }
/// ```
///
/// It runs on the thread that failed.
@preconcurrency
public var fatalErrorClosure: (@Sendable (String, StaticString, UInt) throws -> Void)? {
  get { Hooks.fatal.withLock { $0 }.call }
  set { _ = Hooks.fatal.withLock { exchange(&$0, with: Hooks.Fatal(call: newValue)) } }
}

package func stop(_ message: String, error: ResolutionError? = nil, at site: CallSite) -> Never {
  var message = message
  if let first = Hooks.message {
    message = "\(first)\nThen 'fatalErrorClosure' failed too. \(message)"
  } else {
    Hooks.$message.withValue(message) { try? fatalErrorClosure?(message, site.fileID, site.line) }
  }
  ThreadObserver.current?.willStop(message, error)
  fatalError(message, file: site.fileID, line: site.line)
}

/// Stops the program because a call makes no sense.
func refuse(_ fault: String, fix: String, at site: CallSite) -> Never {
  stop("Crosswire: \(fault)\n  written at: \(site.text)\n  to fix: \(fix)", at: site)
}
