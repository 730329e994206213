/// Builds a value into `output`, which is uninitialized memory for the dependency's type. `input`
/// points at the run-time argument or the value to decorate, and is only borrowed.
///
/// Invariant: a maker is only ever filed under an id that fixes both types, so the typed code that
/// asks for that id supplies memory of the same types. This is what spares the engine every cast
/// and all generic metadata.
@usableFromInline
typealias Maker = (
  _ container: Container, _ input: UnsafeRawPointer?, _ output: UnsafeMutableRawPointer
) throws -> Void

extension UnsafeMutableRawPointer {
  @inlinable @inline(__always)
  func put<T>(_ value: consuming T) { assumingMemoryBound(to: T.self).initialize(to: value) }

  /// Initializes this memory with a copy of the value at `source`.
  func copy(_ type: Any.Type, from source: UnsafeRawPointer) {
    // Not `initialize(from:count:)`, which touches the padding after a value too.
    func open<T>(_: T.Type) { put(source.read(T.self)) }
    _openExistential(type, do: open)
  }

  /// Initializes this memory with the value at `source`, which is left uninitialized.
  func move(_ type: Any.Type, from source: UnsafeMutableRawPointer) {
    func open<T>(_: T.Type) { put(source.assumingMemoryBound(to: T.self).move()) }
    _openExistential(type, do: open)
  }

  /// Initializes this memory with an object that `object(of:)` gave for the same type.
  func put(_ object: AnyObject, as type: Any.Type) {
    func open<T>(_: T.Type) { put(object as! T) }
    _openExistential(type, do: open)
  }
}

extension UnsafeRawPointer {
  @inlinable @inline(__always)
  func read<T>(_: T.Type = T.self) -> T { assumingMemoryBound(to: T.self).pointee }

  func object(of type: Any.Type) -> AnyObject {
    func open<T>(_: T.Type) -> AnyObject { read(T.self) as AnyObject }
    return _openExistential(type, do: open)
  }
}

/// Lends the address of a value. One of no size may have any address, null too, so it is given another.
@inlinable @inline(__always)
func withAddress<T, Result>(of value: T, _ body: (UnsafeRawPointer) -> Result) -> Result {
  guard MemoryLayout<T>.size > 0 else {
    return body(unsafeBitCast(T.self, to: UnsafeRawPointer.self))
  }
  return withUnsafePointer(to: value) { body($0) }
}

/// Room inside an object for a value the size of an existential; larger ones go on the heap.
///
/// Invariant: this is stored in a final class or a job's slot, so its address is fixed, and its
/// owner calls `release` exactly once.
struct ValueStorage {
  private var words: (UInt64, UInt64, UInt64, UInt64, UInt64) = (0, 0, 0, 0, 0)

  @inline(__always)
  mutating func reserve(for type: Any.Type) -> UnsafeMutableRawPointer {
    func open<T>(_: T.Type) -> (Int, Int) { (MemoryLayout<T>.size, MemoryLayout<T>.alignment) }
    let (size, alignment) = _openExistential(type, do: open)
    return size <= MemoryLayout<Self>.size && alignment <= MemoryLayout<Self>.alignment
      ? address : .allocate(byteCount: size, alignment: alignment)
  }

  @inline(__always)
  mutating func release(_ value: UnsafeMutableRawPointer, holding type: Any.Type?) {
    func open<T>(_: T.Type) { value.assumingMemoryBound(to: T.self).deinitialize(count: 1) }
    if let type { _openExistential(type, do: open) }
    if value != address { value.deallocate() }
  }

  private var address: UnsafeMutableRawPointer {
    @inline(__always) mutating get { withUnsafeMutablePointer(to: &self) { .init($0) } }
  }
}

/// The first word of type metadata, whose values the ABI fixes. A cast would be far slower.
@inlinable @inline(__always)
func metadataKind(of type: Any.Type) -> UInt {
  unsafeBitCast(type, to: UnsafePointer<UInt>.self).pointee
}

/// Whether `type` is `any P` or `any P<Argument>`.
@inlinable @inline(__always)
func isProtocol(_ type: Any.Type) -> Bool {
  (metadataKind(of: type) == 0x303 || metadataKind(of: type) == 0x307) && type != Any.self
}

@inlinable @inline(__always)
func isOptional(_ type: Any.Type) -> Bool { metadataKind(of: type) == 0x202 }

/// Carries a value across isolation. Each use says why no two threads touch it at once.
package struct Unchecked<Value>: @unchecked Sendable {
  package let value: Value
  package init(_ value: Value) { self.value = value }
}

/// Drops a maker's isolation. Invariant: the engine calls the result only on the main actor,
/// because its registration is marked as needing it.
func erasingMainActor(
  _ maker:
    @escaping @MainActor (Container, UnsafeRawPointer?, UnsafeMutableRawPointer) throws -> Void
) -> Maker {
  unsafeBitCast(maker, to: Maker.self)
}
