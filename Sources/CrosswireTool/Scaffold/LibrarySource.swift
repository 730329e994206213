/// Where a new project gets Crosswire from.
struct LibrarySource {
  /// The entry for the manifest's dependencies.
  let entry: String
  /// What `package:` calls it.
  let name: String

  /// With nil, the checkout that this tool was built from.
  init(_ location: String?, for project: Path) throws {
    let place = location ?? Path(#filePath).parent.parent.parent.parent.text
    if place.contains("://") || place.hasPrefix("git@") {
      entry =
        ".package(url: \(place.swiftLiteral), \(Self.newestVersion(at: place).map { "from: \"\($0)\"" } ?? "branch: \"main\""))"
      name = String(place.split(separator: "/").last ?? "").dropping(".git")
      return
    }
    guard Manifest.isCrosswire(Path(place)) else {
      throw ToolError(
        location == nil
          ? "say where the library is, with --crosswire PATH-OR-URL"
          : "\(place): is not a checkout of Crosswire")
    }
    // A relative path also holds on a teammate's machine.
    let folder = Path(place).canonical
    let path =
      !place.hasPrefix("/") || folder.parent == project.parent
      ? folder.relative(to: project) : folder.text
    entry = ".package(name: \"Crosswire\", path: \(path.swiftLiteral))"
    name = "Crosswire"
  }

  private static func newestVersion(at url: String) -> String? {
    let output = Subprocess.find("git").flatMap {
      try? Subprocess.run($0) { _ in ["ls-remote", "--tags", "--refs", "--", url] }
    }
    let versions = String(decoding: output?.standardOutput ?? .init(), as: UTF8.self).lines
      .compactMap { line -> [Int]? in
        let parts = Path(String(line)).name.drop { $0 == "v" }.split(separator: ".").map { Int($0) }
        return parts.count == 3 && !parts.contains(nil) ? parts.compactMap { $0 } : nil
      }
    return versions.max { $0.lexicographicallyPrecedes($1) }?.map(String.init).joined(
      separator: ".")
  }
}
