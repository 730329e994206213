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

  /// With `isCheckOnly`, the tool has no other command, and so compiles sooner.
  func build(isCheckOnly: Bool) throws -> URL {
    let tool = workFolder.appendingPathComponent("swift-crosswire")
    let stampFile = workFolder.appendingPathComponent("swift-crosswire.stamp")
    let files = try Self.files(isCheckOnly: isCheckOnly)
    func dated(_ path: String) throws -> String {
      let date = try FileManager.default.attributesOfItem(atPath: path)[.modificationDate] as? Date
      return "\(path) \(date?.timeIntervalSince1970 ?? 0)\n"
    }
    let compilerStamp = try dated(compiler.resolvingSymlinksInPath().path)
    let stamp = try files.map(dated).joined() + compilerStamp
    if FileManager.default.fileExists(atPath: tool.path),
      (try? String(contentsOf: stampFile, encoding: .utf8)) == stamp
    {
      return tool
    }
    let info = try Data(Self.output(of: compiler, ["-print-target-info"], in: workFolder).utf8)
    let host = try Self.hostArguments(JSONDecoder().decode(TargetInfo.self, from: info)) {
      try Self.output(of: Self.xcrun, ["--sdk", "macosx", "--show-sdk-path"], in: workFolder)
    }
    // Unoptimized, since that compiles in a third of the time and the parser is optimized already.
    let arguments: [String] =
      [
        "-Onone", "-swift-version", "6", "-module-name", "CrosswireTool", "-package-name",
        "Crosswire", "-suppress-warnings",
      ]
      + (isCheckOnly ? ["-D", "CHECK_ONLY"] : []) + host
    // `new` knows the checkout that it was built from.
    let setting = "\(arguments) \(compilerStamp) \(isCheckOnly ? "" : Self.checkout.path)"
    let store = ToolStore(fallback: workFolder)
    let contents = try files.map { try Data(contentsOf: URL(fileURLWithPath: $0)) }
    try store.provide(tool, builtFrom: contents + [info, Data(setting.utf8)]) {
      let cache = ["-module-cache-path", store.moduleCache.path]
      try compile(files, arguments: arguments + cache + ["-o", tool.path])
    }
    try stamp.write(to: stampFile, atomically: false, encoding: .utf8)
    return tool
  }

  /// In batches on all cores, as SwiftPM compiles a debug build.
  private func compile(_ files: [String], arguments: [String]) throws {
    let folder = workFolder.appendingPathComponent("objects")
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: folder) }
    let resources = folder.appendingPathComponent("PackageResources.swift")
    try Self.embedding(files.filter(Self.isTemplate).map { URL(fileURLWithPath: $0) })
      .write(to: resources, atomically: false, encoding: .utf8)
    let sources = files.filter { !Self.isTemplate($0) } + [resources.path]
    // With no map, the driver loses track of the object files once there are many.
    let objects = sources.enumerated().map { ($1, ["object": "\(folder.path)/\($0).o"]) }
    let map = folder.appendingPathComponent("map.json")
    try JSONEncoder().encode(Dictionary(uniqueKeysWithValues: objects)).write(to: map)
    let cores = ProcessInfo.processInfo.activeProcessorCount
    let manner = ["-enable-batch-mode", "-j", "\(cores)", "-output-file-map", map.path]
    _ = try Self.output(of: compiler, arguments + manner + sources, in: workFolder)
  }

  private static func isTemplate(_ path: String) -> Bool {
    path.hasPrefix(checkout.path + "/Sources/CrosswireTool/Templates/")
  }

  /// The tool's sources and templates.
  private static func files(isCheckOnly: Bool) throws -> [String] {
    func servesCheck(_ path: String) -> Bool {
      let isCommand = path.hasPrefix("Commands/") && path.hasSuffix("Command.swift")
      return isCommand
        ? ["Commands/Command.swift", "Commands/CheckCommand.swift"].contains(path)
        : !["Graph/", "Proposal/", "Scaffold/", "Split/", "Templates/"].contains(
          where: path.hasPrefix)
    }
    return try ["Sources/CrosswireTool", "Sources/swift-crosswire"].flatMap { folder -> [String] in
      let root = checkout.appendingPathComponent(folder).path
      let paths = try FileManager.default.subpathsOfDirectory(atPath: root).sorted()
      return paths.filter { !isCheckOnly || servesCheck($0) }.map { "\(root)/\($0)" }.filter {
        let file = URL(fileURLWithPath: $0)
        let isVisible = !file.lastPathComponent.hasPrefix(".") && !file.pathExtension.isEmpty
        return isVisible && (file.pathExtension == "swift" || isTemplate($0))
      }
    }
  }

  /// What SwiftPM generates for `.embedInCode`.
  private static func embedding(_ files: [URL]) throws -> String {
    let members = try files.map { file in
      let name = String(file.lastPathComponent.map { $0.isLetter || $0.isNumber ? $0 : "_" })
      let text = try String(contentsOf: file, encoding: .utf8)
      return "  static let \(name): [UInt8] = Array(\(text.debugDescription).utf8)\n"
    }
    return "enum PackageResources {\n\(members.joined())}\n"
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
