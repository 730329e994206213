internal import CCrosswire

/// A node of a tree, about which answers are remembered. Its word counts its changes.
class MemoSubject: AtomicWord {
  /// Reaches a subject with no reference counting, which would make threads contend. Whoever keeps
  /// one keeps the subject too.
  struct Handle {
    fileprivate let subject: Unmanaged<MemoSubject>

    /// It grows with every change to the subject or to one above it.
    fileprivate var version: UInt64 {
      var (sum, next) = (0 as UInt64, Optional(subject))
      while let subject = next {
        sum &+= subject._withUnsafeGuaranteedRef { $0.word }
        next = subject._withUnsafeGuaranteedRef { $0.above }
      }
      return sum
    }

    fileprivate var birth: UInt64 { subject._withUnsafeGuaranteedRef { $0.birth } }
  }

  /// Unique, and greater than that of every subject made earlier.
  final let birth: UInt64 = Serial.next()
  private let above: Unmanaged<MemoSubject>?
  /// Never cleared: a reader may still be using an answer that an earlier change outdated.
  @exclusivity(unchecked) private var isRemembered = false

  /// The subclass keeps `above` alive.
  init(below above: MemoSubject?) { self.above = above.map(Unmanaged.passUnretained) }

  final var handle: Handle { Handle(subject: .passUnretained(self)) }

  /// Outdates the answers about this subject and those below it. If it returns true, call
  /// `ThreadRecord.awaitReaders()` before releasing anything that they refer to.
  final func forgetAnswers() -> Bool {
    if isRemembered { word &+= 1 }
    return isRemembered
  }

  fileprivate final func markAsRemembered() {
    guard !isRemembered else { return }
    isRemembered = true
    above?.takeUnretainedValue().markAsRemembered()
  }
}

/// Three words that say what was asked.
struct MemoKey: Equatable {
  let subject: ObjectIdentifier
  let tag: UInt64
  let variant: UInt64
}

/// Each thread's small cache of answers. It knows no rule, and may forget any answer at any time.
///
/// Invariant: the memo owns nothing. `remember` and `forgetAnswers` are called under the engine lock,
/// and what an answer refers to lives until its subject has forgotten it and the readers have left.
/// The process uses one `Answer` type.
enum Memo<Answer> {
  private struct Entry {
    var birth: UInt64
    var version: UInt64
    var key: MemoKey
    var answer: Answer
  }

  /// An answer is in one of two neighbouring entries, the newer one first.
  private static var pairCount: Int { 256 }

  static func recall(_ key: MemoKey, about subject: MemoSubject.Handle, on thread: ThreadRecord)
    -> Answer?
  {
    guard let memory = thread.record.pointee.memo else { return nil }
    let birth = subject.birth
    var entry = pair(for: key, birth, in: memory)
    if !isMatch(entry, key, birth) {
      entry += 1
      guard isMatch(entry, key, birth) else { return nil }
    }
    cw_read_begin(thread.record)
    // Copying the answer retains it, so it outlives the read section.
    let answer = entry.pointee.version == subject.version ? entry.pointee.answer : nil
    cw_read_end(thread.record)
    return answer
  }

  static func remember(
    _ answer: Answer, for key: MemoKey, about subject: MemoSubject, on thread: ThreadRecord
  ) {
    subject.markAsRemembered()
    let entry = pair(for: key, subject.birth, in: thread.record.pointee.memo ?? allocate(thread))
    let size = MemoryLayout<Entry>.size
    if !isMatch(entry, key, subject.birth) {
      UnsafeMutableRawPointer(entry + 1).copyMemory(from: entry, byteCount: size)
    }
    let new = Entry(birth: subject.birth, version: subject.handle.version, key: key, answer: answer)
    withUnsafePointer(to: new) {
      UnsafeMutableRawPointer(entry).copyMemory(from: $0, byteCount: size)
    }
  }

  private static func isMatch(_ entry: UnsafeMutablePointer<Entry>, _ key: MemoKey, _ birth: UInt64)
    -> Bool
  {
    // No subject is born at zero, so an unused entry's other fields are never read.
    entry.pointee.birth == birth && entry.pointee.key == key
  }

  private static func pair(for key: MemoKey, _ birth: UInt64, in memory: UnsafeMutableRawPointer)
    -> UnsafeMutablePointer<Entry>
  {
    let hash = scramble(key.subject, key.tag &+ key.variant &* 0x1_0001 &+ birth &<< 32)
    return memory.assumingMemoryBound(to: Entry.self) + (hash & (pairCount - 1)) * 2
  }

  /// It stays with the thread's record, which the next new thread takes over.
  private static func allocate(_ thread: ThreadRecord) -> UnsafeMutableRawPointer {
    let size = 2 * pairCount * MemoryLayout<Entry>.stride
    let memory = UnsafeMutableRawPointer.allocate(byteCount: size, alignment: 64)
    memory.initializeMemory(as: UInt8.self, repeating: 0, count: size)
    thread.record.pointee.memo = memory
    return memory
  }
}

/// A quick hash. Metadata lies at regular strides, which one multiplication would leave in clusters.
func scramble(_ subject: ObjectIdentifier, _ tag: UInt64) -> Int {
  let odd: UInt64 = 0x9E37_79B9_7F4A_7C15
  let product = (UInt64(UInt(bitPattern: subject)) ^ tag).multipliedFullWidth(by: odd)
  return Int(truncatingIfNeeded: ((product.high ^ product.low) &* odd) >> 32)
}
