internal import CCrosswire

/// A value behind a mutex. Invariant: `state` is touched only while `mutex` is held.
///
/// Put a closure in a struct first: passing a bare one `inout` wraps it in two more thunks each time.
package final class Locked<State>: @unchecked Sendable {
  private let mutex: UnsafeMutableRawPointer = cw_lock_create()
  private var state: State

  package init(_ state: State) { self.state = state }

  deinit { cw_lock_destroy(mutex) }

  package func withLock<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
    cw_lock_acquire(mutex)
    defer { cw_lock_release(mutex) }
    return try body(&state)
  }
}
