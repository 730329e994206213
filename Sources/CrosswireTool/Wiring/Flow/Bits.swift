/// A set of small numbers, all below the count that it is made with.
struct Bits: Equatable {
  private var words: [UInt64]

  init(count: Int, isFull: Bool = false) {
    words = Array(repeating: isFull ? .max : 0, count: count / 64 + 1)
  }

  subscript(index: Int) -> Bool {
    get { words[index / 64] >> UInt64(index % 64) & 1 == 1 }
    set {
      guard self[index] != newValue else { return }
      words[index / 64] ^= 1 << UInt64(index % 64)
    }
  }

  static func & (one: Bits, other: Bits) -> Bits { one == other ? one : one.combined(other, &) }
  static func | (one: Bits, other: Bits) -> Bits { one == other ? one : one.combined(other, |) }
  static func - (one: Bits, other: Bits) -> Bits { one.combined(other) { $0 & ~$1 } }

  private func combined(_ other: Bits, _ combine: (UInt64, UInt64) -> UInt64) -> Bits {
    var result = self
    for index in words.indices {
      let word = combine(words[index], other.words[index])
      if word != words[index] { result.words[index] = word }
    }
    return result
  }
}
