import Foundation

// Paths are plain absolute strings, since a large project has too many for `URL`'s pace.
extension String {
  static func / (folder: String, name: String) -> String {
    name.hasPrefix("/") ? name : folder.hasSuffix("/") ? folder + name : folder + "/" + name
  }

  /// Absolute, with `.`, `..` and symbolic links resolved.
  var canonicalPath: String {
    URL(filePath: self).standardizedFileURL.resolvingSymlinksInPath().path
  }

  /// With `.` and `..` resolved as written.
  var normalizedPath: String { URL(filePath: self).standardized.path }

  var fileName: String {
    utf8.lastIndex(of: UInt8(ascii: "/")).map { String(self[index(after: $0)...]) } ?? self
  }

  var parentFolder: String {
    utf8.lastIndex(of: UInt8(ascii: "/")).map { $0 == startIndex ? "/" : String(self[..<$0]) }
      ?? "."
  }

  var fileExtension: String {
    fileName.contains(".") ? String(split(separator: ".").last ?? "") : ""
  }

  func isInside(_ folder: String) -> Bool {
    self == folder || utf8.starts(with: (folder / "").utf8)
  }

  func relative(to folder: String) -> String {
    if self == folder { return "." }
    if isInside(folder) {
      return String(self[utf8.index(startIndex, offsetBy: (folder / "").utf8.count)...])
    }
    return "../" + relative(to: folder.parentFolder)
  }

  /// Whether this matches a pattern in which `*` stands for any text.
  func matches(_ pattern: String) -> Bool {
    pattern.utf8.contains(UInt8(ascii: "*"))
      ? fnmatch(pattern, self, FNM_NOESCAPE) == 0 : self == pattern
  }
}

enum Files {
  static func exists(_ path: String) -> Bool { FileManager.default.fileExists(atPath: path) }

  static func isFolder(_ path: String) -> Bool {
    var isFolder: ObjCBool = false
    return FileManager.default.fileExists(atPath: path, isDirectory: &isFolder)
      && isFolder.boolValue
  }

  /// The visible entries of a folder, sorted.
  static func entries(of folder: String) -> [String] {
    let names = (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
    return names.filter { !$0.hasPrefix(".") }.sorted().map { folder / $0 }
  }

  /// The files and folders at or below `path`. Links are followed, except into a loop.
  static func walk(_ path: String, skipping isSkipped: (String) -> Bool = { _ in false })
    -> [String]
  {
    func visit(_ path: String, ancestors: [String]) -> [String] {
      if isSkipped(path) { return [] }
      guard !path.hasSuffix(".swift"), isFolder(path) else { return [path] }
      let real = path.canonicalPath
      if ancestors.contains(real) { return [] }
      return [path] + entries(of: path).flatMap { visit($0, ancestors: ancestors + [real]) }
    }
    return exists(path) ? visit(path, ancestors: []) : []
  }

  static func read(_ path: String) throws -> Data {
    do { return try Data(contentsOf: URL(filePath: path, directoryHint: .notDirectory)) } catch {
      throw ToolError("\(path): cannot be read: \(error.localizedDescription)")
    }
  }

  static func text(_ path: String) throws -> String {
    guard let text = String(data: try read(path), encoding: .utf8) else { throw notText(path) }
    return text
  }

  static func notText(_ path: String) -> ToolError {
    ToolError("\(path): is not UTF-8 text; save it as UTF-8")
  }

  static func write(_ data: Data, to path: String) throws {
    do {
      try FileManager.default.createDirectory(
        atPath: path.parentFolder, withIntermediateDirectories: true)
      try data.write(to: URL(filePath: path.canonicalPath), options: .atomic)
    } catch {
      throw ToolError("\(path): cannot be written: \(error.localizedDescription)")
    }
  }

  static func write(_ text: String, to path: String) throws { try write(Data(text.utf8), to: path) }

  /// Changes whenever the file is replaced.
  static func stamp(_ path: String) -> String {
    let attributes = try? FileManager.default.attributesOfItem(atPath: path.canonicalPath)
    let date = (attributes?[.modificationDate] as? Date)?.timeIntervalSince1970
    return "\(path) \(attributes?[.size] ?? 0) \(date ?? 0)"
  }
}
