internal import CCrosswire

/// A node of a tree, about which values are remembered. Its word counts its changes.
package class MemoSubject: AtomicWord {
  /// Unique, and greater than that of every subject made earlier.
  final let birth = nextSerial()
  private let above: Unmanaged<MemoSubject>?
  /// Never cleared: a reader may still be using a value that an earlier change outdated.
  @exclusivity(unchecked) private var isRemembered = false

  /// The subclass keeps `above` alive.
  init(below above: MemoSubject?) { self.above = above.map(Unmanaged.passUnretained) }

  /// It grows with every change to the subject or to one above it. Counting references on the way
  /// would make threads contend.
  fileprivate final var version: UInt64 {
    word &+ (above?._withUnsafeGuaranteedRef { $0.version } ?? 0)
  }

  /// Outdates the values of this subject and those below it. If it returns true, call
  /// `ThreadRecord.awaitReaders()` before releasing any of them.
  final func forgetValues() -> Bool {
    if isRemembered { word &+= 1 }
    return isRemembered
  }

  fileprivate final func markAsRemembered() {
    isRemembered = true
    above?.takeUnretainedValue().markAsRemembered()
  }
}

/// Each thread's cache of the values that it has resolved. It knows no rule, and may forget any of them.
///
/// Invariant: the memo owns no value. `remember` and `forgetValues` are called under the engine lock,
/// and a value lives until its subject has forgotten it and the readers have left. The process uses one
/// `Key` type.
enum Memo<Key: Hashable> {
  private typealias Line = (owner: Owner, version: UInt64, key: Key?, value: Unmanaged<Value>?)
  /// A subject's birth, and a number that tells apart its values for one key.
  private typealias Owner = (birth: UInt64, variant: UInt64)

  @inline(__always)
  static func recall(_ key: Key, _ variant: UInt64, about subject: MemoSubject) -> Value? {
    let (thread, owner) = (ThreadRecord.current.record, (subject.birth, variant))
    let line = line(for: key, owner, thread)
    guard line.pointee.owner == owner, line.pointee.key == key else { return nil }
    cw_read_begin(thread)
    // Taking the value retains it, so it outlives the read section.
    let value = line.pointee.version == subject.version ? line.pointee.value : nil
    defer { cw_read_end(thread) }
    return value?.retain().takeRetainedValue()
  }

  static func remember(_ value: Value, _ key: Key, _ variant: UInt64, about subject: MemoSubject) {
    subject.markAsRemembered()
    let line = line(for: key, (subject.birth, variant), ThreadRecord.current.record)
    line.pointee = ((subject.birth, variant), subject.version, key, .passUnretained(value))
  }

  @inline(__always)
  private static func line(for key: Key, _ owner: Owner, _ thread: ThreadRecord.Pointer)
    -> UnsafeMutablePointer<Line>
  {
    if thread.pointee.memo == nil { thread.pointee.memo = newTable(of: Line((0, 0), 0, nil, nil)) }
    let hash = key._rawHashValue(seed: Int(truncatingIfNeeded: owner.birth &+ owner.variant << 20))
    return thread.pointee.memo!.assumingMemoryBound(to: Line.self) + hash & (tableSize - 1)
  }
}

var tableSize: Int { 1024 }

/// A table for one thread. It stays with the thread's record, which the next new thread takes over.
@inline(never)
func newTable<Line>(of empty: Line) -> UnsafeMutableRawPointer {
  let table = UnsafeMutablePointer<Line>.allocate(capacity: tableSize)
  table.initialize(repeating: empty, count: tableSize)
  return UnsafeMutableRawPointer(table)
}

/// A quick hash. Metadata lies at regular strides, which one multiplication would leave in clusters.
func scramble(_ subject: UInt, _ tag: UInt64) -> Int {
  let odd: UInt64 = 0x9E37_79B9_7F4A_7C15
  let product = (UInt64(subject) ^ tag).multipliedFullWidth(by: odd)
  return Int(truncatingIfNeeded: ((product.high ^ product.low) &* odd) >> 32)
}
