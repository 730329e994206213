import Foundation

enum Files {
  struct Entry {
    let path: Path
    let isFolder: Bool
  }

  /// What a walk found, and the folders that it could not list.
  struct Listing {
    var entries: [Entry] = []
    var unreadable: [(folder: Path, cause: String)] = []

    var files: [Path] { entries.filter { !$0.isFolder }.map(\.path) }
  }

  static func exists(_ path: Path) -> Bool { FileManager.default.fileExists(atPath: path.text) }

  static func isFolder(_ path: Path) -> Bool {
    var status = stat()
    return stat(path.text, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR
  }

  static func isRegular(_ path: Path) -> Bool {
    var status = stat()
    return stat(path.text, &status) == 0 && status.st_mode & S_IFMT == S_IFREG
  }

  /// The visible entries of a folder, sorted. One that cannot be listed has none.
  static func entries(of folder: Path) -> [Path] { (try? list(folder)) ?? [] }

  private static func list(_ folder: Path) throws -> [Path] {
    try FileManager.default.contentsOfDirectory(atPath: folder.text).filter { !$0.hasPrefix(".") }
      .sorted().map { folder / $0 }
  }

  /// The files and folders at or below `path`, each folder before what it holds. Links are followed,
  /// except into a loop. A folder for which `isOpaque` holds is listed but not entered.
  static func walk(_ path: Path, isOpaque: (Path) -> Bool = { _ in false }) -> Listing {
    var listing = Listing()
    func visit(_ path: Path, around: [[UInt64]]) {
      var status = stat()
      guard stat(path.text, &status) == 0, status.st_mode & S_IFMT == S_IFDIR else {
        return listing.entries.append(Entry(path: path, isFolder: false))
      }
      let identity = [UInt64(truncatingIfNeeded: status.st_dev), UInt64(status.st_ino)]
      guard !around.contains(identity) else { return }
      listing.entries.append(Entry(path: path, isFolder: true))
      guard !isOpaque(path) else { return }
      do {
        for entry in try list(path) { visit(entry, around: around + [identity]) }
      } catch {
        listing.unreadable.append((path, "cannot be listed: \(error.localizedDescription)"))
      }
    }
    if exists(path) { visit(path, around: []) }
    return listing
  }

  /// The path as the disk spells it. Projects come from disks that ignore letter case.
  static func locate(_ path: Path) -> Path? {
    if exists(path) { return path }
    guard path.parent != path, let folder = locate(path.parent) else { return nil }
    return entries(of: folder).first { $0.name.lowercased() == path.name.lowercased() }
  }

  static func read(_ path: Path) throws -> Data {
    // Reading a pipe could wait for good.
    guard isRegular(path) || !exists(path) else { throw FileError(path, "is not a regular file") }
    do { return try Data(contentsOf: path.url) } catch {
      throw FileError(path, "cannot be read: \(error.localizedDescription)")
    }
  }

  static func text(_ path: Path) throws -> String {
    guard let text = String(data: try read(path), encoding: .utf8) else { throw notText(path) }
    return text
  }

  static func notText(_ path: Path) -> FileError {
    FileError(path, "is not UTF-8 text", cure: "save it as UTF-8")
  }

  static func write(_ data: Data, to path: Path) throws {
    do {
      try FileManager.default.createDirectory(
        atPath: path.parent.text, withIntermediateDirectories: true)
      // A device or a pipe must be written to, and not replaced.
      guard isRegular(path) || !exists(path) else {
        return try FileHandle(forWritingTo: path.url).write(contentsOf: data)
      }
      try data.write(to: path.canonical.url, options: .atomic)
    } catch {
      throw FileError(path, "cannot be written: \(error.localizedDescription)")
    }
  }

  static func write(_ text: String, to path: Path) throws { try write(Data(text.utf8), to: path) }

  static func remove(_ path: Path) { try? FileManager.default.removeItem(atPath: path.text) }

  /// The folder is not there until something is written to it.
  static func withScratchFolder<Result>(_ body: (Path) throws -> Result) rethrows -> Result {
    let folder = Path(NSTemporaryDirectory()).canonical / "crosswire-\(UUID().uuidString)"
    defer { remove(folder) }
    return try Interruption.cleaningUp({ remove(folder) }, during: { try body(folder) })
  }

  /// Changes whenever the file is replaced.
  static func stamp(_ path: Path) -> String {
    let attributes = try? FileManager.default.attributesOfItem(atPath: path.canonical.text)
    let date = (attributes?[.modificationDate] as? Date)?.timeIntervalSince1970
    return "\(path) \(attributes?[.size] ?? 0) \(date ?? 0)"
  }
}
