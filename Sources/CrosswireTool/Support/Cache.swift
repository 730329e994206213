import Foundation

/// Results stored under a hash of everything that they were computed from, so none is ever stale.
/// Each has a checksum, so a damaged one is computed again. A folder that cannot be written only
/// costs time.
struct Cache: Sendable {
  private static let toolStamp: UInt64 = hash(
    Data(Files.stamp(Path(Bundle.main.executablePath ?? "")).utf8), seed: 0)

  private let folder: Path

  init(folder: Path) { self.folder = folder }

  static func key(for input: Data) -> String {
    String(hash(input, seed: toolStamp), radix: 36) + "-\(input.count)"
  }

  /// As `key`, and the same for every build of the tool, so that it can name a folder.
  static func name(for text: String) -> String { String(hash(Data(text.utf8), seed: 0), radix: 36) }

  func value<Value: Codable>(for key: String, compute: () throws -> Value) rethrows -> Value {
    let file = (folder / key).url
    if let stored = try? Data(contentsOf: file), stored.count > 8,
      stored.prefix(8) == Self.checksum(stored.dropFirst(8), key),
      let value = try? PropertyListDecoder().decode(Value.self, from: stored.dropFirst(8))
    {
      return value
    }
    let value = try compute()
    try? FileManager.default.createDirectory(atPath: folder.text, withIntermediateDirectories: true)
    // Not `Data.write`, which waits for the disk after each file.
    if let encoded = try? PropertyListEncoder().encode(value),
      let output = fopen((folder / key).text, "wb")
    {
      let entry = Array(Self.checksum(encoded, key) + encoded)
      fwrite(entry, 1, entry.count, output)
      fclose(output)
    }
    return value
  }

  private static let lock: NSLock = NSLock()
  // `lock` guards it.
  private nonisolated(unsafe) static var largestBatch: Int = 0

  /// Removes all other entries, once they far outnumber the project's files. These keys may be those
  /// of a few files only, so the largest batch so far stands for the project.
  func prune(keeping keys: Set<String>) {
    let files = Self.lock.withLock {
      Self.largestBatch = max(Self.largestBatch, keys.count)
      return Self.largestBatch
    }
    let stored = (try? FileManager.default.contentsOfDirectory(atPath: folder.text)) ?? []
    guard stored.count > 2 * files + 100 else { return }
    for key in stored where !keys.contains(key) {
      try? FileManager.default.removeItem(atPath: (folder / key).text)
    }
  }

  private static func checksum(_ data: Data, _ key: String) -> Data {
    withUnsafeBytes(of: hash(data, seed: hash(Data(key.utf8), seed: 0))) { Data($0) }
  }

  /// The standard library's `Hasher` differs from one process to the next.
  private static func hash(_ data: Data, seed: UInt64) -> UInt64 {
    var state = seed ^ UInt64(data.count)
    func mix(_ word: UInt64) {
      state = (state ^ word) &* 0x9E37_79B9_7F4A_7C15
      state = (state ^ state >> 32) &* 0xD6E8_FEB8_6659_FD93
      state ^= state >> 29
    }
    data.withUnsafeBytes { bytes in
      let whole = bytes.count / 8 * 8
      var offset = 0
      while offset < whole {
        mix(bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self))
        offset += 8
      }
      for byte in bytes[whole...] { mix(UInt64(byte)) }
    }
    return state
  }
}
