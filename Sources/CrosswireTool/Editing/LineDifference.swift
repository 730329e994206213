import Foundation

/// The lines that a file loses and gains.
struct LineDifference {
  private struct Line {
    let mark: Character
    /// With its line break.
    let text: String
  }

  /// Its positions count Unicode code points.
  struct Replacement {
    let start: Position
    let end: Position
    let text: String
  }

  private var lines: [Line] = []

  init(from old: Data, to new: Data) {
    let (old, new) = (Self.lines(of: old), Self.lines(of: new))
    var (removed, inserted) = (Set<Int>(), Set<Int>())
    for change in new.difference(from: old) {
      switch change {
      case .remove(let offset, _, _): removed.insert(offset)
      case .insert(let offset, _, _): inserted.insert(offset)
      }
    }
    var (before, after) = (0, 0)
    while before < old.count || after < new.count {
      let mark: Character = removed.contains(before) ? "-" : inserted.contains(after) ? "+" : " "
      lines.append(Line(mark: mark, text: mark == "-" ? old[before] : new[after]))
      if mark != "+" { before += 1 }
      if mark != "-" { after += 1 }
    }
  }

  /// The changed lines after `-` or `+`, with their neighbours, and `...` between distant ones.
  var excerpt: [String] {
    let parts = hunks(context: 2).map { lines[$0].map { "\($0.mark)\($0.text.lines[0])" } }
    return Array(parts.joined(separator: ["..."]))
  }

  var unified: String {
    hunks(context: 3).map { hunk in
      func span(without mark: Character) -> String {
        let count = lines[hunk].count { $0.mark != mark }
        return "\(lines[..<hunk.lowerBound].count { $0.mark != mark } + min(count, 1)),\(count)"
      }
      return "@@ -\(span(without: "+")) +\(span(without: "-")) @@\n"
        + lines[hunk].map {
          "\($0.mark)\($0.text)"
            + ($0.text.utf8.last == 10 ? "" : "\n\\ No newline at end of file\n")
        }.joined()
    }.joined()
  }

  var replacements: [Replacement] {
    func position(before index: Int) -> Position {
      let old = lines[..<index].filter { $0.mark != "+" }
      guard let last = old.last?.text, last.utf8.last != 10 else {
        return Position(line: old.count + 1, column: 1)
      }
      return Position(line: old.count, column: last.unicodeScalars.count + 1)
    }
    return hunks(context: 0).map {
      Replacement(
        start: position(before: $0.lowerBound), end: position(before: $0.upperBound),
        text: lines[$0].filter { $0.mark == "+" }.map(\.text).joined())
    }
  }

  private func hunks(context: Int) -> [Range<Int>] {
    var hunks: [Range<Int>] = []
    for index in lines.indices where lines[index].mark != " " {
      let around = (index - context..<index + context + 1).clamped(to: lines.indices)
      if let last = hunks.last, last.upperBound >= around.lowerBound {
        hunks[hunks.count - 1] = last.lowerBound..<around.upperBound
      } else {
        hunks.append(around)
      }
    }
    return hunks
  }

  private static func lines(of data: Data) -> [String] {
    let parts = Array(data).split(separator: 10, omittingEmptySubsequences: false)
      .map { String(decoding: $0, as: UTF8.self) }
    return parts.dropLast().map { $0 + "\n" } + parts.suffix(1).filter { !$0.isEmpty }
  }
}
