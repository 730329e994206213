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

extension UnsafeMutableRawPointer {
  /// Memory that all threads read. Beside a service, each retain of that would slow the readers.
  static func allocateCacheLines(holding byteCount: Int) -> Self {
    let line = 64
    return allocate(byteCount: (byteCount + line - 1) / line * line, alignment: line)
  }
}

/// The immortal objects of the fast path. Reading a `static let` costs a call into the runtime on
/// some systems, and reading one of these a single load.
enum Constant: Int {
  case processRoot, bindingKey, factoryTags

  @inline(__always)
  var field: AtomicField { AtomicField(at: cw_constant_slot(rawValue)) }

  /// `object` is a `static let`, which is never freed.
  @inline(__always)
  func reference<Object: AnyObject>(to object: @autoclosure () -> Object) -> Unmanaged<Object> {
    if let known = field.load(Object.self) { return known }
    let reference = Unmanaged.passUnretained(object())
    field.store(reference.toOpaque())
    return reference
  }
}

/// Counts the live objects that a task-local binding has ever referred to. While there are none, as
/// in most apps outside tests, no task can have a binding and nobody needs to look for one.
extension AtomicField {
  @inline(__always)
  static var isAnyBindingTargetAlive: Bool { cw_has_bindings() }

  /// Call it before the binding is made. The increment comes first, so that no other thread can find
  /// the mark while the count lacks it.
  @inline(__always)
  func markAsBindingTarget() {
    guard load() == nil else { return }
    cw_count_bindings(1)
    if cw_exchange_pointer(address, address) != nil { cw_count_bindings(-1) }
  }

  /// Call it from `deinit`.
  @inline(__always)
  func releaseBindingTarget() {
    if load() != nil { cw_count_bindings(-1) }
  }
}
