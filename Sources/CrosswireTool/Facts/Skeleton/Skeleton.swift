import Foundation

/// A file's declarations and the code of their bodies, in order, as one flat array of nodes. It knows no
/// other file and no library, and it comes out of the cache without being taken apart.
final class Skeleton: Sendable {
  struct Record: BitwiseCopyable {
    var kindAndTraits: UInt32
    /// Indices into `strings`.
    var text: Int32
    var label: Int32
    /// Negative if it starts where its first child does.
    var offset: Int32
    /// The index after its last descendant.
    var end: Int32

    /// The writer stores no other byte than a kind's.
    var kind: Node.Kind {
      unsafeBitCast(UInt8(truncatingIfNeeded: kindAndTraits), to: Node.Kind.self)
    }
  }

  static let empty: Skeleton = SkeletonWriter(lines: LineTable(starts: [0])).finish { _ in }

  let records: [Record]
  let strings: [String]
  let lines: LineTable

  init(records: [Record], strings: [String], lines: LineTable) {
    self.records = records
    self.strings = strings
    self.lines = lines
  }

  /// A `block` of the file's top-level code and declarations.
  var root: Node { Node(skeleton: self, index: 0) }

  /// The indices of the records whose text or label is the word.
  func places(of word: String) -> [Int] {
    guard let number = strings.firstIndex(of: word) else { return [] }
    return records.indices.filter { records[$0].text == number || records[$0].label == number }
  }
}

extension Skeleton: Codable {
  private struct Stored: Codable {
    let records: Data
    let lineStarts: Data
    /// Each ends in the byte 0xFF, which no UTF-8 has.
    let strings: Data
  }

  convenience init(from decoder: any Decoder) throws {
    let stored = try Stored(from: decoder)
    let strings = [UInt8](stored.strings).split(separator: 0xFF, omittingEmptySubsequences: false)
    self.init(
      records: stored.records.asArray(),
      strings: strings.dropLast().map { String(decoding: $0, as: UTF8.self) },
      lines: LineTable(starts: stored.lineStarts.asArray()))
  }

  func encode(to encoder: any Encoder) throws {
    var bytes: [UInt8] = []
    for text in strings {
      bytes += text.utf8
      bytes.append(0xFF)
    }
    try Stored(
      records: records.withUnsafeBytes { Data($0) },
      lineStarts: lines.starts.withUnsafeBytes { Data($0) }, strings: Data(bytes)
    ).encode(to: encoder)
  }
}

extension Data {
  fileprivate func asArray<Element: BitwiseCopyable>() -> [Element] {
    let length = count / MemoryLayout<Element>.stride
    return Array(unsafeUninitializedCapacity: length) { buffer, filled in
      _ = copyBytes(to: buffer)
      filled = length
    }
  }
}
