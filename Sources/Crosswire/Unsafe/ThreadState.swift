internal import CCrosswire

/// The calling thread's record: its builds in progress, its open bootstraps and its read section.
///
/// Invariant: a value of this type never crosses a suspension point or a thread. Each pointer in
/// the record is set and restored by one function call, whose stack keeps the target alive.
@usableFromInline
struct ThreadState {
  private let address: UnsafeMutableRawPointer

  @inline(__always)
  private var record: UnsafeMutablePointer<cw_thread> {
    address.assumingMemoryBound(to: cw_thread.self)
  }

  @inline(__always)
  static var current: ThreadState { ThreadState(address: cw_thread_current()) }

  var identity: UnsafeMutableRawPointer { address }

  /// Until `endRead`, nothing reached through a published table is freed. No user code may run and
  /// no lock may be taken in between, since writers wait for it.
  @inline(__always)
  func beginRead() { cw_read_begin(record) }

  @usableFromInline
  func endRead() { cw_read_end(record) }

  /// Returns once every read section that had begun has ended.
  static func awaitReaders() { cw_await_readers() }

  @inline(__always)
  var frame: UnsafeMutablePointer<Frame>? {
    get { record.pointee.frame?.assumingMemoryBound(to: Frame.self) }
    nonmutating set { record.pointee.frame = UnsafeMutableRawPointer(newValue) }
  }

  /// The first of the slots that the thread's finished jobs have left.
  @inline(__always)
  var freeSlot: UnsafeMutableRawPointer? {
    get { record.pointee.free_slot }
    nonmutating set { record.pointee.free_slot = newValue }
  }

  /// The innermost open bootstrap.
  @inline(__always)
  var stage: Stage? {
    get { record.pointee.stage.map { Unmanaged.fromOpaque($0).takeUnretainedValue() } }
    nonmutating set {
      record.pointee.stage = newValue.map { Unmanaged.passUnretained($0).toOpaque() }
    }
  }

  @inline(__always)
  var isStaging: Bool { record.pointee.stage != nil }

  var observer: ThreadObserver? {
    get { record.pointee.observer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() } }
    nonmutating set {
      record.pointee.observer = newValue.map { Unmanaged.passUnretained($0).toOpaque() }
    }
  }

  /// No build encloses the caller.
  @inline(__always)
  var isOutsideBuilds: Bool {
    record.pointee.frame == nil && Flight.ambient == nil
  }

  /// What is left would only just do for reporting a failure.
  var isStackNearlyFull: Bool { cw_stack_room(record) < 48 << 10 }

  var isOnMainActor: Bool { cw_is_main_thread() || observer?.holdsMainActor == true }
}
