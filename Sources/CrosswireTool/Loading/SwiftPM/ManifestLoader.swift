import Foundation

/// Loads manifests through `swift package dump-package`, which needs no dependency to be fetched.
struct ManifestLoader: Sendable {
  let cacheFolder: Path

  func load(_ folder: Path) throws -> Manifest {
    guard let swift = Subprocess.find("swift") else {
      throw FileError(
        folder / "Package.swift", "cannot be loaded, since 'swift' is not on the PATH")
    }
    let texts = try Files.entries(of: folder).filter(Manifest.isManifest).map {
      (file: $0, text: try Files.text($0))
    }
    let text = texts.map(\.text).joined(separator: "\n")
    func evaluate() throws -> Manifest {
      try dump(folder, with: swift).manifest(in: folder, texts: texts)
    }
    // A manifest is a program. What it reads from the environment is part of the key; what it reads
    // from the disk cannot be, so such a manifest is run every time.
    if text.contains("FileManager") || text.contains("contentsOf:") && text.contains("URL(")
      || text.contains("contentsOfFile")
    {
      return try evaluate()
    }
    let environment = ProcessInfo.processInfo.environment.filter { text.contains("\"\($0.key)\"") }
      .sorted { $0.key < $1.key }
    let key = Cache.key(for: Data("\(folder) \(Files.stamp(swift)) \(environment) \(texts)".utf8))
    return try Cache(folder: cacheFolder / "manifests").value(for: key, compute: evaluate)
  }

  /// Sandboxes do not nest on macOS, and inside one SwiftPM cannot write to its usual folders.
  static func isSandboxed(_ environment: [String: String]) -> Bool {
    environment["CROSSWIRE_IN_PLUGIN"] != nil
      || environment["ENABLE_USER_SCRIPT_SANDBOXING"] == "YES"
  }

  private func dump(_ folder: Path, with swift: Path) throws -> PackageDump {
    let isSandboxed = Self.isSandboxed(ProcessInfo.processInfo.environment)
    let environment =
      isSandboxed ? ["SWIFTPM_MODULECACHE_OVERRIDE": (cacheFolder / "modules").text] : [:]
    let output = try Subprocess.run(swift, environment: environment) { scratch in
      let own = ["cache", "config", "security"].flatMap { ["--\($0)-path", (scratch / $0).text] }
      return ["package", "--package-path", folder.text, "--scratch-path", (scratch / "build").text]
        + (isSandboxed ? ["--disable-sandbox"] + own : []) + ["dump-package"]
    }
    let file = folder / "Package.swift"
    guard output.status == 0 else {
      let errors = output.standardError.lines.filter { $0.contains("error: ") }
      let cause =
        errors.first { $0.contains(".swift:") } ?? errors.first ?? "exit status \(output.status)"
      throw FileError(file, "the manifest does not load: \(cause.prefix(400))")
    }
    let start = output.standardOutput.drop { $0 != UInt8(ascii: "{") }
    guard let dump = try? JSONDecoder().decode(PackageDump.self, from: start) else {
      throw FileError(file, "'swift package dump-package' printed something unexpected")
    }
    return dump
  }
}
