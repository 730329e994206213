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

  var isCapitalized: Bool {
    guard let first = unicodeScalars.first(where: { $0 != "_" }) else { return false }
    return first.isASCII ? ("A"..."Z").contains(first) : first.properties.isUppercase
  }

  /// `urlImport` for `URLImport`.
  var lowerCamelCased: String {
    let capitals = prefix(while: \.isUppercase).count
    let lowered = capitals == count ? count : Swift.max(1, capitals - 1)
    return prefix(lowered).lowercased() + dropFirst(lowered)
  }

  /// `name` for a wrapper's `$name` or `_name`.
  var wrappedName: String? {
    utf8.first == UInt8(ascii: "$") || utf8.first == UInt8(ascii: "_") ? String(dropFirst()) : nil
  }

  var lastComponent: String {
    utf8.lastIndex(of: UInt8(ascii: ".")).map { String(self[index(after: $0)...]) } ?? self
  }

  var swiftLiteral: String { debugDescription }

  /// As a JSON string, which for a plain name is a Swift literal too.
  var quoted: String { (try? JSON.text(self)) ?? debugDescription }

  /// Whether this matches a pattern in which `*` stands for any text, and all else for itself.
  func matches(_ pattern: String) -> Bool {
    guard pattern.utf8.contains(UInt8(ascii: "*")) else { return self == pattern }
    let escaped = pattern.utf8.flatMap {
      "[?\\".utf8.contains($0) ? [UInt8(ascii: "\\"), $0] : [$0]
    }
    return fnmatch(String(decoding: escaped, as: UTF8.self), self, 0) == 0
  }

  func dropping(_ suffix: String) -> String {
    hasSuffix(suffix) && self != suffix ? String(dropLast(suffix.count)) : self
  }

  /// As the name of a module: what the build systems call a C99 identifier.
  var asIdentifier: String {
    let text = String(map { $0.isLetter || $0.isNumber ? $0 : "_" })
    return text.first?.isNumber == true ? "_" + text : text
  }

  /// The identifiers and keywords in a piece of source, comments and strings included.
  var words: [String] { split { !$0.isLetter && !$0.isNumber && $0 != "_" }.map(String.init) }

  var lines: [Substring] { split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) }
}

extension Int {
  func counted(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}

extension Sequence<String> {
  var asPath: String { joined(separator: " -> ") }
  var asList: String { map { "'\($0)'" }.joined(separator: ", ") }

  /// The first few, and how many more there are.
  func sample(_ limit: Int = 5) -> String {
    let all = Array(self)
    return all.prefix(limit).joined(separator: ", ")
      + (all.count > limit ? " and \(all.count - limit) more" : "")
  }
}

extension Data {
  func contains(text: String) -> Bool { offsets(of: text).first { _ in true } != nil }

  /// Where each occurrence of `text` starts.
  func offsets(of text: String) -> some Sequence<Int> {
    let needle = Array(text.utf8)
    return sequence(state: 0) { (start: inout Int) -> Int? in
      let found = withUnsafeBytes { bytes -> Int? in
        guard let base = bytes.baseAddress else { return nil }
        while start + needle.count <= bytes.count,
          let hit = memchr(base + start, Int32(needle[0]), bytes.count - start - needle.count + 1)
        {
          let offset = UnsafeRawPointer(hit) - base
          start = offset + 1
          if memcmp(hit, needle, needle.count) == 0 { return offset }
        }
        return nil
      }
      return found
    }
  }
}

extension Sequence {
  /// The first element for each key, in their order.
  func uniqued<Identity: Hashable>(by key: (Element) -> Identity) -> [Element] {
    var seen: Set<Identity> = []
    return filter { seen.insert(key($0)).inserted }
  }
}
