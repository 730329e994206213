/// Why a module did not load, or what went wrong during a shutdown.
///
/// ```swift
/// do { try await container.load(Orders.self) } catch let error as LifecycleError {
///   print(error.code, error.subject)
/// }
/// ```
public struct LifecycleError: Error, CustomStringConvertible {
  /// The kind of failure. More may be added.
  public struct Code: Hashable, Sendable, CustomStringConvertible {
    /// The code's name.
    public let description: String

    /// A module's `start` threw ``LifecycleError/underlyingError``.
    public static let startFailed: Code = Code(description: "startFailed")
    /// Modules require, or load, each other.
    public static let cycle: Code = Code(description: "cycle")
    /// The container was shut down or reset before the module had loaded.
    public static let interrupted: Code = Code(description: "interrupted")
    /// A `start`, a `stop` or a teardown was still running at the time limit.
    public static let timedOut: Code = Code(description: "timedOut")
    /// A teardown threw ``LifecycleError/underlyingError``.
    public static let teardownFailed: Code = Code(description: "teardownFailed")
    /// The scope that was to close belongs to an ancestor, and is still open.
    public static let stillOpen: Code = Code(description: "stillOpen")
  }

  /// The kind of failure.
  public let code: Code
  /// The module, the scope, or for a teardown the dependency.
  public let subject: String
  /// What `start` or the teardown threw.
  public let underlyingError: (any Error)?
  /// What happened, in a sentence.
  public let description: String

  /// The text follows from the code, unless it is given.
  init(_ code: Code, _ subject: String, _ text: String? = nil, error: (any Error)? = nil) {
    let isStart = code == .startFailed
    let failure = isStart ? "module '\(subject)' failed to start" : "teardown of '\(subject)' threw"
    let interruption = "the container was shut down or reset while '\(subject)' was to load."
    (self.code, self.subject, underlyingError) = (code, subject, error)
    description = "Crosswire: " + (text ?? error.map { "the \(failure): \($0)" } ?? interruption)
  }

  init(cycle path: [String]) {
    self.init(.cycle, path[0], "modules need each other: \(path.joined(separator: " -> "))")
  }
}
