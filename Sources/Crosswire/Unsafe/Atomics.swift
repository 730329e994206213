internal import CCrosswire

/// A base class with one word that threads read and write without a lock.
///
/// Invariant: the word is this class's only stored property, and is reached only by its address.
@usableFromInline
class AtomicWord {
  private var storage: UInt64 = 0

  final var word: UInt64 {
    get { cw_load(_getUnsafePointerToStoredProperties(self)) }
    set { cw_store(_getUnsafePointerToStoredProperties(self), newValue) }
  }
}

/// Process-wide counts. Most let a hot path skip a question whose answer must be no.
enum Counter: Int {
  case serial, boundHomes, asyncBuilds, startingModules, tracers, tests, adapterChanges

  var isZero: Bool { cw_counter_read(rawValue) == 0 }

  var value: Int64 { cw_counter_read(rawValue) }

  func add(_ change: Int64) { _ = cw_counter_add(rawValue, change) }
}

/// Numbers that put events on different threads in one order.
enum Serial {
  static func next() -> UInt64 {
    UInt64(truncatingIfNeeded: cw_counter_add(Counter.serial.rawValue, 1))
  }

  static var last: UInt64 { UInt64(truncatingIfNeeded: cw_counter_read(Counter.serial.rawValue)) }
}
