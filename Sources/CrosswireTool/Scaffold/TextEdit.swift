import Foundation

/// Insertions into a file, by byte offset, that leave all else as it is.
struct TextEdit {
  /// A bracketed, comma-separated list in Swift or JSON.
  struct List {
    /// The offset just after the opening bracket, and that of the closing one.
    let inside: Range<Int>
    let last: Range<Int>?
    let hasTrailingComma: Bool
  }

  private let bytes: [UInt8]
  private var insertions: [(offset: Int, text: String)] = []

  init(_ text: String) { bytes = Array(text.utf8) }

  var result: String {
    let newline = bytes.contains(13) ? "\r\n" : "\n"
    var result = bytes
    for (_, insertion) in insertions.enumerated().sorted(by: {
      ($0.element.offset, $0.offset) > ($1.element.offset, $1.offset)
    }) {
      result.insert(
        contentsOf: insertion.text.lines.joined(separator: newline).utf8, at: insertion.offset)
    }
    return String(decoding: result, as: UTF8.self)
  }

  mutating func insert(_ text: String, at offset: Int) { insertions.append((offset, text)) }

  mutating func append(_ element: String, to list: List) {
    let isOneLine = !bytes[
      list.inside.lowerBound..<(list.last?.lowerBound ?? list.inside.upperBound)
    ].contains(10)
    if isOneLine, !element.contains("\n") {
      return insert(
        list.last == nil ? element : ", " + element,
        at: list.last?.upperBound ?? list.inside.lowerBound)
    }
    if let last = list.last, !list.hasTrailingComma { insert(",", at: last.upperBound) }
    appendLines(
      element + (list.hasTrailingComma ? "," : ""), before: list.inside.upperBound,
      alignedWith: isOneLine ? nil : list.last?.lowerBound)
  }

  /// Adds lines at the end of a block, after any comment there.
  mutating func appendLines(_ text: String, before close: Int, alignedWith sibling: Int?) {
    let end = bytes[..<close].lastIndex { !Self.isSpace($0) }.map { $0 + 1 } ?? close
    let margin = sibling.map(indentation) ?? indentation(at: close) + "  "
    let lines = text.lines.map { $0.isEmpty ? "\n" : "\n" + margin + $0 }.joined()
    insert(lines + (bytes[end..<close].contains(10) ? "" : "\n" + indentation(at: close)), at: end)
  }

  /// Adds lines above the one that `offset` is on.
  mutating func insertLines(_ text: String, above offset: Int) {
    insert(
      text.lines.map { indentation(at: offset) + $0 + "\n" }.joined(), at: lineStart(at: offset))
  }

  private func lineStart(at offset: Int) -> Int {
    bytes[..<offset].lastIndex(of: 10).map { $0 + 1 } ?? 0
  }

  private func indentation(at offset: Int) -> String {
    String(decoding: bytes[lineStart(at: offset)...].prefix { $0 == 32 || $0 == 9 }, as: UTF8.self)
  }

  private static func isSpace(_ byte: UInt8) -> Bool { byte == 32 || (9...13).contains(byte) }
}
