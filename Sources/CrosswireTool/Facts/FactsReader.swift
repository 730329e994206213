import Foundation
import SwiftParser
import SwiftParserDiagnostics
import SwiftSyntax

/// Reads the facts of files, on all cores and through the cache.
struct FactsReader: Sendable {
  static let sizeLimit: Int = 10 << 20

  let cache: Cache

  func facts(of paths: [String]) -> [Result<FileFacts, ToolError>] {
    let results = paths.parallelMap { path -> (key: String, result: Result<FileFacts, ToolError>) in
      do {
        let source = try Self.source(at: path)
        let isManifest = path.hasSuffix("/Package.swift")
        let key = Cache.key(for: source) + (isManifest ? "m" : "")
        return (
          key,
          .success(
            try cache.value(for: key) { try Self.parse(source, at: path, isManifest: isManifest) })
        )
      } catch {
        return ("", .failure(error as? ToolError ?? ToolError("\(path): \(error)")))
      }
    }
    cache.prune(keeping: Set(results.map(\.key)))
    return results.map(\.result)
  }

  private static func source(at path: String) throws -> Data {
    var status = stat()
    if stat(path, &status) == 0 {
      guard status.st_mode & S_IFMT == S_IFREG else {
        throw ToolError("\(path): is not a regular file")
      }
      guard status.st_size <= sizeLimit else {
        throw ToolError(
          "\(path): is larger than 10 MB; list it under \"exclude\" in .crosswire.json")
      }
    }
    let data = try Files.read(path)
    return data.starts(with: [0xEF, 0xBB, 0xBF]) ? data.dropFirst(3) : data
  }

  private static func parse(_ source: Data, at path: String, isManifest: Bool) throws -> FileFacts {
    guard let text = String(data: source, encoding: .utf8) else { throw Files.notText(path) }
    let bytes = Array(source)
    let (tree, lines) = bytes.withUnsafeBufferPointer { (Parser.parse(source: $0), LineTable($0)) }
    func has(_ words: String...) -> Bool {
      words.contains { source.range(of: Data($0.utf8)) != nil }
    }
    let wiring =
      has("ontainer", "Injected", "register", "resolve")
      ? WiringCollector(lines: lines, mayUseKeys: has("values", "InjectedValues")) : nil
    let collector = FactsCollector(lines: lines, wiring: wiring)
    collector.walk(tree)
    let error =
      tree.hasError && !collector.isTooDeep ? ParseDiagnosticsGenerator.diagnostics(for: tree) : []
    guard !collector.isTooDeep,
      !error.contains(where: { $0.message.contains("maximum nesting level") })
    else {
      throw ToolError(
        "\(path): is nested more deeply than the parser allows; list it under \"exclude\" in .crosswire.json"
      )
    }
    var facts = collector.finish()
    facts.syntaxError = error.first.map { lines.position(at: $0.position.utf8Offset) }
    facts.ignoredRules = ignoredRules(in: source, tree: tree, lines: lines)
    if isManifest { facts.targets = ManifestSyntax(text).positions(lines) }
    return facts
  }

  private static func ignoredRules(in source: Data, tree: SourceFileSyntax, lines: LineTable)
    -> [Int: [String]]
  {
    var ignored: [Int: [String]] = [:]
    var rest = source
    while let marker = rest.range(of: Data("crosswire:ignore".utf8)) {
      rest = source[marker.upperBound...]
      let offset = marker.lowerBound - source.startIndex
      guard let token = tree.token(at: AbsolutePosition(utf8Offset: offset)) else { continue }
      // In the trivia before a token it has a line to itself, and in that after one it trails code.
      let isLeading = offset < token.positionAfterSkippingLeadingTrivia.utf8Offset
      guard isLeading || offset >= token.endPositionBeforeTrailingTrivia.utf8Offset else {
        continue
      }
      let words = String(decoding: rest.prefix { $0 != 10 && $0 != 13 }, as: UTF8.self).split {
        !$0.isLetter && $0 != "-"
      }
      ignored[
        isLeading ? lines.position(of: token).line : lines.position(at: offset).line, default: []] +=
        words.map(String.init)
    }
    return ignored
  }
}
