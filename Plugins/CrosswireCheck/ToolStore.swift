import Foundation

/// Keeps the compiled tool among the user's caches, so that a clean build, another target or another
/// project does not compile it again. Where that folder cannot be written, nothing is kept.
///
/// The command plugin has a link to this file, since plugins cannot share a library.
struct ToolStore {
  private static let capacity: Int = 6

  private let folder: URL?
  /// The toolchain has only SwiftSyntax's interface, and compiling that is a third of the work.
  let moduleCache: URL

  init(fallback: URL, preferred: URL? = ToolStore.userFolder) {
    let modules = preferred?.appendingPathComponent("ModuleCache")
    let isWritable =
      modules.map { modules in
        try? FileManager.default.createDirectory(at: modules, withIntermediateDirectories: true)
        return (try? Data().write(to: modules.appendingPathComponent("writable"))) != nil
      } ?? false
    folder = isWritable ? preferred : nil
    moduleCache = (folder ?? fallback).appendingPathComponent("ModuleCache")
  }

  static var userFolder: URL? {
    if let chosen = ProcessInfo.processInfo.environment["CROSSWIRE_TOOL_CACHE"] {
      return chosen.isEmpty ? nil : URL(fileURLWithPath: chosen)
    }
    #if os(macOS)
      // SwiftPM's sandbox lets a plugin write here, as the compiler does, but not to ~/Library/Caches.
      var name = [CChar](repeating: 0, count: 1024)
      guard confstr(_CS_DARWIN_USER_CACHE_DIR, &name, name.count) > 0 else { return nil }
      let caches: URL? = URL(
        fileURLWithFileSystemRepresentation: name, isDirectory: true, relativeTo: nil)
    #else
      let caches = FileManager.default.urls(for: .cachesDirectory, in: .userDomainMask).first
    #endif
    return caches?.appendingPathComponent("crosswire")
  }

  /// Puts the tool that these inputs make at `tool`: a kept one if it is whole, else what `compile` writes.
  func provide(_ tool: URL, builtFrom inputs: [Data], compile: () throws -> Void) throws {
    let files = FileManager.default
    try? files.removeItem(at: tool)
    guard let folder else { return try compile() }
    let prefix = "tool-\(Self.fingerprint(inputs))-"
    func kept() -> [URL] {
      let names = (try? files.contentsOfDirectory(atPath: folder.path)) ?? []
      return names.filter { $0.hasPrefix("tool-") }.map(folder.appendingPathComponent)
    }
    for file in kept() {
      guard file.lastPathComponent.hasPrefix(prefix), let data = try? Data(contentsOf: file),
        file.lastPathComponent == prefix + Self.fingerprint([data])
      else { continue }
      try data.write(to: tool)
      return try files.setAttributes([.posixPermissions: 0o755], ofItemAtPath: tool.path)
    }
    try compile()
    let data = try Data(contentsOf: tool)
    try? data.write(to: folder.appendingPathComponent(prefix + Self.fingerprint([data])))
    func date(_ file: URL) -> Date {
      (try? files.attributesOfItem(atPath: file.path)[.modificationDate] as? Date) ?? .distantPast
    }
    for old in kept().sorted(by: { date($0) > date($1) }).dropFirst(Self.capacity) {
      try? files.removeItem(at: old)
    }
  }

  /// The same in every process, which the standard library's hashes are not.
  private static func fingerprint(_ parts: [Data]) -> String {
    var state: UInt64 = 0
    for part in parts {
      let padded = part + Data(count: 8 - part.count % 8)
      state ^= UInt64(part.count)
      padded.withUnsafeBytes { bytes in
        var offset = 0
        while offset < bytes.count {
          state =
            (state ^ bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self))
            &* 0x9E37_79B9_7F4A_7C15
          state ^= state >> 29
          offset += 8
        }
      }
    }
    return String(state, radix: 36)
  }
}
