import Foundation

// What a look at the bytes of a source file shows, far faster than it is parsed.
extension Data {
  /// The end of the line after the last `import` that is a word of its own. It may lie in a comment
  /// or a string, which only makes the parser read more than it has to.
  var endOfImports: Int {
    let last = offsets(of: "import").filter {
      !isInWord($0 - 1) && !isInWord($0 + 6) && mayStartDeclaration($0)
    }.last
    guard let last, let lineEnd = self[last...].firstIndex(of: 10) else {
      return last == nil ? 0 : count
    }
    return self[(lineEnd + 1)...].firstIndex(of: 10) ?? count
  }

  /// Whether it may use `Bundle.module`, or declare it.
  var mayNameBundle: Bool {
    (contains(text: "Bundle") || contains(text: "bundle"))
      && offsets(of: "module").contains { offset in
        guard !isInWord(offset + 6), offset > 4 else { return false }
        let before = String(decoding: self[Swift.max(offset - 7, 0)..<offset], as: UTF8.self)
        return ["Bundle.", "var ", "let "].contains(where: before.hasSuffix)
          || before.hasSuffix(".") && !isInWord(offset - 2)
      }
  }

  /// Whether it may read SwiftUI's environment, use an unknown wrapper of injection, or declare a container.
  var mayInject: Bool {
    let hasTypeKey = [
      "ObjectIdentifier", "String(describing", "String(reflecting", ".self)", ".Type",
    ]
    return [
      "@EnvironmentObject", "@Environment(", "Inject", ".resolve(", "func resolve<",
      "func register<",
    ].contains(
      where: contains(text:))
      || contains(text: "Any") && contains(text: ">(")
        && hasTypeKey.contains(where: contains(text:))
  }

  /// The compiler accepts a line break between `#selector` and its parenthesis, and SwiftSyntax does
  /// not. Moving the parenthesis forward leaves everything else in its place.
  var withTightSelectors: [UInt8] {
    var bytes = Array(self)
    for word in ["#selector", "#keyPath"] {
      for end in offsets(of: word).map({ $0 + word.utf8.count }) {
        guard let next = bytes[end...].firstIndex(where: { ![9, 10, 13, 32].contains($0) }),
          bytes[next] == UInt8(ascii: "(")
        else { continue }
        bytes.replaceSubrange(end...next, with: [bytes[next]] + bytes[end..<next])
      }
    }
    return bytes
  }

  /// False for most files that do not parse, and for a few that do.
  var hasBalancedBrackets: Bool {
    withUnsafeBytes { bytes in
      guard let start = bytes.baseAddress else { return true }
      func count(_ mark: Unicode.Scalar) -> Int {
        var (found, rest) = (0, start)
        while let hit = memchr(rest, Int32(mark.value), start + bytes.count - rest) {
          (found, rest) = (found + 1, UnsafeRawPointer(hit) + 1)
        }
        return found
      }
      return count("(") == count(")") && count("{") == count("}")
        || Self.isBalancedOutsideText(bytes)
    }
  }

  private func isInWord(_ offset: Int) -> Bool {
    indices.contains(offset) && (self[offset] | 0x20) &- UInt8(ascii: "a") < 26
  }

  /// It is not in a comment that takes its whole line.
  private func mayStartDeclaration(_ offset: Int) -> Bool {
    let line = self[
      (self[..<offset].lastIndex { $0 == 10 || $0 == 13 }.map { $0 + 1 } ?? 0)..<offset
    ].drop { $0 == 32 || $0 == 9 }
    return !line.starts(with: "//".utf8) || line.contains(UInt8(ascii: "*"))
  }

  /// A slower count, which leaves out line comments and most strings.
  private static func isBalancedOutsideText(_ bytes: UnsafeRawBufferPointer) -> Bool {
    guard let start = bytes.baseAddress else { return true }
    var (depth, index) = (0, 0)
    func isAt(_ text: StaticString) -> Bool {
      index + text.utf8CodeUnitCount <= bytes.count
        && memcmp(start + index, text.utf8Start, text.utf8CodeUnitCount) == 0
    }
    func skip(_ length: Int, to end: StaticString) {
      index += length
      while index < bytes.count, !isAt(end) { index += bytes[index] == UInt8(ascii: "\\") ? 2 : 1 }
      index += end.utf8CodeUnitCount - 1
    }
    while index < bytes.count {
      switch bytes[index] {
      case UInt8(ascii: "("), UInt8(ascii: "{"): depth += 1
      case UInt8(ascii: ")"), UInt8(ascii: "}"): depth -= 1
      case UInt8(ascii: "/") where isAt("//"): skip(2, to: "\n")
      case UInt8(ascii: "/") where isAt("/*"): skip(2, to: "*/")
      case UInt8(ascii: "\""): isAt("\"\"\"") ? skip(3, to: "\"\"\"") : skip(1, to: "\"")
      default: break
      }
      index += 1
    }
    return depth == 0 && index <= bytes.count + 1
  }
}
