import Foundation

/// Files to create and edit: all of them, or none.
struct Change {
  private struct File {
    let original: Data?
    var text: String

    /// Reading takes a byte order mark off, and this puts it back.
    var data: Data {
      let mark: [UInt8] = [0xEF, 0xBB, 0xBF]
      let hasLostMark = original?.starts(with: mark) == true && !text.utf8.starts(with: mark)
      return Data((hasLostMark ? mark : []) + text.utf8)
    }
  }

  let root: Path
  private var files: [String: File] = [:]

  init(root: Path) { self.root = root }

  mutating func create(_ path: String, _ text: String) throws {
    guard files[path] == nil, !Files.exists(root / path) else {
      throw ToolError("\(root / path): exists already; nothing was changed")
    }
    files[path] = File(original: nil, text: text)
  }

  mutating func editSwift(_ path: String, _ body: (inout SwiftEdit) throws -> Void) throws {
    try edit(path) { [root] text in
      do {
        var edit = try SwiftEdit(text, at: root / path)
        try body(&edit)
        return edit.result
      } catch {
        throw ToolError("\(error); nothing was changed")
      }
    }
  }

  mutating func editConfiguration(_ body: (inout ConfigurationEdit) -> Void) throws {
    try edit(Configuration.fileName) { text in
      var edit = try ConfigurationEdit(text)
      body(&edit)
      return edit.result
    }
  }

  mutating func edit(_ path: String, _ transform: (String) throws -> String) throws {
    var file =
      try files[path] ?? File(original: Files.read(root / path), text: Files.text(root / path))
    file.text = try transform(file.text)
    files[path] = file
  }

  /// What a file will hold.
  func text(of path: String) throws -> String { try files[path]?.text ?? Files.text(root / path) }

  private var sorted: [(key: String, value: File)] {
    files.filter { $0.value.data != $0.value.original }.sorted { $0.key < $1.key }
  }

  var paths: [String] { sorted.map(\.key) }

  var summary: [String] {
    sorted.map { "\($0.value.original == nil ? "created" : "changed") \($0.key)" }
  }

  var differences: [(path: String, isNew: Bool, lines: LineDifference)] {
    sorted.map {
      ($0, $1.original == nil, LineDifference(from: $1.original ?? Data(), to: $1.data))
    }
  }

  /// The lines that each file loses and gains, among those around them.
  var preview: [String] {
    differences.flatMap { path, isNew, lines in
      ["\(isNew ? "would create" : "would change") \(path)"] + lines.excerpt.map { "  " + $0 }
    }
  }

  /// The change in the form that `git apply` and `patch -p1` take.
  var patch: String {
    differences.map { path, isNew, lines in
      "--- \(isNew ? "/dev/null" : "a/" + path)\t\n+++ b/\(path)\t\n" + lines.unified
    }.joined()
  }

  /// Writes each file beside its place first, so that a full disk is found before any is replaced.
  func apply() throws {
    let entries = sorted.map { path, file in
      let place = (root / path).canonical
      return (file: file, place: place, staged: place.parent / ".\(place.name).crosswire")
    }
    let created = entries.compactMap {
      $0.place.lineage.prefix { !Files.exists($0) }.map { $0 }.last
    }
    try Interruption.deferred {
      var replaced = entries[..<0]
      do {
        for (file, place, staged) in entries { try Self.stage(file, for: place, at: staged) }
        for entry in entries {
          guard rename(entry.staged.text, entry.place.text) == 0 else {
            throw FileError(entry.place, "cannot be written: \(String(cString: strerror(errno)))")
          }
          replaced.append(entry)
        }
      } catch {
        for path in entries.map(\.staged) + created { Files.remove(path) }
        for (file, place, _) in replaced {
          if let original = file.original { try Files.write(original, to: place) }
        }
        throw ToolError("\(error); nothing was changed")
      }
    }
  }

  private static func stage(_ file: File, for place: Path, at staged: Path) throws {
    guard (try? Files.read(place)) == file.original else {
      throw FileError(place, "was changed by something else while this command ran")
    }
    var status = stat()
    let exists = stat(place.text, &status) == 0
    guard !exists || access(place.text, W_OK) == 0 else { throw FileError(place, "is read-only") }
    do { try Files.write(file.data, to: staged) } catch {
      throw FileError(place, FileError(error, at: place).cause)
    }
    if exists { chmod(staged.text, status.st_mode & 0o7777) }
  }
}
