import Foundation

extension String {
  /// `; did you mean 'x'?` with the closest candidate, or nothing if none is close.
  func suggestion(among candidates: some Sequence<String>) -> String {
    let best = candidates.map { (distance: editDistance(to: $0), text: $0) }.min { $0 < $1 }
    guard let best, best.distance <= Swift.max(2, count / 2) else { return "" }
    return "; did you mean '\(best.text)'?"
  }

  private func editDistance(to other: String) -> Int {
    let target = Array(other.lowercased())
    var row = Array(0...target.count)
    for (index, character) in lowercased().prefix(200).enumerated() {
      var next = [index + 1]
      for column in target.indices {
        next.append(
          Swift.min(
            row[column + 1] + 1, next[column] + 1,
            row[column] + (character == target[column] ? 0 : 1)))
      }
      row = next
    }
    return row[target.count]
  }

  var isCapitalized: Bool { drop { $0 == "_" }.first?.isUppercase == true }

  var lastComponent: String {
    utf8.lastIndex(of: UInt8(ascii: ".")).map { String(self[index(after: $0)...]) } ?? self
  }

  /// As a Swift or JSON string literal.
  var quoted: String { (try? JSON.text(self)) ?? debugDescription }

  var lines: [Substring] { split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) }
}

extension Int {
  func counted(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}

extension Sequence<String> {
  var asPath: String { joined(separator: " -> ") }
  var asList: String { map { "'\($0)'" }.joined(separator: ", ") }
}

extension Sequence {
  /// The first element for each key, in their order.
  func uniqued(by key: (Element) -> some Hashable) -> [Element] {
    var seen: Set<AnyHashable> = []
    return filter { seen.insert(key($0)).inserted }
  }
}

enum JSON {
  static func text(_ value: some Encodable) throws -> String {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    return String(decoding: try encoder.encode(value), as: UTF8.self)
  }

  /// Reads a file that people edit, which may have comments and trailing commas.
  static func read<Value: Decodable>(_ type: Value.Type, at path: String) throws -> Value {
    let decoder = JSONDecoder()
    decoder.allowsJSON5 = true
    let text = try Files.text(path)
    do {
      return try decoder.decode(type, from: Data(text.utf8))
    } catch let error as DecodingError {
      throw ToolError(describe(error, at: path, text: text))
    }
  }

  /// `path:line`, with the line where the last of these keys or values appears after the others.
  static func place(of words: [String], in text: String, at path: String) -> String {
    var index = text.startIndex
    for word in words {
      index = text.range(of: word.quoted, range: index..<text.endIndex)?.upperBound ?? index
    }
    return "\(path):\(String(text[..<index]).lines.count)"
  }

  private static func describe(_ error: DecodingError, at path: String, text: String) -> String {
    func place(_ keys: [any CodingKey]) -> String {
      Self.place(of: keys.filter { $0.intValue == nil }.map(\.stringValue), in: text, at: path)
    }
    switch error {
    case .keyNotFound(let key, let context):
      return "\(place(context.codingPath)): '\(key.stringValue)' is missing"
    case .typeMismatch(_, let context), .valueNotFound(_, let context):
      let key =
        context.codingPath.last { $0.intValue == nil }.map { "'\($0.stringValue)'" } ?? "the file"
      return "\(place(context.codingPath)): \(key) has the wrong form. \(context.debugDescription)"
    case .dataCorrupted(let context):
      guard
        let cause = (context.underlyingError as NSError?)?.userInfo[NSDebugDescriptionErrorKey]
          as? String
      else {
        return "\(place(context.codingPath)): \(context.debugDescription)"
      }
      let line = cause.range(of: "line ").flatMap {
        Int(cause[$0.upperBound...].prefix(while: \.isNumber))
      }
      return "\(path):\(line ?? text.lines.count): is not valid JSON. \(cause)"
    @unknown default: return "\(path): \(error)"
    }
  }
}
