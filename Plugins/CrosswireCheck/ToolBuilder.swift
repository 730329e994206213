import Foundation

/// Compiles `swift-crosswire` into a plugin's work folder, once for each version of its sources.
///
/// The command plugin has a link to this file, since plugins cannot share a library.
struct ToolBuilder {
  struct Failure: Error, CustomStringConvertible {
    let description: String
  }

  struct TargetInfo: Decodable {
    struct Target: Decodable { let unversionedTriple: String }
    struct Paths: Decodable { let runtimeResourcePath: String }

    let target: Target
    let paths: Paths
  }

  /// The checkout of Crosswire that this plugin came from.
  static let checkout: URL = URL(fileURLWithPath: #filePath).deletingLastPathComponent()
    .deletingLastPathComponent().deletingLastPathComponent()

  private static let xcrun: URL = URL(fileURLWithPath: "/usr/bin/xcrun")

  let workFolder: URL
  private let compiler: URL

  /// With no `compiler`, that of the selected Xcode.
  init(workFolder: URL, compiler: URL?) throws {
    self.workFolder = workFolder
    self.compiler =
      try compiler
      ?? URL(fileURLWithPath: Self.output(of: Self.xcrun, ["--find", "swiftc"], in: workFolder))
  }

  /// What the tool needs in order to load manifests from inside a plugin's sandbox.
  var toolEnvironment: [String: String] {
    let path = ProcessInfo.processInfo.environment["PATH"] ?? "/usr/bin:/bin"
    return [
      "CROSSWIRE_IN_PLUGIN": "1", "PATH": compiler.deletingLastPathComponent().path + ":" + path,
    ]
  }

  var cacheArguments: [String] {
    ["--cache-path", workFolder.appendingPathComponent("cache").path]
  }

  func build() throws -> URL {
    let tool = workFolder.appendingPathComponent("swift-crosswire")
    let stampFile = workFolder.appendingPathComponent("swift-crosswire.stamp")
    let sources = try ["Sources/CrosswireTool", "Sources/swift-crosswire"].flatMap { folder in
      let root = Self.checkout.appendingPathComponent(folder).path
      return try FileManager.default.subpathsOfDirectory(atPath: root).filter {
        $0.hasSuffix(".swift")
      }
      .sorted().map { "\(root)/\($0)" }
    }
    let stamp = try (sources + [compiler.resolvingSymlinksInPath().path]).map { path in
      let date = try FileManager.default.attributesOfItem(atPath: path)[.modificationDate] as? Date
      return "\(path) \(date?.timeIntervalSince1970 ?? 0)\n"
    }.joined()
    if FileManager.default.fileExists(atPath: tool.path),
      (try? String(contentsOf: stampFile, encoding: .utf8)) == stamp
    {
      return tool
    }
    let info = try JSONDecoder().decode(
      TargetInfo.self,
      from: Data(Self.output(of: compiler, ["-print-target-info"], in: workFolder).utf8))
    let host = try Self.hostArguments(info) {
      try Self.output(of: Self.xcrun, ["--sdk", "macosx", "--show-sdk-path"], in: workFolder)
    }
    // Unoptimized, since that compiles in a third of the time and the parser is optimized already.
    let arguments: [String] = [
      "-Onone", "-whole-module-optimization", "-num-threads",
      "\(ProcessInfo.processInfo.activeProcessorCount)",
      "-swift-version", "6", "-module-name", "CrosswireTool", "-package-name", "Crosswire",
      "-suppress-warnings",
      "-module-cache-path", workFolder.appendingPathComponent("ModuleCache").path, "-o", tool.path,
    ]
    _ = try Self.output(of: compiler, arguments + host + sources, in: workFolder)
    try stamp.write(to: stampFile, atomically: false, encoding: .utf8)
    return tool
  }

  /// The toolchain's SwiftSyntax and, on a Mac, its SDK: a compiler that is called by its own path
  /// finds none, and in an iOS build must not take that of the build.
  static func hostArguments(_ info: TargetInfo, macSDK: () throws -> String) rethrows -> [String] {
    let (libraries, triple) = (
      info.paths.runtimeResourcePath + "/host", info.target.unversionedTriple
    )
    let search = ["-I", libraries, "-L", libraries, "-Xlinker", "-rpath", "-Xlinker", libraries]
    guard triple.contains("-apple-") else { return search }
    return try search + [
      "-sdk", macSDK(), "-target", triple.prefix { $0 != "-" } + "-apple-macosx13.0",
    ]
  }

  private static func output(of program: URL, _ arguments: [String], in folder: URL) throws
    -> String
  {
    let process = Process()
    let (output, errors) = (Pipe(), folder.appendingPathComponent("compiler.log"))
    try Data().write(to: errors)
    process.executableURL = program
    process.arguments = arguments
    // The sandbox lets a plugin write to its work folder and the temporary one only. `TMPDIR` stays
    // as it is, since the compiler crashes on one with an accent.
    process.currentDirectoryURL = folder
    process.environment = ProcessInfo.processInfo.environment.filter {
      $0.key != "SDKROOT" && !$0.key.hasSuffix("_DEPLOYMENT_TARGET")
    }
    process.standardOutput = output
    process.standardError = try FileHandle(forWritingTo: errors)
    try process.run()
    let data = output.fileHandleForReading.readDataToEndOfFile()
    process.waitUntilExit()
    guard process.terminationStatus == 0 else {
      let log = try String(contentsOf: errors, encoding: .utf8)
      throw Failure(description: "swift-crosswire did not compile: \(log.prefix(2000))")
    }
    return String(decoding: data, as: UTF8.self).trimmingCharacters(in: .newlines)
  }
}
