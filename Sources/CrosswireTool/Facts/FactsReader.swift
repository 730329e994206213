import Foundation
import SwiftParser
import SwiftSyntax

/// Reads the facts of files, on all cores and through the cache.
struct FactsReader: Sendable {
  enum Depth: String {
    /// The imports, and all else only where a look at the bytes shows that a rule may want it.
    case imports
    case whole
  }

  struct Request: Hashable, Sendable {
    let path: Path
    var languageMode: LanguageMode = .v6
  }

  static let sizeLimit: Int = 10 << 20

  let cacheFolder: Path

  /// With a vocabulary, the places that may be wiring are noted too.
  func facts(of requests: [Request], depth: Depth, vocabulary: Vocabulary? = nil) -> [Request:
    Result<FileFacts, FileError>]
  {
    let shelf = vocabulary.map { "uses/" + Cache.name(for: $0.text) } ?? depth.rawValue
    let (requests, cache) = (requests.uniqued { $0 }, Cache(folder: cacheFolder / shelf))
    let results = requests.parallelMap { request -> (key: String, Result<FileFacts, FileError>) in
      do {
        let source = try Self.source(at: request.path)
        let key = Cache.key(for: source) + request.languageMode.rawValue
        return (
          key,
          .success(try cache.value(for: key) { try Self.read(source, request, depth, vocabulary) })
        )
      } catch {
        return ("", .failure(FileError(error, at: request.path)))
      }
    }
    cache.prune(keeping: Set(results.map(\.key)))
    return Dictionary(uniqueKeysWithValues: zip(requests, results.map(\.1)))
  }

  private static func source(at path: Path) throws -> Data {
    var status = stat()
    if stat(path.text, &status) == 0 {
      guard status.st_mode & S_IFMT == S_IFREG else {
        throw FileError(path, "is not a regular file")
      }
      guard status.st_size <= sizeLimit else { throw refusal(path, "is larger than 10 MB") }
    }
    let data = try Files.read(path)
    return data.starts(with: [0xEF, 0xBB, 0xBF]) ? Data(data.dropFirst(3)) : data
  }

  private static func refusal(_ path: Path, _ cause: String) -> FileError {
    FileError(path, cause, cure: "list it under \"exclude\" in .crosswire.json")
  }

  private static func read(
    _ source: Data, _ request: Request, _ depth: Depth, _ vocabulary: Vocabulary?
  ) throws -> FileFacts {
    guard String(data: source, encoding: .utf8) != nil else { throw Files.notText(request.path) }
    let isWhole =
      depth == .whole || source.contains(text: "crosswire:ignore") || source.mayNameBundle
      || !source.hasBalancedBrackets
    let bytes = Array(isWhole ? source : source.prefix(source.endOfImports))
    let (tree, lines) = bytes.withUnsafeBufferPointer {
      (
        Parser.parse(source: $0, swiftVersion: request.languageMode == .v5 ? .v5 : .v6),
        LineTable($0)
      )
    }
    let uses = vocabulary.map {
      UseCollector(vocabulary: $0, lines: lines, hasText: source.contains(text:))
    }
    let collector = FactsCollector(lines: lines, uses: uses)
    collector.walk(tree)
    let damage = isWhole && !collector.isTooDeep ? Damage(in: tree, lines: lines) : nil
    guard !collector.isTooDeep, damage?.isTooDeep != true else {
      throw refusal(request.path, "is nested more deeply than the parser allows")
    }
    var facts = collector.finish()
    guard isWhole else { return FileFacts(imports: facts.imports) }
    (facts.isWhole, facts.damage) = (true, damage)
    facts.ignoredRules = IgnoreComments.rules(in: source, tree: tree, lines: lines)
    return facts
  }
}

enum LanguageMode: String, Codable, Sendable {
  case v5, v6

  /// From a version such as `4.2` or `6.0`.
  init(version: String) { self = Int(version.prefix { $0.isNumber }) ?? 5 < 6 ? .v5 : .v6 }
}
