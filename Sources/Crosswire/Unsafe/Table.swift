/// An open-addressed hash table from `DependencyID` to a word, which threads read without a lock.
///
/// Invariant: only the holder of the engine lock writes. An entry's key is written once, its
/// `subject` last, and never changes; removal clears the payload alone. A full table is replaced by
/// a copy, and the old one is freed only after every reader has left it (see `Trash`).
struct Table {
  private typealias Header = (mask: Int, used: Int)

  private struct Entry {
    var subject: UnsafeMutableRawPointer?
    var payload: UnsafeMutableRawPointer?
    var tag: UInt64
  }

  let memory: UnsafeMutableRawPointer

  /// Shared by all containers that hold nothing. It has no room, so it is never written.
  nonisolated(unsafe) static let empty: Table = Table(capacity: 1)

  init(memory: UnsafeMutableRawPointer) { self.memory = memory }

  /// `capacity` is a power of two.
  init(capacity: Int) {
    let size = MemoryLayout<Header>.stride + capacity * MemoryLayout<Entry>.stride
    // The smallest tables are those of overrides, which are made often and seldom shared.
    memory =
      capacity > 4 ? .allocateCacheLines(holding: size) : .allocate(byteCount: size, alignment: 8)
    memory.initializeMemory(as: Header.self, to: (mask: capacity - 1, used: 0))
    (memory + MemoryLayout<Header>.stride).initializeMemory(
      as: Entry.self, repeating: Entry(tag: 0), count: capacity)
  }

  func deallocate() {
    if !isShared { memory.deallocate() }
  }

  var isShared: Bool { mask == 0 }

  @inline(__always)
  private var mask: Int { memory.load(as: Int.self) }

  /// Reached apart from `mask`, or Thread Sanitizer would take a write to it for a write to both.
  private var used: UnsafeMutablePointer<Int> { memory.assumingMemoryBound(to: Int.self) + 1 }

  @inline(__always)
  private func entry(_ index: Int) -> UnsafeMutablePointer<Entry> {
    (memory + MemoryLayout<Header>.stride).assumingMemoryBound(to: Entry.self) + index
  }

  @inline(__always)
  private func payload(_ index: Int) -> AtomicField {
    AtomicField(at: UnsafeMutableRawPointer(entry(index)) + MemoryLayout<UInt>.size)
  }

  /// The entry for `id`, or the free one where it would go.
  @inline(__always)
  private func probe(_ id: DependencyID) -> (index: Int, isTaken: Bool) {
    let mask = mask
    var index = id.tableHash & mask
    while let subject = AtomicField(at: entry(index)).load() {
      if UInt(bitPattern: subject) == id.subject, entry(index).pointee.tag == id.tag {
        return (index, true)
      }
      index = (index &+ 1) & mask
    }
    return (index, false)
  }

  @inline(__always)
  subscript(id: DependencyID) -> UnsafeMutableRawPointer? {
    let (index, isTaken) = probe(id)
    return isTaken ? payload(index).load() : nil
  }

  /// The payload field for `id`, or nil if the table must be replaced by `grown()` first.
  func field(for id: DependencyID) -> AtomicField? {
    let (index, isTaken) = probe(id)
    if !isTaken {
      guard (used.pointee + 1) * 8 <= (mask + 1) * 5 else { return nil }
      used.pointee += 1
      entry(index).pointee.tag = id.tag
      AtomicField(at: entry(index)).store(UnsafeMutableRawPointer(bitPattern: id.subject))
    }
    return payload(index)
  }

  /// A copy without the cleared entries, at most a third full.
  func grown() -> Table {
    var live = 0
    visit { _, _ in live += 1 }
    var capacity = 4
    while capacity < 3 * live + 2 { capacity *= 2 }
    let copy = Table(capacity: capacity)
    visit { id, payload in
      copy.entry(copy.probe(id).index).pointee = Entry(
        subject: UnsafeMutableRawPointer(bitPattern: id.subject), payload: payload, tag: id.tag)
    }
    copy.used.pointee = live
    return copy
  }

  @inline(__always)
  func visit(_ body: (DependencyID, UnsafeMutableRawPointer) -> Void) {
    for index in 0...mask {
      guard let payload = payload(index).load() else { continue }
      let entry = entry(index)
      body(
        DependencyID(subject: UInt(bitPattern: entry.pointee.subject), tag: entry.pointee.tag),
        payload)
    }
  }
}
