/// Where a new project gets Crosswire from.
struct LibrarySource {
  /// The entry for the manifest's dependencies.
  let entry: String
  /// What `package:` calls it.
  let name: String

  /// With nil, the checkout that this tool was built from.
  init(_ location: String?, for project: String) throws {
    let place = location ?? #filePath.parentFolder.parentFolder.parentFolder.parentFolder
    if place.contains("://") || place.hasPrefix("git@") {
      entry =
        ".package(url: \(place.swiftLiteral), \(Self.newestVersion(at: place).map { "from: \"\($0)\"" } ?? "branch: \"main\""))"
      name = String(place.split(separator: "/").last ?? "").dropping(".git")
      return
    }
    guard Files.exists(place / "Sources/CCrosswire") else {
      throw ToolError(
        location == nil
          ? "say where the library is, with --crosswire PATH-OR-URL"
          : "\(place): is not a checkout of Crosswire")
    }
    // A relative path also holds on a teammate's machine.
    let isNear = !place.hasPrefix("/") || place.canonicalPath.parentFolder == project.parentFolder
    let path = isNear ? place.canonicalPath.relative(to: project) : place.canonicalPath
    entry = ".package(name: \"Crosswire\", path: \(path.swiftLiteral))"
    name = "Crosswire"
  }

  private static func newestVersion(at url: String) -> String? {
    let output = Subprocess.find("git").flatMap {
      try? Subprocess.run($0) { _ in ["ls-remote", "--tags", "--refs", "--", url] }
    }
    let versions = String(decoding: output?.standardOutput ?? .init(), as: UTF8.self).lines
      .compactMap { line -> [Int]? in
        let parts = String(line).fileName.drop { $0 == "v" }.split(separator: ".").map { Int($0) }
        return parts.count == 3 && !parts.contains(nil) ? parts.compactMap { $0 } : nil
      }
    return versions.max { $0.lexicographicallyPrecedes($1) }?.map(String.init).joined(
      separator: ".")
  }
}

extension String {
  var swiftLiteral: String { debugDescription }
}
