internal import CCrosswire

/// A pointer-sized stored property that one thread writes while others read it without a lock.
///
/// Invariant: the property is among the first that its class declares, the class has no
/// superclass with stored properties, and after `init` it is reached only through this type. The
/// caller keeps the object alive.
struct AtomicField {
  private let address: UnsafeMutableRawPointer

  @inline(__always)
  init(of object: AnyObject, index: Int = 0) {
    address = _getUnsafePointerToStoredProperties(object) + index * MemoryLayout<UInt>.size
  }

  @inline(__always)
  init(at address: UnsafeMutableRawPointer) { self.address = address }

  @inline(__always)
  func load() -> UnsafeMutableRawPointer? { cw_load_pointer(address) }

  @inline(__always)
  func load<Object: AnyObject>(_: Object.Type) -> Unmanaged<Object>? {
    load().map { Unmanaged.fromOpaque($0) }
  }

  @inline(__always)
  func store(_ pointer: UnsafeMutableRawPointer?) { cw_store_pointer(address, pointer) }

  /// Stores a retained reference. The one that it replaces may still be in a reader's hands, so it
  /// must go to the `Trash`.
  @inline(__always)
  func exchange<Object: AnyObject>(_ object: Object?) -> Object? {
    let new = object.map { Unmanaged.passRetained($0).toOpaque() }
    guard let old = load(Object.self) else {
      cw_publish_pointer(address, new)
      return nil
    }
    store(new)
    return old.takeRetainedValue()
  }
}

extension Unmanaged {
  /// Reads a property with no reference counting, which would make readers contend.
  @inline(__always)
  func peek<Value>(_ read: (Instance) -> Value) -> Value { _withUnsafeGuaranteedRef(read) }
}
