private struct FailureHook {
  let call: ((String, StaticString, UInt) throws -> Void)?
}

private let failureHook: Locked<FailureHook> = Locked(FailureHook(call: nil))

/// Called with the message, file and line of a failure just before Crosswire stops the program, so
/// that a crash reporter can keep them. Returning or throwing does not rescue the program.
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

func stop(_ message: String, error: ResolutionError? = nil, at site: CallSite) -> Never {
  try? fatalErrorClosure?(message, site.fileID, site.line)
  let thread = ThreadRecord.current
  if let observer = thread.observer {
    observer.abandonUnfinishedWork(on: thread, because: error)
    observer.park(message, error)
  }
  fatalError(message, file: site.fileID, line: site.line)
}
