import Foundation

/// A place on the disk. It wraps a string, since a large project has too many for `URL`'s pace.
struct Path: Hashable, Comparable, Sendable, CustomStringConvertible {
  let text: String

  init(_ text: String) { self.text = text }

  var description: String { text }

  var url: URL { URL(fileURLWithPath: text, isDirectory: false) }

  static func / (folder: Path, name: String) -> Path {
    Path(
      name.hasPrefix("/")
        ? name : folder.text.hasSuffix("/") ? folder.text + name : folder.text + "/" + name)
  }

  static func < (one: Path, other: Path) -> Bool { one.text < other.text }

  /// Absolute, with `.`, `..` and symbolic links resolved.
  var canonical: Path { Path(url.standardizedFileURL.resolvingSymlinksInPath().path) }

  /// An absolute path with `.` and `..` resolved as written.
  var normalized: Path {
    var parts: [String] = []
    for part in components where part != "." {
      if part == ".." { _ = parts.popLast() } else { parts.append(part) }
    }
    return Path("/" + parts.joined(separator: "/"))
  }

  var components: [String] {
    text.utf8.split(separator: UInt8(ascii: "/")).map { String(Substring($0)) }
  }

  var name: String {
    text.utf8.lastIndex(of: UInt8(ascii: "/")).map {
      String(Substring(text.utf8[$0...].dropFirst()))
    } ?? text
  }

  var parent: Path {
    Path(
      text.utf8.lastIndex(of: UInt8(ascii: "/")).map {
        $0 == text.startIndex ? "/" : String(text[..<$0])
      } ?? ".")
  }

  /// This path and each folder around it, innermost first.
  var lineage: some Sequence<Path> { sequence(first: self) { $0.parent == $0 ? nil : $0.parent } }

  /// Without the dot; empty if there is none.
  var ending: String { name.utf8.contains(UInt8(ascii: ".")) ? name.lastComponent : "" }

  /// The name without its ending.
  var stem: String { ending.isEmpty ? name : String(name.dropLast(ending.count + 1)) }

  var isSwift: Bool { text.hasSuffix(".swift") }

  /// A folder counts as inside itself.
  func isInside(_ folder: Path) -> Bool {
    self == folder || text.utf8.starts(with: (folder / "").text.utf8)
  }

  func relative(to folder: Path) -> String {
    if self == folder { return "." }
    if isInside(folder) {
      return String(Substring(text.utf8.dropFirst((folder / "").text.utf8.count)))
    }
    if folder.isInside(self), folder.parent == self { return ".." }
    return folder.parent == folder ? text : "../" + relative(to: folder.parent)
  }

  /// The innermost folder that holds all these files.
  static func commonFolder(of files: [Path]) -> Path? {
    files.first?.parent.lineage.first { folder in files.allSatisfy { $0.isInside(folder) } }
  }
}

extension Path: Codable {
  init(from decoder: any Decoder) throws { text = try String(from: decoder) }
  func encode(to encoder: any Encoder) throws { try text.encode(to: encoder) }
}
