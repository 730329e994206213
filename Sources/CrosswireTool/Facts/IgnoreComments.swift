import Foundation
import SwiftSyntax

enum IgnoreComments {
  private static let marker: String = "crosswire:ignore"

  /// The rules that comments silence, by line.
  static func rules(in source: Data, tree: SourceFileSyntax, lines: LineTable) -> [Int: [String]] {
    var ignored: [Int: [String]] = [:]
    for offset in source.offsets(of: marker) {
      guard let token = tree.token(at: AbsolutePosition(utf8Offset: offset)) else { continue }
      // In the trivia before a token it has a line to itself, and in that after one it trails code.
      let isLeading = offset < token.positionAfterSkippingLeadingTrivia.utf8Offset
      guard isLeading || offset >= token.endPositionBeforeTrailingTrivia.utf8Offset else {
        continue
      }
      let rest = source.dropFirst(offset + marker.utf8.count).prefix { $0 != 10 && $0 != 13 }
      let words = String(decoding: rest, as: UTF8.self).split { !$0.isLetter && $0 != "-" }
      let line = isLeading ? lines.position(of: token).line : lines.position(at: offset).line
      ignored[line, default: []] += words.map(String.init)
    }
    return ignored
  }
}
