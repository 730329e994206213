private struct FailureHook {
  let call: ((String, StaticString, UInt) throws -> Void)?
  /// Then it may be a main-actor closure, which traps if it finds itself anywhere else.
  let isFromMainThread: Bool = System.isMainThread

  /// The failure that it is being told of.
  @TaskLocal static var message: String?
}

private let failureHook: Locked<FailureHook> = Locked(FailureHook(call: nil))

/// Called with the message, file and line of a failure just before Crosswire stops the program, so
/// that a crash reporter can keep them. Returning or throwing does not rescue the program.
///
/// ```swift
/// fatalErrorClosure = { message, _, _ in CrashReporter.log(message) }
/// ```
///
/// It runs on the thread that failed, even if the main actor set it.
public var fatalErrorClosure: ((String, StaticString, UInt) throws -> Void)? {
  get { failureHook.withLock { $0 }.call }
  set {
    let old = failureHook.withLock { hook in
      defer { hook = FailureHook(call: newValue) }
      return hook
    }
    withExtendedLifetime(old) {}
  }
}

func stop(_ error: any Error, at site: CallSite) -> Never {
  stop("\(error)", error: error as? ResolutionError, at: site)
}

package func stop(_ message: String, error: ResolutionError? = nil, at site: CallSite) -> Never {
  let (hook, thread) = (failureHook.withLock { $0 }, ThreadRecord.current)
  var message = message
  func callHook() {
    FailureHook.$message.withValue(message) { try? hook.call?(message, site.fileID, site.line) }
  }
  if let first = FailureHook.message {
    message = "\(first)\nThen 'fatalErrorClosure' failed too. \(message)"
  } else if hook.call != nil, hook.isFromMainThread, !thread.isOnMainActor {
    MainActorStandIn.runHere(callHook)
  } else {
    callHook()
  }
  if let observer = thread.observer {
    for abandon in observer.abandonments { abandon(error) }
    observer.park(message, error)
  }
  fatalError(message, file: site.fileID, line: site.line)
}
