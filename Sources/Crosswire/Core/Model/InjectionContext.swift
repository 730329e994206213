/// Which default a key or a factory uses.
///
/// ```swift
/// container.context = .test
/// ```
///
/// A new root takes it from the environment variable `CROSSWIRE_CONTEXT` (`live`, `test` or
/// `preview`). Without that it is ``preview`` in an Xcode preview, ``test`` under XCTest and Swift
/// Testing, and ``live`` anywhere else. ``Container/context`` changes it for one root.
@frozen
public enum InjectionContext: Sendable {
  /// The real app.
  case live
  /// A test run.
  case test
  /// An Xcode preview.
  case preview
}
