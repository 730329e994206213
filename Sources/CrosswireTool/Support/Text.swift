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
