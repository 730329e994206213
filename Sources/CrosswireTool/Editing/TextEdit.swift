import Foundation

/// Changes to a file, by byte offset, that leave all else as it is.
struct TextEdit {
  /// A bracketed, comma-separated list in Swift or JSON.
  struct List {
    struct Element {
      let range: Range<Int>
      /// The offset of the comma after it.
      var comma: Int?
    }

    /// The offset just after the opening bracket, and that of the closing one.
    let inside: Range<Int>
    let elements: [Element]

    var last: Range<Int>? { elements.last?.range }
    var hasTrailingComma: Bool { elements.last?.comma != nil }
  }

  private let bytes: [UInt8]
  private var replacements: [(range: Range<Int>, text: String)] = []

  init(_ text: String) { bytes = Array(text.utf8) }

  var result: String {
    var result = bytes
    for (_, replacement) in replacements.enumerated().sorted(by: {
      ($0.element.range.lowerBound, $0.offset) > ($1.element.range.lowerBound, $1.offset)
    }) {
      let newline = String(decoding: lineBreak(near: replacement.range.lowerBound), as: UTF8.self)
      result.replaceSubrange(
        replacement.range, with: replacement.text.lines.joined(separator: newline).utf8)
    }
    return String(decoding: result, as: UTF8.self)
  }

  /// The one that ends this line, or else the file's first.
  private func lineBreak(near offset: Int) -> ArraySlice<UInt8> {
    let found =
      bytes[offset...].firstIndex(where: Self.isNewline) ?? bytes.firstIndex(where: Self.isNewline)
    return found.map { bytes[$0...].prefix(bytes[$0...].starts(with: [13, 10]) ? 2 : 1) } ?? [10]
  }

  /// One level of indentation, as the file has it.
  private var step: String {
    let margins = bytes.split(whereSeparator: Self.isNewline).lazy.map {
      $0.prefix { $0 == 32 || $0 == 9 }
    }
    let first = margins.first { $0.count > 1 || $0.first == 9 }
    return first.map { $0.first == 9 ? "\t" : $0.count == 4 ? "    " : "  " } ?? "  "
  }

  mutating func insert(_ text: String, at offset: Int) {
    replacements.append((offset..<offset, text))
  }

  /// Adds an element before the one at `index`, and before any comment above that one.
  mutating func insert(_ element: String, at index: Int, of list: List) {
    guard index < list.elements.count else { return append(element, to: list) }
    let next = list.elements[index].range.lowerBound
    let previous = index == 0 ? list.inside.lowerBound : list.elements[index - 1].range.upperBound
    guard let end = bytes[previous..<next].firstIndex(where: Self.isNewline) else {
      return insert(element + ", ", at: next)
    }
    insert("\n" + indentation(at: next) + element + ",", at: end)
  }

  /// Takes an element out with its comma, and with its line unless something else is on it.
  mutating func remove(at index: Int, of list: List) {
    let (element, inside) = (list.elements[index], list.inside)
    var range =
      element.range.lowerBound..<(element.comma.map { $0 + 1 } ?? element.range.upperBound)
    let (before, after) = (
      bytes[inside.lowerBound..<range.lowerBound], bytes[range.upperBound..<inside.upperBound]
    )
    guard !(before + after).allSatisfy(Self.isSpace) else {
      return replacements.append((inside, ""))
    }
    let (left, right) = (
      before.reversed().prefix(while: Self.isBlank).count, after.prefix(while: Self.isBlank).count
    )
    let (startsLine, next) = (
      before.dropLast(left).last.map(Self.isNewline) == true, after.dropFirst(right).first
    )
    if startsLine, next.map(Self.isNewline) == true {
      let end = lineBreak(near: range.upperBound).endIndex
      range = range.lowerBound - left..<end
    } else if startsLine || element.comma != nil && next.map(Self.isNewline) == false {
      range = range.lowerBound..<range.upperBound + right
    } else {
      range = range.lowerBound - left..<range.upperBound
    }
    replacements.append((range, ""))
    if element.comma == nil, index > 0, let comma = list.elements[index - 1].comma {
      replacements.append((comma..<comma + 1, ""))
    }
  }

  /// Adds a labelled argument after the one that lies in `previous`, on a line of its own if that is.
  mutating func insert(argument: String, after previous: Range<Int>) {
    let margin = indentation(at: previous.lowerBound)
    guard lineStart(at: previous.lowerBound) + margin.utf8.count == previous.lowerBound else {
      return insert(", " + argument, at: previous.upperBound)
    }
    insert(",\n" + margin + argument, at: previous.upperBound)
  }

  mutating func append(_ element: String, to list: List) {
    let isOneLine = !bytes[
      list.inside.lowerBound..<(list.last?.lowerBound ?? list.inside.upperBound)
    ].contains(where: Self.isNewline)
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
    let margin = sibling.map(indentation) ?? indentation(at: close) + step
    let lines = text.lines.map { $0.isEmpty ? "\n" : "\n" + margin + $0 }.joined()
    insert(
      lines
        + (bytes[end..<close].contains(where: Self.isNewline) ? "" : "\n" + indentation(at: close)),
      at: end)
  }

  /// Adds lines above the one that `offset` is on.
  mutating func insertLines(_ text: String, above offset: Int) {
    insert(
      text.lines.map { indentation(at: offset) + $0 + "\n" }.joined(), at: lineStart(at: offset))
  }

  private func lineStart(at offset: Int) -> Int {
    bytes[..<offset].lastIndex(where: Self.isNewline).map { $0 + 1 } ?? 0
  }

  private func indentation(at offset: Int) -> String {
    String(decoding: bytes[lineStart(at: offset)...].prefix { $0 == 32 || $0 == 9 }, as: UTF8.self)
  }

  private static func isBlank(_ byte: UInt8) -> Bool { byte == 32 || byte == 9 }
  private static func isNewline(_ byte: UInt8) -> Bool { byte == 10 || byte == 13 }
  private static func isSpace(_ byte: UInt8) -> Bool { byte == 32 || (9...13).contains(byte) }
}
