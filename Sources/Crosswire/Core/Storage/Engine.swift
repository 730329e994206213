/// The one lock over all containers. No factory and no `deinit` of a user's runs under it.
enum Engine {
  @inline(__always)
  static func locked<Result>(_ body: () -> Result) -> Result {
    EngineMutex.lock()
    defer { EngineMutex.unlock() }
    return body()
  }

  /// For work that may drop registrations or values.
  @inline(__always)
  static func change<Result>(_ body: (inout Change) -> Result) -> Result {
    var change = Change()
    let result = locked { body(&change) }
    change.finish()
    return result
  }
}

/// One hold of the engine lock, and what it took out of the containers.
struct Change: ~Copyable {
  enum Cause {
    /// What it evicts gets no teardown.
    case call
    /// A module is registering. It spares the values of async factories, which no synchronous
    /// resolve could build again, and the others get their teardowns at shutdown.
    case load
    /// Something is being ended, and whoever ends it runs `teardowns`.
    case ending
  }

  var cause = Cause.call
  var teardowns: [Teardown] = []
  private var discarded: [AnyObject] = []
  private var mayBeRead = false

  /// Releases `object` once the lock is dropped, since its `deinit` may use a container, and once
  /// no thread can be taking it from its memo.
  mutating func discard(_ object: AnyObject?) {
    guard let object else { return }
    if discarded.isEmpty { discarded.reserveCapacity(6) }
    discarded.append(object)
  }

  /// Call it whenever a resolve from `layer` might now have another answer.
  mutating func outdate(_ layer: Layer) {
    if layer.forgetAnswers() { mayBeRead = true }
  }

  fileprivate consuming func finish() {
    if mayBeRead, !discarded.isEmpty { ThreadRecord.awaitReaders() }
    withExtendedLifetime(discarded) {}
  }
}
