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
}

extension Skeleton: Packable {
  func pack(into packer: inout Packer) {
    packer.add(
      records.withUnsafeBytes { Data($0) }, strings, lines.starts.withUnsafeBytes { Data($0) })
  }

  convenience init(from unpacker: inout Unpacker) throws {
    try self.init(
      records: Data(from: &unpacker).asArray(), strings: unpacker.next(),
      lines: LineTable(starts: Data(from: &unpacker).asArray()))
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
