internal import CCrosswire

/// What a change took out of the shared tables.
///
/// Invariant: it is released after the lock is dropped, because a `deinit` may use the container,
/// and after every lock-free reader has left, because one may be copying a value.
struct Trash: ~Copyable {
  private var objects: [AnyObject] = []
  private var tables: [Table] = []
  private var isEmpty = true

  mutating func add(_ object: AnyObject?) {
    guard let object else { return }
    objects.append(object)
    isEmpty = false
  }

  mutating func add(_ table: Table) {
    guard !table.isShared else { return }
    tables.append(table)
    isEmpty = false
  }

  @inline(__always)
  fileprivate consuming func dispose() {
    guard !isEmpty else { return }
    ThreadState.awaitReaders()
    for table in tables { table.deallocate() }
    withExtendedLifetime(objects) {}
  }
}

/// The one lock over all changes to all containers. Cached and transient resolves do not take it,
/// and no factory or `deinit` runs under it.
enum EngineLock {
  @inline(__always)
  static func hold<Result>(_ body: () -> Result) -> Result {
    cw_engine_lock()
    defer { cw_engine_unlock() }
    return body()
  }

  @inline(__always)
  static func change<Result>(_ body: (inout Trash) -> Result) -> Result {
    var trash = Trash()
    cw_engine_lock()
    let result = body(&trash)
    cw_engine_unlock()
    trash.dispose()
    return result
  }

  /// Gives up the lock until some thread calls `wakeAll`.
  static func wait() { cw_engine_wait() }
  static func wakeAll() { cw_engine_wake_all() }
}

/// Numbers that put events on different threads in one order.
enum Serial {
  @inline(__always) static func next() -> UInt64 { cw_next_serial() }
  @inline(__always) static var last: UInt64 { cw_last_serial() }
}
