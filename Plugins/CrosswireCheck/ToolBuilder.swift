import Foundation
import PackagePlugin

/// Compiles `swift-crosswire` into a plugin's work folder, once for each version of its sources.
///
/// The command plugin has a link to this file, since plugins cannot share a library.
struct ToolBuilder {
  struct Failure: Error, CustomStringConvertible {
    let description: String
  }

  /// The checkout of Crosswire that this plugin came from.
  static let checkout: URL = URL(filePath: #filePath).deletingLastPathComponent()
    .deletingLastPathComponent().deletingLastPathComponent()

  let compiler: URL
  let workFolder: URL

  init(_ context: PluginContext) throws {
    compiler = try context.tool(named: "swiftc").url
    workFolder = context.pluginWorkDirectoryURL
  }

  func build() throws -> URL {
    let tool = workFolder.appending(path: "swift-crosswire")
    let stampFile = workFolder.appending(path: "swift-crosswire.stamp")
    let sources = try ["Sources/CrosswireTool", "Sources/swift-crosswire"].flatMap { folder in
      let root = Self.checkout.appending(path: folder).path
      return try FileManager.default.subpathsOfDirectory(atPath: root).filter {
        $0.hasSuffix(".swift")
      }.sorted().map { "\(root)/\($0)" }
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

    struct TargetInfo: Decodable {
      struct Paths: Decodable { let runtimeResourcePath: String }
      let paths: Paths
    }
    let host =
      try JSONDecoder().decode(TargetInfo.self, from: compile(["-print-target-info"])).paths
      .runtimeResourcePath + "/host"
    // Unoptimized, since that compiles in a third of the time and the parser is optimized already.
    _ = try compile(
      [
        "-Onone", "-whole-module-optimization", "-num-threads",
        "\(ProcessInfo.processInfo.activeProcessorCount)",
        "-swift-version", "6", "-module-name", "CrosswireTool", "-package-name", "Crosswire",
        "-suppress-warnings",
        "-module-cache-path", workFolder.appending(path: "ModuleCache").path,
        "-I", host, "-L", host, "-Xlinker", "-rpath", "-Xlinker", host, "-o", tool.path,
      ] + sources)
    try stamp.write(to: stampFile, atomically: false, encoding: .utf8)
    return tool
  }

  private func compile(_ arguments: [String]) throws -> Data {
    let process = Process()
    let (output, errors) = (Pipe(), workFolder.appending(path: "compiler.log"))
    try Data().write(to: errors)
    process.executableURL = compiler
    process.arguments = arguments
    // The sandbox lets a plugin write to its work folder and the temporary one only. `TMPDIR` stays
    // as it is, since the compiler crashes on one with an accent.
    process.currentDirectoryURL = workFolder
    process.standardOutput = output
    process.standardError = try FileHandle(forWritingTo: errors)
    try process.run()
    let data = output.fileHandleForReading.readDataToEndOfFile()
    process.waitUntilExit()
    guard process.terminationStatus == 0 else {
      throw Failure(
        description:
          "swift-crosswire did not compile: \(try String(contentsOf: errors, encoding: .utf8).prefix(2000))"
      )
    }
    return data
  }
}
