/// Objects by type, which threads read without a lock.
///
/// Invariant: as for a `Layer`, the engine lock guards every write, and what a write replaces goes to
/// the `Trash`.
package final class TypeMap: @unchecked Sendable {
  private var published: UnsafeMutableRawPointer? = Table.empty.memory

  package init() {}

  deinit {
    table.visit { _, entry in Unmanaged<AnyObject>.fromOpaque(entry).release() }
    table.deallocate()
  }

  private var table: Table { Table(memory: AtomicField(of: self).load().unsafelyUnwrapped) }

  package func object(for type: Any.Type, else fallback: Any.Type) -> AnyObject? {
    let thread = ThreadState.current
    thread.beginRead()
    let table = table
    let entry = table[DependencyID(type)] ?? table[DependencyID(fallback)]
    let object = entry.map { Unmanaged<AnyObject>.fromOpaque($0).retain() }
    thread.endRead()
    return object?.takeRetainedValue()
  }

  package func set(_ object: AnyObject?, for type: Any.Type) {
    EngineLock.change { trash in
      if table.field(for: DependencyID(type)) == nil {
        trash.add(table)
        AtomicField(of: self).store(table.grown().memory)
      }
      trash.add(table.field(for: DependencyID(type))?.exchange(object))
    }
  }
}

/// A flag that is raised once, and read without a lock.
package final class AtomicFlag: @unchecked Sendable {
  private var word: UnsafeMutableRawPointer?

  package init() {}

  package var isRaised: Bool { AtomicField(of: self).load() != nil }

  package func raise() { AtomicField(of: self).store(Unmanaged.passUnretained(self).toOpaque()) }
}

extension ContiguousArray where Element: AnyObject {
  /// Visits the objects with no reference counting. Invariant: the array keeps them alive meanwhile.
  @inlinable @inline(__always)
  package func borrowEach(_ body: (Element) -> Void) {
    withUnsafeBytes { bytes in
      for object in bytes.assumingMemoryBound(to: Unmanaged<Element>.self) {
        object._withUnsafeGuaranteedRef(body)
      }
    }
  }
}
