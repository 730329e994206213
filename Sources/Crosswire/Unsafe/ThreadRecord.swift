internal import CCrosswire

/// The calling thread's own storage.
///
/// Invariant: a value of this type never crosses a suspension point or a thread.
struct ThreadRecord: Equatable {
  /// A place for one object. Each index is used with one type.
  struct Slot<Object: AnyObject> {
    let index: Int
  }

  let record: UnsafeMutablePointer<cw_thread>

  static var current: ThreadRecord { ThreadRecord(record: cw_thread_current()) }

  /// Returns once every thread that was reading its memo has finished.
  static func awaitReaders() { cw_await_readers() }

  var identity: Int { Int(bitPattern: record) }

  /// What is left would only just do for reporting a failure.
  var isStackNearlyFull: Bool { cw_stack_room(record) < 48 << 10 }

  /// Runs `body` here, or on a thread of its own if less than 384 KiB of this stack is left, which
  /// is about what it takes to name a type that is nested 200 deep.
  func withRoomyStack(_ body: @escaping () -> String) -> String {
    guard cw_stack_room(record) < 384 << 10 else { return body() }
    var result = ""
    var job = { result = body() }
    withUnsafeMutablePointer(to: &job) { job in
      cw_run_on_new_stack({ $0.assumingMemoryBound(to: (() -> Void).self).pointee() }, job)
    }
    return result
  }

  func isEmpty(_ index: Int) -> Bool { cw_thread_object(record, index).pointee == nil }

  subscript<Object>(slot: Slot<Object>) -> Object? {
    get { cw_thread_object(record, slot.index).pointee.map(object)?.takeUnretainedValue() }
    nonmutating set {
      let place = cw_thread_object(record, slot.index)
      let old: Unmanaged<Object>? = place.pointee.map(object)
      place.pointee = newValue.map { Unmanaged.passRetained($0).toOpaque() }
      old?.release()
    }
  }

  /// What a slot held before an object was lent to it.
  struct Loan {
    fileprivate let place: UnsafeMutablePointer<UnsafeMutableRawPointer?>
    fileprivate let earlier: UnsafeMutableRawPointer?

    func end() { place.pointee = earlier }
  }

  /// The object is not retained: the lender ends the loan before releasing it.
  func lend<Object>(_ object: Object?, to slot: Slot<Object>) -> Loan {
    let place = cw_thread_object(record, slot.index)
    defer { place.pointee = object.map { Unmanaged.passUnretained($0).toOpaque() } }
    return Loan(place: place, earlier: place.pointee)
  }

  func holds<Object>(_ object: Object?, in slot: Slot<Object>) -> Bool {
    cw_thread_object(record, slot.index).pointee
      == object.map { Unmanaged.passUnretained($0).toOpaque() }
  }

  private func object<Object>(at address: UnsafeMutableRawPointer) -> Unmanaged<Object> {
    .fromOpaque(address)
  }
}
