// `Any`, or a generic box, would make the runtime create metadata for each service at launch, and
// would cost a cast on each read. These types compare one pointer instead.

/// A value of any type, which never changes.
///
/// Invariant: `address` holds a `type` from `init` to `deinit`.
package final class Value: @unchecked Sendable {
  /// Room for an existential. It is the first stored property; larger values go on the heap.
  private var room: (UInt64, UInt64, UInt64, UInt64, UInt64) = (0, 0, 0, 0, 0)
  @exclusivity(unchecked) private var spill: UnsafeMutableRawPointer?
  let type: Any.Type

  static let void = Value(())

  package init<T>(_ value: consuming T) {
    type = T.self
    if MemoryLayout<T>.size > 40 || MemoryLayout<T>.alignment > MemoryLayout<UInt64>.alignment {
      spill = .allocate(byteCount: MemoryLayout<T>.size, alignment: MemoryLayout<T>.alignment)
    }
    address.assumingMemoryBound(to: T.self).initialize(to: value)
  }

  deinit {
    func destroy<T>(_: T.Type) { address.assumingMemoryBound(to: T.self).deinitialize(count: 1) }
    _openExistential(type, do: destroy)
    spill?.deallocate()
  }

  fileprivate var address: UnsafeMutableRawPointer {
    spill ?? _getUnsafePointerToStoredProperties(self)
  }

  package func read<T>() -> T {
    precondition(T.self == type)
    defer { withExtendedLifetime(self) {} }
    return address.assumingMemoryBound(to: T.self).pointee
  }
}

/// An object, seen through some type, that this does not keep alive.
///
/// Invariant: `bits` are a value of `type` whose only reference is to `object`, so they are valid
/// while that lives. A cast would fail off the actor of an isolated conformance.
package final class WeakValue: @unchecked Sendable {
  private weak var object: AnyObject?
  private let type: Any.Type
  private let bits: UnsafeMutableRawPointer

  /// Nil unless the value is an object, perhaps in an optional or an existential.
  init?(_ value: Value) {
    func open<T>(_: T.Type) -> (AnyObject?, Int) {
      (Self.object(in: value.read() as T), MemoryLayout<T>.size)
    }
    let (object, size) = _openExistential(value.type, do: open)
    guard let object, size >= MemoryLayout<UnsafeRawPointer>.size,
      value.address.load(as: UnsafeMutableRawPointer?.self)
        == Unmanaged.passUnretained(object).toOpaque()
    else { return nil }
    self.object = object
    type = value.type
    bits = .allocate(byteCount: size, alignment: 16)
    withExtendedLifetime(value) { bits.copyMemory(from: value.address, byteCount: size) }
  }

  deinit { bits.deallocate() }

  var strong: Value? {
    func open<T>(_: T.Type) -> Value { Value(bits.assumingMemoryBound(to: T.self).pointee) }
    return object.map { withExtendedLifetime($0) { _openExistential(type, do: open) } }
  }

  private static func object(in value: Any) -> AnyObject? {
    let dynamicType = Swift.type(of: value)
    if dynamicType is AnyClass { return value as AnyObject }
    guard System.isOptional(dynamicType), case Optional<Any>.some(let wrapped) = value else {
      return nil
    }
    return object(in: wrapped)
  }
}

/// A closure whose result type is known only at run time.
///
/// Invariant: `Holder` is a struct of one closure, and is restored with the same parameters that it
/// was erased with. A bare closure would be wrapped in thunks on the way in and out.
struct ErasedClosure {
  private struct Storage { let closure: () -> Void }

  private let storage: Storage
  private let resultType: Any.Type

  @inline(__always)
  init<Holder>(_ holder: Holder, returning resultType: Any.Type) {
    storage = unsafeBitCast(holder, to: Storage.self)
    self.resultType = resultType
  }

  @inline(__always)
  func restored<Holder>(for resultType: Any.Type) -> Holder {
    precondition(resultType == self.resultType)
    return unsafeBitCast(storage, to: Holder.self)
  }
}

/// A closure without its actor.
///
/// Invariant: it is called only where that actor allows. Swift makes this conversion only for a function's
/// result, and a struct that could hold the closure for a cast needs iOS 17.
package func unisolated<Result, each Input>(
  _ call: @escaping @isolated(any) (repeat each Input) throws -> Result
) -> (repeat each Input) throws -> Result {
  let isolated = { call as @isolated(any) (repeat each Input) throws -> Result }
  let plain: () -> (repeat each Input) throws -> Result = isolated
  return plain()
}
