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
      entry = ".package(url: \(place.swiftLiteral), \(Self.requirement(for: place)))"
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

  /// The newest version, or the default branch of a repository that has none.
  private static func requirement(for url: String) -> String {
    let output = Subprocess.find("git").flatMap {
      try? Subprocess.run($0) { _ in ["ls-remote", "--symref", "--", url, "HEAD", "refs/tags/*"] }
    }
    let lines = String(decoding: output?.standardOutput ?? .init(), as: UTF8.self).lines
    let versions = lines.compactMap { line -> [Int]? in
      let parts = Path(String(line)).name.drop { $0 == "v" }.split(separator: ".").map { Int($0) }
      return parts.count == 3 && !parts.contains(nil) ? parts.compactMap { $0 } : nil
    }
    if let newest = versions.max(by: { $0.lexicographicallyPrecedes($1) }) {
      return "from: \"\(newest.map(String.init).joined(separator: "."))\""
    }
    let mark = "ref: refs/heads/"
    let head = lines.first { $0.hasPrefix(mark) }?.dropFirst(mark.count).prefix { $0 != "\t" }
    return "branch: \(String(head ?? "main").swiftLiteral)"
  }
}
