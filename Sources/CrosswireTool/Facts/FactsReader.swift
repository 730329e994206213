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

  func facts(of requests: [Request], depth: Depth) -> [Request: Result<FileFacts, FileError>] {
    let (requests, cache) = (requests.uniqued { $0 }, Cache(folder: cacheFolder / depth.rawValue))
    let results = requests.parallelMap { request -> (key: String, Result<FileFacts, FileError>) in
      do {
        let source = try Self.source(at: request.path)
        let key = Cache.key(for: source) + request.languageMode.rawValue
        return (
          key,
          .success(try cache.value(for: key) { try Self.read(source, request, depth) })
        )
      } catch {
        return ("", .failure(FileError(error, at: request.path)))
      }
    }
    cache.prune(keeping: Set(results.map(\.key)))
    return Dictionary(uniqueKeysWithValues: zip(requests, results.map(\.1)))
  }

  /// For source that is not in a file, by its text.
  func skeletons(of texts: [String]) -> [String: Skeleton] {
    let cache = Cache(folder: cacheFolder / "models")
    let found = texts.parallelMap { text in
      cache.value(for: Cache.key(for: Data(text.utf8))) {
        (try? Self.read(Data(text.utf8), Request(path: Path("/")), .whole))?.skeleton ?? .empty
      }
    }
    cache.prune(keeping: Set(texts.map { Cache.key(for: Data($0.utf8)) }))
    return Dictionary(zip(texts, found)) { first, _ in first }
  }

  private static func source(at path: Path) throws -> Data {
    var status = stat()
    if stat(path.text, &status) == 0, status.st_size > sizeLimit {
      throw refusal(path, "is larger than 10 MB")
    }
    let data = try Files.read(path)
    return data.starts(with: [0xEF, 0xBB, 0xBF]) ? Data(data.dropFirst(3)) : data
  }

  private static func refusal(_ path: Path, _ cause: String) -> FileError {
    FileError(path, cause, cure: "list it under \"exclude\" in .crosswire.json")
  }

  private static func read(
    _ source: Data, _ request: Request, _ depth: Depth
  ) throws -> FileFacts {
    guard String(data: source, encoding: .utf8) != nil else { throw Files.notText(request.path) }
    let isWhole =
      depth == .whole || source.contains(text: "crosswire:ignore") || source.mayNameBundle
      || !source.hasBalancedBrackets
    let bytes = isWhole ? source.withTightSelectors : Array(source.prefix(source.endOfImports))
    let (tree, lines) = bytes.withUnsafeBufferPointer {
      (
        Parser.parse(source: $0, swiftVersion: request.languageMode == .v5 ? .v5 : .v6),
        LineTable($0)
      )
    }
    let writer = SkeletonWriter(lines: lines)
    let skeleton = writer.finish { $0.write(items: tree.statements) }
    let damage = isWhole && !writer.isTooDeep ? Damage(in: tree, lines: lines) : nil
    guard !writer.isTooDeep, damage?.isTooDeep != true else {
      throw refusal(request.path, "is nested more deeply than the parser allows")
    }
    guard isWhole else { return FileFacts(imports: writer.imports, mayInject: source.mayInject) }
    return FileFacts(
      imports: writer.imports, mayInject: source.mayInject, skeleton: skeleton,
      bundleUses: writer.bundleUses,
      ignoredRules: IgnoreComments.rules(in: source, tree: tree, lines: lines), damage: damage,
      isWhole: true)
  }
}

enum LanguageMode: String, Codable, Sendable {
  case v5, v6

  /// From a version such as `4.2` or `6.0`.
  init(version: String) { self = Int(version.prefix { $0.isNumber }) ?? 5 < 6 ? .v5 : .v6 }
}
