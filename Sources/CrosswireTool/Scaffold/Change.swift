import Foundation

/// Files to create and edit: all of them, or none.
struct Change {
  private struct File {
    let original: Data?
    var text: String
  }

  let root: Path
  private var files: [String: File] = [:]

  init(root: Path) { self.root = root }

  mutating func create(_ path: String, _ text: String) throws {
    guard files[path] == nil, !Files.exists(root / path) else {
      throw ToolError("\(root / path): exists already; nothing was changed")
    }
    files[path] = File(original: nil, text: text.isEmpty ? text : text + "\n")
  }

  mutating func editSwift(_ path: String, _ body: (inout SwiftEdit) throws -> Void) throws {
    try edit(path) { [root] text in
      var edit = try SwiftEdit(text, at: root / path)
      try body(&edit)
      return edit.result
    }
  }

  mutating func editConfiguration(_ body: (inout ConfigurationEdit) -> Void) throws {
    try edit(Configuration.fileName) { text in
      var edit = try ConfigurationEdit(text)
      body(&edit)
      return edit.result
    }
  }

  private mutating func edit(_ path: String, _ transform: (String) throws -> String) throws {
    var file =
      try files[path] ?? File(original: Files.read(root / path), text: Files.text(root / path))
    file.text = try transform(file.text)
    files[path] = file
  }

  private var sorted: [(key: String, value: File)] { files.sorted { $0.key < $1.key } }

  var summary: [String] {
    sorted.map { "\($0.value.original == nil ? "created" : "changed") \($0.key)" }
  }

  /// The lines that each file loses and gains, among those around them.
  var preview: [String] {
    sorted.flatMap { path, file in
      let before = file.original.map { String(decoding: $0, as: UTF8.self).lines } ?? [""]
      return ["\(file.original == nil ? "would create" : "would change") \(path)"]
        + LineDifference.hunks(from: before, to: file.text.lines).map { "  " + $0 }
    }
  }

  /// Writes every file and runs `verify`. If anything throws, the project is put back as it was.
  func apply(verify: () throws -> Void = {}) throws {
    let newest = files.keys.compactMap { path in
      (root / path).lineage.prefix { !Files.exists($0) }.reduce(nil) {
        $1
      }
    }
    var written: [(path: Path, original: Data)] = []
    do {
      for (path, file) in sorted {
        try Files.write(file.text, to: root / path)
        if let original = file.original { written.append((root / path, original)) }
      }
      try verify()
    } catch {
      for (path, original) in written { try Files.write(original, to: path) }
      for path in newest { try? FileManager.default.removeItem(atPath: path.text) }
      throw ToolError("\(error); nothing was changed")
    }
  }
}
