/// Adds to a `.crosswire.json` that is known to be valid, keeping its comments and layout.
struct ConfigurationEdit {
  /// A value, with where it is written.
  private struct Value {
    var key: String?
    var range: Range<Int>
    var children: [Value] = []
    var hasTrailingComma = false
  }

  private let bytes: [UInt8]
  private var edit: TextEdit
  private var offset = 0
  private var root = Value(range: 0..<0)

  init(_ text: String) {
    bytes = Array(text.utf8)
    edit = TextEdit(text)
    root = value()
  }

  var result: String { edit.result }

  mutating func add(_ module: String, toLayer name: String) {
    let layer = child("layers", of: root)?.children.first {
      child("name", of: $0).map(string) == name
    }
    if let modules = layer.flatMap({ child("modules", of: $0) }) {
      append(module.quoted, to: modules)
    }
  }

  mutating func add(child module: String, of parent: String) {
    let entry = "\(parent.quoted): [\(module.quoted)]"
    guard let children = child("children", of: root) else {
      return append("\"children\": {\n  \(entry)\n}", to: root)
    }
    if let list = child(parent, of: children) {
      append(module.quoted, to: list)
    } else {
      append(entry, to: children)
    }
  }

  private func child(_ key: String, of value: Value) -> Value? {
    value.children.first { $0.key == key }
  }

  private func string(_ value: Value) -> String {
    String(decoding: bytes[value.range].filter { $0 != 34 && $0 != 39 }, as: UTF8.self)
  }

  private mutating func append(_ element: String, to value: Value) {
    let inside = value.range.lowerBound + 1..<value.range.upperBound - 1
    edit.append(
      element,
      to: .init(
        inside: inside, last: value.children.last?.range, hasTrailingComma: value.hasTrailingComma))
  }

  private mutating func value() -> Value {
    skipSpace()
    var result = Value(range: offset..<offset)
    if take("{") || take("[") {
      while offset < bytes.count, !take("}"), !take("]") {
        var element = value()
        if take(":") {
          let key = string(element)
          element = value()
          element.key = key
        }
        result.children.append(element)
        result.hasTrailingComma = take(",")
      }
    } else if let quote = bytes[offset...].first, quote == 34 || quote == 39 {
      repeat { offset += bytes[offset] == 92 ? 2 : 1 } while bytes[offset] != quote
      offset += 1
    } else {
      offset += max(1, bytes[offset...].prefix { $0 > 32 && !",:]}/".utf8.contains($0) }.count)
    }
    result.range = result.range.lowerBound..<offset
    return result
  }

  private mutating func take(_ mark: Unicode.Scalar) -> Bool {
    skipSpace()
    guard bytes[offset...].first == UInt8(ascii: mark) else { return false }
    offset += 1
    return true
  }

  private mutating func skipSpace() {
    while offset < bytes.count {
      if bytes[offset...].starts(with: "//".utf8) {
        offset = bytes[offset...].firstIndex(of: 10) ?? bytes.count
      } else if bytes[offset...].starts(with: "/*".utf8) {
        offset =
          bytes.indices[(offset + 2)...].first { bytes[$0...].starts(with: "*/".utf8) }.map {
            $0 + 2
          } ?? bytes.count
      } else if bytes[offset] <= 32 || bytes[offset] > 127 {
        offset += 1
      } else {
        return
      }
    }
  }
}
