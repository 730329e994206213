/// What the build plugin passes to `check`.
struct PluginInput: Decodable {
  let target: String
  /// SwiftPM's graph, so that no manifest is loaded again. Xcode gives none.
  let packages: [Manifest]?
  /// Written on success, so that the build can tell when the check is up to date.
  let stamp: Path
  /// The files whose changes the build watches.
  let files: [Path]

  func markAsPassed(inputAt path: Path, root: Path) throws {
    try Files.write("", to: stamp)
    // A settings file that is newer than the build's plan is not watched until SwiftPM plans again.
    // Till then, a fresh date on this input makes every build check.
    let isUnwatched = [Configuration.fileName, Baseline.fileName].contains { name in
      Files.exists(root / name) && !files.contains { $0.name == name }
    }
    if isUnwatched { try Files.write(Files.read(path), to: path) }
  }
}
