private func reportUnstubbed(_ name: String, at site: CallSite) {
  reportTestFailure(
    """
    Crosswire: '\(name)' was called, but this test has not stubbed it.
      declared at: \(site.text)
      to fix: give it a closure in the test's overrides
    """, at: site)
}

private struct UnstubbedError: Error, CustomStringConvertible {
  let description: String
}

/// A closure, of any arity, that fails the running test by name and then returns `placeholder`.
///
/// ```swift
/// static let testValue = APIClient(
///   fetch: unstubbed("APIClient.fetch"),
///   count: unstubbed("APIClient.count", returning: 0))
/// ```
///
/// The failure is reported once `CrosswireTesting` has set up a container in this process. Without
/// that, calling the closure stops the program.
@preconcurrency
public func unstubbed<each Argument, Value>(
  _ name: String, returning placeholder: @autoclosure @escaping @Sendable () -> Value,
  fileID: StaticString = #fileID, line: UInt = #line
) -> @Sendable (repeat each Argument) -> Value {
  { (_: repeat each Argument) in
    reportUnstubbed(name, at: CallSite(fileID: fileID, line: line))
    return placeholder()
  }
}

/// A closure with no result that fails the running test by name.
///
/// ```swift
/// static let testValue = Analytics(track: unstubbed("Analytics.track"))
/// ```
public func unstubbed<each Argument>(
  _ name: String, fileID: StaticString = #fileID, line: UInt = #line
) -> @Sendable (repeat each Argument) -> Void {
  { (_: repeat each Argument) in reportUnstubbed(name, at: CallSite(fileID: fileID, line: line)) }
}

/// A throwing closure that fails the running test by name, and then throws.
///
/// ```swift
/// static let testValue = APIClient(fetch: unstubbed("APIClient.fetch"))
/// ```
@_disfavoredOverload
public func unstubbed<each Argument, Value>(
  _ name: String, fileID: StaticString = #fileID, line: UInt = #line
) -> @Sendable (repeat each Argument) throws -> Value {
  { (_: repeat each Argument) in
    reportUnstubbed(name, at: CallSite(fileID: fileID, line: line))
    throw UnstubbedError(description: "'\(name)' is not stubbed")
  }
}
