/// A value that a factory built, with what it read. Nothing changes once it is published.
final class Built: @unchecked Sendable {
  /// What only weak values, held values and those with a teardown need.
  final class Details {
    weak var object: AnyObject?
    var heldID: DependencyID?
    var homeBirth: UInt64 = 0
    var nextHeld: Built?
    /// Orders teardowns.
    var serial: UInt64 = 0
  }

  @exclusivity(unchecked) private var storage = ValueStorage()
  @exclusivity(unchecked) private var room: UnsafeMutableRawPointer?
  private let type: Any.Type
  /// Nil for a value that a property holds.
  let registration: Registration?
  /// Everything read while building it, at any depth.
  @exclusivity(unchecked) var reads: [Read] = []
  @exclusivity(unchecked) var details: Details?
  /// False for singletons and key defaults, which neither overrides nor evictions reach.
  @exclusivity(unchecked) var followsOverrides = true
  /// Set by whoever wrote `value`.
  @exclusivity(unchecked) var hasValue = false

  init(_ type: Any.Type, registration: Registration?) {
    self.type = type
    self.registration = registration
    room = storage.reserve(for: type)
  }

  deinit { storage.release(value, holding: hasValue ? type : nil) }

  @inline(__always)
  var value: UnsafeMutableRawPointer { room.unsafelyUnwrapped }

  /// Nil for a weak value.
  @inline(__always)
  var strongValue: UnsafeRawPointer? { hasValue ? UnsafeRawPointer(value) : nil }

  @inline(__always)
  func isHeld(_ id: DependencyID, at homeBirth: UInt64) -> Bool {
    details?.heldID == id && details?.homeBirth == homeBirth
  }

  /// A reference to the same object that does not keep it alive. A value type is gone at once.
  func weakened() -> Built {
    let weak = Built(type, registration: registration)
    weak.details = Details()
    weak.details?.object = UnsafeRawPointer(value).object(of: type)
    return weak
  }

  /// The value, kept alive so that it can be copied once the lock is dropped.
  var retained: RetainedValue? {
    if hasValue { return .stored(value, owner: self) }
    return details?.object.map(RetainedValue.object)
  }
}

enum RetainedValue {
  case stored(UnsafeRawPointer, owner: AnyObject)
  case object(AnyObject)

  var owner: AnyObject {
    switch self {
    case .stored(_, let owner), .object(let owner): owner
    }
  }

  func copy(_ type: Any.Type, to output: UnsafeMutableRawPointer) {
    switch self {
    case .stored(let value, let owner):
      withExtendedLifetime(owner) { output.copy(type, from: value) }
    case .object(let object): output.put(object, as: type)
    }
  }
}
