import Foundation

/// Places as code hosts want them: paths from the repository's root, and columns in characters.
final class SourcePlaces {
  private let root: Path
  private let repository: Path
  private var texts: [String: [Substring]] = [:]

  init(root: Path, environment: [String: String] = ProcessInfo.processInfo.environment) {
    self.root = root
    // A checkout from an archive has no `.git`.
    let workspace = environment["GITHUB_WORKSPACE"].map { Path($0).canonical }
    repository = root.lineage.first { Files.exists($0 / ".git") || $0 == workspace } ?? root
  }

  func path(_ file: String) -> String { (root / file).normalized.relative(to: repository) }

  /// The name or the string that a finding points at, in Unicode code points from 1. A finding's own
  /// column counts bytes, as the compiler's does.
  func columns(of finding: Finding) -> Range<Int> {
    let bytes = line(finding.line, of: finding.file).utf8
    let start = column(finding.column, line: finding.line, of: finding.file)
    let rest = String(decoding: bytes.dropFirst(finding.column - 1), as: UTF8.self).unicodeScalars
    let length =
      rest.first == "\""
      ? rest.dropFirst().prefix { $0 != "\"" }.count + 2
      : rest.prefix { $0.properties.isIDContinue || "@.$".unicodeScalars.contains($0) }.count
    return start..<start + max(length, 1)
  }

  func column(_ byteColumn: Int, line number: Int, of file: String) -> Int {
    let before = line(number, of: file).utf8.prefix(byteColumn - 1)
    return byteColumn - before.count(where: UTF8.isContinuation)
  }

  private func line(_ number: Int, of file: String) -> Substring {
    let lines =
      texts[file]
      ?? (try? Files.text(root / file))?.split(omittingEmptySubsequences: false) {
        $0 == "\n" || $0 == "\r\n" || $0 == "\r"
      } ?? []
    texts[file] = lines
    return lines.dropFirst(number - 1).first ?? ""
  }
}
